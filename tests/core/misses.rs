//! Known faults, from "Where it can be wrong" in docs/causes.md. A test that fails here has found
//! one fixed: move its configuration to `traps.rs`.

use crate::shorthand::{STATE, run};

/// The edits belong to `~a` and `~c`.
fn assert_faulty(main: &str) {
    let outcome = run(&[("main.tf", main), ("shared.state", STATE)], &["~a", "~c"]);
    assert!(!outcome.untruths().is_empty(), "{main}");
}

#[test]
fn a_literal_that_is_rewired_to_a_late_read_is_blamed_on_what_delays_it() {
    assert_faulty(
        r#"
resource ~"a" { input = «0 1|2» }
data "terraform_remote_state" "late" {
  backend    = "local"
  config     = { path = "shared.state" }
  depends_on = [~a]
}
resource ~"c" { triggers_replace = «1 "b"|data.terraform_remote_state.late.outputs.zone» }"#,
    );
}

#[test]
fn an_empty_list_that_is_given_an_id_is_blamed_on_its_owner() {
    assert_faulty(
        r#"
resource ~"a" { triggers_replace = «0 1|2» }
resource ~"c" { triggers_replace = [«1 |~a.id»] }"#,
    );
}

#[test]
fn a_reference_that_is_removed_is_left_out() {
    assert_faulty(
        r#"
resource ~"a" { input = «0 "x"|"y"» }
resource ~"c" {
  input            = ~a.id
  triggers_replace = «1 ~a.output|"fixed"»
}"#,
    );
}

#[test]
fn a_new_type_beside_a_new_value_is_left_out() {
    assert_faulty(
        r#"
resource ~"a" { input = «0 "x"|"y"» }
resource ~"c" { triggers_replace = «1 [~a.input]|tolist([~a.input])» }"#,
    );
}

#[test]
fn without_sources_an_edit_around_an_unknown_is_left_out() {
    assert_faulty(
        r#"
resource ~"a" { triggers_replace = «0 1|2» }
resource ~"c" { triggers_replace = «1 ~a.id|"net/${~a.id}"» }"#,
    );
}
