use std::io::Write;

use whyplan::input::{self, InputFile, Inputs};
use whyplan::plan::Detail;

use crate::support::{case_path, file};
use crate::{JSON, STREAM, TEXT, gzip, names, plans_in};

const SOURCE: &str = "# Note\n/* more */\nresource \"terraform_data\" \"a\" {}\n";
const ERROR: &str = "terraform_data.replaced: Creating...\n\nError: No room\n\n  \
    with terraform_data.replaced,\n  on main.tf line 3:\n\nIt is full.\n";

fn saved_plan() -> Vec<u8> {
    std::fs::read(case_path("tofu-triggers", "plan.tfplan")).unwrap()
}

pub fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, content) in members {
        let (mut entry, config) = archive.new_file(*name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

fn absorb(inputs: &mut Inputs, file: InputFile) -> Result<(), String> {
    inputs.absorb(input::read(vec![file]).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn a_saved_plan_gives_its_changes_and_its_sources() {
    assert!(input::is_saved_plan(&saved_plan()));
    let mut inputs = Inputs::default();
    absorb(&mut inputs, file("out/prod.tfplan", saved_plan())).unwrap();
    assert_eq!(names(&inputs.plans), ["prod.tfplan"]);
    let path = "out/prod.tfplan/tfconfig/m-deploy/main.tf";
    let member = inputs.shelf().sources.iter().find(|source| source.path == path).unwrap();
    let original = case_path("tofu-triggers", "src/modules/deploy/main.tf");
    assert_eq!(member.text, std::fs::read_to_string(original).unwrap());
}

#[test]
fn sources_wait_for_their_plan() {
    let mut inputs = Inputs::default();
    let error = absorb(&mut inputs, file("main.tf", "")).unwrap_err();
    assert!(error.contains("1 configuration file, but no plan"), "{error}");
    absorb(&mut inputs, file("plan", JSON)).unwrap();
    absorb(&mut inputs, file("main.tf", SOURCE)).unwrap();
    assert_eq!(
        inputs.shelf().sources.iter().map(|source| &source.text).collect::<Vec<_>>(),
        [SOURCE]
    );
}

#[test]
fn pasted_sources_are_recognised_and_add_up() {
    let mut inputs = Inputs::default();
    absorb(&mut inputs, file("plan", JSON)).unwrap();
    for paste in [SOURCE, "locals {\n}", r#"{"variable":{"a":{}}}"#] {
        absorb(&mut inputs, file("pasted text", paste)).unwrap();
    }
    assert_eq!(inputs.shelf().sources.len(), 3);
    assert!(
        inputs.shelf().sources.iter().all(|source| input::sources::is_source_path(&source.path))
    );
}

#[test]
fn a_zipped_artifact_is_read_like_a_folder() {
    let artifact =
        zip(&[("a/plan.json", JSON.as_bytes()), ("tfplan", &saved_plan()), ("x.txt", b"")]);
    assert!(!input::is_saved_plan(&artifact));
    let inputs = input::read(vec![file("artifact.zip", artifact)]).unwrap();
    assert_eq!(names(&inputs.plans), ["plan.json", "tfplan"]);
    assert_eq!((inputs.shelf.sources.len(), inputs.notices.len()), (6, 0));
}

#[test]
fn a_folder_gives_only_its_plans_and_sources() {
    let is_taken = |path: &str, content: &[u8]| {
        input::is_worth_reading(path) && input::is_worth_keeping(&file(path, content))
    };
    let json = JSON.as_bytes();
    for path in [
        "a/plan.json",
        "tfplan",
        "ci.log",
        "x.tf",
        "a.tfvars",
        ".auto.tfvars",
        ".terraform/modules/m/main.tf",
    ] {
        assert!(is_taken(path, json), "{path}");
    }
    for path in
        ["README.md", ".git/plan.json", ".terraform/modules/m/plan.json", ".terraform/a.tfvars"]
    {
        assert!(!is_taken(path, json), "{path}");
    }
    assert!(is_taken("plan.json.gz", &gzip(JSON)) && is_taken("x.tfplan", &saved_plan()));
    assert!(!is_taken("package.json", b"{}") && !is_taken("empty.txt", b""));
    assert!(
        input::is_worth_entering("a/.terraform")
            && !input::is_worth_entering(".terraform/providers")
    );
}

#[test]
fn beside_a_plan_another_file_is_a_notice_but_a_damaged_plan_is_an_error() {
    let beside = |other| input::read(vec![file("good", JSON), other]);
    let notices = beside(file("prod.hcl", "a = 1")).unwrap().notices;
    assert_eq!(
        notices[0].to_string(),
        "`prod.hcl` is not a Terraform or OpenTofu plan. It is left out."
    );
    assert!(beside(file("prod.json", &JSON[..99])).is_err());
    assert!(beside(file("prod.json", "")).is_err());
}

#[test]
fn names_are_as_short_as_tells_them_apart() {
    let paths = ["/srv/ci/prod/plan.json", "/srv/ci/dev/plan.json", "/srv/ci/other.json.gz"];
    let plans = plans_in(paths.map(|path| file(path, gzip(JSON))).into());
    assert_eq!(names(&plans), ["prod/plan.json", "dev/plan.json", "other.json"]);
}

#[test]
fn the_forms_of_one_run_are_one_plan_with_its_errors() {
    let text = || file("log.txt", format!("{TEXT}\n{ERROR}"));
    let together = plans_in(vec![text(), file("stream", STREAM), file("plan.json", JSON)]);
    let mut one_by_one = Inputs::default();
    absorb(&mut one_by_one, file("plan.json", JSON)).unwrap();
    absorb(&mut one_by_one, text()).unwrap();
    let only_the_error = plans_in(vec![file("plan.json", JSON), file("log.txt", ERROR)]);
    for plans in [together, one_by_one.plans, only_the_error] {
        assert_eq!((names(&plans), plans[0].detail), (vec!["plan.json"], Detail::Full));
        assert_eq!(plans[0].diagnostics[0].summary, "No room");
    }
}

#[test]
fn runs_that_differ_in_an_action_or_a_value_stay_apart() {
    let edits = [
        ("counted[1]", "counted[7]"),
        ("= false -> \"true\"", "= true -> \"true\""),
        ("-> \"flat\"", "-> \"round\""),
    ];
    for (old, new) in edits {
        assert!(TEXT.contains(old), "{old}");
        let plans = plans_in(vec![file("a", JSON), file("b", TEXT.replace(old, new))]);
        assert_eq!(names(&plans), ["a", "b"], "{new}");
    }
    assert_eq!(plans_in(vec![file("a", TEXT), file("b", TEXT)]).len(), 2);
}

#[test]
fn a_note_in_a_folder_is_no_plan_but_a_summary_under_a_plans_name_is() {
    let summary = "Plan: 1 to add, 0 to change, 1 to destroy.\n";
    let plans_beside = |name: &str, text: &str| {
        let files = vec![file("src/plan.json", JSON), file(name, text)];
        let given = input::Given { files, folders: vec!["src".into()], ..Default::default() };
        input::read(given).map(|it| it.plans.iter().flat_map(|it| it.serials()).count()).ok()
    };
    assert_eq!(plans_beside("src/notes.txt", summary), Some(1));
    assert_eq!(plans_beside("src/notes.txt", &format!("Last week:\n{summary}")), Some(1));
    assert_eq!(plans_beside("src/prod-plan.txt", summary), Some(2));
}
