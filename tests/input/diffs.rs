//! Every form of a diff gives the old files back, or a message that names the cause.

use std::process::Command;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use whyplan::input::base::Base;
use whyplan::input::is_worth_keeping;
use whyplan::review::Options;
use whyplan::workspace::Workspace;

use crate::bases::{Files, changed, folder, opened, saved_case};
use crate::repository::{Repository, write};
use crate::support::{case_path, file, files_at};
use crate::{JSON, TEXT, each_line};

const OLD_MAIN: &str =
    "# 1\n\n# 2\n-- x\nold\n# 3\n# 4\n# 5\n# 6\n# 7\n# 8\n# 9\ngone\n# file(\"é x.sh\")\n\n";
const NEW_MAIN: &str =
    "# 1\n\n# 2\n++ y\nnew\nmore\n# 3\n# 4\n# 5\n# 6\n# 7\n# 8\n# 9\n# file(\"é x.sh\")\n\n";
const OLD: Files =
    &[("main.tf", OLD_MAIN), ("é x.sh", "a\nb"), ("deleted.tf", "# d\n"), ("app.py", "1\n")];
const NEW: Files = &[
    ("main.tf", NEW_MAIN),
    ("é x.sh", "a\nb\n"),
    ("deleted.tf", ""),
    ("app.py", "2\n"),
    ("m/added.tf", "# added\n"),
];

fn expected() -> [String; 5] {
    [
        "src/app.py -> src/app.py".into(),
        "src/deleted.tf=# d\n -> -".into(),
        "- -> src/m/added.tf=# added\n".into(),
        format!("src/main.tf={OLD_MAIN} -> src/main.tf={NEW_MAIN}"),
        "src/é x.sh=a\nb -> src/é x.sh=a\nb\n".into(),
    ]
}

fn pull_request(old: Files, new: Files) -> Repository {
    let repository = Repository::with(old);
    repository
        .write(new)
        .commit("Change\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n--- a/x\n+++ b/x");
    repository
}

fn diff(old: Files, new: Files) -> String {
    pull_request(old, new).git("diff main")
}

fn paste(workspace: &mut Workspace, text: impl Into<Vec<u8>>) -> Result<(), String> {
    workspace.open(vec![file("pasted text", text)]).map(drop).map_err(|error| error.to_string())
}

#[track_caller]
fn undone(sources: Files, diff: impl Into<Vec<u8>>) -> Vec<String> {
    let mut workspace = opened(folder("src", sources));
    paste(&mut workspace, diff).unwrap();
    changed(&workspace)
}

fn edit(path: &str, old: &str, new: &str) -> String {
    format!("{path}={old} -> {path}={new}")
}

#[test]
fn every_form_that_git_writes_gives_the_old_files() {
    let repository = pull_request(OLD, NEW);
    for form in [
        "diff main",
        "diff main --no-prefix",
        "diff main --color=always",
        "diff main -U0",
        "diff main -U20 --full-index",
        "diff main --src-prefix=before/ --dst-prefix=after/",
        "diff main --src-prefix=a/infra/prod/ --dst-prefix=b/infra/prod/",
        "-c diff.mnemonicPrefix=true diff main",
        "-c core.quotePath=false -c diff.suppressBlankEmpty=true diff main",
        "format-patch --stdout main",
        "show --stat --patch --color=always",
    ] {
        assert_eq!(undone(NEW, repository.git(form)), expected(), "{form}");
    }
}

#[test]
fn a_comparison_of_two_folders_gives_the_old_files() {
    let place = Repository::with(&[]);
    write(&place.path("v1"), OLD);
    write(&place.path("v2"), OLD);
    write(&place.path("v2"), NEW);
    let run = |flags| {
        let mut diff = Command::new("diff");
        diff.args([flags, "v1", "v2"]).env("LC_ALL", "C").current_dir(place.path(""));
        diff.output().unwrap().stdout
    };
    assert_eq!(undone(NEW, place.git("diff --no-index v1 v2")), expected());
    assert_eq!(undone(NEW, run("-ruN")), expected());

    let error = paste(&mut opened(folder("src", NEW)), run("-ru")).unwrap_err();
    assert!(error.contains("old content of `deleted.tf`") && error.contains("-ruN"), "{error}");
    write(&place.path("v1"), &[("deleted.tf", "")]);
    assert!(undone(NEW, run("-ru")).contains(&expected()[2]));
}

#[test]
fn a_diff_survives_pasting_and_saving() {
    let diff = diff(OLD, NEW);
    let utf16 = format!("\u{feff}{diff}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 7] = [
        diff.replace('\n', "\r").into(),
        each_line(&diff, |_, line| line.trim_end().into()).into(),
        diff.replace('\n', "\r\n").into(),
        format!("\u{feff}{diff}").into(),
        utf16,
        format!("$ git diff\n```diff\n{diff}```\nThanks!").into(),
        crate::gzip(&diff),
    ];
    for (position, form) in forms.into_iter().enumerate() {
        assert_eq!(undone(NEW, form), expected(), "{position}");
    }
    let (old, new) = ("a\n\n\n", "b\n\n\n");
    let trimmed = self::diff(&[("a.tf", old)], &[("a.tf", new)]);
    assert_eq!(undone(&[("a.tf", new)], trimmed.trim_end()), [edit("src/a.tf", old, new)]);
}

#[test]
fn line_ends_follow_the_sources_unless_the_diff_changes_them() {
    let (old, new) = ("a\nb\nc\n", "a\nB\nc\n");
    let (old_crlf, new_crlf) = (&old.replace('\n', "\r\n"), &new.replace('\n', "\r\n"));
    for (sides, sources, before) in [
        ([old, new], &**new_crlf, &**old_crlf),
        ([old_crlf, new_crlf], new_crlf, old_crlf),
        ([old_crlf, new_crlf], new, old),
        ([old_crlf, old], old, old_crlf),
    ] {
        let diff = diff(&[("a.tf", sides[0])], &[("a.tf", sides[1])]);
        assert_eq!(undone(&[("a.tf", sources)], diff), [edit("src/a.tf", before, sources)]);
    }
}

#[test]
fn a_byte_order_mark_is_no_edit() {
    let new: Files = &[("a.tf", "\u{feff}b\nc\n")];
    let diff = diff(&[("a.tf", "\u{feff}a\nc\n")], new);
    assert_eq!(undone(new, diff), [edit("src/a.tf", "a\nc\n", "b\nc\n")]);
}

#[test]
fn renames_copies_binaries_and_modes() {
    let body = "# 1\n# 2\n# 3\n# 4\n";
    let old: Files = &[("a b.tf", body), ("kept.tf", "# k\n# k\n"), ("x.zip", "\x001")];
    let longer = format!("{body}# 5\n");
    let new: Files = &[
        ("a b.tf", ""),
        ("c d.tf", &longer),
        ("kept.tf", "# k\n# k\n"),
        ("copy.tf", "# k\n# k\n"),
        ("x.zip", "\x002"),
    ];
    let repository = pull_request(old, new);
    repository.git("update-index --chmod=+x kept.tf");
    for form in ["diff --cached main -C -C", "diff --cached main -C -C --binary"] {
        assert_eq!(
            undone(new, repository.git(form)),
            [
                &format!("src/a b.tf={body} -> src/c d.tf={longer}"),
                "- -> src/copy.tf=# k\n# k\n",
                "src/x.zip -> src/x.zip",
            ]
        );
    }
}

fn series() -> Repository {
    let repository =
        pull_request(&[("a.tf", "1\n2\n3\n")], &[("a.tf", "1\nx\n2\n3\n"), ("t.tf", "t\n")]);
    repository.write(&[("a.tf", "1\ny\n2\n"), ("t.tf", "")]).commit("Again");
    repository.git("mv a.tf b.tf");
    repository.commit("Rename");
    repository
}

#[test]
fn a_series_of_commits_is_undone_as_a_whole() {
    let repository = series();
    for form in ["format-patch --stdout main", "log -p main..", "log -p --reverse main.."] {
        let changed = undone(&[("b.tf", "1\ny\n2\n")], repository.git(form));
        assert_eq!(changed, ["src/a.tf=1\n2\n3\n -> src/b.tf=1\ny\n2\n"], "{form}");
    }
}

#[test]
fn without_sources_a_series_becomes_one_patch_for_each_file() {
    let mut workspace = opened(Vec::new().into());
    paste(&mut workspace, series().git("format-patch --stdout main")).unwrap();
    let Base::Unplaced(patches) = workspace.base() else { panic!("it was placed") };
    let [patch] = &patches[..] else { panic!("{patches:?}") };
    assert_eq!(
        (patch.old_path.as_deref(), patch.new_path.as_deref()),
        (Some("a.tf"), Some("b.tf"))
    );
    let lines: Vec<_> = patch.lines.iter().map(|it| (it.old, it.new, it.text.as_str())).collect();
    assert_eq!(
        lines,
        [
            (Some(1), Some(1), "1"),
            (None, Some(2), "y"),
            (Some(2), Some(3), "2"),
            (Some(3), None, "3")
        ]
    );
}

#[test]
fn hunks_are_found_where_a_merge_has_moved_them() {
    let old = "1\n2\n3\n4\nold\n5\n6\n7\n8\n";
    let diff = diff(&[("a.tf", old)], &[("a.tf", &old.replace("old", "new"))]);
    let (old, new) = (format!("0\n0\n{old}"), format!("0\n0\n{}", old.replace("old", "new")));
    assert_eq!(undone(&[("a.tf", &new)], diff), [edit("src/a.tf", &old, &new)]);
}

#[test]
fn the_place_of_a_diff_is_told_by_names_and_then_by_content() {
    let old: Files = &[("envs/prod/a.tf", "1\n"), ("envs/test/a.tf", "2\n"), ("code/x.py", "1\n")];
    let both =
        diff(old, &[("envs/prod/a.tf", "3\n"), ("envs/test/a.tf", "4\n"), ("code/x.py", "2\n")]);
    let own = |name, text, diff: &str| {
        let mut workspace = opened(folder(name, &[("a.tf", text)]));
        paste(&mut workspace, diff)?;
        Ok::<_, String>(changed(&workspace))
    };
    let outside = ["code/x.py -> code/x.py".into(), "envs/test/a.tf -> envs/test/a.tf".into()];
    let [code, test] = outside;
    assert_eq!(
        own("envs/prod", "3\n", &both).unwrap(),
        [code, edit("envs/prod/a.tf", "1\n", "3\n"), test]
    );
    assert!(own("src", "4\n", &both).unwrap().contains(&edit("src/a.tf", "2\n", "4\n")));
    assert!(own("/tmp/src", "4\n", &both).unwrap().contains(&edit("/tmp/src/a.tf", "2\n", "4\n")));
    assert!(own("prod", "4\n", &both).unwrap_err().contains("`envs/prod/a.tf`"));

    // Another stack catches up with this one.
    let other = diff(old, &[("envs/test/a.tf", "1\n")]);
    assert_eq!(own("envs/prod", "1\n", &other).unwrap(), ["envs/test/a.tf -> envs/test/a.tf"]);

    let from_below = diff(&[("a.tf", "0\n")], &[("a.tf", "2\n")]);
    assert_eq!(undone(old, &*from_below), [edit("src/envs/test/a.tf", "0\n", "2\n")]);
    let mut twins = opened(folder("src", &[("x/a.tf", "2\n"), ("y/a.tf", "2\n")]));
    assert!(paste(&mut twins, from_below).unwrap_err().contains("several of their folders"));
}

#[test]
fn a_diff_that_does_not_fit_is_refused_without_quoting_or_losing_anything() {
    let (old, new) = ("a\nhunter2\nb\n", "a\nhunter3\nb\n");
    let sources: Files = &[("a.tf", new)];
    let fitting = diff(&[("a.tf", old)], sources);
    let shortened = pull_request(sources, &[("a.tf", "a\nb\n")]);
    let cases = [
        (diff(sources, &[("a.tf", old)]), "reversed"),
        (shortened.git("diff main -U0"), "reversed"),
        (diff(sources, &[("a.tf", "a\nhunter3\n")]).replace("index ", "index 0"), "reversed"),
        (diff(&[("a.tf", old)], &[("a.tf", "a\nhunter4\nb\n")]), "`a.tf` are not there, at line 1"),
        (diff(&[("b.tf", old)], &[("b.tf", new)]), "`b.tf`, which they lack"),
        (diff(sources, &[("a.tf", "")]), "`a.tf`, which they still have"),
        (diff(&[("far/b.tf", old)], &[("far/b.tf", "")]), "where among them `far/b.tf`"),
        (fitting.replace("+hunter3\n b\n", ""), "cut off or damaged, at line 7"),
        (fitting.replace('\n', " "), "cut off or damaged, at line 1"),
        ("diff --git a/a.tf b/a.tf\n".into(), "cut off or damaged, at line 1"),
        ("diff --cc a.tf\n@@@ -1 -1 +1 @@@\n".into(), "a merge"),
    ];
    let mut workspace = opened(folder("src", sources));
    paste(&mut workspace, fitting).unwrap();
    for (diff, cause) in cases {
        let error = paste(&mut workspace, &*diff).unwrap_err();
        assert!(error.contains(cause) && !error.contains("hunter"), "{cause}: {error}");
        let mut with_a_plan = folder("src", sources);
        with_a_plan.files.extend([file("other.txt", TEXT), file("change.diff", diff)]);
        assert!(workspace.open(with_a_plan).is_err());
        assert_eq!(changed(&workspace), [edit("src/a.tf", old, new)]);
        assert_eq!(workspace.review(Options::default()).unwrap().plans[0].name, "plan.json");
    }
}

#[test]
fn a_diff_waits_for_its_plan_and_sources_and_goes_with_that_plan() {
    let mut workspace = Workspace::default();
    assert!(paste(&mut workspace, diff(OLD, NEW)).unwrap_err().contains("a diff, but no plan"));
    paste(&mut workspace, JSON).unwrap();
    assert!(matches!(workspace.base(), Base::Unplaced(patches) if patches.len() == 5));
    workspace.add(folder("src", NEW)).unwrap();
    assert_eq!(changed(&workspace), expected());
    paste(&mut workspace, TEXT).unwrap();
    assert!(workspace.has_base());
    paste(&mut workspace, TEXT.replace("counted[1]", "counted[7]")).unwrap();
    assert!(!workspace.has_base());
}

#[test]
fn a_pasted_source_is_the_file_whose_hunks_it_holds() {
    let (old, new) = ("locals {\n  a = 1\n}\n", "locals {\n  a = 2\n}\n");
    let mut workspace = opened(vec![file("pasted text", new)].into());
    paste(&mut workspace, diff(&[("x/a.tf", old)], &[("x/a.tf", new)])).unwrap();
    let changed = changed(&workspace);
    assert!(changed[0].starts_with("pasted text") && changed[0].contains(old), "{changed:?}");
}

#[test]
fn a_diff_of_a_plan_is_a_diff_and_a_plan_with_a_diff_is_a_plan() {
    let state = "{\"serial\": 1, \"lineage\": \"x\"}\n";
    let new: Files = &[("a.tf", "2\n"), ("plan.txt", TEXT), ("p.json", JSON), ("s.json", state)];
    let with_plans = diff(&[("a.tf", "1\n")], new);
    assert_eq!(undone(&new[..1], &*with_plans), [edit("src/a.tf", "1\n", "2\n")]);
    assert!(!is_worth_keeping(&file("src/change.txt", with_plans)));

    let small = diff(&[("a.tf", "1\n")], &new[..1]);
    let in_json = JSON.replacen('{', &format!("{{\"note\":{},", serde_json::json!(small)), 1);
    let in_source = format!("locals {{\n  a = <<EOT\n{small}EOT\n}}\n");
    for text in [in_json, format!("{small}{TEXT}"), format!("{TEXT}{small}"), in_source] {
        let mut workspace = opened(Vec::new().into());
        paste(&mut workspace, text).unwrap();
        assert!(!workspace.has_base());
    }
}

#[test]
fn the_files_of_a_saved_plan_lie_where_they_were_planned() {
    let (mut workspace, new) = saved_case();
    let (path, old) = ("infra/modules/deploy/main.tf", new.replace("input = 3", "input = 2"));
    paste(&mut workspace, diff(&[(path, &old)], &[(path, &new)])).unwrap();
    assert_eq!(changed(&workspace), [edit("modules/deploy/main.tf", &old, &new)]);

    let mut with_values = saved_case().0;
    paste(&mut with_values, diff(&[("a.tfvars", "1\n")], &[("a.tfvars", "2\n")])).unwrap();
    assert_eq!(changed(&with_values), ["a.tfvars -> a.tfvars"]);

    let loose = case_path("tofu-triggers", "src");
    workspace.add(files_at(&loose)).unwrap();
    let loose = edit(loose.join("modules/deploy/main.tf").to_str().unwrap(), &old, &new);
    assert_eq!(changed(&workspace), [loose]);
}

fn unified(old: &str, new: &str, context: usize) -> String {
    let diff = similar::TextDiff::from_lines(old, new);
    diff.unified_diff().context_radius(context).header("a/a.tf", "b/a.tf").to_string()
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mangled_diff_is_used_or_refused_and_the_plan_stays(
        cuts in prop::collection::vec((any::<Index>(), 0..30usize, "[-+@ \\\\\n\r\"é/,019]{0,3}"), 1..4),
    ) {
        static WHOLE: LazyLock<String> = LazyLock::new(|| {
            diff(OLD, NEW) + &series().git("format-patch --stdout main -U0")
        });
        let mut bytes = WHOLE.clone().into_bytes();
        for (at, length, text) in cuts {
            let start = at.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + length), text.bytes());
        }
        for sources in [folder("src", NEW), Vec::new().into()] {
            let mut workspace = opened(sources);
            let is_used = paste(&mut workspace, bytes.clone()).is_ok();
            prop_assert_eq!(workspace.has_base(), is_used);
            prop_assert!(workspace.has_plans());
        }
    }

    #[test]
    fn any_two_commits_are_undone_and_joined(
        versions in prop::array::uniform3("([abc+-]?\n){1,12}[ab]?"),
        context in 0..4usize,
    ) {
        let [old, middle, new] = &versions;
        prop_assume!(old != middle && middle != new && old != new);
        let series = unified(old, middle, context) + &unified(middle, new, context);
        prop_assert_eq!(undone(&[("a.tf", new)], &*series), [edit("src/a.tf", old, new)]);

        let mut workspace = opened(Vec::new().into());
        paste(&mut workspace, series).unwrap();
        let Base::Unplaced(patches) = workspace.base() else { panic!("it was placed") };
        for line in &patches[0].lines {
            for (number, text) in [(line.old, old), (line.new, new)] {
                prop_assert!(number.is_none_or(|it| text.lines().nth(it - 1) == Some(&line.text)));
            }
        }
    }
}
