//! A report or a share link as the command's input.

use std::fs;

use crate::run::{JUJU, VPC, command, finish, read, whyplan};
use crate::stored::RELEASED;

const VIEWER: &str = "--viewer-url=https://example.com/whyplan/";

fn link() -> String {
    whyplan(&[JUJU, "--format=link", VIEWER]).success().trim().into()
}

#[test]
fn a_report_or_a_link_converts_to_what_its_plan_gives() {
    let (report, link) = (whyplan(&[JUJU, "--format=html"]).success(), link());
    let formats = ["text", "json", "markdown", "html", "svg", "link"].map(|it| ["--format", it]);
    for option in formats.iter().chain([&["--explain", "juju_application.grafana"]]) {
        let run = |input: &str, stdin: &str| {
            finish(command(&[input, VIEWER]).args(option), stdin.as_bytes()).success()
        };
        let expected = run(JUJU, "");
        for reopened in [run("-", &report), run("-", &link), run(&link, "")] {
            assert_eq!(reopened, expected, "{option:?}");
        }
    }
}

#[test]
fn a_link_opens_as_it_gets_passed_on() {
    let link = link();
    let wrapped = |margin: &str| {
        let lines = link.as_bytes().chunks(72).map(|line| str::from_utf8(line).unwrap());
        lines.map(|line| format!("{margin}{line}\r\n")).collect::<String>()
    };
    let utf16 = format!("\u{feff}{link}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("{link}&view=changes&select=finding%3A1"),
        format!("See <{link}>."),
        format!("[review]({})", link.replace('_', "\\_")),
        format!("https://filter.example/?url={}&x=1", link.replace('#', "%23").replace('=', "%3D")),
        link.split_once("#review=").unwrap().1.into(),
        wrapped("> "),
        wrapped("") + "T",
        wrapped("") + "Th",
        wrapped("") + "Tha",
        wrapped("") + "Thanks, and regards",
    ];
    let outputs =
        ["text", "markdown", "json"].map(|it| whyplan(&[JUJU, "-f", it, VIEWER]).success());
    let expected = whyplan(&[JUJU]).success();
    for form in texts.into_iter().chain(outputs).map(String::into_bytes).chain([utf16]) {
        assert_eq!(finish(&mut command(&["-"]), &form).success(), expected);
    }
}

#[test]
fn the_gate_holds_for_a_stored_review() {
    whyplan(&[&link(), "--fail-on=left_behind"]).assert_fails(3, "left_behind (9)");
}

#[test]
fn a_later_version_and_a_cut_are_named() {
    let latest = whyplan::stored::latest::VERSION;
    let later = "was made by a later version of whyplan: it has format 7";
    whyplan(&[&link().replace(&format!("review={latest}."), "review=7.")]).assert_fails(1, later);
    whyplan(&[&link()[..900]]).assert_fails(1, "cut short");
    let report = whyplan(&[JUJU, "--format=html"]).success();
    finish(&mut command(&["-"]), report.replace(&format!(">{latest}.e"), ">7.?").as_bytes())
        .assert_fails(1, later);
    let cut = &report.as_bytes()[..report.len() - 900];
    finish(&mut command(&["-"]), cut).assert_fails(1, "cut short");
}

#[test]
fn values_are_not_passed_on_when_they_cannot_be_left_out() {
    let refused = whyplan(&[&link(), "--no-values"]);
    refused.assert_fails(1, "stored with its values");
    assert_eq!(refused.stdout, "");
    let bare = whyplan(&[&format!("{RELEASED}/v1/no-values.txt"), "--no-values", "-f=json"]).json();
    assert_eq!(bare["values_shown"], false);
}

#[test]
fn several_stored_reviews_stand_side_by_side() {
    let [errored, compared] = ["errored", "comparison"].map(|it| format!("{RELEASED}/v1/{it}.txt"));
    let json = whyplan(&[&errored, &compared, "--format=json"]).json();
    assert_eq!(json["plans"].as_array().unwrap().len(), 3);
    let comparison = &json["comparisons"][0];
    assert_eq!([&comparison["earlier"], &comparison["later"]], [1, 2]);
}

#[test]
fn beside_a_plan_a_stored_review_is_left_out_and_beside_sources_refused() {
    let report = format!("{RELEASED}/v1/report.html");
    let json = whyplan(&[VPC, &report, "--format=json"]).json();
    assert_eq!(json["plans"].as_array().unwrap().len(), 1);
    assert!(json["notices"][0].as_str().unwrap().contains("is a finished review"));
    whyplan(&[&report, &format!("{VPC}/src")]).assert_fails(1, "Open it by itself");

    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log");
    fs::write(&log, [read("tests/cases/aws-vpc-cascade/plan.txt"), link().into()].concat())
        .unwrap();
    assert!(whyplan(&[log.to_str().unwrap()]).success().starts_with("39 replacements"));
}
