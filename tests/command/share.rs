//! Stored reviews: those of every release open, and a damaged one is refused.

use serde_json::Value;
use whyplan::render::outline::Limits;
use whyplan::render::share::{self, ShareError};
use whyplan::render::{html, json, markdown, terminal};
use whyplan::review::Review;

use crate::run::read;
use crate::support::{file, review, review_case};

fn packed_in(report: &str) -> &str {
    let (_, rest) = report.split_once(&format!("id=\"{}\">", html::REVIEW_ID)).unwrap();
    rest.split_once('<').unwrap().0
}

#[test]
fn a_report_holds_its_review_unchanged() {
    let review = review_case("juju-cos-upgrade", &["plan.json", "src"]);
    assert_eq!(share::unpack(packed_in(&html::report(&review, None))), Ok(review));
}

/// What is in `fixtures/released` is out in the world: add to it, but never rewrite it.
fn released(name: &str) -> String {
    String::from_utf8(read(&format!("tests/command/fixtures/released/{name}"))).unwrap()
}

#[test]
fn a_link_of_format_1_opens() {
    let link = released("link-1.txt");
    let review = share::unpack(link.split_once("#review=").unwrap().1).unwrap();
    let plan = &review.plans[0];
    let chain = plan.chain(plan.focus.unwrap());
    let addresses: Vec<_> = chain.iter().map(|it| &plan.instances[it.instance].address).collect();
    assert_eq!(
        addresses,
        [
            "module.cos-lite.terraform_data.grafana_litestream_resource",
            "module.cos-lite.module.grafana.terraform_data.app_replace_trigger",
            "module.cos-lite.module.grafana.juju_application.grafana",
        ]
    );
    let left_behind = plan.findings.iter().find(|it| it.kind == "left_behind").unwrap();
    assert_eq!((left_behind.instances.len(), left_behind.fixes.len()), (9, 2));
    render_everything(&review);
}

#[test]
fn a_report_of_format_1_opens() {
    let review = share::unpack(packed_in(&released("report-1.html"))).unwrap();
    let replaced: Vec<_> = review.plans.iter().map(|plan| plan.summary.replace).collect();
    assert_eq!((replaced, review.comparisons.len()), (vec![2, 1, 5], 1));
    assert_eq!(review.plans[2].problems.len(), 1);
    render_everything(&review);
}

#[test]
fn a_link_cut_short_or_altered_is_refused() {
    let packed = share::pack(&review_case("aws-deferred-data", &["plan.json"]));
    for end in (0..packed.len()).step_by(7).chain(packed.len() - 8..packed.len()) {
        assert_eq!(share::unpack(&packed[..end]), Err(ShareError::Damaged), "{end}");
    }
    assert_eq!(share::unpack(&packed.replace('a', "b")), Err(ShareError::Damaged));
    assert_eq!(share::unpack(&packed.replacen("1.", "99.", 1)), Err(ShareError::Newer(99)));
}

fn number_pointers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(pointer),
        Value::Array(items) => (items.iter().enumerate())
            .for_each(|(at, item)| number_pointers(item, format!("{pointer}/{at}"), found)),
        Value::Object(members) => (members.iter())
            .for_each(|(key, item)| number_pointers(item, format!("{pointer}/{key}"), found)),
        _ => {}
    }
}

fn render_everything(review: &Review) {
    terminal::summary(review, Limits::BRIEF, Some(80));
    markdown::comment(review, None);
    json::document(review, None);
    for plan in &review.plans {
        let instances: Vec<_> = (0..plan.instances.len()).map(|id| (plan, id)).collect();
        terminal::explanations(&instances, None);
    }
}

#[test]
fn no_number_in_a_link_can_make_an_output_panic() {
    let plans = ["before.json", "after.json"];
    let plans = plans.map(|name| file(name, read(&format!("tests/command/fixtures/{name}"))));
    let original = serde_json::to_value(review(plans.into())).unwrap();
    let mut pointers = Vec::new();
    number_pointers(&original, String::new(), &mut pointers);
    let mut refused = 0;
    for (pointer, number) in pointers.iter().flat_map(|it| [(it, 0), (it, 1), (it, 9999)]) {
        let mut altered = original.clone();
        *altered.pointer_mut(pointer).unwrap() = number.into();
        match share::unpack(&share::pack(&serde_json::from_value(altered).unwrap())) {
            Ok(review) => render_everything(&review),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 30, "{refused}");
}
