//! Each limit that makes an answer poorer says so when it is reached, and not just before.

use whyplan::input;
use whyplan::review::Options;
use whyplan::workspace::Workspace;

use crate::bases::folder;
use crate::configuration::text_plan;
use crate::files::zip;
use crate::support::file;
use crate::{gzip, plan};

type Files = Vec<(String, String)>;

const BLOCK: &str = "resource \"a\" \"b\" {}\n";

fn main_file(rest: &str) -> Files {
    vec![("main.tf".into(), format!("{BLOCK}{rest}"))]
}

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// The whole review of a small plan with these sources, and with this base unless it is empty.
fn told(new: Files, old: Files) -> String {
    let given = |name, files: &Files| {
        folder(name, &files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>())
    };
    let (mut workspace, mut sources) = (Workspace::default(), given("new", &new));
    sources.files.push(file("plan.txt", text_plan("Terraform")));
    workspace.open(sources).unwrap();
    if !old.is_empty() {
        workspace.add_base(given("old", &old)).unwrap();
    }
    format!("{:?}", workspace.review(Options::default()).unwrap())
}

#[track_caller]
fn check(limit: usize, saying: &str, outcome: impl Fn(usize) -> String) {
    assert!(!outcome(limit).contains(saying), "it is said at the limit");
    assert!(outcome(limit + 1).contains(saying), "it is not said past the limit");
}

fn error(content: Vec<u8>) -> String {
    input::read(vec![file("plan", content)]).err().map(|it| it.to_string()).unwrap_or_default()
}

#[test]
fn archives_within_archives() {
    check(3, "limit of 3 archives", |depth| {
        error((0..depth).fold(text_plan("Terraform").into(), |inner, _| gzip(inner)))
    });
}

#[test]
fn kinds_of_prefix_in_a_log() {
    let prefix = |number: usize| format!("{number:b}").replace('0', "| ").replace('1', "> ");
    // Lines without a prefix are one kind.
    check(999, "limit of 1000 kinds of prefix", |count| {
        error(numbered(count, |it| format!("{}# a.b{it} will be created\n", prefix(it))).into())
    });
}

#[test]
fn a_gzipped_log_is_searched_to_its_end() {
    let noise = "Downloading the provider.\n".repeat(50_000);
    let is_kept =
        |end: &str| input::is_worth_keeping(&file("ci.log.gz", gzip(noise.clone() + end)));
    assert!(is_kept(&text_plan("Terraform")) && !is_kept(""));
}

#[test]
fn hidden_elements() {
    check(1_000_000, "limit of 1 million unchanged elements", |count| {
        let list = format!("{{\n      + c = [\n  # ({count} unchanged elements hidden)\n]\n");
        format!("{:?}", plan(text_plan("Terraform").replace("{\n", &list)).notices)
    });
}

#[test]
fn companions_of_a_folder_and_of_a_zip() {
    let source = "locals { a = fileset(\"d\", \"*\") }";
    check(2000, "past the limit for such files", |count| {
        let data = (0..count).map(|it| (format!("d/{it}.sh"), "x".into()));
        told(main_file(source).into_iter().chain(data).collect(), Vec::new())
    });
    check(5_000_000, "past the limit for such files", |size| {
        let (main, data) = (format!("{BLOCK}{source}"), vec![0; size]);
        let all = zip(&[("main.tf", main.as_bytes()), ("d/a.sh", &data)]);
        let files = vec![file("all.zip", all), file("plan.txt", text_plan("Terraform"))];
        format!("{:?}", crate::support::review(files).notices)
    });
}

#[test]
fn folders_that_are_tried_as_the_root_module() {
    check(40, "limit of 40 folders", |count| {
        told((0..count).map(|it| (format!("{it}/main.tf"), BLOCK.into())).collect(), Vec::new())
    });
}

#[test]
fn files_that_do_not_parse() {
    check(5, "The same goes for 1 more file.", |count| {
        let broken = (0..count).map(|it| (format!("{it}.tf"), "locals {".into()));
        told(main_file("").into_iter().chain(broken).collect(), Vec::new())
    });
}

#[test]
fn plans_that_are_joined_to_their_text() {
    check(3, "The same goes for 1 more plan.", |count| {
        let forms = (0..count).flat_map(|it| {
            let change =
                format!(r#"{{"address": "a.b{it}", "change": {{"actions": ["create"]}}}}"#);
            let text = text_plan("Terraform").replace("a.b", &format!("a.b{it}"));
            [
                file(&format!("{it}.json"), format!(r#"{{"resource_changes": [{change}]}}"#)),
                file(&format!("{it}.txt"), text.replace("\"b\"", &format!("\"b{it}\""))),
            ]
        });
        format!("{:?}", crate::support::review(forms.collect()).notices)
    });
}

#[test]
fn modules_within_modules() {
    let call = |next: usize| format!("module \"m\" {{\n  source = \"../{next}\"\n}}\n");
    check(32, "calls or 32 levels", |depth| {
        let text = |it| match it {
            0 => BLOCK.to_owned() + &call(1),
            _ if it == depth => "locals {}".into(),
            _ => call(it + 1),
        };
        told((0..=depth).map(|it| (format!("{it}/main.tf"), text(it))).collect(), Vec::new())
    });
}

#[test]
fn tfvars_that_may_give_a_variable() {
    let with = |count, text: &str| {
        let values = (0..count).map(|it| (format!("{it}.tfvars"), text.into()));
        told(main_file("variable \"size\" {}").into_iter().chain(values).collect(), Vec::new())
    };
    check(200, "nearest 200 tfvars", |count| with(count, "size = 1"));
    assert!(!with(201, "other = 1").contains("nearest 200 tfvars"));
}

#[test]
fn edits_that_are_tried_alone() {
    check(200, "limit of 200 that are each tried alone", |count| {
        let locals = |value| {
            main_file(&format!(
                "locals {{\n{}}}",
                numbered(count, |it| format!("a{it} = {value}\n"))
            ))
        };
        told(locals(1), locals(2))
    });
}

#[test]
fn edits_of_one_data_file() {
    check(20, "limit of 20 places", |count| {
        let side = |value| {
            let data = numbered(count, |it| format!("same {it}\nline {it} is {value}\n"));
            [main_file("locals { a = file(\"a.sh\") }"), vec![("a.sh".into(), data)]].concat()
        };
        told(side(1), side(2))
    });
}

#[test]
fn blocks_that_are_tried_as_renamed() {
    check(500, "limit of 500 blocks", |count| {
        let gone = numbered(count, |it| format!("resource \"c\" \"d{it}\" {{}}\n"));
        told(main_file("resource \"c\" \"new\" {}"), main_file(&gone))
    });
}
