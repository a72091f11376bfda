use whyplan::input::{self, MAX_BYTES};

use crate::support::file;
use crate::{JSON, gzip};

#[track_caller]
fn check(content: impl Into<Vec<u8>>, expected: &[&str]) {
    let error = input::read(vec![file("plan.json", content)]).err().expect("accepted").to_string();
    for words in expected {
        assert!(error.contains(words), "no {words:?} in: {error}");
    }
    assert!(!error.contains("hunter2"), "{error}");
}

#[test]
fn wrong_things_are_named_with_their_remedy() {
    check(" \n", &["`plan.json` is empty", "show -json"]);
    check(r#"{"version":4,"serial":1,"lineage":"x","resources":[]}"#, &["is a state", "-out="]);
    check(r#"{"format_version":"1.0","values":{}}"#, &["is a state"]);
    let printed =
        "$ tofu show\n# a.b[0]: (tainted)\nresource \"a\" \"b\" {\n    id = \"hunter2\"\n}\n";
    check(printed, &["is a state"]);
    check(printed.split_once('\n').unwrap().1, &["is a state"]);
    check(b"\x89PNG\r\n\x1a\n\0\0", &["is a picture"]);
    check("<!DOCTYPE html>\n<html><form>", &["sign-in page"]);
    check("version https://git-lfs.github.com/spec/v1\noid sha256:00\n", &["`git lfs pull`"]);
    check(r#"{"meta":{},"encrypted_data":"hunter2"}"#, &["encrypted", "`tofu show -json"]);
    check(r#"{"remote_plan_format":1,"run_id":"r"}"#, &["HCP Terraform", "`terraform login`"]);
    check(r#"{"format_version":"2.0","resource_changes":7}"#, &["format version 2"]);
    check(r#"{"resource_changes":[],"format_version":"3.1"}"#, &["format version 3"]);
    check(r#"{"format_version": 1, "plans": []}"#, &["whyplan's own output"]);
    check(r#"{"name":"hunter2"}"#, &["JSON, but not a plan"]);
    check("You can apply this plan to save these new output values", &["none of its changes"]);
    check("Last week:\nPlan: 1 to add, 0 to change, 0 to destroy.", &["none of its changes"]);
    check(b"\x7fELF\0\0\0", &["binary"]);
    check("password hunter2", &["not a Terraform or OpenTofu plan", "show -json"]);
    check(&gzip(JSON)[..200], &["cut off or damaged"]);
    check(b"PK\x03\x04\x14\0", &["cut off or damaged"]);
}

#[test]
fn text_from_0_11_is_refused() {
    let text = "Terraform will perform the following actions:\n\n\
        -/+ aws_instance.web (new resource required)\n      \
        ami: \"a\" => \"b\" (forces new resource)\n\nPlan: 1 to add, 0 to change, 1 to destroy.";
    check(text, &["0.11"]);
    check(text.split_once("\n\n").unwrap().1, &["0.11"]);
}

#[test]
fn damaged_json_gives_the_position_and_no_value() {
    check(&JSON[..500], &["cut off", "line 1, column 500"]);
    check(format!("$ show\n\n{}", &JSON[..500]), &["cut off", "line 3, column 500"]);
    check(format!("{JSON}{}", &JSON[..500]), &["cut off", "line 2, column 500"]);
    check("{\"format_version\":\"1.2\",\"variables\":\"hunter2\n", &["cut off", "line 1"]);
    check("{\"format_version\":\"1.2\",\n\"variables\":hunter2}", &["not valid JSON", "line 2"]);
    check(r#"{"format_version":"1.2","resource_changes":"hunter2"}"#, &["wrong type"]);
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    check(format!(r#"{{"resource_changes":[{{"change":{{"after":{deep}}}}}]}}"#), &["127 levels"]);
    let block = "# a.b will be created\n+ resource \"a\" \"b\" {\n";
    check(block.to_owned() + &"+ x = {\n".repeat(100_000), &["127 levels"]);
    check(block.to_owned() + &"+ x = jsonencode(\n{\n".repeat(40), &["127 levels"]);
}

#[test]
fn the_size_limit_counts_what_is_inflated() {
    assert!(input::check_size("big", MAX_BYTES).is_ok());
    assert!(input::check_size("big", MAX_BYTES + 1).is_err());
    // Zeroed memory that is never touched costs nothing.
    let filler = || file("filler", vec![0; MAX_BYTES as usize - 100_000]);
    let error = |first| input::read(vec![first, filler()]).err().unwrap().to_string();
    assert!(error(file("plan.gz", gzip(vec![b' '; 200_000]))).starts_with("`plan.gz` takes"));
    assert!(error(file("plan", vec![b' '; 200_000])).contains("limit of 500 MB"));
}

#[test]
fn too_many_plans_are_refused() {
    let no_changes = "No changes. Your infrastructure matches the configuration.\n";
    for one in [r#"{"resource_changes":[]}"#, r#"{"@level":"info","type":"version"}"#, no_changes] {
        check(one.repeat(5001), &["limit of 5000 plans"]);
    }
}
