//! A saved plan gives what its `show -json` gives. `saved/make` writes the fixtures.

#[path = "saved/alterations.rs"]
mod alterations;
#[path = "saved/joining.rs"]
mod joining;
#[path = "saved/requests.rs"]
mod requests;

use std::path::{Path, PathBuf};

use whyplan::input::InputFile;
use whyplan::plan::{Action, Change, Instance, Plan, Value};
use whyplan::review::PlanReview;

use crate::plans_in;
use crate::support::{file, review};

const NEWEST: &str = "terraform-1.15";
const OLD: &str = "terraform-1.5";
/// What `saved/stack` gives to attributes with innocent names.
const SECRETS: [&str; 5] = [
    "walrus in the pantry",
    "heron on the stairs",
    "otter under the bridge",
    "tulips before daisies",
    "badger at the door",
];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/input/saved")
}

fn fixture(name: &str, extension: &str) -> Vec<u8> {
    std::fs::read(folder().join(format!("{name}.{extension}"))).unwrap()
}

/// Each saved plan with its JSON: the fixtures, and those beneath `WHYPLAN_SAVED_PLANS`.
fn pairs() -> Vec<[InputFile; 2]> {
    let folders =
        [folder()].into_iter().chain(std::env::var_os("WHYPLAN_SAVED_PLANS").map(Into::into));
    let paths = folders.flat_map(walkdir::WalkDir::new).map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| file(path.to_str().unwrap(), std::fs::read(&path).unwrap());
    let saved = paths.filter(|path| path.extension().is_some_and(|it| it == "tfplan"));
    let pairs: Vec<_> =
        saved.map(|path| [path.clone(), path.with_extension("json")].map(read)).collect();
    assert!(pairs.len() >= 3);
    pairs
}

fn plan_of(file: InputFile) -> Plan {
    plans_in(vec![file]).remove(0)
}

fn notices(plan: &PlanReview) -> String {
    let texts = plan.notices.iter().map(|notice| notice.to_string() + "\n");
    texts.collect()
}

/// `saved` has the same content, and at least the marks of `json`.
fn covers(saved: &Value, json: &Value) -> bool {
    match (saved, json) {
        (Value::Sensitive(saved), _) => covers(&unmarked(saved), &unmarked(json)),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| covers(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.zip(b).all(|(_, a, b)| covers(a, b))
        }
        _ => saved == json,
    }
}

fn unmarked(value: &Value) -> Value {
    match value.unmarked() {
        Value::List(items) => Value::List(items.iter().map(unmarked).collect()),
        Value::Object(members) => {
            Value::Object(members.iter().map(|(name, it)| (name, unmarked(it))).collect())
        }
        other => other.clone(),
    }
}

/// By name, since old versions order their JSON otherwise.
fn changes(plan: &Plan) -> Vec<(String, &Change)> {
    let instances = plan.instances.iter().map(|it| (facts(it), &it.change));
    let drift = plan.drift.iter().map(|it| (format!("drift of {}", it.address), &it.change));
    let outputs = plan.outputs.iter().map(|it| (format!("output {}", it.name), &it.change));
    let mut all: Vec<_> = instances.chain(drift).chain(outputs).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

fn facts(it: &Instance) -> String {
    let history = (&it.deposed, &it.moved_from, &it.importing, &it.deferred, it.tainted);
    let reasons = (&it.reason, &it.replace_paths, &it.prior_dependencies, it.unplanned);
    format!("{} {history:?} {reasons:?}", it.address)
}

#[test]
fn a_saved_plan_has_the_changes_and_the_marks_of_its_json() {
    for pair in pairs() {
        let path = pair[0].path.clone();
        let [saved, json] = pair.map(plan_of);
        let is_exact = saved.notices.is_empty();
        let (own, expected) = (changes(&saved), changes(&json));
        for ((name, own), (expected_name, expected)) in own.iter().zip(&expected) {
            assert_eq!((name, &own.action), (expected_name, &expected.action), "{path}");
            let sides =
                [(own.before.get(), expected.before.get()), (own.after(), expected.after())];
            for (own, expected) in sides {
                let agrees = if is_exact { own == expected } else { covers(own, expected) };
                assert!(agrees, "{path}: {name}\n{own:?}\n{expected:?}");
            }
        }
        assert_eq!(own.len(), expected.len(), "{path}");
    }
}

#[test]
fn a_saved_plan_has_the_circumstances_of_its_json() {
    for pair in pairs() {
        let path = pair[0].path.clone();
        let [saved, json] = pair.map(plan_of);
        let [own, expected] = [&saved, &json].map(|it| {
            let run = (&it.tool_version, &it.timestamp, it.creation_fires_triggers, it.errored);
            let is_incomplete = it.incomplete || saved.request.is_narrowed();
            let checks = (&it.checked, &it.failed_checks);
            format!("{run:?} {is_incomplete} {checks:?} {:?}", it.invocations)
        });
        assert_eq!(own, expected, "{path}");
        assert_eq!(saved.variables, json.variables, "{path}");
        assert!(saved.tool.is_some() && json.tool.is_none_or(|tool| saved.tool == Some(tool)));
    }
}

#[test]
fn the_newest_fixture_has_every_kind_of_change() {
    let plan = plan_of(file("plan", fixture(NEWEST, "tfplan")));
    let has = |test: fn(&Instance) -> bool| plan.instances.iter().any(test);
    assert!(has(|it| it.deposed.is_some()) && has(|it| it.tainted));
    assert!(has(|it| it.moved_from.is_some()) && has(|it| it.importing.is_some()));
    assert!(has(|it| *it.action() == Action::Forget) && has(|it| *it.action() == Action::Read));
    assert!(!plan.drift.is_empty() && !plan.failed_checks.is_empty() && plan.notices.is_empty());
    assert_eq!(plan.invocations, ["action.local_command.greet"]);
    let addresses =
        |plan: Plan| plan.instances.into_iter().map(|it| it.address).collect::<Vec<_>>();
    assert_eq!(addresses(plan), addresses(plan_of(file("plan", fixture(NEWEST, "json")))));
}

#[test]
fn a_saved_plan_alone_is_reviewed_as_it_is_beside_its_json() {
    for [saved, json] in pairs() {
        let path = saved.path.clone();
        let [alone, beside] = [vec![saved.clone()], vec![saved, json]].map(|files| {
            let review = review(files);
            assert!(SECRETS.iter().all(|it| !format!("{review:?}").contains(it)), "{path}");
            let [plan] = &review.plans[..] else { panic!("{path} gives several plans") };
            let name = |id: usize| plan.instances[id].address.to_string();
            let roots = plan.instances.iter().flat_map(|instance| {
                let each = instance.roots.iter();
                each.map(|it| format!("{} {} {}", instance.address, name(it.instance), it.certain))
            });
            let findings = plan.findings.iter().map(|it| it.kind.to_string());
            let mut lines: Vec<_> = roots.chain(findings).collect();
            lines.sort();
            (plan.verdict.clone(), lines)
        });
        assert_eq!(alone, beside, "{path}");
    }
}
