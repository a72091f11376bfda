//! What each view shows of real and of very large plans.

use whyplan::layout::{
    EdgeKind, NodeKey, Scene, SceneIndex, SceneNode, Unfolding, View, ViewState,
};
use whyplan::review::{Action, PlanReview};

use crate::{plans, support};

pub fn case(name: &str) -> PlanReview {
    support::review_case(name, &["plan.json", "src"]).plans.remove(0)
}

pub fn scene(plan: &PlanReview, state: &ViewState) -> Scene {
    Scene::new(plan, &SceneIndex::new(plan), state)
}

fn opening(plan: &PlanReview) -> Scene {
    scene(plan, &ViewState::opening(plan))
}

fn cards(scene: &Scene) -> impl Iterator<Item = &SceneNode> {
    scene.nodes.iter().filter(|node| !node.open)
}

fn instances_in(scene: &Scene) -> usize {
    cards(scene).map(|node| node.tally.total() as usize).sum()
}

pub fn node<'a>(scene: &'a Scene, ending: &str) -> &'a SceneNode {
    scene.nodes.iter().find(|node| node.label.title.ends_with(ending)).expect(ending)
}

fn edge(scene: &Scene, from: &str, to: &str) -> Option<EdgeKind> {
    let ends = (node(scene, from).key, node(scene, to).key);
    let found = scene
        .edges
        .iter()
        .find(|edge| (scene.nodes[edge.from].key, scene.nodes[edge.to].key) == ends);
    found.map(|edge| edge.kind)
}

pub fn position(plan: &PlanReview, address: &str) -> usize {
    plan.instances.iter().position(|instance| instance.address == address).expect(address)
}

#[test]
fn causes_cross_module_borders_and_reach_what_is_left_behind() {
    let scene = opening(&case("juju-cos-upgrade"));
    assert_eq!(edge(&scene, "litestream_resource", "app_replace_trigger"), Some(EdgeKind::Value));
    assert_eq!(edge(&scene, "app_replace_trigger", "application.grafana"), Some(EdgeKind::Trigger));
    assert_eq!(edge(&scene, "application.grafana", "grafana_sources"), Some(EdgeKind::Attachment));
    assert_eq!(cards(&scene).map(|node| node.tally.left_behind).sum::<u32>(), 9);
    assert_eq!(instances_in(&scene), 6 + 9);
}

#[test]
fn a_closed_module_takes_over_the_edges_of_its_contents() {
    let plan = case("aws-vpc-cascade");
    let mut state = ViewState::opening(&plan);
    state.toggled.insert(node(&opening(&plan), "module.app").key, false);
    let scene = scene(&plan, &state);
    assert_eq!(edge(&scene, "aws_vpc.this", "module.app"), Some(EdgeKind::Value));
    assert_eq!(node(&scene, "module.app").label.notes[0], "10 replace");
}

#[test]
fn everything_accounts_for_every_instance_once_however_it_is_unfolded() {
    for plan in [
        case("juju-cos-upgrade"),
        case("tofu-triggers"),
        plans::tree(900, |n| n / 7),
        plans::stacks(200),
    ] {
        for unfolding in [Unfolding::Least, Unfolding::Legible, Unfolding::Most] {
            let mut state = ViewState { view: View::Everything, unfolding, ..ViewState::default() };
            for _ in 0..3 {
                let scene = scene(&plan, &state);
                assert_eq!(instances_in(&scene), plan.instances.len());
                let homes = (0..plan.instances.len()).map(|id| scene.home(id).unwrap());
                assert!(homes.into_iter().all(|home| !scene.nodes[home].open));
                let closed = cards(&scene).filter(|node| node.label.toggle.is_some());
                state.toggled.extend(closed.take(3).map(|node| (node.key, true)));
            }
        }
    }
}

#[test]
fn a_filter_leaves_only_its_actions() {
    let plan = case("aws-vpc-cascade");
    let state =
        ViewState { view: View::Changes, actions: vec![Action::Update], ..ViewState::default() };
    assert_eq!(instances_in(&scene(&plan, &state)), plan.summary.update);
}

#[test]
fn a_selection_lights_its_chain_and_not_its_cousins() {
    let plan = case("aws-vpc-cascade");
    let scene = opening(&plan);
    let selected = position(&plan, "module.network.aws_route_table.public");
    let highlight = scene.highlight(&plan, &SceneIndex::new(&plan), selected).unwrap();
    let lit = scene.nodes.iter().zip(highlight.lit).filter(|(_, lit)| *lit);
    let mut names: Vec<_> = lit.map(|(node, _)| node.label.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["internet", "network", "public"]);
}

#[test]
fn thousands_of_instances_read_as_two_nodes_and_a_count() {
    let scene = opening(&plans::fan(2999));
    let toggles: Vec<_> = cards(&scene).map(|node| node.label.toggle.as_deref()).collect();
    assert_eq!(toggles, [None, Some("×2999")]);
    assert_eq!(scene.edges.len(), 1);
}

#[test]
fn thousands_of_resources_are_grouped_by_their_distance_from_the_root() {
    let scene = opening(&plans::tree(3000, |n| (n - 1) / 60));
    assert!(scene.nodes.len() < 12);
    assert_eq!(edge(&scene, "thing.n0", "1 step from n0"), Some(EdgeKind::Value));
    assert_eq!(edge(&scene, "1 step from n0", "2 steps from n0"), Some(EdgeKind::Value));
}

#[test]
fn similar_stacks_read_as_one_example_and_a_group() {
    let scene = opening(&plans::stacks(200));
    let names: Vec<_> = cards(&scene).map(|node| node.label.name.as_str()).collect();
    assert_eq!(names, ["199 similar modules", "image", "worker"]);
}

#[test]
fn revealing_gives_any_instance_a_node_of_its_own() {
    for (plan, address) in [
        (plans::stacks(200), "module.stack[150].thing.worker"),
        (plans::tree(3000, |n| n / 7), "thing.n2500"),
        (case("juju-cos-upgrade"), "juju_model.cos-lite"),
    ] {
        let (id, mut state) = (position(&plan, address), ViewState::opening(&plan));
        state.reveal(&plan, &SceneIndex::new(&plan), id);
        let scene = scene(&plan, &state);
        assert_eq!(scene.nodes[scene.home(id).unwrap()].key, NodeKey::Instance(id));
    }
}

#[test]
fn nearby_shows_only_direct_neighbours() {
    let plan = plans::tree(500, |n| n - 1);
    let revealed = Some(position(&plan, "thing.n250"));
    let scene = scene(&plan, &ViewState { view: View::Nearby, revealed, ..ViewState::default() });
    let mut nodes: Vec<_> = cards(&scene).collect();
    nodes.sort_by_key(|node| node.column);
    assert_eq!(
        nodes.iter().map(|node| &node.label.name).collect::<Vec<_>>(),
        ["n249", "n250", "n251"]
    );
}
