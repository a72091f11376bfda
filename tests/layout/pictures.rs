use whyplan::layout::{Point, Rect, Scene, SceneIndex, ViewState};
use whyplan::render::svg::{self, Painter};
use whyplan::review::PlanReview;

use crate::scenes::case;

#[test]
fn a_picture_needs_no_variables_from_the_page() {
    let picture = svg::render(&case("juju-cos-upgrade"));
    assert!(
        picture.contains(">app_replace_trigger</text>")
            && picture.contains(">replace_triggered_by</text>")
    );
    assert!(!picture.contains("var(") && !picture.contains("light-dark("));
}

#[test]
fn a_plan_with_nothing_in_it_is_a_title_alone() {
    let picture =
        svg::render(&PlanReview { verdict: "No changes".into(), ..PlanReview::default() });
    assert!(picture.contains(">No changes</text>") && !picture.contains("data-node"));
}

#[test]
fn only_what_is_in_the_window_is_drawn() {
    let plan = case("aws-vpc-cascade");
    let scene = Scene::new(&plan, &SceneIndex::new(&plan), &ViewState::opening(&plan));
    let window = Rect::spanning(Point::default(), Point { x: 100, y: 100 });
    let drawn = svg::elements(&Painter { window, ..Painter::whole(&plan, &scene) });
    assert!(drawn.contains(">aws_vpc</text>") && !drawn.contains(">aws_instance</text>"));
}

#[test]
fn a_picture_lights_the_chain_and_explains_each_mark() {
    let plan = case("juju-cos-upgrade");
    let index = SceneIndex::new(&plan);
    let scene = Scene::new(&plan, &index, &ViewState::opening(&plan));
    let highlight = scene.highlight(&plan, &index, plan.focus.unwrap());
    let picture = svg::picture(&plan, &scene, highlight.as_ref()).svg;
    assert!(picture.contains(r#"class="edge trigger lit""#));
    let (_, legend) = picture.split_once(r#"<g class="legend""#).unwrap();
    for meaning in [">replace<", ">left behind<", ">danger<", ">selected;", ">where a change"] {
        assert!(legend.contains(meaning), "{meaning}");
    }
    assert!(!legend.contains(">create<"));
}
