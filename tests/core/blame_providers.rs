//! What a provider adds to the changes of an edit, in the shapes that the AWS provider gives.

use serde_json::{Value, json};

use crate::pull_request::{PullRequest, answers};
use crate::sketch::Sketch;

/// `main` has a resource `cloud_thing.a`, whose change is an update.
fn answers_to(main: &str, mut change: Value) -> Vec<String> {
    change["actions"] = json!(["update"]);
    let mut plan = Sketch::default();
    plan.add("cloud_thing.a", change, &[]).block("cloud_thing.a", &[("size", &[])]);
    answers(&PullRequest::of(&[("main.tf", main)]).with_plan(plan.json()).review())
}

const TAGGED: &str = r#"
provider "cloud" {
  default_tags {
    tags = { Owner = «0 "shop"|"platform"» }
  }
}
resource "cloud_thing" "a" { size = «1 1|2» }
"#;

#[test]
fn an_old_default_tag_among_the_own_tags_is_the_edit_of_that_default() {
    let change = json!({
        "before": {"size": 1, "tags": {"Owner": "shop"}, "tags_all": {"Owner": "shop"}},
        "after": {"size": 2, "tags": {}, "tags_all": {"Owner": "platform"}},
    });
    assert_eq!(answers_to(TAGGED, change), ["cloud_thing.a: main.tf:4, main.tf:7"]);
}

#[test]
fn a_tag_that_no_default_had_is_not_blamed_on_their_edit() {
    let main = TAGGED.replace("«1 1|2»", "1");
    let change = json!({
        "before": {"size": 1, "tags": {"Note": "x"}, "tags_all": {"Note": "x", "Owner": "shop"}},
        "after": {"size": 1, "tags": {}, "tags_all": {"Owner": "platform"}},
    });
    assert!(answers_to(&main, change)[0].contains("Unapplied"));
}

#[test]
fn an_empty_block_that_turns_unknown_beside_an_edit_is_not_unapplied() {
    let main = r#"
resource "cloud_thing" "a" {
  size = «0 1|2»
  dynamic "mapping" {
    for_each = []
    content {}
  }
}
"#;
    let change = json!({
        "before": {"size": 1, "mapping": [{"zone": "a"}]},
        "after": {"size": 2},
        "after_unknown": {"mapping": true},
    });
    assert_eq!(answers_to(main, change), ["cloud_thing.a: main.tf:3"]);
}
