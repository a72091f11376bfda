//! `--base` and diffs, as the command takes them. `src/command/base/tests.rs` has what they find.

use serde_json::json;

use crate::repository::Repository;
use crate::run::{JUJU, command, finish, read, whyplan, whyplan_in};
use crate::sarif;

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
    whyplan_in(&pull_request().path(""), &arguments).assert_fails(1, "only guesses");
}

/// `a` is replaced for an edit in a module beside the stack, and `b` for a taint if `is_tainted`.
fn edited_module(is_tainted: bool) -> Repository {
    let module = |line| format!("resource \"terraform_data\" \"a\" {{\n  input = 1\n{line}}}\n");
    let root = "module \"m\" {\n  source = \"../../modules/m\"\n}\n\
        resource \"terraform_data\" \"b\" {}\n";
    let old = module("  triggers_replace = \"old\"\n");
    let repository = Repository::with(&[("envs/prod/main.tf", root), ("modules/m/main.tf", &old)]);
    repository.write(&[("modules/m/main.tf", &module(""))]).commit("Change");
    let actions = ["delete", "create"];
    let edited = json!({
        "address": "module.m.terraform_data.a", "module_address": "module.m", "mode": "managed",
        "type": "terraform_data", "name": "a", "action_reason": "replace_because_cannot_update",
        "change": {
            "actions": actions, "replace_paths": [["triggers_replace"]],
            "before": {"input": 1, "triggers_replace": "old"},
            "after": {"input": 1, "triggers_replace": null},
        },
    });
    let tainted = json!({
        "address": "terraform_data.b", "mode": "managed", "type": "terraform_data", "name": "b",
        "action_reason": "replace_because_tainted",
        "change": {"actions": actions, "before": {}, "after": {}},
    });
    let changes = if is_tainted { vec![edited, tainted] } else { vec![edited] };
    let plan = json!({"format_version": "1.2", "resource_changes": changes});
    repository.write(&[("envs/prod/plan.json", &plan.to_string())]);
    repository.write(&[("change.diff", &repository.git("diff main"))]);
    repository
}

#[test]
fn every_kind_of_base_puts_the_edit_on_its_line_from_any_folder() {
    let (repository, old) = (edited_module(false), tempfile::tempdir().unwrap());
    let old = old.path().to_str().unwrap();
    repository.git(&format!("clone -q -b main . {old}"));
    for (folder, sources, diff) in [
        ("", ".", "change.diff"),
        ("", "envs/prod modules", "change.diff"),
        ("envs", "prod ../modules", "../change.diff"),
        ("envs/prod", ". ../../modules", "../../change.diff"),
        ("envs/prod", "../../modules/m .", "../../change.diff"),
        ("envs/prod", "../..", "../../change.diff"),
    ] {
        for base in ["--base=main", &format!("--base={old}"), diff] {
            let arguments = sources.split(' ').chain([base, "-f", "sarif", "--fail-on=unrelated"]);
            let outcome = whyplan_in(&repository.path(folder), &arguments.collect::<Vec<_>>());
            assert_eq!(outcome.status, 0, "{folder}: {sources} {base}: {}", outcome.stderr);
            let results = sarif::results(&outcome.json());
            let places: Vec<_> = results.iter().map(|it| it[..3].join(" ")).collect();
            let expected = ["destructive_edit warning modules/m/main.tf:2"];
            assert_eq!(places, expected, "{folder}: {sources} {base}");
        }
    }
}

#[test]
fn the_gate_stops_a_change_that_no_edit_causes() {
    let repository = edited_module(true);
    let outcome = whyplan_in(&repository.path(""), &[".", "--base=main", "--fail-on=unrelated"]);
    outcome.assert_fails(3, "unrelated (1)");
    assert!(outcome.stdout.contains("terraform_data.b"));

    repository.write(&[("envs/prod/broken.tf", "resource {{")]);
    let outcome = whyplan_in(&repository.path(""), &[".", "--base=main", "--fail-on=unrelated"]);
    outcome.assert_fails(1, "cannot judge");
}
