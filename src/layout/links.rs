//! Lifts causes and dependencies to the items that stand for their ends.

use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::{EditStep, SceneIndex, View, ViewState};
use crate::review::{CauseKind, Confidence, PlanReview};

/// An item with more plain edges than this, in or out, shows them only when selected.
pub(super) const HUB_EDGES: usize = 16;
/// Plain edges beyond this many wait for selection too.
const MAX_PLAIN_EDGES: usize = 1200;
/// And so do the edges of edits beyond this many, those of the worst edits last of all.
const MAX_EDIT_EDGES: usize = 200;

/// Quietest first. Between two nodes, only the loudest is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EdgeKind {
    Dependency,
    /// The target goes when the source is replaced, although the plan does not say so.
    Attachment,
    Deferral,
    Value,
    Trigger,
    /// An edit reaches the target directly.
    Edit,
}

pub(super) struct Arrow {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    /// Left out of the layout, and drawn only while one end is selected.
    pub waits: bool,
}

/// Loudest first.
pub(super) fn links(
    plan: &PlanReview,
    index: &SceneIndex,
    outline: &Outline,
    state: &ViewState,
) -> Vec<Arrow> {
    let mut loudest = FxHashMap::default();
    let mut join = |from: Option<usize>, to: Option<usize>, kind, confidence| {
        if let Some(ends) = from.zip(to).filter(|(from, to)| from != to) {
            let loudness = (kind != EdgeKind::Dependency, confidence, kind);
            let known = loudest.entry(ends).or_insert(loudness);
            *known = loudness.max(*known);
        }
    };
    for reason in state.reasons(plan, index) {
        let Some(cause) = reason.cause else { continue };
        let kind = match cause.kind {
            CauseKind::Trigger => EdgeKind::Trigger,
            CauseKind::Value => EdgeKind::Value,
            CauseKind::Deferral => EdgeKind::Deferral,
        };
        let [from, to] = [cause.instance, reason.instance].map(|id| outline.homes[id]);
        join(from, to, kind, reason.confidence());
    }
    for &(parent, child) in &index.attachments {
        join(
            outline.homes[parent],
            outline.homes[child],
            EdgeKind::Attachment,
            Confidence::Certain,
        );
    }
    if !state.view.is_about_causes() {
        for (resource, &home) in plan.resources.iter().zip(&outline.resource_homes) {
            for &other in &resource.depends_on {
                join(
                    outline.resource_homes[other],
                    home,
                    EdgeKind::Dependency,
                    Confidence::Certain,
                );
            }
        }
    }
    for &id in &index.blame.ranked {
        for EditStep { effect, after, confidence } in index.blame.told(plan, id) {
            let (from, kind) = match after {
                Some(after) => (outline.homes[after], EdgeKind::Value),
                None => (outline.edit_homes[id], EdgeKind::Edit),
            };
            let ends = from.zip(outline.homes[effect.instance]).filter(|(from, to)| from != to);
            let Some(ends) = ends else { continue };
            let loudness = (true, confidence, kind);
            let known = loudest.entry(ends).or_insert(loudness);
            // A reason knows better what kind of link joins two changes.
            if !known.0 || kind == EdgeKind::Edit {
                *known = loudness.max(*known);
            }
        }
    }
    let link =
        |((from, to), (_, confidence, kind))| Arrow { from, to, kind, confidence, waits: false };
    let mut links: Vec<_> = loudest.into_iter().map(link).collect();
    links.sort_by_key(|link| (link.kind == EdgeKind::Dependency, link.from, link.to));
    let of_edits = links.iter_mut().filter(|link| link.kind == EdgeKind::Edit);
    of_edits.skip(MAX_EDIT_EDGES).for_each(|link| link.waits = true);
    if state.view != View::Nearby {
        hold_back_hubs(&mut links, outline.items.len());
    }
    links
}

fn hold_back_hubs(links: &mut [Arrow], items: usize) {
    let causes = links.partition_point(|link| link.kind != EdgeKind::Dependency);
    let plain = &mut links[causes..];
    let (mut leaving, mut entering) = (vec![0; items], vec![0; items]);
    for link in plain.iter() {
        leaving[link.from] += 1;
        entering[link.to] += 1;
    }
    let mut routed = 0;
    for link in plain {
        link.waits = leaving[link.from].max(entering[link.to]) > HUB_EDGES;
        link.waits |= routed >= MAX_PLAIN_EDGES;
        routed += usize::from(!link.waits);
    }
}
