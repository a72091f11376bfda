//! Which line of a data file causes each change, on plans from real OpenTofu.

use crate::pull_request::{PullRequest, answers};

#[test]
fn rows_that_go_come_and_change_side_by_side_are_told_apart() {
    let main = r#"
resource ~"rule" {
  for_each = { for row in csvdecode(file("rules.csv")) : row.name => row }
  input    = each.value.port
}
"#;
    let rules = "name,port\n«0 telnet,23\n|»webserver,«1 80|81»\n«2 |dns,53\nntp,123\n»";
    let plan = PullRequest::of(&[("main.tf", main), ("rules.csv", rules)]).planned().review();
    let expected = [
        r#"~rule["dns"]: rules.csv:3"#,
        r#"~rule["ntp"]: rules.csv:4"#,
        r#"~rule["telnet"]: rules.csv:2"#,
        r#"~rule["webserver"]: rules.csv:2"#,
    ];
    assert_eq!(answers(&plan), expected);
    assert_eq!(plan.edits.unwrap().list.len(), 4);
}

#[test]
fn a_comma_for_a_new_member_of_a_data_file_is_no_cause_of_another_change() {
    let main = r#"
resource ~"size" {
  for_each = jsondecode(file("sizes.json"))
  input    = each.value
}
"#;
    let sizes = "{\n  \"a\": «0 1|2»,\n  \"b\": 1,\n  \"c\": 1«1 |,\n  \"d\": 1»\n}\n";
    let plan = PullRequest::of(&[("main.tf", main), ("sizes.json", sizes)]).planned().review();
    assert_eq!(answers(&plan), [r#"~size["a"]: sizes.json:2"#, r#"~size["d"]: sizes.json:5"#]);
}

#[test]
fn an_anchor_in_yaml_reaches_only_the_entries_that_merge_it() {
    let main = r#"
resource ~"task" {
  for_each = yamldecode(file("tasks.yaml")).tasks
  input    = each.value.cpu
}
"#;
    let tasks = "
usual: &usual
  cpu: «0 1|2»
tasks:
  after:
    <<: *usual
    cpu: «1 5|6»
  before:
    cpu: «2 7|8»
    <<: *usual
";
    let plan = PullRequest::of(&[("main.tf", main), ("tasks.yaml", tasks)]).planned().review();
    let expected = [
        r#"~task["after"]: tasks.yaml:7"#,
        r#"~task["before"]: tasks.yaml:3"#,
        "no change: tasks.yaml:9",
    ];
    assert_eq!(answers(&plan), expected);
}

#[test]
fn each_file_of_a_fileset_answers_for_its_own_instance() {
    let main = r#"
locals { rules = { for it in fileset("rules", "*.json") : it => jsondecode(file("rules/${it}")) } }
resource ~"rule" {
  for_each = local.rules
  input    = each.value
}
"#;
    let files = [
        ("main.tf", main),
        ("rules/come.json", "«0 |[1]\n»"),
        ("rules/edited.json", "[\n  «1 2|3»\n]\n"),
        ("rules/gone.json", "«2 [4]\n|»"),
        ("rules/laid-out.json", "«3 [5, 6]|[\n  5,\n  6\n]»\n"),
        ("rules/notes.md", "«4 a|b»\n"),
    ];
    let expected = [
        r#"~rule["come.json"]: rules/come.json:1"#,
        r#"~rule["edited.json"]: rules/edited.json:2"#,
        r#"~rule["gone.json"]: rules/gone.json:1"#,
        "no change: rules/laid-out.json:1, rules/notes.md:1",
    ];
    assert_eq!(answers(&PullRequest::of(&files).planned().review()), expected);
}

#[test]
fn a_fileset_with_a_file_that_is_not_at_hand_gives_only_guesses() {
    let main = r#"
resource ~"site" {
  input = sha1(join("", [for it in fileset("site", "**") : filesha1("site/${it}")]))
}
"#;
    let files = [("main.tf", main), ("site/.htaccess", "deny\n"), ("site/index.html", "«0 a|b»\n")];
    let planned = PullRequest::of(&files).planned().without("site/.htaccess");
    assert_eq!(
        answers(&planned.review()),
        ["~site: possible Unapplied, probably site/index.html:1"]
    );
}

#[test]
fn an_edit_on_the_branch_that_a_missing_file_would_pick_is_not_harmless() {
    for (argument, address) in [("triggers_replace", "~a"), ("count", "~a[1]")] {
        let main = r#"
locals {
  many = «0 1|2»
  one  = 1
}
resource ~"a" { ARGUMENT = length(fileset("site", "*")) > 1 ? local.many : local.one }
"#;
        let main = main.replace("ARGUMENT", argument);
        let files = [("main.tf", &*main), ("site/.htaccess", "deny\n"), ("site/index.html", "a\n")];
        let answers =
            answers(&PullRequest::of(&files).planned().without("site/.htaccess").review());
        assert_eq!(answers.len(), 1, "{answers:?}");
        assert!(answers[0].starts_with(address) && answers[0].contains("main.tf:3"), "{answers:?}");
    }
}
