//! Lifts causes and dependencies to the items that stand for their ends.

use rustc_hash::FxHashMap;

use super::outline::Outline;
use super::{Index, View};
use crate::order::Arrange;
use crate::review::{CauseKind, PlanReview};

/// An item with more plain edges than this, in or out, shows them only when selected.
pub(super) const HUB_EDGES: usize = 16;
/// Plain edges beyond this many wait for selection too.
const MOST_PLAIN_EDGES: usize = 1200;

/// Quietest first. Between two nodes, only the loudest is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EdgeKind {
    Dependency,
    /// The target goes when the source is replaced, although the plan does not say so.
    Attachment,
    Deferral,
    Value,
    Trigger,
}

pub(super) struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub certain: bool,
    /// Left out of the layout, and drawn only while one end is selected.
    pub waits: bool,
}

/// Loudest first.
pub(super) fn links(plan: &PlanReview, index: &Index, outline: &Outline, view: View) -> Vec<Link> {
    let mut loudest = FxHashMap::default();
    let mut join = |from: Option<usize>, to: Option<usize>, kind, certain| {
        if let Some(ends) = from.zip(to).filter(|(from, to)| from != to) {
            let loudness = (kind != EdgeKind::Dependency, certain, kind);
            let known = loudest.entry(ends).or_insert(loudness);
            *known = loudness.max(*known);
        }
    };
    for (instance, &home) in plan.instances.iter().zip(&outline.homes) {
        for cause in &instance.causes {
            let kind = match cause.kind {
                CauseKind::Trigger => EdgeKind::Trigger,
                CauseKind::Value => EdgeKind::Value,
                CauseKind::Deferral => EdgeKind::Deferral,
            };
            join(outline.homes[cause.instance], home, kind, cause.certainty.is_certain());
        }
    }
    for &(parent, child) in &index.attachments {
        join(outline.homes[parent], outline.homes[child], EdgeKind::Attachment, true);
    }
    if view != View::Causes {
        for (resource, &home) in plan.resources.iter().zip(&outline.resource_homes) {
            for &other in &resource.depends_on {
                join(outline.resource_homes[other], home, EdgeKind::Dependency, true);
            }
        }
    }
    let link = |((from, to), (_, certain, kind))| Link { from, to, kind, certain, waits: false };
    let mut links: Vec<_> = loudest.into_iter().map(link).collect();
    links.order_by_key(|link| (link.kind == EdgeKind::Dependency, link.from, link.to));
    if view != View::Nearby {
        hold_back_hubs(&mut links, outline.items.len());
    }
    links
}

fn hold_back_hubs(links: &mut [Link], items: usize) {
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
        link.waits |= routed >= MOST_PLAIN_EDGES;
        routed += usize::from(!link.waits);
    }
}
