//! A limit that leaves a doubt is named in a notice, and one that is only reached is not.

use itertools::Itertools;
use serde_json::json;
use whyplan::review::PlanReview;

use crate::pull_request::{PullRequest, answers};
use crate::sketch::{Sketch, forced, notices, roots, triggered, updated};
use crate::support::{file, instance, review};

/// Returns the review of the size that is past the limit.
#[track_caller]
fn check(limit: &str, [within, past]: [usize; 2], of: impl Fn(usize) -> PlanReview) -> PlanReview {
    let (within, past) = (notices(&of(within)), of(past));
    assert!(!within.contains(limit), "{within}");
    assert!(notices(&past).contains(limit), "{}", notices(&past));
    past
}

/// `a.node`, with `count` instances that are each replaced for a reason of their own.
fn nodes(count: usize, id: impl Fn(usize) -> String) -> Sketch {
    let mut sketch = Sketch::default();
    for at in 0..count {
        sketch.add(&format!("a.node[{at}]"), forced(&id(at), "size", json!(1), json!(2)), &[]);
    }
    sketch
}

/// Those, and `a.end`, which turns unknown.
fn read_by_one(mut nodes: Sketch, count: usize, expression: &str, old: &str) -> PlanReview {
    nodes.add("a.end", forced("end", "all", json!(old), json!(null)), &["a.node"]);
    let source = format!(
        "resource \"a\" \"node\" {{\n count = {count}\n size = 2\n}}\n\
         resource \"a\" \"end\" {{\n all = {expression}\n}}"
    );
    nodes.review(&[("main.tf", &source)])
}

fn unique_id(at: usize) -> String {
    format!("node-{at:08}")
}

#[test]
fn locals_that_are_too_deep_to_run() {
    check("limit of 200 levels in one expression", [190, 210], |depth| {
        let locals = (1..=depth).map(|at| format!("l{at} = local.l{}\n", at - 1)).join("");
        let expression = format!("local.l{depth}\n}}\nlocals {{\nl0 = a.node[0].id\n{locals}");
        read_by_one(nodes(1, unique_id), 1, &expression, &unique_id(0))
    });
}

#[test]
fn more_changes_in_one_value_than_are_rerun() {
    let plan = check("limit of 32 changes in one value", [32, 33], |count| {
        let id = |at| format!("n{at}");
        read_by_one(
            nodes(count, id),
            count,
            "join(\"\", a.node[*].id)",
            &(0..count).map(id).join(""),
        )
    });
    assert!(roots(&plan, "a.end").iter().all(|root| root.ends_with('?')));
}

#[test]
fn a_limit_that_leaves_no_doubt_is_not_named() {
    let (mut sketch, ids) = (nodes(40, unique_id), (0..40).map(unique_id).collect_vec());
    let mut change = forced("end", "all", json!(ids), json!(vec![(); 40]));
    change["after_unknown"]["all"] = json!(vec![true; 40]);
    sketch.add("a.end", change, &["a.node"]).block("a.node", &[]);
    let plan = sketch.block("a.end", &[("all", &["a.node"])]).review(&[]);
    assert!(roots(&plan, "a.end").iter().all(|root| !root.ends_with('?')));
    assert_eq!(notices(&plan), "");
}

#[test]
fn a_number_that_is_too_long_to_work_with() {
    check("limit of 140 digits", [140, 141], |digits| {
        let expression = format!("\"${{a.node[0].id}}${{tonumber(\"{}\")}}\"", "7".repeat(digits));
        read_by_one(nodes(1, unique_id), 1, &expression, &unique_id(0))
    });
}

#[test]
fn more_roots_than_are_kept() {
    // The reader is a candidate too.
    check("limit of 256 roots or origins", [255, 256], |count| {
        read_by_one(nodes(count, unique_id), count, "sha1(join(\",\", a.node[*].id))", "hash")
    });
}

#[test]
fn more_origins_than_are_listed() {
    let notes = |count| {
        let (mut sketch, names) = (Sketch::default(), (0..count).map(|at| format!("a.n{at}")));
        let names = names.collect_vec();
        for name in &names {
            sketch.add(name, updated(name), &[]).block(name, &[("size", &[])]);
        }
        let names = names.iter().map(String::as_str).collect_vec();
        let plan = sketch
            .add("a.end", triggered("end"), &names)
            .block("a.end", &[("all", &names)])
            .review(&[]);
        instance(&plan, "a.end").notes.iter().map(|note| note.text.to_string()).join(" ")
    };
    assert!(!notes(9).contains("limit"));
    assert!(notes(10).contains("Past the limit of 8, this leaves out 1 more possible origin."));
}

#[test]
fn more_instances_with_one_id_than_are_listed() {
    check("limit of 16 instances that hold one id", [16, 17], |count| {
        let mut sketch = nodes(count, |_| unique_id(0));
        sketch.add("a.end", forced("end", "all", json!(unique_id(0)), json!(null)), &["a.node"]);
        sketch.block("a.node", &[]).block("a.end", &[("all", &["a.node"])]).review(&[])
    });
}

#[test]
fn more_changes_in_a_module_than_one_depends_on_leads_to() {
    let of = |changing: usize| {
        let mut sketch = Sketch::default();
        for at in 0..60 {
            let unchanged = json!({"actions": ["no-op"], "before": {}, "after": {}});
            let change = if 60 - at <= changing { updated("n") } else { unchanged };
            sketch.add(&format!("module.m.a.n{at}"), change, &[]);
        }
        let blocks = (0..60).map(|at| format!("resource \"a\" \"n{at}\" {{}}\n")).join("");
        let main = "module \"m\" {\n source = \"./m\"\n}\n\
                    resource \"a\" \"end\" {\n depends_on = [module.m]\n}";
        sketch.add("a.end", updated("end"), &[]);
        sketch.review(&[("main.tf", main), ("m/main.tf", &blocks)])
    };
    check("limit of 50 resources for one dependency", [50, 51], of);
    let plan = of(1);
    let [end, last] = ["a.end", "module.m.a.n59"].map(|it| instance(&plan, it).resource);
    assert!(plan.resources[end].depends_on.contains(&last));
}

#[test]
fn more_edits_than_are_compared_without_sources() {
    check("limit of 300 edits that are compared", [300, 301], |count| {
        let patch =
            |at| format!("--- a/n{at}.tf\n+++ b/n{at}.tf\n@@ -2 +2 @@\n-  a = 1\n+  a = 2\n");
        let files =
            [("plan.json", nodes(1, unique_id).json()), ("a.diff", (0..count).map(patch).join(""))];
        review(files.map(|(path, text)| file(path, text)).into()).plans.remove(0)
    });
}

#[test]
fn a_trigger_is_followed_to_the_last_of_many_instances() {
    let main = r#"
resource ~"node" {
  count = 210
  input = count.index == 209 ? «0 1|2» : 0
}
resource ~"other" { input = «1 1|2» }
resource ~"end" {
  lifecycle { replace_triggered_by = [~node] }
}
"#;
    let plan = PullRequest::of(&[("main.tf", main)]).planned().review();
    assert_eq!(answers(&plan)[0], "~end: main.tf:4");
    assert_eq!(notices(&plan), "");
}
