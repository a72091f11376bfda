//! What a screen reader says of each node: all that the picture shows of it.

use super::edges::meaning;
use crate::layout::{Edge, NodeKey, Scene, actions_text};
use crate::review::{Confidence, PlanReview, Severity};

/// How many of the edges that enter a node are read out.
const MAX_EDGES: usize = 4;

pub(super) struct Speeches<'a> {
    plan: &'a PlanReview,
    scene: &'a Scene,
    entering: Vec<Vec<&'a Edge>>,
}

impl<'a> Speeches<'a> {
    pub fn new(plan: &'a PlanReview, scene: &'a Scene) -> Self {
        let mut entering = vec![Vec::new(); scene.nodes.len()];
        scene.edges.iter().for_each(|edge| entering[edge.to].push(edge));
        Self { plan, scene, entering }
    }

    pub fn of(&self, at: usize) -> String {
        let node = &self.scene.nodes[at];
        let (title, tally) = (&node.label.title, &node.tally);
        let state = if node.open { "open" } else { "closed" };
        let mut parts = vec![match node.key {
            NodeKey::Instance(id) => format!("{title} {}", self.plan.instances[id].fate()),
            NodeKey::Edit(_) => format!("Edit at {title}: {}", node.label.notes.join("; ")),
            NodeKey::OtherEdits => format!("{title}, {state}"),
            _ => format!("{title}, {state}: {}", actions_text(tally)),
        }];
        let remarks = [
            (tally.has_root, "Root cause"),
            (tally.left_behind > 0, "Left behind"),
            (tally.unrelated > 0, "Has a change that no edit reaches"),
            (tally.severity > Some(Severity::Note), "Has a warning"),
        ];
        parts.extend(
            remarks
                .iter()
                .filter(|(holds, _)| *holds && !node.open)
                .map(|(_, text)| text.to_string()),
        );
        let edges = &self.entering[at];
        parts.extend(edges.iter().take(MAX_EDGES).map(|edge| {
            let from = match edge.confidence {
                Confidence::Certain => "From",
                Confidence::Likely => "Probably from",
                Confidence::Possible => "Possibly from",
            };
            format!("{from} {}: {}", self.scene.nodes[edge.from].label.title, meaning(edge.kind))
        }));
        if edges.len() > MAX_EDGES {
            parts.push(format!("And from {} more", edges.len() - MAX_EDGES));
        }
        parts.join(". ")
    }
}
