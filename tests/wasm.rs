//! The core as the page runs it: in wasm, with its small stack and 32-bit sizes.
#![cfg(target_arch = "wasm32")]

#[path = "layout/plans.rs"]
pub mod plans;

use wasm_bindgen_test::wasm_bindgen_test;
use whyplan::layout::{Index, Scene, Unfolding, ViewState};
use whyplan::render::{markdown, svg};
use whyplan::review::{Options, Review};
use whyplan::stored;
use whyplan::workspace::{InputFile, Workspace};

fn review(bytes: &[u8]) -> Option<Review> {
    let mut workspace = Workspace::default();
    workspace.open(vec![InputFile { path: "plan".into(), bytes: bytes.into() }]).ok()?;
    workspace.review(Options::default()).ok()
}

#[wasm_bindgen_test]
fn a_chain_of_5000_replacements_overflows_no_stack() {
    let plan = plans::tree(5000, |n| n - 1);
    let last = plan.instances.iter().position(|one| one.address == "thing.n4999").unwrap();
    assert_eq!(plan.instances[plan.instances[last].roots[0].instance].address, "thing.n0");
    assert_eq!(plan.chain(last).len(), 5000);
    let index = Index::new(&plan);
    let state = ViewState { unfolding: Unfolding::Most, ..ViewState::opening(&plan) };
    let highlight = Scene::new(&plan, &index, &state).highlight(&plan, &index, last).unwrap();
    assert!(highlight.on_chain[1..].iter().all(|on_chain| *on_chain));
}

#[wasm_bindgen_test]
fn a_real_plan_goes_through_every_output_of_the_page() {
    let review = review(include_bytes!("../public/examples/juju-cos-upgrade/plan.json")).unwrap();
    assert!(svg::render(&review.plans[0]).contains("app_replace_trigger"));
    assert!(markdown::comment(&review, None).contains("grafana_litestream_resource"));
    assert_eq!(stored::unpack(&stored::pack(&review)), Ok(review));
}

#[wasm_bindgen_test]
fn a_text_plan_is_read() {
    let review = review(include_bytes!("cases/aws-vpc-cascade/plan.txt")).unwrap();
    assert_eq!(review.plans[0].summary.replace, 39);
}

#[wasm_bindgen_test]
fn endless_nesting_is_refused_without_overflow() {
    let start =
        r#"{"format_version":"1.2","resource_changes":[{"address":"a.b","change":{"after":"#;
    assert!(review((start.to_owned() + &"[".repeat(200_000)).as_bytes()).is_none());
}
