//! How a plan was asked for: `-replace`, `-target`, `-exclude` and the mode.

use std::process::Command;

use whyplan::review::{Options, OriginKind, PlanReview};
use whyplan::workspace::Workspace;

use super::{NEWEST, fixture, notices};
use crate::support::{file, instance, review};

const STACK: &str = r#"
resource "terraform_data" "a" { input = 1 }
resource "terraform_data" "b" {
  count = length(terraform_data.a.input[*])
  lifecycle { replace_triggered_by = [terraform_data.a] }
}
"#;

/// Applies `STACK`, edits it, and plans with `flags`. The reviews are without a base, and with one.
fn planned(flags: &str) -> [PlanReview; 2] {
    let (folder, edited) = (tempfile::tempdir().unwrap(), STACK.replace("= 1", "= 2"));
    let run = |text: &str, line: &str| {
        std::fs::write(folder.path().join("main.tf"), text).unwrap();
        let output =
            Command::new("tofu").args(line.split(' ')).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    run(STACK, "apply -auto-approve");
    run(&edited, &format!("plan -out=tfplan {flags}"));
    let saved = file("new/tfplan", std::fs::read(folder.path().join("tfplan")).unwrap());
    let mut workspace = Workspace::default();
    workspace.open(vec![saved.clone(), file("new/main.tf", edited)]).unwrap();
    workspace.add_base(vec![file("old/main.tf", STACK)].into()).unwrap();
    [review(vec![saved]), workspace.review(Options::default()).unwrap()]
        .map(|mut it| it.plans.remove(0))
}

fn certain_origins(plan: &PlanReview, address: &str) -> Vec<OriginKind> {
    let certain = instance(plan, address).origins.iter().filter(|it| it.certain);
    certain.map(|it| plan.origins[it.origin].kind).collect()
}

#[test]
fn a_requested_replacement_has_that_origin() {
    let plan = review(vec![file("plan", fixture(NEWEST, "tfplan"))]).plans.remove(0);
    assert_eq!(certain_origins(&plan, "random_id.asked"), [OriginKind::Request]);
}

#[test]
fn a_narrowed_plan_names_its_addresses() {
    for (flag, address) in [("-target", "terraform_data.a"), ("-exclude", "terraform_data.b")] {
        let [plan, _] = planned(&format!("{flag}={address}"));
        let expected = format!(
            "This plan is incomplete: it was made with `{flag}` for `{address}`. A full plan may change more.\n"
        );
        assert_eq!(notices(&plan), expected);
    }
}

#[test]
fn destroy_mode_is_the_one_origin_of_its_deletions() {
    for plan in planned("-destroy") {
        for address in ["terraform_data.a", "terraform_data.b[0]"] {
            assert_eq!(certain_origins(&plan, address), [OriginKind::Request]);
            assert_eq!(instance(&plan, address).origins.len(), 1);
        }
        assert!(notices(&plan).contains("`-destroy`"));
    }
}

#[test]
fn a_refresh_says_that_edits_are_not_planned() {
    let [plan, _] = planned("-refresh-only");
    assert!(notices(&plan).contains("changes to the configuration are not planned"));
}
