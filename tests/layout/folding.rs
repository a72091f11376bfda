//! What opening, closing, filtering and revealing do to a scene.

use whyplan::layout::{NodeKey, Scene, SceneIndex, Unfolding, View, ViewState};
use whyplan::review::{Action, PlanReview, Severity};

use crate::scenes::{case, node, position, scene};
use crate::{plans, support};

fn unfolded(plan: &PlanReview, view: View, unfolding: Unfolding, selected: usize) -> Scene {
    let mut state = ViewState::default();
    state.turn_to(view, Some(selected));
    state.unfold(plan, &SceneIndex::new(plan), unfolding, Some(selected));
    scene(plan, &state)
}

fn revealing(plan: &PlanReview, address: &str) -> (Scene, usize) {
    let (id, mut state) = (position(plan, address), ViewState::opening(plan));
    state.reveal(plan, &SceneIndex::new(plan), id);
    (scene(plan, &state), id)
}

fn open_modules(scene: &Scene) -> usize {
    scene.nodes.iter().skip(1).filter(|it| it.open && matches!(it.key, NodeKey::Module(_))).count()
}

#[test]
fn opening_all_opens_as_many_as_fit_and_keeps_the_selection() {
    for (stacks, all_fit) in [(20, true), (90, false)] {
        let plan = plans::wide_stacks(stacks, 40);
        let last = plan.instances.len() - 1;
        let scene = unfolded(&plan, View::Everything, Unfolding::Most, last);
        assert!(open_modules(&scene) >= stacks.min(60));
        assert_eq!(scene.has_closed_modules(&plan), !all_fit);
        assert_eq!(scene.nodes[scene.home(last).unwrap()].key, NodeKey::Instance(last));
    }
}

#[test]
fn closing_all_closes_a_lone_module_in_every_view() {
    let plan = plans::stacks(1);
    for view in [View::Causes, View::Everything, View::Nearby] {
        assert_eq!(open_modules(&unfolded(&plan, view, Unfolding::Legible, 1)), 1);
        assert_eq!(open_modules(&unfolded(&plan, view, Unfolding::Least, 1)), 0, "{view:?}");
    }
}

#[test]
fn a_revealed_chain_leaves_the_groups_all_the_way_to_its_root() {
    let plan = plans::tree(1500, |n| n / 2);
    let (shown, id) = revealing(&plan, "thing.n1400");
    let index = SceneIndex::new(&plan);
    let way: Vec<_> = shown.way_to_root(&plan, &index, id).map(|it| &it.label.name).collect();
    let numbers = [1400, 700, 350, 175, 87, 43, 21, 10, 5, 2, 1, 0];
    assert_eq!(way, numbers.map(|n| format!("n{n}")).each_ref());
    assert!(shown.shows_chain(&plan, &index, id) && shown.depends_on_revealed);
    assert!(!scene(&plan, &ViewState::opening(&plan)).shows_chain(&plan, &index, id));
}

#[test]
fn a_very_long_chain_keeps_its_nearest_steps_and_its_root() {
    let plan = plans::tree(300, |n| n - 1);
    let (scene, id) = revealing(&plan, "thing.n299");
    let way: Vec<_> = scene.way_to_root(&plan, &SceneIndex::new(&plan), id).collect();
    assert!(scene.nodes.len() < 40);
    assert_eq!([&way[1].label.name, &way[way.len() - 1].label.name], ["n298", "n0"]);
}

#[test]
fn one_of_many_instances_gets_a_node_unless_their_node_speaks_for_it() {
    let plan = plans::fan(500);
    let (scene, id) = revealing(&plan, "thing.worker[321]");
    assert_eq!(scene.nodes[scene.home(id).unwrap()].key, NodeKey::Instance(id));
    assert!(scene.nodes.len() < 10);
    let (scene, _) = revealing(&plan, "thing.worker[0]");
    assert!(!node(&scene, "thing.worker").open && !scene.depends_on_revealed);
}

#[test]
fn a_filter_returns_to_causes_unless_the_user_has_chosen_a_view() {
    let mut state = ViewState::default();
    let mut views = Vec::new();
    for action in [Action::Update, Action::Create, Action::Update, Action::Create] {
        state.toggle_filter(action);
        views.push(state.view);
    }
    assert_eq!(views, [View::Changes, View::Changes, View::Changes, View::Causes]);
    state.toggle_filter(Action::Update);
    state.turn_to(View::Everything, None);
    state.toggle_filter(Action::Update);
    assert_eq!(state.view, View::Everything);
}

#[test]
fn what_is_left_behind_has_the_chain_of_what_takes_it_along() {
    let plan = case("juju-cos-upgrade");
    let index = SceneIndex::new(&plan);
    let (parent, child) = index.attachments[0];
    assert_eq!(index.cause_of(&plan, child), Some(parent));
    assert_eq!(index.way_to_root(&plan, child)[1..], index.way_to_root(&plan, parent));
}

#[test]
fn an_accepted_finding_has_no_badge_where_it_is_accepted() {
    let mut review = support::review_case("aws-vpc-cascade", &["plan.json"]);
    let badges = |plan: &PlanReview| {
        let scene = scene(plan, &ViewState::opening(plan));
        ["aws_instance.cache", "aws_instance.node"].map(|it| node(&scene, it).tally.severity)
    };
    assert_eq!(badges(&review.plans[0]), [Some(Severity::Warning); 2]);
    review.accept(&["outage:module.data.*".parse().unwrap()]);
    assert_eq!(badges(&review.plans[0]), [None, Some(Severity::Warning)]);
}
