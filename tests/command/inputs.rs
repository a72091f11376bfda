//! Files, folders, standard input and saved plans.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::run::{JUJU, Outcome, command, finish, read, whyplan, whyplan_in};

fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn juju_plan() -> Vec<u8> {
    read(&format!("{JUJU}/plan.json"))
}

#[test]
fn a_folder_its_parts_in_any_order_and_standard_input_agree() {
    let (plan, sources) = (format!("{JUJU}/plan.json"), format!("{JUJU}/src"));
    let replacements = |arguments: &[&str], stdin: &[u8]| {
        let json = finish(command(arguments).arg("--format=json"), stdin).json();
        assert_eq!(json["plans"].as_array().unwrap().len(), 1, "{arguments:?}");
        assert_eq!(json["plans"][0]["replacements"].as_array().unwrap().len(), 6);
        // Places are relative to the folder that is given.
        json["plans"][0]["replacements"].to_string().replace("src/", "")
    };
    let expected = replacements(&[JUJU], b"");
    assert_eq!(replacements(&[&sources, &plan], b""), expected);
    assert_eq!(replacements(&[&plan, JUJU], b""), expected);
    assert_eq!(replacements(&["-", &sources], &juju_plan()), expected);
}

#[test]
fn a_working_folder_yields_only_its_plan() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "plan.json", juju_plan());
    write(folder.path(), "package.json", "{}");
    for ignored in [".git/plan.json", ".terraform/providers/x/plan.json"] {
        write(folder.path(), ignored, read("tests/cases/tofu-triggers/plan.json"));
    }
    let outputs = [".", "-o", "review.json", "-o", "review.txt", "-o", "review.md"];
    whyplan_in(folder.path(), &outputs).success();
    let json = whyplan_in(folder.path(), &[".", "--format", "json"]).json();
    assert_eq!(json["plans"].as_array().unwrap().len(), 1);
    assert_eq!(json["notices"], serde_json::json!([]));
}

#[test]
fn unusable_input_is_named_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "cut.json", &juju_plan()[..5000]);
    fs::File::create(folder.path().join("huge.json")).unwrap().set_len(600_000_000).unwrap();
    for (input, saying) in
        [("absent.json", "absent.json"), ("cut.json", "cut.json"), ("huge.json", "500 MB")]
    {
        whyplan_in(folder.path(), &[input, "-o", "out.md"]).assert_fails(1, saying);
    }
    assert!(!folder.path().join("out.md").exists());
    whyplan(&["-"]).assert_fails(1, "standard input");
    whyplan(&[&format!("{JUJU}/src")]).assert_fails(1, "show -json");
}

const ENCRYPTION: &str = r#"
    terraform {
      encryption {
        key_provider "pbkdf2" "own" { passphrase = "no secret, only a test" }
        method "aes_gcm" "own" { keys = key_provider.pbkdf2.own }
        plan { method = method.aes_gcm.own }
      }
    }"#;

/// A folder with a plan that is saved as `saved`, and its JSON as `shown/plan.json`.
fn planned(settings: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let tofu = |arguments: &[&str]| {
        let output = Command::new("tofu").args(arguments).current_dir(folder.path()).output();
        let output = output.expect("tofu is on the PATH, as under ./dev test");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    };
    let configuration = r#"
        variable "size" {}
        resource "terraform_data" "size" { input = var.size }
        resource "terraform_data" "disk" {
          lifecycle { replace_triggered_by = [terraform_data.size] }
        }"#;
    write(folder.path(), "main.tf", [configuration, settings].concat());
    tofu(&["apply", "-auto-approve", "-var=size=1"]);
    tofu(&["plan", "-out=saved", "-var=size=2"]);
    write(folder.path(), "shown/plan.json", tofu(&["show", "-json", "saved"]));
    folder
}

fn without_tools(folder: &Path, arguments: &[&str]) -> Outcome {
    finish(command(arguments).current_dir(folder).env("PATH", ""), b"")
}

#[test]
fn a_saved_plan_needs_no_tool() {
    let json = without_tools(planned("").path(), &["saved", "-f", "json"]).json();
    let disk = &json["plans"][0]["replacements"][0];
    assert_eq!(disk["causes"][0]["address"], "terraform_data.size");
    assert_eq!(disk["causes"][0]["certainty"], "stated");
    assert_eq!(disk["reasons"][0]["place"]["line"], 5);
}

#[test]
fn an_encrypted_plan_is_shown_by_its_tool_and_never_left_out() {
    let folder = planned(ENCRYPTION);
    let folder = folder.path();
    write(folder, "other.json", REPLACED);
    let count = |outcome: Outcome| outcome.json()["plans"].as_array().unwrap().len();
    assert_eq!(count(whyplan_in(folder, &["saved", "other.json", "-f", "json"])), 2);
    assert_eq!(count(whyplan_in(folder, &["saved", "shown/plan.json", "-f", "json"])), 1);

    let outcome = without_tools(folder, &["saved", "other.json"]);
    outcome.assert_fails(1, "is encrypted");
    outcome.assert_fails(1, "`tofu` is not on the PATH");

    fs::copy(folder.join("shown/plan.json"), folder.join("saved.json")).unwrap();
    let outcome = without_tools(folder, &["saved", "saved.json", "-f", "json"]);
    assert!(outcome.stderr.contains("`saved.json` is taken to be the same plan"));
    assert_eq!(count(outcome), 1);
}

const REPLACED: &str = r#"{"format_version": "1.2", "resource_changes": [{"address": "a.b", "change": {
    "actions": ["delete", "create"], "before": {"v": 1}, "after": {"v": 2},
    "replace_paths": [["v"]]}}]}"#;

#[test]
fn places_are_relative_to_the_folder_that_was_given() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "plan.json", REPLACED);
    write(folder.path(), "infra/main.tf", "resource \"a\" \"b\" {\n  v = file(\"v.json\")\n}");
    write(folder.path(), "infra/v.json", "{\"resource\": ${broken");
    write(folder.path(), "vars/prod.tfvars", "a = 1");
    for (arguments, file) in [(["infra", "vars"], "\"main.tf"), ([".", "vars"], "\"infra/main.tf")]
    {
        let arguments = [&arguments[..], &["plan.json", "--format=json"]].concat();
        let output = whyplan_in(folder.path(), &arguments).success();
        assert!(output.contains(file) && !output.contains("left out"), "{output}");
    }
}

#[test]
fn the_templates_in_a_folder_are_read_and_tell_what_is_secret() {
    let folder = tempfile::tempdir().unwrap();
    let value = r#"bcrypt(templatefile("t/run.tpl", { one = "tulip", two = "daisy" }))"#;
    write(folder.path(), "plan.json", REPLACED);
    write(folder.path(), "main.tf", format!("resource \"a\" \"b\" {{\n  v = {value}\n}}"));
    write(folder.path(), "t/run.tpl", "password = ${one}\nuser = ${two}\n");
    let output = whyplan_in(folder.path(), &[".", "--explain", "a.b"]).success();
    assert!(output.contains("daisy") && !output.contains("tulip"), "{output}");
}
