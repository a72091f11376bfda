//! What `--base` finds, in real repositories and folders.

#[path = "../../../tests/command/repository.rs"]
mod repository;

use clap::Parser;
use repository::Repository;

use crate::command::{Arguments, CommandError, workspace};
use crate::input::base::{Base, Version};
use crate::workspace::Workspace;

const PLAN: &str = include_str!("../../../tests/input/shapes/plan.json");

/// `@` stands for the repository.
fn open(repository: &Repository, arguments: &str) -> Workspace {
    let root = repository.path("").display().to_string();
    repository.write(&[("plan.json", PLAN)]);
    let arguments = format!("whyplan @plan.json {arguments}");
    let arguments = Arguments::parse_from(arguments.split(' ').map(|it| it.replace('@', &root)));
    match workspace(&arguments, &[]) {
        Ok(workspace) => workspace,
        Err(CommandError::Unusable(why) | CommandError::Usage(why) | CommandError::Gate(why)) => {
            panic!("{why}")
        }
    }
}

fn changed(repository: &Repository, arguments: &str) -> Vec<String> {
    let (root, workspace) =
        (repository.path("").display().to_string(), open(repository, arguments));
    let Base::Compared { files, .. } = workspace.base() else { panic!("nothing was compared") };
    let side = |side: &Option<Version>| {
        let Some(Version { path, bytes }) = side else { return "-".into() };
        let text = bytes.as_ref().map(|bytes| format!("={}", String::from_utf8_lossy(bytes)));
        path.strip_prefix(&root).expect(path).to_owned() + &text.unwrap_or_default()
    };
    files.iter().map(|it| format!("{} -> {}", side(&it.old), side(&it.new))).collect()
}

#[test]
fn the_work_tree_is_compared_with_the_merge_base_and_left_alone() {
    let repository = Repository::with(&[
        (".gitignore", "secret.tfvars\n"),
        ("code/app.py", "1"),
        ("infra/.terraform.lock.hcl", "1"),
        ("infra/committed.tf", "1"),
        ("infra/deleted.tf", "# file(\"old.sh\") file(\"kept.sh\")"),
        ("infra/dirty.tf", "1"),
        ("infra/kept.sh", "kept"),
        ("infra/moved.tf", "# moved"),
        ("infra/old.sh", "old"),
        ("infra/same.tf", "same"),
        ("other/main.tf", "1"),
    ]);
    repository.git("switch -q main");
    repository.write(&[("infra/later.tf", "on main")]).commit("Go on");
    repository.git("switch -q change");
    repository.git("mv infra/moved.tf infra/renamed.tf");
    repository.write(&[("infra/committed.tf", "2"), ("other/main.tf", "2")]).commit("Change");
    repository.git("rm -q --cached infra/same.tf");
    repository.write(&[
        ("code/app.py", "2"),
        ("infra/.terraform.lock.hcl", "2"),
        ("infra/.terraform/modules/m/main.tf", "downloaded"),
        ("infra/deleted.tf", ""),
        ("infra/dirty.tf", "2"),
        ("infra/kept.sh", "kept"),
        ("infra/old.sh", ""),
        ("infra/secret.tfvars", "ignored"),
        ("infra/terraform.tfstate", "{}"),
        ("infra/untracked.tf", "2"),
        ("other/earlier.json", PLAN),
    ]);
    repository.git("init -q infra/.terraform/modules/m");
    repository.git("config diff.external false");
    let index = || std::fs::read(repository.path(".git/index")).unwrap();
    let before = index();
    assert_eq!(
        changed(&repository, "@infra --base main"),
        [
            "code/app.py -> code/app.py",
            "infra/.terraform.lock.hcl=1 -> infra/.terraform.lock.hcl=2",
            "infra/committed.tf=1 -> infra/committed.tf=2",
            "infra/deleted.tf=# file(\"old.sh\") file(\"kept.sh\") -> -",
            "infra/dirty.tf=1 -> infra/dirty.tf=2",
            "infra/old.sh=old -> -",
            "infra/moved.tf=# moved -> infra/renamed.tf=# moved",
            "- -> infra/untracked.tf=2",
            "other/main.tf -> other/main.tf",
        ]
    );
    assert_eq!(index(), before);
    let workspace = open(&repository, "@infra --base main");
    assert!(workspace.at_hand().files.keys().any(|path| path.ends_with("infra/kept.sh")));
}

#[test]
fn converted_line_ends_make_no_edits() {
    for setting in ["true", "input"] {
        let repository = Repository::with(&["a.tf", "b.tf", "c.tf"].map(|path| (path, "x\n1\n")));
        repository.git(&format!("config core.autocrlf {setting}"));
        repository.write(&[("a.tf", "x\r\n1\r\n"), ("b.tf", "x\r\n2\r\n"), ("c.tf", "x\n2\n")]);
        assert_eq!(
            changed(&repository, "@ --base main"),
            ["b.tf=x\r\n1\r\n -> b.tf=x\r\n2\r\n", "c.tf=x\n1\n -> c.tf=x\n2\n"]
        );
    }
}

#[cfg(unix)]
#[test]
fn an_edit_to_the_target_of_a_link_is_one_to_the_source() {
    let repository = Repository::with(&[("prod/a.tf", "a\n"), ("shared.tf", "1\n")]);
    std::os::unix::fs::symlink("../shared.tf", repository.path("prod/link.tf")).unwrap();
    repository.commit("Link");
    repository.write(&[("shared.tf", "2\n")]);
    repository.write(&[("change.diff", &repository.git("diff"))]);
    let expected = "prod/link.tf=1\n -> prod/link.tf=2\n".to_owned();
    assert!(changed(&repository, "@prod --base HEAD").contains(&expected));
    assert!(changed(&repository, "@prod @change.diff").contains(&expected));
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_the_base_has() {
    let repository = Repository::with(&[("a.tf", "a")]);
    repository.git("init -q inner");
    for text in ["1", "2"] {
        repository.write(&[("inner/m.tf", text)]).git("-C inner add -A");
        repository.git("-C inner commit -q -m Change");
        repository.commit("Follow");
    }
    assert_eq!(changed(&repository, "@ --base HEAD~"), ["inner/m.tf=1 -> inner/m.tf=2"]);
}

#[test]
fn the_repository_shows_that_a_diff_is_of_another_stack() {
    let repository = Repository::with(&[("prod/a.tf", "2\n"), ("test/a.tf", "1\n")]);
    repository.write(&[("test/a.tf", "2\n")]);
    repository.write(&[("change.diff", &repository.git("diff"))]);
    assert_eq!(changed(&repository, "@prod @change.diff"), ["test/a.tf -> test/a.tf"]);
}

#[test]
fn a_base_folder_is_compared_in_full_from_any_level() {
    let repository = Repository::with(&[
        ("new/code/app.py", "2"),
        ("new/prod/.terraform/modules/m/main.tf", "downloaded"),
        ("new/prod/a.tf", "2"),
        ("new/prod/notes.md", "new"),
        ("new/prod/same.md", "same"),
        ("new/test/a.tf", "1"),
        ("old/code/app.py", "1"),
        ("old/prod/a.tf", "1"),
        ("old/prod/b.tf", "1"),
        ("old/prod/same.md", "same"),
        ("old/test/a.tf", "1"),
    ]);
    let own =
        ["new/prod/a.tf=1 -> new/prod/a.tf=2", "new/prod/b.tf=1 -> -", "- -> new/prod/notes.md"];
    let all = [&["new/code/app.py -> new/code/app.py"], &own[..]].concat();
    assert_eq!(changed(&repository, "@new/prod --base @old/prod"), own);
    assert_eq!(changed(&repository, "@new --base @old/prod"), own);
    assert_eq!(changed(&repository, "@new/prod --base @old"), all);
    assert_eq!(changed(&repository, "@new --base @old"), all);
}

#[test]
fn a_base_folder_inside_the_sources_is_no_part_of_them() {
    let repository = Repository::with(&[("a.tf", "2"), ("old/a.tf", "1")]);
    assert_eq!(changed(&repository, "@ --base @old"), ["a.tf=1 -> a.tf=2"]);
}

#[test]
fn a_saved_plan_brings_in_the_folder_that_it_was_made_in() {
    let source = include_str!("../../../tests/cases/tofu-triggers/src/main.tf");
    let saved = include_bytes!("../../../tests/cases/tofu-triggers/plan.tfplan");
    let repository = Repository::with(&[("s/main.tf", source), ("s/terraform.tfvars", "1\n")]);
    std::fs::write(repository.path("s/saved"), saved).unwrap();
    repository.write(&[("s/terraform.tfvars", "2\n")]);
    repository.write(&[("change.diff", &repository.git("diff"))]);
    let expected = "s/terraform.tfvars=1\n -> s/terraform.tfvars=2\n".to_owned();
    assert!(changed(&repository, "@s/saved --base main").contains(&expected));
    assert_eq!(changed(&repository, "@s/saved @change.diff"), [expected]);
}
