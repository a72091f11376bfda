//! The lines of a diff, whose old side holds secrets that no plan marks.

use serde_json::json;
use similar::TextDiff;
use whyplan::review::Options;
use whyplan::workspace::InputFile;

use crate::outputs::{everything, piece_in};
use crate::support::{file, review_with};

const OLD: &str = "marigoldparsnip";
const NEW: &str = "foxgloveradish";

/// The plan shows none of the secrets, so it cannot help to find them. `files` have `VALUE` for one.
/// A file with `SIZE` in its path goes, and another comes.
fn outputs(files: &[(&str, &str)], has_sources: bool, options: Options) -> String {
    let change = json!({
        "actions": ["update"], "before": {"size": "petite"}, "after": {"size": "large"},
    });
    let plan = json!({"format_version": "1.2", "resource_changes": [
        {"address": "a.sized", "mode": "managed", "type": "a", "name": "sized", "change": change},
    ]});
    let (mut given, mut diff) = (vec![file("plan.json", plan.to_string())], String::new());
    let sized = ("sized.tf", "resource \"a\" \"sized\" {\n  size = \"SIZE\"\n}\n");
    for (path, text) in files.iter().chain([&sized]) {
        let [old, new] = [(OLD, "petite"), (NEW, "large")]
            .map(|(value, size)| text.replace("VALUE", value).replace("SIZE", size));
        let [old_path, path] = ["petite", "large"].map(|size| path.replace("SIZE", size));
        let patch = |old: &str, new: &str, [from, to]: [&str; 2]| {
            TextDiff::from_lines(old, new).unified_diff().header(from, to).to_string()
        };
        let (from, to) = (format!("a/{old_path}"), format!("b/{path}"));
        diff += &match old_path == path {
            true => patch(&old, &new, [&from, &to]),
            false => patch(&old, "", [&from, "/dev/null"]) + &patch("", &new, ["/dev/null", &to]),
        };
        given.extend(has_sources.then(|| file(&path, new.as_str())));
    }
    let given: Vec<InputFile> = given.into_iter().chain([file("change.diff", diff)]).collect();
    everything(&review_with(given, options))
}

fn resource(body: &str) -> String {
    format!("resource \"a\" \"b\" {{\n  {body}\n}}\n")
}

#[test]
fn no_side_of_an_edited_secret_is_shown_with_or_without_the_sources() {
    let feeds = resource("password = var.v") + "variable \"v\" {}\n";
    let marked = "variable \"v\" {\n  sensitive = true\n}\n";
    let reads = resource("script = file(\"${path.module}/run.sh\")");
    let holds = resource("private_key = file(\"${path.module}/key.txt\")");
    for files in [
        &[("main.tf", &*resource("password = \"VALUE\""))][..],
        &[("main.tf", &resource("password = <<-END\n    VALUE\n  END"))],
        &[("main.tf", &resource("env = {\n    API_TOKEN = \"VALUE\"\n  }"))],
        &[("main.tf", &resource("url = \"postgres://app:VALUE@db/app\""))],
        &[("main.tf", &resource("# The password is VALUE.\n  name = \"SIZE\""))],
        &[("main.tf", &resource("name = \"SIZE\" # was VALUE"))],
        &[("main.tf", &(resource("password = local.v") + "locals {\n  v = \"VALUE\"\n}\n"))],
        &[("main.tf", "variable \"v\" {\n  sensitive = true\n  default = \"VALUE\"\n}\n")],
        &[("main.tf", "provider \"a\" {\n  secret_key = \"VALUE\"\n}\n")],
        &[("main.tf", "terraform {\n  backend \"pg\" {\n    conn_str = \"VALUE\"\n  }\n}\n")],
        &[("main.tf", &feeds), ("terraform.tfvars", "v = \"VALUE\"\n")],
        &[("main.tf", marked), ("terraform.tfvars", "v = {\n  VALUE = 1\n}\n")],
        &[("main.tf", &feeds), ("a.auto.tfvars.json", "{\n  \"v\": \"VALUE\"\n}\n")],
        &[("main.tf", &reads), ("run.sh", "export DB_PASSWORD=VALUE\n")],
        &[("main.tf", &holds), ("key.txt", "VALUE\n")],
        &[(".env", "SESSION=VALUE\n")],
    ] {
        for has_sources in [true, false] {
            let text = outputs(files, has_sources, Options::default());
            let found = [OLD, NEW].map(|secret| piece_in(&text, secret));
            assert_eq!(found, [None, None], "{files:?}, with sources: {has_sources}");
            assert!(text.contains(r#"size = \"petite\""#), "{files:?} hides what is harmless");
        }
    }
}

#[test]
fn a_secret_file_that_is_deleted_is_not_shown() {
    let main = resource("private_key = file(\"${path.module}/SIZE.txt\")");
    let text = outputs(&[("main.tf", &main), ("SIZE.txt", "VALUE\n")], true, Options::default());
    assert_eq!([OLD, NEW].map(|secret| piece_in(&text, secret)), [None, None]);
    assert!(text.contains("petite.txt"), "the file is not listed");
}

#[test]
fn an_ordinary_value_is_shown_unless_values_are_left_out() {
    let files = [("main.tf", &*resource("name = \"VALUE\""))];
    assert!(outputs(&files, true, Options::default()).contains(OLD));
    for has_sources in [true, false] {
        let text = outputs(&files, has_sources, Options { show_values: false });
        assert!([OLD, NEW, "petite"].iter().all(|value| !text.contains(value)), "{has_sources}");
    }
}
