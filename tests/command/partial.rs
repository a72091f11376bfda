//! No output of a plan that is cut short gives an all-clear.

use whyplan::render::outline::Limits;
use whyplan::render::{html, markdown, svg, terminal};
use whyplan::review::Options;
use whyplan::workspace::Workspace;

use crate::run::{command, finish, read};
use crate::support::file;

const ALL_CLEARS: [&str; 4] =
    ["no changes", "no replacements", "nothing destroyed", "only outputs"];

fn text(case: &str) -> String {
    String::from_utf8(read(&format!("tests/cases/{case}/plan.txt"))).unwrap()
}

/// The readers' tests cut every case at every line. These cuts go on to the outputs.
#[test]
fn the_first_line_of_each_output_says_that_a_cut_plan_is_partial() {
    let text = text("juju-cos-upgrade");
    let ends = text[..text.find("Plan: ").unwrap()].match_indices('\n');
    let mut opened = 0;
    for (end, _) in ends {
        let mut workspace = Workspace::default();
        if workspace.open(vec![file("cut.txt", &text[..end])]).is_err() {
            continue;
        }
        opened += 1;
        let review = workspace.review(Options::default()).unwrap();
        let terminal = terminal::summary(&review, Limits::BRIEF, None);
        for output in [&terminal, &markdown::comment(&review, None)] {
            assert!(output.lines().next().unwrap().contains("Partial plan"), "{output}");
        }
        for output in [terminal, html::report(&review, None), svg::render(&review.plans[0])] {
            assert!(output.contains("Partial plan"), "{output}");
            assert!(!ALL_CLEARS.iter().any(|it| output.to_lowercase().contains(it)), "{output}");
        }
    }
    assert!(opened > 100, "{opened}");
}

#[test]
fn a_partial_plan_fails_any_gate_and_is_a_result_in_sarif() {
    let text = text("aws-vpc-cascade");
    let run = |text: &str, options: &[&str]| {
        finish(&mut command(&[&["-"], options].concat()), text.as_bytes())
    };
    let cut = &text[..text.find("must be replaced").unwrap()];
    run(cut, &["--fail-on", "forget"]).assert_fails(3, "only part of a plan");
    run(&text, &["--fail-on", "forget"]).success();
    assert_eq!(run(cut, &["-f", "json"]).json()["plans"][0]["partial"], true);
    let sarif = run(cut, &["-f", "sarif"]).json();
    assert_eq!(sarif["runs"][0]["results"][0]["ruleId"], "partial_plan");

    let end = run(&text[text.find("Plan: ").unwrap()..], &[]).success();
    assert!(end.starts_with("Partial plan: 39 to add, 6 to change, 39 to destroy"), "{end}");
}

#[test]
fn a_report_of_a_partial_plan_fails_the_gate_too() {
    let text = text("juju-cos-upgrade");
    let cut = &text[..text.find("Plan: ").unwrap()];
    let report = finish(&mut command(&["-", "-f", "html"]), cut.as_bytes()).success();
    let earlier = read("tests/command/fixtures/released/v4/partial.txt");
    for stored in [report.as_bytes(), &earlier] {
        finish(&mut command(&["-", "--fail-on", "forget"]), stored).assert_fails(3, "only part");
    }
}

#[test]
fn a_plan_that_only_invokes_an_action_is_not_empty() {
    let plan = r#"{"format_version":"1.2","resource_changes":[],
        "action_invocations":[{"address":"action.local_command.rotate"}]}"#;
    let text = finish(&mut command(&["-"]), plan.as_bytes()).success();
    assert!(
        text.starts_with("1 action to invoke") && text.contains("local_command.rotate"),
        "{text}"
    );
}
