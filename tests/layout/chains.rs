//! The words, the graph and the keys tell one chain, for every instance of the real cases.

use std::collections::BTreeSet;

use whyplan::layout::{NodeKey, Scene, SceneIndex, Unfolding, View, ViewState};
use whyplan::review::{Action, InstanceId, PlanReview};

use crate::scenes::{case, position};
use crate::support::{case_path, review_case};

type Instances = BTreeSet<InstanceId>;

fn real_plans() -> impl Iterator<Item = PlanReview> {
    let cases =
        ["aws-deferred-data", "aws-vpc-cascade", "juju-cos-upgrade", "random-4", "tofu-triggers"];
    let inputs: [&[&str]; 3] = [&["plan.json", "src"], &["plan.json"], &["plan.txt"]];
    let present =
        itertools::iproduct!(cases, inputs).filter(|(it, parts)| case_path(it, parts[0]).exists());
    present.map(|(case, parts)| review_case(case, parts).plans.remove(0))
}

/// A scene in which each instance has a node of its own.
fn unfolded(plan: &PlanReview, index: &SceneIndex, state: ViewState) -> Scene {
    let toggled = (0..plan.resources.len()).map(|id| (NodeKey::Resource(id), true)).collect();
    Scene::new(plan, index, &ViewState { unfolding: Unfolding::Most, toggled, ..state })
}

fn lit(plan: &PlanReview, index: &SceneIndex, scene: &Scene, id: InstanceId) -> Instances {
    let highlight = scene.highlight(plan, index, id).unwrap();
    let is_lit = |&other: &InstanceId| scene.home(other).is_some_and(|at| highlight.on_chain[at]);
    (0..plan.instances.len()).filter(is_lit).collect()
}

fn told(plan: &PlanReview, id: InstanceId) -> Instances {
    plan.chain(id).iter().map(|step| step.instance).chain([id]).collect()
}

/// In the words of any instance, the steps that come by way of `id`.
fn told_after(plan: &PlanReview, id: InstanceId) -> Instances {
    let mut behind: Vec<bool> =
        plan.reasons.iter().map(|it| it.cause.is_some_and(|cause| cause.instance == id)).collect();
    while let Some(next) = (0..behind.len())
        .find(|&at| !behind[at] && plan.reasons[at].after.iter().any(|&other| behind[other]))
    {
        behind[next] = true;
    }
    plan.reasons.iter().zip(behind).filter(|(_, is)| *is).map(|(it, _)| it.instance).collect()
}

#[test]
fn the_graph_lights_what_the_words_tell_and_the_keys_stay_on_it() {
    for mut plan in real_plans() {
        // What is left behind is lit too, but is no cause.
        plan.findings.clear();
        let index = SceneIndex::new(&plan);
        let scene =
            unfolded(&plan, &index, ViewState { view: View::Everything, ..Default::default() });
        for (id, instance) in plan.instances.iter().enumerate() {
            let (before, after) = (told(&plan, id), told_after(&plan, id));
            assert_eq!(lit(&plan, &index, &scene, id), &before | &after, "{}", instance.address);
            assert!(plan.lineage(id).take(50).all(|cause| before.contains(&cause)));
            assert!(index.followers.effects(&plan, id).iter().all(|(it, _)| after.contains(it)));
            let roots = instance.roots.iter().filter(|root| root.certain);
            assert!(roots.into_iter().all(|root| before.contains(&root.instance)));
        }
    }
}

#[test]
fn the_causes_view_has_the_whole_chain_of_a_selected_replacement() {
    for plan in real_plans() {
        let index = SceneIndex::new(&plan);
        for id in
            (0..plan.instances.len()).filter(|&id| plan.instances[id].action == Action::Replace)
        {
            let scene =
                unfolded(&plan, &index, ViewState { selected: Some(id), ..Default::default() });
            assert!(told(&plan, id).is_subset(&lit(&plan, &index, &scene, id)));
        }
    }
}

#[test]
fn what_replaces_a_resource_is_not_behind_all_that_passes_through_it() {
    let plan = case("random-4");
    let named = |name| plan.instances.iter().position(|it| it.address.contains(name)).unwrap();
    let (index, image) = (SceneIndex::new(&plan), named(".image_21"));
    let scene = unfolded(&plan, &index, ViewState::default());
    assert!(told(&plan, image).len() > 1);
    assert!(!lit(&plan, &index, &scene, image).contains(&named(".logs_1")));
}

#[test]
fn a_folded_instance_does_not_light_the_chains_of_its_siblings() {
    let plan = case("tofu-triggers");
    let (index, web) = (SceneIndex::new(&plan), position(&plan, r#"aws_instance.service["web"]"#));
    let scene =
        Scene::new(&plan, &index, &ViewState { view: View::Everything, ..Default::default() });
    let highlight = scene.highlight(&plan, &index, web).unwrap();
    assert!(matches!(scene.nodes[highlight.selected].key, NodeKey::Resource(_)));
    assert_eq!(highlight.on_chain.iter().filter(|is| **is).count(), 1);
}
