//! Source files in every form and state, beside a plan whose trigger only they can name.

use serde_json::json;

use crate::sketch::{Sketch, forced, notices, roots, triggered, updated};
use crate::support::{file, instance};

const TARGETS: &str =
    "resource \"a\" \"one\" {\n  size = 2\n}\nresource \"a\" \"two\" {\n  size = 2\n}\n";

fn host(trigger: &str) -> String {
    format!(
        "resource \"a\" \"host\" {{\n  lifecycle {{\n    replace_triggered_by = [{trigger}]\n  }}\n}}\n"
    )
}

fn plan_in(module: &str) -> Sketch {
    let [one, two, host] = ["a.one", "a.two", "a.host"].map(|block| format!("{module}{block}"));
    let mut sketch = Sketch::default();
    sketch.add(&one, updated("one"), &[]).add(&two, updated("two"), &[]).add(
        &host,
        triggered("host"),
        &[&one, &two],
    );
    sketch
}

#[test]
fn a_tofu_file_changes_a_trigger_and_an_override_does_not() {
    let (one, two) = (host("a.one"), host("a.two"));
    for (other, root) in
        [("host.tofu", "a.two"), ("override.tf", "a.one"), ("a_override.tofu", "a.one")]
    {
        let plan = plan_in("").review(&[("main.tf", TARGETS), ("host.tf", &one), (other, &two)]);
        assert_eq!(roots(&plan, "a.host"), [root], "{other}");
    }
}

#[test]
fn json_syntax_is_read_with_its_lines() {
    let json = "{\"resource\": {\"a\": {\"host\": {\n\"lifecycle\": {\"replace_triggered_by\": [\n\"a.two.size\"]}}}}}";
    let plan = plan_in("").review(&[("main.tf", TARGETS), ("host.tf.json", json)]);
    let place = plan.reasons[instance(&plan, "a.host").reasons[0]].place.clone().unwrap();
    assert_eq!(
        (roots(&plan, "a.host"), place.file.as_str(), place.line),
        (vec!["a.two".into()], "host.tf.json", 3)
    );
}

#[test]
fn files_as_windows_saves_them_read_the_same() {
    let text = format!("\u{feff}{TARGETS}{}", host("a.two")).replace('\n', "\r\n");
    assert_eq!(roots(&plan_in("").review(&[("main.tf", &text)]), "a.host"), ["a.two"]);
}

#[test]
fn downloaded_modules_are_found_through_their_manifest() {
    let manifest = json!({"Modules": [{"Key": "", "Dir": "."}, {"Key": "m", "Dir": ".terraform/modules/m/sub"}]}).to_string();
    let inner = TARGETS.to_owned() + &host("a.one");
    let root = ("stack/main.tf", "module \"m\" {\n  source = \"acme/m/aws//sub\"\n}\n");
    let files = [
        root,
        ("stack/.terraform/modules/modules.json", &manifest),
        ("stack/.terraform/modules/m/sub/main.tf", &inner),
    ];
    assert_eq!(roots(&plan_in("module.m.").review(&files), "module.m.a.host"), ["module.m.a.one"]);

    let plan = plan_in("module.m.").review(&[root]);
    assert!(notices(&plan).starts_with("The sources lack `module.m`."));
    assert_eq!(roots(&plan, "module.m.a.host"), ["module.m.a.one?", "module.m.a.two?"]);
}

#[test]
fn the_root_is_picked_out_of_a_whole_repository() {
    let inner = TARGETS.to_owned() + &host("a.one");
    let files = [
        ("repo/envs/prod/main.tf", "module \"m\" {\n  source = \"../../modules/m\"\n}\n"),
        ("repo/bootstrap/main.tf", "resource \"b\" \"state\" {}"),
        ("repo/modules/m/main.tf", &inner),
    ];
    let plan = plan_in("module.m.").review(&files);
    assert_eq!(
        instance(&plan, "module.m.a.host").place.as_ref().unwrap().file,
        "modules/m/main.tf"
    );
    assert_eq!(notices(&plan), "");
}

#[test]
fn a_file_that_does_not_parse_costs_only_its_own_part() {
    let deep = format!("locals {{\n  a = {}\n}}", "[".repeat(100_000));
    let files = [
        ("main.tf", "\nresource \"a\" \"one\" {"),
        ("deep.tf", &deep),
        ("host.tf", &host("a.two")),
    ];
    let plan = plan_in("").review(&files);
    assert!(
        notices(&plan).contains("`main.tf` does not parse, at line 2.")
            && notices(&plan).contains("`deep.tf` nests too deeply")
    );
    assert_eq!(roots(&plan, "a.host"), ["a.two"]);
}

#[test]
fn sources_that_the_plan_contradicts_are_not_believed() {
    let mut sketch = Sketch::default();
    sketch.add("a.one", forced("one-1", "size", json!(1), json!(2)), &[]).add(
        "a.two",
        forced("two-1", "name", json!("x"), json!("y")),
        &[],
    );
    sketch.add("a.host", forced("host-1", "parent", json!("one-1"), json!(null)), &["a.one"]);
    sketch.block("a.host", &[("parent", &["a.one.id", "a.one"])]);
    let plan = sketch.review(&[(
        "main.tf",
        &format!("{TARGETS}resource \"a\" \"host\" {{\n  parent = a.two.id\n}}"),
    )]);
    assert!(notices(&plan).contains("do not match the plan in `a.host`"));
    assert_eq!(roots(&plan, "a.host"), ["a.one"]);

    let unrelated = plan_in("").review(&[("main.tf", "resource \"b\" \"other\" {}")]);
    assert!(notices(&unrelated).contains("are not used"));
}

#[test]
fn dynamic_blocks_are_followed() {
    let mut sketch = Sketch::default();
    sketch.add("a.one", forced("one-1", "size", json!(1), json!(2)), &[]).add(
        "a.two",
        forced("two-1", "size", json!(1), json!(2)),
        &[],
    );
    let mut change = forced("host-1", "disk", json!([{"source": "two-1"}]), json!([{}]));
    change["after_unknown"]["disk"] = json!([{"source": true}]);
    sketch.add("a.host", change, &["a.one", "a.two"]);
    let host = "resource \"a\" \"host\" {\n dynamic \"disk\" {\n for_each = { for name, it in { x = a.one, y = a.two } : name => it if name != \"x\" }\n iterator = item\n content {\n source = item.value.id\n }\n }\n}";
    let plan = sketch.review(&[("main.tf", TARGETS), ("host.tf", host)]);
    let reason = &plan.reasons[instance(&plan, "a.host").reasons[0]];
    assert_eq!(
        (roots(&plan, "a.host"), reason.certainty.label()),
        (vec!["a.two".into()], "stated")
    );
}

#[test]
fn sources_can_be_added_to_an_open_plan() {
    let mut workspace = whyplan::workspace::Workspace::default();
    let mut open = |path: &str, text: String| {
        workspace.open(vec![file(path, text)]).unwrap();
        roots(&workspace.review(Default::default()).unwrap().plans[0], "a.host")
    };
    assert_eq!(open("plan.json", plan_in("").json()), ["a.one?", "a.two?"]);
    assert_eq!(open("main.tf", TARGETS.to_owned() + &host("a.two")), ["a.two"]);
}

#[test]
fn a_policy_that_a_replacement_only_reformats_is_no_root() {
    let mut role = forced("role-1", "parent", json!("one-1"), json!(null));
    role["before"]["policy"] = json!("{\"a\":1}");
    role["after"]["policy"] = json!("{ \"a\": 1 }");
    let mut sketch = Sketch::default();
    sketch.add("a.one", forced("one-1", "size", json!(1), json!(2)), &[]);
    sketch.add("a.role", role, &["a.one"]).add("a.host", triggered("host"), &["a.role"]);
    let role = "resource \"a\" \"role\" {\n parent = a.one.id\n policy = file(\"policy.json\")\n}";
    let plan =
        sketch.review(&[("main.tf", TARGETS), ("role.tf", role), ("host.tf", &host("a.role"))]);
    assert_eq!(roots(&plan, "a.host"), ["a.one"]);
}
