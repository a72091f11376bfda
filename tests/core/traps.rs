//! Configurations that look as if a rule applied. No root may be wrongly certain, or missed by JSON.

use serde_json::json;
use whyplan::review::OriginKind;

use crate::shorthand::{STATE, run};
use crate::sketch::{Sketch, forced, roots};

/// The edits belong to `~a` and, if there is a second, to `~c`.
fn assert_sound(main: &str) {
    let owners = if main.contains("«1 ") { &["~a", "~c"][..] } else { &["~a"] };
    let outcome = run(&[("main.tf", main)], owners);
    assert!(outcome.truth.values().all(|roots| !roots.is_empty()) && !outcome.truth.is_empty());
    assert_eq!(outcome.untruths().join("\n"), "", "{main}");
}

#[test]
fn a_value_that_the_input_does_not_give_exactly_shows_no_edit() {
    for (input, reader) in [
        (r#"«0 "one\r\ntwo\r\n"|"six\r\ntwo\r\n"»"#, "md5(~a.output)"),
        (r#"«0 "one\n"|"two\n"»"#, r#"split("\n", ~a.output)"#),
        (r#"«0 "{ \"v\": 1 }"|"{ \"v\": 2 }"»"#, "md5(~a.output)"),
        ("{ same = 1, v = «0 1|2» }", r#""${length(~a.input)}-${~a.output.v}""#),
        ("«0 100|200» / 3", r#""cpu=${~a.output}""#),
    ] {
        assert_sound(&format!(
            "resource ~\"a\" {{ input = {input} }}\nresource ~\"b\" {{ triggers_replace = {reader} }}"
        ));
    }
}

#[test]
fn a_reader_of_part_of_a_value_does_not_take_all_its_causes() {
    for (between, reader) in [
        ("{ size = ~a.input, zone = ~c.output }", r#""${~m.input.zone}-${~m.input.size > 50}-10""#),
        ("~a.input + ~c.input", "max(20, ~m.input)"),
        ("jsonencode({ level = ~a.input, host = ~c.output })", "jsondecode(~m.input).host"),
        ("merge({ host = ~c.output }, { level = ~a.input })", "~m.input.host"),
    ] {
        assert_sound(&format!(
            r#"
resource ~"a" {{ input = «0 10|5» }}
resource ~"c" {{ input = «1 10|40» }}
resource ~"m" {{ input = {between} }}
resource ~"b" {{ triggers_replace = {reader} }}"#
        ));
    }
}

#[test]
fn what_is_read_only_after_a_switch_does_not_count_alone() {
    assert_sound(
        r#"
resource ~"a" { input = «0 "10.0.0.2"|"10.0.0.3"» }
resource ~"c" { input = { live = «1 "blue"|"green"», blue = "10.0.0.1", green = ~a.output } }
resource ~"b" { triggers_replace = ~c.input[~c.input.live] }"#,
    );
}

#[test]
fn a_clock_in_a_branch_that_was_not_taken_is_no_cause() {
    assert_sound(
        r#"
resource ~"a" { input = { always = false, version = «0 1|2» } }
resource ~"b" { triggers_replace = ~a.output.always ? timestamp() : "once" }"#,
    );
}

#[test]
fn an_ignored_member_of_a_map_that_turns_unknown_is_no_cause() {
    let main = r#"
resource "a" "labels" { size = 2 }
resource "a" "build" { size = 2 }
resource "a" "host" {
  keys = merge(a.labels.all, { build = a.build.number })
  lifecycle { ignore_changes = [keys["build"]] }
}"#;
    let mut sketch = Sketch::default();
    for (name, computed, old) in
        [("labels", "all", json!({"tier": "web"})), ("build", "number", json!("101"))]
    {
        let mut change = forced(name, "size", json!(1), json!(2));
        (change["before"][computed], change["after_unknown"][computed]) = (old, json!(true));
        sketch.add(&format!("a.{name}"), change, &[]);
    }
    let keys = forced("host", "keys", json!({"tier": "web", "build": "101"}), json!(null));
    sketch.add("a.host", keys, &["a.labels", "a.build"]);
    assert_eq!(roots(&sketch.review(&[("main.tf", main)]), "a.host"), ["a.labels"]);
}

#[test]
fn an_id_that_something_unchanged_keeps_does_not_lead_to_its_owner() {
    assert_sound(
        r#"
resource ~"a" { triggers_replace = «0 1|2» }
resource ~"c" { input = «1 "small"|"large"» }
resource ~"pinned" {
  input = ~a.id
  lifecycle { ignore_changes = [input] }
}
resource ~"b" { triggers_replace = "${~pinned.output}/${~c.output}" }"#,
    );
}

#[test]
fn a_key_is_known_even_if_its_value_is_not() {
    assert_sound(
        r#"
resource ~"a" { input = { env = "dev"«0 |, deployed = timestamp()» } }
resource ~"b" { triggers_replace = join(",", keys(~a.input)) }"#,
    );
}

#[test]
fn a_new_type_that_no_value_shows_is_no_edit_of_the_reader() {
    assert_sound(
        r#"
resource ~"a" { input = «0 ["x"]|tolist(["x"])» }
resource ~"b" { triggers_replace = ~a.input }"#,
    );
}

#[test]
fn a_null_member_that_appears_is_a_change() {
    assert_sound(
        r#"
resource ~"a" { input = { size = 1«0 |, zone = null» } }
resource ~"c" { input = «1 "v1"|"v2"» }
resource ~"b" { triggers_replace = merge(~a.input, { image = ~c.input }) }"#,
    );
}

#[test]
fn a_member_that_only_gains_a_mark_forces_nothing() {
    assert_sound(
        r#"
resource ~"a" { input = «0 "abc"|sensitive("abc")» }
resource ~"c" { input = «1 "v1"|"v2"» }
resource ~"b" { triggers_replace = { token = ~a.input, image = ~c.input } }"#,
    );
}

#[test]
fn a_reference_that_is_appended_does_not_make_its_target_a_root() {
    assert_sound(
        r#"
resource ~"a" { triggers_replace = «0 1|2» }
resource ~"c" { triggers_replace = ["web"«1 |, ~a.id»] }"#,
    );
}

#[test]
fn a_new_key_that_takes_the_place_of_another_is_not_the_cause() {
    assert_sound(
        r#"
resource ~"a" { input = «0 "v1"|"v2"» }
resource ~"c" {
  for_each = toset([«1 "old"|"new"»])
  input    = ~a.input
}
resource ~"b" { triggers_replace = [for one in ~c : one.input] }"#,
    );
}

#[test]
fn an_old_input_that_only_fits_proves_no_other_cause() {
    assert_sound(
        r#"
variable "name" { default = «1 "legacy-prod"|null» }
resource ~"a" { input = «0 "prod"|"live"» }
resource ~"c" { triggers_replace = coalesce(var.name, "app-${~a.input}") }"#,
    );
}

#[test]
fn a_known_change_may_switch_a_clock_on() {
    assert_sound(
        r#"
resource ~"a" { input = «0 false|true» }
resource ~"b" { triggers_replace = ~a.input ? timestamp() : "once" }"#,
    );
}

#[test]
fn an_instance_that_takes_over_the_same_value_shows_no_edit() {
    assert_sound(
        r#"
variable "create" { default = «1 false|true» }
resource ~"a" { input = «0 "p"|"q"» }
resource ~"c" {
  count = var.create ? 1 : 0
  input = "logs"
}
resource ~"b" { triggers_replace = "${var.create ? ~c[0].input : "logs"}-${~a.input}" }"#,
    );
}

#[test]
fn a_default_that_text_does_not_confirm_shows_no_edit() {
    let main = r#"
variable "floor" { default = 10 }
resource ~"a" { input = «0 20|80» }
resource ~"b" { triggers_replace = max(var.floor, ~a.input) }"#;
    // The plan is made with the file, and the review without it.
    let mut outcome = run(&[("main.tf", main), ("terraform.tfvars", "floor = 50")], &["~a"]);
    outcome.sources.pop();
    assert_eq!(outcome.untruths().join("\n"), "");
}

#[test]
fn the_instances_of_a_data_source_follow_what_repeats_it() {
    let main = r#"
resource ~"a" { input = «0 ["x"]|["x", "y"]» }
locals { names = ~a.input }
data "terraform_remote_state" "each" {
  for_each = toset(local.names)
  backend  = "local"
  config   = { path = "shared.state" }
}
resource ~"b" { triggers_replace = keys(data.terraform_remote_state.each) }"#;
    let outcome = run(&[("main.tf", main), ("shared.state", STATE)], &["~a"]);
    assert_eq!((outcome.truth.len(), outcome.untruths().join("\n")), (1, String::new()));
}

#[test]
fn an_argument_that_a_provider_fills_in_is_not_blamed_on_a_clock() {
    let mut change = forced("bucket", "name", json!("x"), json!("y"));
    (change["before"]["prefix"], change["after_unknown"]["prefix"]) = (json!(""), json!(true));
    change["replace_paths"] = json!([["name"], ["prefix"]]);
    let mut sketch = Sketch::default();
    sketch.add("a.bucket", change, &[]).block("a.bucket", &[("name", &[]), ("prefix", &[])]);
    let plan = sketch.review(&[]);
    assert!(plan.origins.iter().all(|origin| origin.kind == OriginKind::Input));
    assert_eq!((roots(&plan, "a.bucket"), plan.findings.len()), (vec!["a.bucket".into()], 0));
}

#[test]
fn of_many_with_one_id_only_the_one_that_is_read_counts() {
    let mut sketch = Sketch::default();
    for copy in 0..40 {
        let (net, host) = (format!("a.net{copy}"), format!("a.host{copy}"));
        sketch.add(&net, forced("net-12345678", "size", json!(1), json!(2)), &[]);
        sketch.add(&host, forced("host", "net", json!("net-12345678"), json!(null)), &[&net]);
        sketch.block(&net, &[("size", &[])]).block(&host, &[("net", &[&format!("{net}.id")])]);
    }
    assert_eq!(roots(&sketch.review(&[]), "a.host39"), ["a.net39"]);
}
