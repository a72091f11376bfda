//! Shapes that would overflow the stack or never end if causes were followed naively.

use serde_json::json;

use crate::sketch::{Sketch, forced, roots, triggered};
use crate::support::{file, instance, review};

#[test]
fn a_chain_of_5000_leads_to_its_first_link() {
    let mut sketch = Sketch::default();
    sketch.add("a.n0", forced("id-0", "name", json!("old"), json!("new")), &[]);
    for link in 1..5000 {
        let (own, parent) = (format!("a.n{link}"), format!("a.n{}", link - 1));
        sketch.add(
            &own,
            forced(&format!("id-{link}"), "parent", json!(format!("id-{}", link - 1)), json!(null)),
            &[&parent],
        );
        sketch.block(&own, &[("parent", &[&format!("{parent}.id"), &parent])]);
    }
    let plan = sketch.review(&[]);
    assert_eq!(roots(&plan, "a.n4999"), ["a.n0"]);
    assert_eq!(plan.chain(4999).len(), 5000);
    assert_eq!(plan.roots[0].consequences.last().unwrap().depth, 4999);
}

#[test]
fn a_ladder_of_50_diamonds_has_one_root() {
    let mut sketch = Sketch::default();
    sketch.add("a.join0", forced("join-0", "name", json!("old"), json!("new")), &[]);
    for rung in 1..=50 {
        let [below, left, right, join] =
            [("join", rung - 1), ("left", rung), ("right", rung), ("join", rung)]
                .map(|(name, rung)| format!("a.{name}{rung}"));
        sketch.add(&left, triggered(&left), &[&below]).add(&right, triggered(&right), &[&below]);
        sketch.add(&join, triggered(&join), &[&left, &right]);
    }
    let plan = sketch.review(&[]);
    assert_eq!(roots(&plan, "a.join50"), ["a.join0"]);
    assert_eq!(plan.chain(150).len(), 151);
}

#[test]
fn stale_dependencies_may_form_a_cycle() {
    let mut sketch = Sketch::default();
    sketch.add("a.start", forced("start", "name", json!("old"), json!("new")), &[]);
    sketch.add("a.one", triggered("one"), &["a.start", "a.two", "a.gone"]).add(
        "a.two",
        triggered("two"),
        &["a.one", "a.two"],
    );
    let plan = sketch.review(&[]);
    assert_eq!(roots(&plan, "a.two"), ["a.start"]);
}

#[test]
fn a_cycle_with_no_way_out_claims_no_root() {
    let mut sketch = Sketch::default();
    sketch.add("a.one", triggered("one"), &["a.two"]).add("a.two", triggered("two"), &["a.one"]);
    assert_eq!(roots(&sketch.review(&[]), "a.one"), [""; 0]);
}

#[test]
fn locals_that_are_too_deep_or_double_at_each_step_still_give_the_cause() {
    for step in ["local.l{}", "[local.l{}, local.l{}]", "\"${local.l{}}${local.l{}}\""] {
        let locals: String = (1..3000)
            .map(|n| format!("  l{n} = {}\n", step.replace("{}", &(n - 1).to_string())))
            .collect();
        let source = format!(
            "resource \"a\" \"start\" {{}}\nlocals {{\n  l0 = a.start.id\n{locals}}}\nresource \"a\" \"end\" {{\n  parent = local.l2999\n}}\n"
        );
        let mut sketch = Sketch::default();
        sketch.add("a.start", forced("start-1", "name", json!("old"), json!("new")), &[]);
        sketch.add("a.end", forced("end-1", "parent", json!("start-1"), json!(null)), &["a.start"]);
        assert_eq!(roots(&sketch.review(&[("main.tf", &source)]), "a.end"), ["a.start"], "{step}");
    }
}

#[test]
fn many_instances_that_read_many_others_make_no_product() {
    let mut sketch = Sketch::default();
    for index in 0..2000 {
        let disk = format!("disk-{index}");
        sketch.add(&format!("a.disk[{index}]"), forced(&disk, "size", json!(1), json!(2)), &[]);
        sketch.add(
            &format!("a.mount[{index}]"),
            forced("mount", "disk", json!(disk), json!(null)),
            &["a.disk"],
        );
    }
    sketch.block("a.disk", &[]).block("a.mount", &[("disk", &["a.disk", "count.index"])]);
    let source = "resource \"a\" \"disk\" {\n count = 2000\n}\nresource \"a\" \"mount\" {\n count = 2000\n disk = element(a.disk[*].id, count.index)\n}";
    for sources in [&[][..], &[("main.tf", source)]] {
        let plan = sketch.review(sources);
        assert_eq!(roots(&plan, "a.mount[1234]"), ["a.disk[1234]"]);
        assert_eq!(instance(&plan, "a.mount[1234]").causes.len(), 1);
    }
}

#[test]
fn one_edit_in_hundreds_of_stacks_keeps_each_its_own_likeliest_root() {
    let stack = |number: usize| {
        format!(
            r#"
  # module.s{number}.a.logs will be updated in-place
  ~ resource "a" "logs" {{
      ~ team = "red{number}" -> "blue{number}"
    }}

  # module.s{number}.a.network must be replaced
-/+ resource "a" "network" {{
      ~ range = "10.20.0.0/16" -> "10.40.0.0/16" # forces replacement
    }}
"#
        )
    };
    let stacks: String = (0..200).map(stack).collect();
    let text = format!("{stacks}\nPlan: 200 to add, 200 to change, 200 to destroy.\n");
    let plan = review(vec![file("plan.txt", text)]).plans.remove(0);
    assert_eq!(roots(&plan, "module.s199.a.network")[0], "module.s199.a.network?");
    assert!(plan.instances[plan.roots[0].instance].address.ends_with(".network"));
}
