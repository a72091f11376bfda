//! Edits in the graphs and in the diff, on reviews whose edits are given.

use whyplan::layout::{
    EdgeKind, EditIndex, MAX_EDITS, NodeKey, Scene, SceneIndex, Sheet, View, ViewState, sheets,
};
use whyplan::render::{markdown, svg};
use whyplan::review::{
    Confidence, Edit, EditedFile, Edits, Effect, InstanceId, Lines, Origin, OriginKind, OriginRef,
    PlanReview, Review, SourceLine,
};
use whyplan::secret::{Sentence, Shown};

use crate::plans;
use crate::scenes::position;

/// A file for each of `paths`, in which lines 1 to `count` all differ, and no edit yet.
fn with_diff(mut plan: PlanReview, paths: &[&'static str], count: usize) -> PlanReview {
    let line = |old, new| SourceLine { old, new, text: "x".into() };
    let removed = (1..=count).map(|number| line(Some(number), None));
    let lines: Vec<_> = removed.chain((1..=count).map(|number| line(None, Some(number)))).collect();
    let file = |&path| EditedFile { path: Shown::from(path), old_path: None, lines: lines.clone() };
    plan.edits = Some(Edits { files: paths.iter().map(file).collect(), ..Edits::default() });
    plan.instances.iter_mut().for_each(|instance| instance.origins.clear());
    plan
}

fn effect(instance: InstanceId, after: Option<InstanceId>) -> Effect {
    let (through, route) = ("input".into(), Vec::new());
    Effect { instance, after, through, route, needs_others: false, is_beside: false }
}

fn add_edit(plan: &mut PlanReview, file: usize, line: usize, effects: Vec<Effect>) {
    let (origin, text) = (plan.origins.len(), Sentence::new("An edit."));
    let kind = OriginKind::Edit;
    plan.origins.push(Origin { kind, text, place: None, last_line: None, instance: None });
    for effect in effects.iter().filter(|effect| !effect.is_beside) {
        let origins = &mut plan.instances[effect.instance].origins;
        origins.push(OriginRef { origin, certain: true, likely: true });
    }
    let lines = Some(Lines { file, first: line, last: line });
    let edit =
        Edit { origin, label: "size".into(), old: lines, new: lines, effects, inside: Vec::new() };
    plan.edits.as_mut().unwrap().list.push(edit);
}

/// Edit 0 is harmless, and edit 1 replaces the image and its three workers.
fn pull_request() -> PlanReview {
    let mut plan = with_diff(plans::fan(3), &["a.tf", "b.tf"], 2);
    let image = position(&plan, "thing.image");
    let workers = (0..4).filter(|&id| id != image).map(|id| effect(id, Some(image)));
    add_edit(&mut plan, 0, 1, Vec::new());
    add_edit(&mut plan, 1, 2, [effect(image, None)].into_iter().chain(workers).collect());
    plan
}

/// Each edit replaces one resource.
fn many_edits(count: usize) -> PlanReview {
    let mut plan = with_diff(plans::tree(count, |_| 0), &["main.tf"], count);
    (0..count).for_each(|id| add_edit(&mut plan, 0, id + 1, vec![effect(id, None)]));
    plan
}

fn opening(plan: &PlanReview) -> (SceneIndex, Scene) {
    let index = SceneIndex::new(plan);
    let scene = Scene::new(plan, &index, &ViewState::opening(plan));
    (index, scene)
}

fn names(scene: &Scene, chosen: &[bool]) -> Vec<String> {
    let nodes = scene.nodes.iter().zip(chosen).filter(|(_, is)| **is);
    let mut nodes: Vec<_> = nodes.map(|(node, _)| node).collect();
    nodes.sort_by_key(|node| node.column);
    nodes.iter().map(|node| node.label.name.clone()).collect()
}

fn comment(plan: PlanReview) -> String {
    let (comparisons, notices) = (Vec::new(), Vec::new());
    let review =
        Review { plans: vec![plan], opening_plan: 0, comparisons, notices, values_shown: true };
    markdown::comment(&review, None)
}

fn diff(plan: &PlanReview) -> Vec<Sheet> {
    sheets(plan.edits.as_ref().unwrap(), &EditIndex::new(plan))
}

#[test]
fn an_edit_starts_its_chain_in_every_view_and_a_harmless_one_has_no_node() {
    let plan = pull_request();
    for view in [View::Edits, View::Causes, View::Changes, View::Everything] {
        let scene =
            Scene::new(&plan, &SceneIndex::new(&plan), &ViewState { view, ..Default::default() });
        let (edit, image) = (scene.edit_home(1).unwrap(), position(&plan, "thing.image"));
        let edges = scene.edges.iter().filter(|edge| edge.touches(edit));
        let edges: Vec<_> = edges.map(|edge| (edge.kind, Some(edge.to))).collect();
        assert_eq!(edges, [(EdgeKind::Edit, scene.home(image))]);
        assert_eq!(scene.nodes[edit].label.notes, ["Replaces 4"]);
        assert_eq!(scene.edit_home(0), None);
    }
}

#[test]
fn an_edit_and_its_changes_light_each_other() {
    let plan = pull_request();
    let (index, scene) = opening(&plan);
    let of_change = scene.highlight(&plan, &index, position(&plan, "thing.worker[2]")).unwrap();
    for highlight in [of_change, scene.highlight_edit(&plan, &index, 1)] {
        assert_eq!(names(&scene, &highlight.lit), ["size", "image", "worker"]);
        assert!(scene.edges.iter().all(|edge| highlight.lights(edge)));
    }
    assert!(!scene.highlight_edit(&plan, &index, 0).lit.contains(&true));
}

#[test]
fn an_edit_that_is_not_why_something_is_replaced_has_no_edge_to_it() {
    let mut plan = pull_request();
    let image = position(&plan, "thing.image");
    add_edit(&mut plan, 0, 2, vec![Effect { is_beside: true, ..effect(image, None) }]);
    let (index, scene) = opening(&plan);
    assert_eq!(scene.edit_home(2), None);
    assert!(!index.blame.is_harmless(2) && index.blame.words(&plan, 2).contains("not why"));
    assert_eq!(names(&scene, &scene.highlight_edit(&plan, &index, 2).lit), ["image"]);
}

#[test]
fn a_guess_is_drawn_as_one() {
    let mut plan = pull_request();
    plan.instances.iter_mut().for_each(|instance| instance.origins[0].certain = false);
    let (_, scene) = opening(&plan);
    let edge = scene.edges.iter().find(|edge| edge.kind == EdgeKind::Edit).unwrap();
    assert_eq!(edge.confidence, Confidence::Likely);
    assert!(comment(plan).contains("  e0 -. probably .-> n0\n"));
}

#[test]
fn the_picture_and_the_comment_start_with_the_edit() {
    let plan = pull_request();
    let picture = svg::render(&plan);
    assert!(picture.contains(">b.tf:2</text>") && picture.contains(">an edit</text>"));
    let comment = comment(plan);
    assert!(comment.contains("  e0([\"b.tf#58;2<br/><b>size</b>\"]):::edit\n"), "{comment}");
    assert!(comment.contains("  e0 --> n0\n") && !comment.contains("  e1"));
}

#[test]
fn very_many_edits_share_a_node_that_gives_up_the_selected_one() {
    let plan = many_edits(500);
    let edit_nodes = |state: &ViewState| {
        let scene = Scene::new(&plan, &SceneIndex::new(&plan), state);
        let nodes = scene.nodes.into_iter().filter(|node| node.key.is_edit());
        nodes.map(|node| node.label.title).collect::<Vec<_>>()
    };
    let mut state = ViewState::opening(&plan);
    assert_eq!(edit_nodes(&state)[MAX_EDITS..], ["490 other edits"]);
    state.selected_edit = Some(399);
    assert_eq!(edit_nodes(&state)[MAX_EDITS..], ["main.tf:400 size", "489 other edits"]);
    state.toggled.insert(NodeKey::OtherEdits, true);
    assert_eq!(edit_nodes(&state)[MAX_EDITS + 1], "100 of 489 other edits");
    assert_eq!(edit_nodes(&state).len(), MAX_EDITS + 102);
    assert!(comment(plan).contains("The graph leaves out 494 edits."));
}

#[test]
fn the_tree_of_an_edit_folds_the_instances_of_a_resource() {
    let plan = pull_request();
    let tree = EditIndex::new(&plan).tree(&plan, 1);
    assert_eq!(tree.iter().map(|it| (it.depth, it.count)).collect::<Vec<_>>(), [(0, 1), (1, 3)]);
}

#[test]
fn the_worst_file_comes_first_with_the_consequences_at_the_new_line() {
    let sheets = diff(&pull_request());
    assert_eq!(sheets.iter().map(|sheet| sheet.file).collect::<Vec<_>>(), [1, 0]);
    let passages = sheets[0].passages.iter().map(|it| (&it.edits[..], &it.told[..]));
    let expected: [(&[usize], &[usize]); 4] = [(&[], &[]), (&[1], &[]), (&[], &[]), (&[1], &[1])];
    assert_eq!(passages.collect::<Vec<_>>(), expected);
}

#[test]
fn each_edit_is_told_once_though_it_shares_a_line_or_has_none() {
    let mut plan = pull_request();
    add_edit(&mut plan, 1, 2, Vec::new());
    add_edit(&mut plan, 1, usize::MAX, Vec::new());
    add_edit(&mut plan, 1, 70, Vec::new());
    let sheet = diff(&plan).remove(0);
    let told = sheet.passages.iter().filter(|it| !it.told.is_empty());
    let told: Vec<_> = told.map(|it| (it.lines.len(), it.told.clone())).collect();
    assert_eq!(told, [(1, vec![1, 2]), (0, vec![3]), (0, vec![4])]);
}

#[test]
fn a_jump_in_the_numbers_is_one_gap() {
    let mut plan = with_diff(plans::fan(1), &["main.tf"], 0);
    let numbers = [(Some(1), Some(1)), (Some(9), None), (None, Some(9)), (Some(10), Some(10))];
    let lines = numbers.map(|(old, new)| SourceLine { old, new, text: "x".into() });
    plan.edits.as_mut().unwrap().files[0].lines = lines.into();
    let passages = diff(&plan).remove(0).passages.into_iter();
    let passages: Vec<_> = passages.map(|it| (it.lines, it.follows_gap)).collect();
    assert_eq!(passages, [(0..1, false), (1..4, true)]);
}
