//! SARIF logs: what they say, and on which line.

use serde_json::Value;
use whyplan::render::sarif::{self, Sources};
use whyplan::review::{
    Action, Edit, EditedFile, Edits, Lines, Origin, OriginKind, OriginRef, Review, SourceLine,
};
use whyplan::secret::Sentence;

use crate::repository::Repository;
use crate::run::{JUJU, whyplan, whyplan_in};
use crate::support::{case_path, files_at, review_case};

struct Beneath;

impl Sources for Beneath {
    fn path(&self, shown: &str) -> String {
        format!("my infra/{shown}")
    }

    fn call(&self, _: &str, _: &str) -> Option<(String, usize)> {
        None
    }
}

/// The rule, the level, `uri:line` and the message of each result. Checks what GitHub requires.
pub fn results(log: &Value) -> Vec<[String; 4]> {
    let run = &log["runs"][0];
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let one = |result: &Value| {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(rule["id"], result["ruleId"]);
        for part in ["shortDescription", "fullDescription", "help"] {
            assert!(!text(&rule[part]["text"]).is_empty());
        }
        let place = &result["locations"][0]["physicalLocation"];
        let (uri, line) = (text(&place["artifactLocation"]["uri"]), &place["region"]["startLine"]);
        let message = text(&result["message"]["text"]);
        [text(&rule["id"]), text(&result["level"]), format!("{uri}:{line}"), message]
    };
    run["results"].as_array().unwrap().iter().map(one).collect()
}

/// A real review, all of whose replacements are put down to one edit.
fn with_edit(
    text: &'static str,
    is_removal: bool,
    (certain, likely): (bool, bool),
) -> Vec<[String; 4]> {
    let mut review: Review = review_case("juju-cos-upgrade", &["plan.json", "src"]);
    let plan = &mut review.plans[0];
    let (kind, text) = (OriginKind::Edit, Sentence::new(text));
    plan.origins = vec![Origin { kind, text, place: None, last_line: None, instance: None }];
    for instance in &mut plan.instances {
        let origin = OriginRef { origin: 0, certain, likely };
        instance.origins = Vec::from_iter((instance.action == Action::Replace).then_some(origin));
    }
    let at = |first| Some(Lines { file: 0, first, last: first });
    let (old, new) = (at(7), at(10).filter(|_| !is_removal));
    let line = |(old, new)| SourceLine { old, new, text: "".into() };
    let lines = [(Some(5), Some(7)), (None, Some(8)), (Some(6), Some(9)), (Some(7), None)];
    plan.edits = Some(Edits {
        list: vec![Edit {
            origin: 0,
            label: "x".into(),
            old,
            new,
            effects: vec![],
            inside: vec![],
        }],
        files: vec![EditedFile {
            path: "a#.tf".into(),
            old_path: None,
            lines: lines.map(line).into(),
        }],
        ..Edits::default()
    });
    results(&serde_json::from_str(&sarif::log(&review, &Beneath)).unwrap())
}

#[track_caller]
fn of_rule<'a>(results: &'a [[String; 4]], rule: &str) -> &'a [String] {
    &results.iter().find(|it| it[0] == rule).unwrap_or_else(|| panic!("{results:#?}"))[1..]
}

#[test]
fn findings_and_destructive_edits_are_on_the_edited_line_and_the_worst_come_first() {
    let results = with_edit("It changes.", false, (true, true));
    assert_eq!(results[0][1], "error");
    let edit = of_rule(&results, "destructive_edit");
    assert_eq!(edit[..2], ["warning", "my%20infra/a%23.tf:10"]);
    assert!(edit[2].starts_with("It changes.\nReplaces 6.\n`module."), "{}", edit[2]);
    let finding = of_rule(&results, "left_behind");
    assert_eq!(finding[1], edit[1]);
    assert!(finding[2].contains("It follows from this edit: It changes."));
    assert!(finding[2].contains("-replace="), "the fix comes with its command: {}", finding[2]);
}

#[test]
fn a_removed_line_is_shown_on_the_one_before_it() {
    let results = with_edit("It goes.", true, (true, true));
    assert_eq!(of_rule(&results, "destructive_edit")[1], "my%20infra/a%23.tf:9");
}

#[test]
fn doubt_is_worded_as_doubt() {
    let likely = with_edit("It changes.", false, (false, true));
    assert!(of_rule(&likely, "destructive_edit")[2].contains("Probably replaces 6"));
    assert!(of_rule(&likely, "left_behind")[2].contains("probably follows"));
    let possible = with_edit("It changes.", false, (false, false));
    let edit = of_rule(&possible, "destructive_edit");
    assert!(edit[0] == "note" && edit[2].contains("May replace 6"));
    assert_ne!(of_rule(&possible, "left_behind")[1], edit[1]);
}

#[test]
fn plan_text_is_no_link_and_no_placeholder() {
    let results = with_edit("\\[a](https://example.com) {0}\x1b", false, (true, true));
    let message = &of_rule(&results, "destructive_edit")[2];
    assert!(message.starts_with(r"\\\[a\](https://example.com) {{0}}\\u001b"), "{message}");
}

#[test]
fn without_an_edit_a_finding_is_on_its_block_by_its_path_in_the_repository() {
    let (repository, case) = (Repository::with(&[]), case_path("juju-cos-upgrade", "src"));
    for file in files_at(&case) {
        let path = file.path.replace(case.to_str().unwrap(), "stacks/cos");
        repository.write(&[(&path, str::from_utf8(&file.bytes).unwrap())]);
    }
    let plan = case_path("juju-cos-upgrade", "plan.json");
    for (folder, sources) in
        [("", "."), ("stacks", "cos"), ("stacks/cos", "."), ("stacks/cos", "../..")]
    {
        let (folder, log) = (repository.path(folder), repository.path("log.sarif"));
        whyplan_in(&folder, &[plan.to_str().unwrap(), sources, "-o", log.to_str().unwrap()])
            .success();
        let results = results(&serde_json::from_slice(&std::fs::read(log).unwrap()).unwrap());
        let (path, line) = of_rule(&results, "left_behind")[1].split_once(':').unwrap();
        let text = std::fs::read_to_string(repository.path(path)).unwrap();
        let line = text.lines().nth(line.parse::<usize>().unwrap() - 1).unwrap();
        assert!(line.starts_with("resource \"juju_"), "{line}");
    }
}

#[test]
fn a_block_in_a_downloaded_module_is_shown_on_its_call() {
    let plan = serde_json::json!({"format_version": "1.2", "resource_changes": [{
        "address": "module.m.terraform_data.a", "module_address": "module.m", "mode": "managed",
        "type": "terraform_data", "name": "a", "action_reason": "replace_because_tainted",
        "change": {"actions": ["delete", "create"], "before": {}, "after": {}},
    }]});
    let manifest = r#"{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}"#;
    let repository = Repository::with(&[
        ("plan.json", &plan.to_string()),
        ("s/main.tf", "# First\nmodule \"m\" {\n  source = \"acme/m/aws\"\n}\n"),
        ("s/.terraform/modules/modules.json", manifest),
        ("s/.terraform/modules/m/main.tf", "resource \"terraform_data\" \"a\" {}\n"),
    ]);
    let log = whyplan_in(&repository.path(""), &[".", "-f", "sarif"]).json();
    assert_eq!(of_rule(&results(&log), "tainted")[1], "s/main.tf:2");
}

#[test]
fn without_sources_a_finding_is_on_the_plan() {
    let log = whyplan(&[&format!("{JUJU}/plan.json"), "--format", "sarif"]).json();
    assert_eq!(log["version"], "2.1.0");
    assert_eq!(of_rule(&results(&log), "left_behind")[1], "plan.json:1");
}
