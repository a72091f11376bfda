//! Each output gives one answer and folds the other candidates. The causes here are set by hand.

use serde_json::{Value, json};
use whyplan::layout::{Scene, SceneIndex, ViewState};
use whyplan::render::outline::Limits;
use whyplan::render::{html, json as json_output, markdown, terminal};
use whyplan::review::*;
use whyplan::secret::Sentence;
use whyplan::stored;

use crate::support::{file, review};

const IMAGE: usize = 0;
const SERVER: usize = 1;
const ZONE: usize = 2;

/// `server` is replaced, probably for the update of `image`, and possibly for that of `zone`.
fn guessed() -> Review {
    let change = |(name, actions): (&str, Value)| {
        let change = json!({"actions": actions, "before": {"a": 1}, "after": {"a": 2}});
        json!({"address": format!("thing.{name}"), "change": change})
    };
    let actions = [
        ("image", json!(["update"])),
        ("server", json!(["delete", "create"])),
        ("zone", json!(["update"])),
    ];
    let plan = json!({"format_version": "1.2", "resource_changes": actions.map(change)});
    let mut review = review(vec![file("plan.json", plan.to_string())]);
    let plan = &mut review.plans[0];
    (plan.reasons, plan.roots, plan.origins) = Default::default();
    for it in &mut plan.instances {
        (it.reasons, it.causes, it.roots, it.origins) = Default::default();
    }
    add_candidate(plan, ZONE, "var.zone", false);
    add_candidate(plan, IMAGE, "var.image", true);
    plan.would_settle = Some(Sentence::new("The whole plan would settle it."));
    review
}

fn add_candidate(plan: &mut PlanReview, root: usize, variable: &'static str, likely: bool) {
    let (origin, first) = (plan.origins.len(), plan.reasons.len());
    let text = Sentence::default().code(variable).words(" changes.");
    let place = Some(Place { file: "main.tf".into(), line: 3, excerpt: "".into() });
    plan.origins.push(Origin {
        kind: OriginKind::Input,
        text,
        place,
        last_line: Some(4),
        instance: None,
    });
    let cause =
        Cause { instance: root, kind: CauseKind::Value, certainty: Certainty::Possible, likely };
    let edit = Reason {
        instance: root,
        text: Sentence::new("It is edited."),
        certainty: Certainty::Stated,
        likely: true,
        place: None,
        route: Vec::new(),
        cause: None,
        after: Vec::new(),
        is_root: true,
    };
    let read = Reason {
        instance: SERVER,
        text: Sentence::new(if likely { "It probably reads " } else { "It may read " })
            .instance(root)
            .words("."),
        certainty: Certainty::Possible,
        likely,
        cause: Some(cause),
        after: vec![first],
        is_root: false,
        ..edit.clone()
    };
    plan.roots.push(Root {
        instance: root,
        certain: false,
        likely,
        change: edit.text.clone(),
        impact: Sentence::new("May cause 1 replacement."),
        replacements: 0,
        consequences: vec![Consequence { instance: SERVER, depth: 1, certain: false, likely }],
    });
    plan.reasons.extend([edit, read]);
    plan.instances[root].reasons.push(first);
    plan.instances[root].origins.push(OriginRef { origin, certain: true, likely: true });
    let server = &mut plan.instances[SERVER];
    server.reasons.insert(0, first + 1);
    server.causes.insert(0, cause);
    server.roots.insert(0, RootRef { instance: root, certain: false, likely });
    server.origins.insert(0, OriginRef { origin, certain: false, likely });
}

fn plain(text: String) -> String {
    anstream::adapter::strip_str(&text).to_string()
}

#[test]
fn the_terminal_gives_the_guess_and_counts_the_rest() {
    insta::assert_snapshot!(plain(terminal::summary(&guessed(), Limits::BRIEF, None)));
}

#[test]
fn asked_for_all_it_names_the_rest_but_gives_them_no_tree() {
    let text = plain(terminal::summary(&guessed(), Limits::NONE, None));
    assert!(text.contains("Possible root thing.zone: It is edited."), "{text}");
    assert_eq!(text.matches("-/+ thing.server").count(), 1, "{text}");
}

#[test]
fn an_explanation_sets_the_other_candidates_apart() {
    let review = guessed();
    insta::assert_snapshot!(plain(terminal::explanations(&[(&review.plans[0], SERVER)], None)));
}

#[test]
fn a_comment_and_a_report_tell_and_draw_only_the_guess() {
    let (comment, report) = (markdown::comment(&guessed(), None), html::report(&guessed(), None));
    for text in [&comment, &report] {
        assert_eq!(text.matches("The whole plan would settle it").count(), 1);
        assert!(text.find("probably replaces").unwrap() < text.find("probably the root").unwrap());
        assert!(text.contains("1 other possible root"));
    }
    let graph = comment.split("```").find(|block| block.starts_with("mermaid")).unwrap();
    assert!(graph.contains("n0 -. probably .-> n1") && !graph.contains("zone"), "{graph}");
    assert!(comment.contains("1 other possible reason") && !comment.contains("reads `thing.zone"));
}

#[test]
fn the_causes_view_draws_a_candidate_only_for_a_selection_on_its_chain() {
    let plan = guessed().plans.remove(0);
    let drawn = |selected| {
        let scene = Scene::new(
            &plan,
            &SceneIndex::new(&plan),
            &ViewState { selected, ..Default::default() },
        );
        (scene.home(ZONE).is_some(), scene.edges.len())
    };
    assert_eq!([None, Some(IMAGE)].map(drawn), [(false, 1); 2]);
    assert_eq!([Some(SERVER), Some(ZONE)].map(drawn), [(true, 2); 2]);
}

#[test]
fn a_replacement_without_a_guess_is_listed_with_its_candidates() {
    let mut review = guessed();
    let plan = &mut review.plans[0];
    plan.roots.iter_mut().for_each(|root| root.likely = false);
    plan.reasons.iter_mut().for_each(|reason| reason.likely = reason.is_root);
    let text = plain(terminal::summary(&review, Limits::BRIEF, None));
    let section = text.split_once("that the input does not settle").unwrap().1;
    assert!(section.contains("thing.image. (possible)"), "{text}");
    assert!(section.contains("thing.zone. (possible)"), "{text}");
}

#[test]
fn a_tree_keeps_what_hangs_beneath_a_dropped_branch() {
    let at = |(instance, (depth, likely))| Consequence { instance, depth, certain: false, likely };
    let shape = [(1, true), (2, false), (3, true), (4, true), (1, false), (2, true)];
    let consequences = shape.into_iter().enumerate().map(at).collect();
    let root = Root { consequences, ..guessed().plans[0].roots[0].clone() };
    let tree: Vec<_> = root.tree().map(|it| (it.instance, it.depth)).collect();
    assert_eq!(tree, [(0, 1), (2, 2), (3, 3), (5, 1)]);
}

#[test]
fn json_and_links_keep_every_candidate() {
    let review = guessed();
    let document: Value = serde_json::from_str(&json_output::document(&review, None)).unwrap();
    let plan = &document["plans"][0];
    let origin = json!({"kind": "input", "text": "`var.image` changes.", "file": "main.tf",
        "old_lines": null, "new_lines": [3, 4]});
    assert_eq!(plan["origins"][1], origin);
    let origins = json!([{"origin": 1, "certain": false, "likely": true},
        {"origin": 0, "certain": false, "likely": false}]);
    assert_eq!(plan["replacements"][0]["origins"], origins);
    assert_eq!(stored::unpack(&stored::pack(&review)), Ok(review));
}

#[test]
fn a_link_with_an_origin_out_of_range_is_refused() {
    let damages: [fn(&mut PlanReview); 4] = [
        |plan| plan.instances[SERVER].origins[0].origin = 2,
        |plan| plan.origins[0].instance = Some(3),
        |plan| plan.origins[0].text = Sentence::default().instance(3),
        |plan| plan.would_settle = Some(Sentence::default().instance(3)),
    ];
    for damage in damages {
        let mut review = guessed();
        damage(&mut review.plans[0]);
        assert_eq!(stored::unpack(&stored::pack(&review)), Err(stored::UnpackError::Damaged));
    }
}
