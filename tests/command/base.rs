//! `--base` and diffs, as the command takes them. `src/command/base/tests.rs` has what they find.

use crate::repository::Repository;
use crate::run::{JUJU, command, finish, read, whyplan, whyplan_in};

fn pull_request() -> Repository {
    let repository = Repository::with(&[("infra/main.tf", "# 1\n")]);
    repository.write(&[("infra/main.tf", "# 2\n")]).commit("Change");
    std::fs::write(repository.path("plan.json"), read("tests/input/shapes/plan.json")).unwrap();
    repository.write(&[("change.diff", &repository.git("diff main"))]);
    repository
}

#[test]
fn a_base_that_cannot_be_used_has_its_cause_and_remedy() {
    let repository = pull_request();
    let run = |more: &[&str]| whyplan_in(&repository.path(""), &[&["plan.json"], more].concat());
    run(&["infra", "--base", "main"]).success();
    run(&["infra", "--base", "mian"]).assert_fails(1, "`mian` is neither a folder nor a revision");
    run(&["infra", "--base=--output=written"]).assert_fails(1, "neither a folder nor a revision");
    run(&["--base", "main"]).assert_fails(1, "no sources");
    std::fs::write(repository.path("saved"), read("tests/cases/tofu-triggers/plan.tfplan"))
        .unwrap();
    run(&["saved", "--base", "main"]).assert_fails(1, "which folder the saved plan was made in");
    run(&["infra", "change.diff", "--base", "main"]).assert_fails(2, "only one");
    run(&["infra", "--base", ".git"]).assert_fails(1, "no configuration in common");

    let mut without_git = command(&["plan.json", "infra", "--base", "main"]);
    without_git.current_dir(repository.path("")).env("PATH", "");
    finish(&mut without_git, b"").assert_fails(1, "`git` is not on the PATH");

    repository.git("checkout -q --orphan apart");
    repository.commit("Start again");
    run(&["infra", "--base", "main"]).assert_fails(1, "no commit in common");
    std::fs::remove_dir_all(repository.path(".git")).unwrap();
    run(&["infra", "--base", "main"]).assert_fails(1, "in no git repository");
}

#[test]
fn a_shallow_clone_is_told_how_to_get_its_history() {
    let repository = pull_request();
    for (clone, branches) in [("one", "--single-branch"), ("all", "--no-single-branch")] {
        let url = format!("file://{}", repository.path("").display());
        repository.git(&format!("clone -q --depth=1 {branches} {url} {clone}"));
        let arguments = ["plan.json", &format!("{clone}/infra"), "--base", "origin/main"];
        let outcome = whyplan_in(&repository.path(""), &arguments);
        outcome.assert_fails(1, "The clone is shallow");
        outcome.assert_fails(1, "git fetch --unshallow");
    }
}

#[test]
fn a_diff_is_used_only_if_it_is_named() {
    let repository = pull_request();
    repository.write(&[("infra/main.tf", "# 1\n")]);
    whyplan_in(&repository.path(""), &["."]).success();
    whyplan_in(&repository.path(""), &[".", "change.diff"]).assert_fails(1, "it is reversed");
    let mut piped = command(&[".", "-"]);
    let diff = std::fs::read(repository.path("change.diff")).unwrap();
    finish(piped.current_dir(repository.path("")), &diff).assert_fails(1, "`standard input`");
}

#[test]
fn the_gate_for_unrelated_changes_never_passes_blindly() {
    whyplan(&[JUJU, "--fail-on", "unrelated"]).assert_fails(2, "--base or a diff");
    let arguments = ["plan.json", "change.diff", "--fail-on", "unrelated"];
    whyplan_in(&pull_request().path(""), &arguments).assert_fails(1, "--fail-on unrelated cannot");
}
