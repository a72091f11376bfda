//! Base folders as the page gives them, and what the tests of diffs share with them.

use whyplan::input::base::{Base, Version};
use whyplan::input::sources::is_source_path;
use whyplan::workspace::{Given, InputFile, Workspace, companions};

use crate::JSON;
use crate::support::{case_path, file};

pub type Files<'a> = &'a [(&'a str, &'a str)];

/// As if a folder of this name were chosen.
pub fn folder(name: &str, files: Files) -> Given {
    let path =
        |within| if name.is_empty() { String::from(within) } else { format!("{name}/{within}") };
    let files = files.iter().filter(|(_, text)| !text.is_empty());
    let files = files.map(|(within, text)| file(&path(*within), *text));
    let (files, others): (Vec<InputFile>, Vec<_>) = files.partition(|it| is_source_path(&it.path));
    let others = others.into_iter().map(|it| (it.path.clone(), it)).collect();
    let companions = companions::wanted(&files, others).into_iter().map(|(_, it)| it).collect();
    Given { files, companions, folders: vec![name.into()], ..Given::default() }
}

pub fn opened(mut sources: Given) -> Workspace {
    let mut workspace = Workspace::default();
    sources.files.push(file("plan.json", JSON));
    workspace.open(sources).unwrap();
    workspace
}

/// `path=content -> path=content`, with `-` for a side that is not there.
#[track_caller]
pub fn changed(workspace: &Workspace) -> Vec<String> {
    let Base::Compared { files, .. } = workspace.base() else { panic!("nothing was compared") };
    files.iter().map(|it| format!("{} -> {}", side(&it.old), side(&it.new))).collect()
}

fn side(version: &Option<Version>) -> String {
    match version {
        None => "-".into(),
        Some(Version { path, bytes: None }) => path.clone(),
        Some(Version { path, bytes: Some(bytes) }) => {
            format!("{path}={}", String::from_utf8_lossy(bytes))
        }
    }
}

/// The saved plan of a real case, beside its JSON, and one of its sources.
pub fn saved_case() -> (Workspace, String) {
    let read = |part| std::fs::read(case_path("tofu-triggers", part)).unwrap();
    let mut workspace = Workspace::default();
    let files = ["plan.json", "plan.tfplan"].map(|part| file(part, read(part)));
    workspace.open(Vec::from(files)).unwrap();
    (workspace, String::from_utf8(read("src/modules/deploy/main.tf")).unwrap())
}

#[test]
fn a_base_may_come_before_or_after_the_plan_and_the_sources() {
    let old: Files = &[("a.tf", "# 1"), ("same.tf", "#"), ("gone/b.tf", "# b")];
    let new: Files = &[("a.tf", "# 2"), ("same.tf", "#"), ("c.tf", "# c")];
    let expected = ["new/a.tf=# 1 -> new/a.tf=# 2", "- -> new/c.tf=# c", "new/gone/b.tf=# b -> -"];

    let mut after = opened(folder("new", new));
    assert!(!after.has_base());
    after.add_base(folder("old", old)).unwrap();
    assert_eq!(changed(&after), expected);

    let mut before = Workspace::default();
    before.add_base(folder("old", old)).unwrap();
    before.open(vec![file("plan.json", JSON)]).unwrap();
    assert!(before.has_base() && matches!(before.base(), Base::None));
    before.open(folder("new", new)).unwrap();
    assert_eq!(changed(&before), expected);
}

#[test]
fn a_base_may_lie_above_or_below_the_sources() {
    let mut above = opened(folder("prod", &[("a.tf", "# 2")]));
    above.add_base(folder("old", &[("envs/prod/a.tf", "# 1"), ("envs/test/a.tf", "# 2")])).unwrap();
    assert_eq!(changed(&above), ["prod/a.tf=# 1 -> prod/a.tf=# 2"]);

    let mut below = opened(folder("all", &[("prod/a.tf", "# p\n# 2"), ("test/a.tf", "# t\n# 2")]));
    below.add_base(folder("old", &[("a.tf", "# p\n# 1")])).unwrap();
    assert_eq!(changed(&below), ["all/prod/a.tf=# p\n# 1 -> all/prod/a.tf=# p\n# 2"]);
}

#[test]
fn an_old_root_is_not_taken_for_the_module_that_its_blocks_moved_to() {
    let (call, moved) = ("# \"./m\"", "# a\n# b\n# c");
    let mut workspace = opened(folder("new", &[("main.tf", call), ("m/main.tf", moved)]));
    workspace.add_base(folder("old", &[("main.tf", moved)])).unwrap();
    let expected = [
        format!("- -> new/m/main.tf={moved}"),
        format!("new/main.tf={moved} -> new/main.tf={call}"),
    ];
    assert_eq!(changed(&workspace), expected);
}

#[test]
fn an_old_module_is_not_taken_for_the_one_that_it_was_merged_into() {
    let (call, moved) = ("# \"./lib/dns\"", "# a\n# b\n# c");
    let mut workspace = opened(folder("new", &[("main.tf", "#"), ("lib/cdn/main.tf", moved)]));
    workspace.add_base(folder("old", &[("main.tf", call), ("lib/dns/main.tf", moved)])).unwrap();
    let expected = [
        format!("- -> new/lib/cdn/main.tf={moved}"),
        format!("new/lib/dns/main.tf={moved} -> -"),
        format!("new/main.tf={call} -> new/main.tf=#"),
    ];
    assert_eq!(changed(&workspace), expected);
}

#[test]
fn downloads_are_kept_apart_and_their_absence_is_no_difference() {
    let module = ".terraform/modules/m/main.tf";
    let mut workspace = opened(folder("new", &[("a.tf", "#"), (module, "# 2")]));
    workspace.add_base(folder("old", &[("a.tf", "#")])).unwrap();
    assert!(changed(&workspace).is_empty());
    workspace.add_base(folder("old", &[("a.tf", "#"), (module, "# 1")])).unwrap();
    let Base::Compared { files, downloads } = workspace.base() else { panic!() };
    assert!(files.is_empty());
    assert_eq!((&*downloads[0].path, &*downloads[0].text), (&*format!("new/{module}"), "# 1"));
}

#[test]
fn a_file_that_only_one_side_names_is_not_taken_for_new_or_deleted() {
    let side = |name, source, lock| {
        folder(
            name,
            &[("a.tf", source), ("x.sh", "x"), ("y.sh", "y"), (".terraform.lock.hcl", lock)],
        )
    };
    let mut workspace = opened(side("new", "# file(\"y.sh\")", "2"));
    workspace.add_base(side("old", "# file(\"x.sh\")", "1")).unwrap();
    let changed = changed(&workspace);
    assert_eq!(changed[0], "new/.terraform.lock.hcl=1 -> new/.terraform.lock.hcl=2");
    assert_eq!(changed.len(), 2);
    assert!(workspace.at_hand().files.contains_key("new/x.sh"));
}

#[test]
fn a_folder_that_is_no_base_is_refused_and_the_earlier_one_stays() {
    let mut workspace = opened(folder("new", &[("a.tf", "# 2")]));
    workspace.add_base(folder("old", &[("a.tf", "# 1")])).unwrap();
    for (files, cause) in [
        (&[("notes.md", "x")][..], "no configuration in common"),
        (&[("far/b.tf", "#")], "no configuration in common"),
        (&[("one/a.tf", "# 3"), ("two/a.tf", "# 4")], "several places"),
    ] {
        let error = workspace.add_base(folder("other", files)).unwrap_err().to_string();
        assert!(error.contains("`other`") && error.contains(cause), "{error}");
        assert_eq!(changed(&workspace), ["new/a.tf=# 1 -> new/a.tf=# 2"]);
    }
}

#[test]
fn what_a_saved_plan_never_holds_is_not_taken_for_deleted() {
    let (mut workspace, source) = saved_case();
    let base = folder("old", &[("modules/deploy/main.tf", &source), ("a.tfvars", "#")]);
    let error = workspace.add_base(base).unwrap_err().to_string();
    assert!(error.contains("`a.tfvars`") && error.contains("whole folder"), "{error}");
}
