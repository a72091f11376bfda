//! A check that is cut short says so, and one that just fits does not.

use itertools::Itertools;
use serde_json::{Value, json};
use whyplan::review::PlanReview;

use crate::sketch::*;

/// `plan_of` makes a plan of a size, of which `limit` is the largest that is checked in full.
#[track_caller]
fn check(limit: usize, phrase: &str, plan_of: impl Fn(usize) -> PlanReview) {
    let is_told = |size| {
        let plan = plan_of(size);
        let mut notices =
            plan.notices.iter().map(|it| it.to_text(|id| &plan.instances[id].address));
        notices.any(|notice| notice.contains(phrase))
    };
    assert_eq!([is_told(limit), is_told(limit + 1)], [false, true]);
}

fn members(count: usize, value: &str) -> Value {
    (0..count).map(|at| (format!("a{at}"), json!(value))).collect()
}

#[test]
fn ranges_that_are_not_put_in_order() {
    check(100, "Only 100 new objects", |count| {
        let pair = |at| {
            let subnet = |bits| json!({"cidr_block": format!("10.0.{at}.0/{bits}"), "vpc_id": "v"});
            [
                delete(&format!("aws_subnet.a{at}"), subnet(24)),
                create(&format!("aws_subnet.b{at}"), subnet(25)),
            ]
        };
        plan(&(0..count).flat_map(pair).collect_vec())
    });
}

#[test]
fn parents_with_many_namesakes() {
    check(50, "Over 50 resources", |count| {
        let bucket = |version| json!({"bucket": "a", "version": version});
        let others = (1..count).map(|at| keep(&format!("aws_s3_bucket.a{at}"), bucket(1)));
        let last = replace("aws_s3_bucket.z", "version", bucket(1), bucket(2));
        let child = keep("aws_s3_object.o", json!({"bucket": "a"}));
        plan(&others.chain([last, child]).collect_vec())
    });
}

#[test]
fn new_resources_of_many_shapes() {
    check(16, "only 16 sets of arguments", |count| {
        let made = (1..=count).map(|at| create(&format!("a.new{at}"), members(at, "new")));
        plan(&made.chain([delete("a.old", members(1, "old"))]).collect_vec())
    });
}

#[test]
fn a_counted_resource_with_many_changes() {
    check(64, "Only 64 changed values", |count| {
        let one = |address| update(address, members(count, "old"), members(count, "new"));
        plan(&["a.b[0]", "a.b[1]"].map(one))
    });
}

#[test]
fn a_long_list_with_a_known_trap() {
    check(200, "over 200 elements", |count| {
        let zones = |count| json!({"availability_zones": (0..count).collect_vec()});
        plan(&[replace("aws_docdb_cluster.a", "availability_zones", zones(count), zones(1))])
    });
}

#[test]
fn deeply_nested_modules() {
    check(40, "nested over 40 deep", |depth| {
        let call = |inner, _| json!({"module_calls": {"m": {"module": inner}}});
        let mut document = document(&[], &[]);
        document["configuration"] = json!({"root_module": (0..depth).fold(json!({}), call)});
        review_of(&[document]).plans.remove(0)
    });
}

#[test]
fn what_a_fix_leaves_is_only_probable_if_it_is_not_all_checked() {
    for (count, phrase) in [(200, "Then `"), (201, "Then, probably, ")] {
        let grown = replace("a.b", "list", json!({"list": [1]}), json!({"list": [1, 2]}));
        let others = (0..count).map(|at| delete(&format!("c.d{at}"), json!({})));
        assert_says(&plan(&others.chain([grown]).collect_vec()), "only_grows", &[phrase]);
    }
}

#[test]
fn changes_that_force_nothing_are_counted_where_they_are_not_named() {
    for (count, is_cut) in [(5, false), (6, true)] {
        let plan = plan(&[replace("a.b", "a0", members(count + 1, "x"), members(count + 1, "y"))]);
        let note = plan.instances[0].notes[0].text.to_text(|id| &plan.instances[id].address);
        assert_eq!(note.contains("and 1 more do not force"), is_cut, "{note}");
    }
}
