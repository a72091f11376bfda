//! Each renderer's escaping, on seeded arbitrary strings, as a real parser reads the result.
//! tests/action/markdown.test.mjs does the same for HTML and Mermaid.

use std::process::Command;

use comrak::nodes::NodeValue;
use fastrand::Rng;
use hcl_edit::expr::{Expression, TraversalOperator};
use serde_json::{Value, json};
use whyplan::plan::quoted;
use whyplan::render::outline::Limits;
use whyplan::render::{json, markdown, svg, terminal};
use whyplan::review::{Review, Snippet};

use crate::support::{file, review};

const CASES: u64 = 150;
const PIECES: &str = include_str!("fixtures/awkward-pieces.json");

fn arbitrary(rng: &mut Rng) -> String {
    let pieces: Vec<String> = serde_json::from_str(PIECES).unwrap();
    let piece = |rng: &mut Rng| match rng.u8(0..8) {
        0 => rng.char(..).to_string(),
        1 => rng.char(..'\u{a0}').to_string(),
        2 => rng.choice(["`", "~", "*", " "]).unwrap().repeat(rng.usize(1..130)),
        _ => rng.choice(&pieces).unwrap().clone(),
    };
    (0..rng.usize(1..7)).map(|_| piece(rng)).collect()
}

/// An instance key as Terraform writes it.
fn key(text: &str) -> String {
    quoted(text).replace("${", "$${").replace("%{", "%%{")
}

/// Has the text in addresses, attribute names, values, a script, a message and the version.
fn review_around(text: &str) -> Review {
    let replace = json!(["delete", "create"]);
    let side = |end: &str| json!({"v": format!("{text}{end}"), "tags": {text: end}, "script": format!("a\n{text}\n{end}")});
    let same = json!({"id": "thing-0001", "size": 5, "name": "one"});
    let plan = json!({
        "format_version": "1.2",
        "terraform_version": text,
        "resource_changes": [
            {"address": format!("module.m[{0}].box.a[{0}]", key(text)), "change": {"actions": replace, "before": side("1"), "after": side("2"), "replace_paths": [["v"], ["tags", text]]}},
            {"address": format!("box.tainted[{}]", key(text)), "action_reason": "replace_because_tainted", "change": {"actions": replace, "before": {}, "after": {}}},
            {"address": "crate.old", "action_reason": "delete_because_no_resource_config", "change": {"actions": ["delete"], "before": same}},
            {"address": format!("crate.new[{}]", key(text)), "change": {"actions": ["create"], "after": same}},
        ],
        "checks": [{"status": "fail", "address": "box.a", "problems": [{"message": format!("a {text}")}]}],
    });
    review(vec![file("plan.json", plan.to_string())])
}

fn for_each_case(check: impl Fn(&str, &Review)) {
    for seed in 0..CASES {
        let text = arbitrary(&mut Rng::with_seed(seed));
        // A few happen to read as `scheme://user:password@host`.
        if !(text.contains("://") && text.contains('@')) {
            check(&text, &review_around(&text));
        }
    }
}

/// The blocks and tags of a comment, and its text outside code.
fn read_markdown(comment: &str) -> (Vec<String>, String) {
    let mut options = comrak::Options::default();
    let extension = &mut options.extension;
    (extension.table, extension.autolink, extension.strikethrough) = (true, true, true);
    (extension.tasklist, extension.footnotes, extension.math_dollars) = (true, true, true);
    let arena = comrak::Arena::new();
    let (mut structure, mut prose) = (Vec::new(), String::new());
    for node in comrak::parse_document(&arena, comment, &options).descendants() {
        match &node.data.borrow().value {
            NodeValue::Text(text) => prose += text,
            NodeValue::Code(_) | NodeValue::SoftBreak | NodeValue::LineBreak => {}
            NodeValue::HtmlInline(tag) => structure.push(tag.clone()),
            NodeValue::HtmlBlock(block) => {
                structure.push(block.literal.matches('<').count().to_string())
            }
            other => structure.push(other.xml_node_name().into()),
        }
    }
    (structure, prose)
}

#[test]
fn markdown_keeps_its_structure_and_sets_every_sign_as_code() {
    let (expected, _) = read_markdown(&markdown::comment(&review_around("a b"), None));
    for_each_case(|text, review| {
        let comment = markdown::comment(review, None);
        let (structure, prose) = read_markdown(&comment);
        assert_eq!(structure, expected, "{text:?}\n{comment}");
        assert!(!prose.contains(['`', '@', '#', '<', '$', '[', '\\']), "{text:?}\n{prose}");
        assert!(!comment.contains(&"`".repeat(81)), "GitHub's parser stops at 80");
    });
}

#[test]
fn svg_is_well_formed_and_gains_no_element_or_attribute() {
    let names = |review: &Review| {
        let picture = svg::render(&review.plans[0]);
        let document = roxmltree::Document::parse(&picture).unwrap();
        let names = document.descendants().flat_map(|node| {
            let attributes = node.attributes().map(|one| one.name().to_owned());
            attributes.chain([node.tag_name().name().to_owned()])
        });
        names.collect::<std::collections::BTreeSet<_>>()
    };
    let expected = names(&review_around("a"));
    for_each_case(|text, review| assert_eq!(names(review), expected, "{text:?}"));
}

/// Fails on anything but text, line feeds, tabs and colours.
struct Screen;

impl vte::Perform for Screen {
    fn print(&mut self, character: char) {
        assert!(!character.is_control() && character != '\u{202e}', "{character:?}");
    }

    fn execute(&mut self, byte: u8) {
        assert!(matches!(byte, b'\n' | b'\t'), "control {byte}");
    }

    fn csi_dispatch(&mut self, _: &vte::Params, _: &[u8], _: bool, action: char) {
        assert_eq!(action, 'm');
    }

    fn osc_dispatch(&mut self, _: &[&[u8]], _: bool) {
        panic!("a command to the terminal");
    }

    fn esc_dispatch(&mut self, _: &[u8], _: bool, _: u8) {
        panic!("an escape");
    }

    fn hook(&mut self, _: &vte::Params, _: &[u8], _: bool, _: char) {
        panic!("a device control");
    }
}

#[test]
fn a_terminal_gets_only_text_and_colours() {
    for_each_case(|_, review| {
        let all: Vec<_> = (0..4).map(|id| (&review.plans[0], id)).collect();
        for output in [
            terminal::summary(review, Limits::NONE, Some(60)),
            terminal::explanations(&all, None),
            json::document(review, None),
        ] {
            vte::Parser::new().advance(&mut Screen, output.as_bytes());
        }
    });
}

#[test]
fn json_gives_the_text_back() {
    for_each_case(|text, review| {
        let document: Value = serde_json::from_str(&json::document(review, None)).unwrap();
        assert_eq!(document["plans"][0]["tool_version"], text);
    });
}

fn snippets(review: &Review) -> impl Iterator<Item = &Snippet> {
    let fixes = review.plans[0].findings.iter().flat_map(|finding| &finding.fixes);
    fixes.filter_map(|fix| fix.snippet.as_ref())
}

#[test]
fn a_shell_passes_the_address_as_one_word() {
    for_each_case(|text, review| {
        let untaint = snippets(review).find_map(|snippet| match snippet {
            Snippet::Shell(code) if code.contains("untaint") => Some(code),
            _ => None,
        });
        let script = format!("terraform() {{ printf '%s|' \"$@\"; }}\n{}", untaint.unwrap());
        let output = Command::new("sh").args(["-c", &script]).output().unwrap();
        let expected = format!("untaint|box.tainted[{}]|", key(text));
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected);
    });
}

#[test]
fn a_moved_block_parses_and_names_the_key() {
    for_each_case(|text, review| {
        let moved = snippets(review).find_map(|snippet| match snippet {
            Snippet::Hcl(code) if code.contains("moved {") => Some(code),
            _ => None,
        });
        let body = hcl_edit::parser::parse_body(moved.unwrap()).unwrap();
        let to = &body.blocks().next().unwrap().body.get_attribute("to").unwrap().value;
        let last = to.as_traversal().unwrap().operators.last().unwrap().value();
        let TraversalOperator::Index(Expression::String(found)) = last else { panic!("{text:?}") };
        assert_eq!(found.as_str(), text);
    });
}
