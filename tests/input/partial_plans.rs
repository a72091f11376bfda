//! A reader says whether it saw the whole plan, and answers from a fragment too.

use whyplan::input;
use whyplan::plan::{Action, Order, Plan, Tally, path_text};

use crate::support::{case_path, file};
use crate::{STREAM, TEXT, changes, each_line, plan, plans};

pub const SMALL: &str = r#"a.b: Refreshing state... [id=b-1]

Terraform will perform the following actions:

  # a.b must be replaced
-/+ resource "a" "b" {
      ~ size = 1 -> 2 # forces replacement
    }

Plan: 1 to add, 0 to change, 1 to destroy.
"#;

/// Every real plan text in the repository.
pub fn texts() -> Vec<String> {
    let cases = case_path("errored", "plan.txt");
    let cases = std::path::Path::new(&cases).ancestors().nth(2).unwrap();
    let mut paths: Vec<_> = cases.read_dir().unwrap().map(|case| case.unwrap().path()).collect();
    paths.sort();
    let texts = paths.iter().filter_map(|case| std::fs::read_to_string(case.join("plan.txt")).ok());
    [TEXT.to_owned()].into_iter().chain(texts).collect()
}

/// The text up to the end of each line before its last summary.
fn cuts<'a>(text: &'a str, summary: &str) -> impl Iterator<Item = &'a str> {
    text[..text.rfind(summary).unwrap()].match_indices('\n').map(|(end, _)| &text[..end])
}

/// Reading each long text once for each of its lines is slow, so this leaves out whole changes
/// far above the cut.
fn without_early_changes(cut: &str) -> String {
    const KEPT_BYTES: usize = 3000;
    let far = cut.get(..cut.len().saturating_sub(KEPT_BYTES)).unwrap_or_default();
    match (far.find("\n\n  # "), far.rfind("\n\n  # ")) {
        (Some(first), Some(last)) => [&cut[..first], &cut[last..]].concat(),
        _ => cut.into(),
    }
}

fn addresses(plan: &Plan) -> Vec<&str> {
    changes(plan).map(|instance| instance.address.as_str()).collect()
}

#[test]
fn no_cut_before_the_summary_is_whole() {
    let texts = texts().into_iter().map(|text| (text, "Plan: "));
    for (text, summary) in texts.chain([(STREAM.into(), "change_summary")]) {
        assert!(!plan(text.as_str()).excerpt);
        for cut in cuts(&text, summary) {
            let read = input::read(vec![file("cut", without_early_changes(cut))])
                .map(|inputs| inputs.plans);
            let is_admitted = read.is_err() || read.is_ok_and(|it| it.len() == 1 && it[0].excerpt);
            assert!(is_admitted, "after {:?}", cut.lines().last());
        }
    }
}

#[test]
fn a_second_run_that_is_cut_does_not_vanish() {
    let reading = format!("data.a.c: Reading...\ndata.a.c: Read complete after 0s\n{SMALL}");
    let drift = format!("Note: Objects have changed outside of Terraform\n\n{}", &SMALL[34..]);
    let texts =
        [(TEXT, "Plan: "), (&reading, "Plan: "), (&drift, "Plan: "), (STREAM, "change_summary")];
    for (text, summary) in texts {
        for cut in cuts(text, summary) {
            let excerpts: Vec<_> =
                plans(format!("{text}{cut}")).iter().map(|it| it.excerpt).collect();
            assert_eq!(excerpts, [false, true], "after {:?}", cut.lines().last());
        }
    }
}

#[test]
fn a_gap_that_takes_a_change_or_a_bracket_shows() {
    let nested = SMALL
        .replace("      ~ size", "      ~ disk {\n          ~ a = 1 -> 2\n        }\n      ~ size");
    assert!(!plan(nested.as_str()).excerpt);
    for line in ["      ~ disk {\n", "        }\n", "-/+ resource \"a\" \"b\" {\n"] {
        assert!(plan(nested.replacen(line, "", 1)).excerpt, "{line}");
    }
    assert!(plan(format!("{SMALL}\nChanges to Outputs:\n  ~ a = {{\n")).excerpt);
}

#[test]
fn imports_forgets_and_kept_objects_are_counted() {
    let import = "  # a.i will be imported\n    resource \"a\" \"i\" {\n    }\n";
    let forget = "  # a.f will be removed from the OpenTofu state but will not be destroyed\n  \
        . resource \"a\" \"f\" {\n    }\n";
    let keep = "  # a.k must be replaced - older instance will not be destroyed\n\
        ./+ resource \"a\" \"k\" {\n    }\n";
    let cases = [
        (import, "1 to import, 0 to add, 0 to change, 0 to destroy.", true),
        (import, "2 to import, 0 to add, 0 to change, 0 to destroy.", false),
        (forget, "0 to add, 0 to change, 0 to destroy, 1 to forget.", true),
        (forget, "0 to add, 0 to change, 0 to destroy, 2 to forget.", false),
        (forget, "0 to add, 0 to change, 0 to destroy.", true),
        (keep, "1 to add, 0 to change, 0 to destroy, 1 to forget.", true),
        (keep, "0 to add, 0 to change, 0 to destroy.", true),
        (keep, "2 to add, 0 to change, 1 to destroy, 1 to forget.", false),
        (keep, "1 to add, 0 to change, 1 to destroy.", false),
    ];
    for (block, summary, is_whole) in cases {
        assert_eq!(plan(format!("{block}\nPlan: {summary}\n")).excerpt, !is_whole, "{summary}");
    }
}

#[test]
fn a_paste_that_begins_at_the_summary_has_its_counts() {
    for after in ["", "\nChanges to Outputs:\n  ~ a = 1 -> 2\n"] {
        for count in [0, 39] {
            let text = format!("Plan: {count} to add, 0 to change, {count} to destroy.\n{after}");
            for text in [each_line(&text, |n, line| format!("12:00:0{n} {line}")), text] {
                let read = plan(text);
                assert_eq!(read.stated, Some(Tally { add: count, change: 0, destroy: count }));
                assert!(read.excerpt);
            }
        }
    }
    let both = plans(format!("{SMALL}Plan: 7 to add, 0 to change, 7 to destroy.\n"));
    assert_eq!(both.iter().map(|it| it.excerpt).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_bots_summary_above_a_cut_plan_is_that_plans() {
    let cut = &SMALL[..SMALL.find("Plan: ").unwrap()];
    let read = plan(format!("Plan: 3 to add, 0 to change, 3 to destroy.\n{cut}"));
    assert_eq!((read.stated.map(|it| it.destroy), read.excerpt), (Some(3), true));
}

#[test]
fn an_import_command_is_no_cut_plan() {
    assert!(
        !plan(format!("a.b: Refreshing state... [id=b-1]\n\nImport successful!\n{SMALL}")).excerpt
    );
}

#[test]
fn actions_are_named_and_counted() {
    let block = |name| {
        format!(
            "    action \"x\" \"{name}\" {{\n        config {{\n            a = 1\n        }}\n    }}\n"
        )
    };
    let triggered = format!(
        "    }}\n\n    # Actions to be invoked after this change in order:\n{}",
        block("after")
    );
    let text = |count| {
        let changes = SMALL.replace("a.b", "module.m.a.b").replace("    }\n", &triggered);
        format!(
            "{} Actions: {count} to invoke.\n\nTerraform will invoke the following action(s):\n\n  \
             # action.x.now[0] will be invoked\n{}",
            changes.trim_end(),
            block("now")
        )
    };
    let read = plan(text(2));
    assert_eq!(read.invocations, ["module.m.action.x.after", "action.x.now[0]"]);
    assert_eq!((read.excerpt, plan(text(3)).excerpt), (false, true));
}

#[test]
fn a_body_without_its_header_is_an_unnamed_change() {
    let body = "        name = \"x\"\n      ~ type = \"a\" -> \"b\" # forces replacement\n    }\n";
    for text in [body.into(), each_line(body, |n, line| format!("12:00:0{n} | {line}"))] {
        let read = plan(text);
        let [change] = &read.instances[..] else { panic!("{:?}", read.instances) };
        assert_eq!(
            (change.address.resource_type(), change.action()),
            ("", &Action::Replace(Order::Unstated))
        );
        assert_eq!(path_text(&change.replace_paths[0]), "type");
        assert_eq!(change.before().attribute("name").as_str(), Some("x"));
        assert!(read.excerpt && change.is_damaged);
    }
    let unmarked = plan(body.replace(" # forces replacement", ""));
    assert!(matches!(unmarked.instances[0].action(), Action::Unfamiliar(_)));
    assert!(
        input::read(vec![file("notes", "- size = 1\n+ size = 2\nname = \"a -> b\"\n")]).is_err()
    );
}

#[test]
fn an_edited_header_keeps_its_block_but_a_gap_does_not_join_two_changes() {
    let edited = plan(SMALL.replace("# a.b", "# module.xxx.a.hidden"));
    assert_eq!((addresses(&edited), edited.excerpt), (vec!["module.xxx.a.hidden"], false));
    for header in
        ["# a.c must be replaced\n...", "# a.c will be destroyed", "# z.c must be replaced"]
    {
        let read = plan(SMALL.replace("# a.b must be replaced", header));
        assert!(read.excerpt && read.instances[0].replace_paths.is_empty(), "{header}");
    }
}

#[test]
fn headers_may_have_become_headings() {
    for heading in ["a.b must be replaced\n", "### a.b must be replaced\n"] {
        let read = plan(SMALL.replace("  # a.b must be replaced", heading));
        assert_eq!((addresses(&read), read.excerpt), (vec!["a.b"], false));
    }
}

#[test]
fn a_compact_warning_shows_a_targeted_plan() {
    let text = "No changes. Your infrastructure matches the configuration.\n\nWarnings:\n\n- ";
    let is_whole = |warning| plan(format!("{text}{warning}\n")).is_whole();
    assert!(is_whole("Deprecated attribute") && !is_whole("Resource targeting is in effect"));
}
