//! A value that changes in the midst of a rewrite, on plans from real OpenTofu.

use crate::pull_request::{PullRequest, answers};

fn answers_to(files: &[(&str, &str)]) -> Vec<String> {
    answers(&PullRequest::of(files).planned().review())
}

#[test]
fn an_edit_within_a_renamed_module_folder_is_its_own() {
    let main = "\nmodule \"m\" {\n  source = «0 \"./lib/web\"|\"./lib/site\"»\n}\n";
    let module = r#"
resource ~"a" { triggers_replace = SIZE }
resource ~"b" { input = path.module }
"#;
    let old = format!("«0 {}|»", module.replace("SIZE", "1"));
    let new = format!("«0 |{}»", module.replace("SIZE", "2"));
    assert_eq!(
        answers_to(&[("main.tf", main), ("lib/web/main.tf", &old), ("lib/site/main.tf", &new)]),
        ["module.m.~a: lib/site/main.tf:2", "module.m.~b: main.tf:3"]
    );
}

#[test]
fn a_template_in_a_renamed_module_folder_is_compared_with_its_old_self() {
    let main = "\nmodule \"m\" {\n  source = «0 \"./web\"|\"./site\"»\n}\n";
    let module = r#"resource ~"a" { input = file("${path.module}/run.sh") }"#;
    let (old, new) = (format!("«0 {module}|»"), format!("«0 |{module}»"));
    let files = [
        ("main.tf", main),
        ("web/main.tf", &old),
        ("web/run.sh", "«0 one\ntwo\n|»"),
        ("site/main.tf", &new),
        ("site/run.sh", "«0 |one\nthree\n»"),
    ];
    assert_eq!(
        answers_to(&files),
        ["module.m.~a: site/run.sh:2", "no change: main.tf:3, site/run.sh:1"]
    );
}

#[test]
fn a_variable_or_a_local_that_is_renamed_is_no_cause_of_its_new_value() {
    let main = r#"
variable "«0 size|class»" {
  default = «1 "s"|"m"»
}
locals {
  «2 name|title» = join("-", [
    «3 "a"|"b"»,
    var.«0 size|class»,
  ])
}
resource ~"a" { input = local.«2 name|title» }
"#;
    assert_eq!(
        answers_to(&[("main.tf", main)]),
        ["~a: main.tf:3, main.tf:7", "no change: main.tf:2, main.tf:6, main.tf:8, main.tf:11"]
    );
}

#[test]
fn a_switch_to_for_each_is_no_cause_of_an_update_that_another_edit_gives() {
    let main = r#"
locals { sizes = { a = «0 1|2» } }
resource ~"a" {
  «1 count = 1|for_each = local.sizes»
  input = «2 values(local.sizes)[count.index]|each.value»
}
«3 |moved {
  from = ~a[0]
  to   = ~a["a"]
}»
"#;
    assert_eq!(answers_to(&[("main.tf", main)])[0], r#"~a["a"]: main.tf:2"#);
}

#[test]
fn the_new_entry_that_a_moved_instance_takes_its_value_from_is_not_harmless() {
    let main = r#"
locals {
  all = {
    «0 old = 1|new = 2»
  }
}
resource ~"a" {
  for_each = local.all
  input    = each.value
}
«1 |moved {
  from = ~a["old"]
  to   = ~a["new"]
}»
"#;
    let answers = answers_to(&[("main.tf", main)]);
    assert!(answers.len() == 1 && answers[0].contains("main.tf:4"), "{answers:?}");
}
