//! A saved plan and the other forms of its run are one plan.

use whyplan::input::{self, Inputs};
use whyplan::plan::Detail;
use whyplan::workspace::Workspace;

use super::alterations::{altered, field, with_fields};
use super::{NEWEST, fixture, plan_of};
use crate::support::{case_path, file, review};
use crate::{names, plans_in};

#[test]
fn the_json_stays_and_gains_the_request_in_any_order() {
    let target = with_fields(NEWEST, &field(5, b"a.b"));
    let [json, saved] = [file("plan.json", fixture(NEWEST, "json")), file("plan.tfplan", target)];
    for files in [[json.clone(), saved.clone()], [saved, json]] {
        let mut batches = Inputs::default();
        files.iter().for_each(|it| batches.join(input::read(vec![it.clone()]).unwrap()).unwrap());
        for plans in [plans_in(files.into()), batches.plans] {
            assert_eq!(names(&plans), ["plan.json"]);
            assert_eq!(plans[0].other_forms[0].file, "plan.tfplan");
            assert_eq!(plans[0].saved_as.as_deref(), Some("plan.tfplan"));
            assert!(plans[0].configuration.is_some() && plans[0].request.targets == ["a.b"]);
        }
    }
}

#[test]
fn the_text_of_a_run_joins_its_saved_plan() {
    let read = |name| file(name, std::fs::read(case_path("tofu-triggers", name)).unwrap());
    let plans = plans_in(vec![read("plan.txt"), read("plan.tfplan")]);
    assert_eq!((plans.len(), plans[0].detail), (1, Detail::Full));
}

fn json_with(old: &str, new: &str) -> String {
    String::from_utf8(fixture(NEWEST, "json")).unwrap().replace(old, new)
}

#[test]
fn runs_at_other_times_keep_their_own_saved_plans() {
    let (time, later) =
        (plan_of(file("a", fixture(NEWEST, "json"))).timestamp.unwrap(), "2099-01-01T00:00:00Z");
    let plans = plans_in(vec![
        file("one.json", fixture(NEWEST, "json")),
        file("two.json", json_with(&time, later)),
        file("one.tfplan", altered(NEWEST, &[(&time, later)])),
        file("two.tfplan", fixture(NEWEST, "tfplan")),
    ]);
    let saved: Vec<_> = plans.iter().map(|plan| plan.saved_as.as_deref()).collect();
    assert_eq!(saved, [Some("two.tfplan"), Some("one.tfplan")]);
}

#[test]
fn stacks_that_are_planned_in_one_second_stay_apart() {
    let saved = |path| file(path, fixture(NEWEST, "tfplan"));
    let other = file("plan.json", json_with("out/note", "out/memo"));
    assert_eq!(plans_in(vec![other, saved("plan.tfplan")]).len(), 2);

    let json = |path| file(path, fixture(NEWEST, "json"));
    let plans = plans_in(vec![json("dev/plan.json"), json("prod/plan.json"), saved("prod/tfplan")]);
    let saved: Vec<_> = plans.iter().map(|plan| plan.saved_as.as_deref()).collect();
    assert_eq!(saved, [None, Some("prod/tfplan")]);
}

#[test]
fn a_saved_plan_that_cannot_be_read_waits_for_its_json() {
    let unread = file("next.tfplan", with_fields(NEWEST, &field(14, b"1.99.0")));
    let mut workspace = Workspace::default();
    workspace.open(vec![file("open.json", fixture(NEWEST, "json"))]).unwrap();
    workspace.open(vec![unread]).unwrap();
    let notices = workspace.review(Default::default()).unwrap().notices;
    assert!(notices[0].to_string().contains("Its changes are not read"));
    assert_eq!(workspace.holdings(0), [""; 0]);

    let next = json_with("\"1.15.5\"", "\"1.99.0\"").replace("\"timestamp\"", "\"time\"");
    workspace.open(vec![file("next.json", next)]).unwrap();
    assert_eq!((workspace.holdings(0), workspace.holdings(1)), (vec!["sources"], vec![]));
}

#[test]
fn text_that_is_taken_for_the_same_run_is_named() {
    let read = |name| file(name, std::fs::read(case_path("tofu-triggers", name)).unwrap());
    let notices = |names: [&'static str; 2]| review(names.map(read).into()).notices;
    assert!(notices(["plan.json", "plan.txt"])[0].to_string().contains("are taken for one plan"));
    assert_eq!(notices(["plan.json", "plan.tfplan"]), []);
}

#[test]
fn the_sources_of_a_saved_plan_go_with_it() {
    let later = json_with("\"timestamp\":\"2", "\"timestamp\":\"3");
    let mut workspace = Workspace::default();
    workspace
        .open(vec![file("a.tfplan", fixture(NEWEST, "tfplan")), file("b.json", later)])
        .unwrap();
    assert_eq!((workspace.holdings(0), workspace.holdings(1)), (vec!["saved sources"], vec![]));
    workspace.remove(0);
    assert_eq!(workspace.holdings(0), [""; 0]);
}
