//! Groups a plan by the changes that start its replacements.

use std::cmp::Reverse;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;
use crate::cause::{Feed, MAX_ROOTS, Why};
use crate::graph::trace::HopKind;
use crate::order::Ordered;
use crate::plan::module_steps;
use crate::prose::counted;
use crate::review::{Action, Consequence, InstanceId, PlanReview, ReasonId, Root};
use crate::secret::{Sentence, Shown, shown};

const ONE_OF_MANY: &str = "It is one of too many changes to follow one by one.";

/// The replacements that list one root, in order, each with whether it is certain of it.
type Members = [(InstanceId, bool)];

fn certainty_of(members: &Members, instance: InstanceId) -> Option<bool> {
    Some(members[members.binary_search_by_key(&instance, |&(id, _)| id).ok()?].1)
}

impl Case<'_, '_> {
    pub(super) fn add_roots(&self, review: &mut PlanReview) {
        let mut members = vec![Vec::new(); review.instances.len()];
        for (id, instance) in review
            .instances
            .iter()
            .enumerate()
            .filter(|(_, instance)| instance.action == Action::Replace)
        {
            instance.roots.iter().for_each(|root| members[root.instance].push((id, root.certain)));
        }
        let members = members.iter().enumerate().filter(|(_, members)| !members.is_empty());
        let mut followers = vec![Vec::new(); review.reasons.len()];
        for (id, reason) in review.reasons.iter().enumerate() {
            reason.after.iter().for_each(|&cause| followers[cause].push(id));
        }
        let starts = review.reasons.iter().enumerate().filter(|(_, reason)| reason.is_root);
        let starts = starts.map(|(id, reason)| (reason.instance, id)).into_group_map();
        let feeds = self.feeds_of_roots();
        let sharers = members.clone().filter_map(|(root, _)| feeds.get(&root)).counts();
        let roots = members.map(|(root, members)| {
            let starts = starts.get(&root).map_or(&[][..], Vec::as_slice);
            let first = starts
                .iter()
                .map(|&id| &review.reasons[id])
                .min_by_key(|reason| !reason.certainty.is_certain());
            let shared = feeds.get(&root).filter(|feed| sharers[feed] > 1).map(|feed| {
                let others = counted(sharers[feed] - 1, "other change");
                Sentence::new(" It shares ").then(feed.clone()).words(shown!(" with {}.", others))
            });
            Root {
                instance: root,
                certain: members.iter().any(|&(_, certain)| certain),
                likely: members.iter().any(|&(_, certain)| certain),
                change: first
                    .map_or_else(|| Sentence::new(ONE_OF_MANY), |reason| reason.text.clone()),
                impact: impact(review, root, members).then(shared.unwrap_or_default()),
                replacements: members.iter().filter(|(_, certain)| *certain).count(),
                consequences: consequences(review, &followers, starts, root, members),
            }
        });
        let weight = |root: &Root| {
            (root.replacements, starts.contains_key(&root.instance), root.consequences.len())
        };
        review.roots = roots.ordered_by_key(|root| Reverse(weight(root))).collect();
    }

    /// The first variable, local or data source that feeds each root.
    fn feeds_of_roots(&self) -> FxHashMap<InstanceId, Sentence> {
        let mut feeds = FxHashMap::default();
        for (fact, groups) in &self.causes.facts {
            for link in groups.iter().flat_map(|group| &group.links) {
                let Why::Edited { feeds: own, .. } = &link.why else { continue };
                // Locals and inputs of different modules may have one name.
                let is_global = |feed: &&Feed| match feed {
                    Feed::Literal(route) => route.hops().next().is_some_and(|hop| {
                        module_steps(&hop.module).nth(1).is_none()
                            && (hop.module.is_empty() || hop.kind == HopKind::Input)
                    }),
                    _ => true,
                };
                if let Some((id, feed)) =
                    fact.instance().zip(own.iter().find(is_global).and_then(|feed| self.feed(feed)))
                {
                    feeds.entry(id).or_insert(feed);
                }
            }
        }
        feeds
    }
}

fn impact(review: &PlanReview, root: InstanceId, members: &Members) -> Sentence {
    let certain = members.iter().filter(|(_, certain)| *certain).map(|&(id, _)| id).collect_vec();
    let alone = certain.iter().filter(|&&id| review.instances[id].roots.len() == 1).count();
    let possible = members.len() - certain.len();
    let mut text = match certain[..] {
        [] if members == [(root, false)] => return Sentence::new("May be what replaces it."),
        [] => return Sentence::new(shown!("May cause {}.", counted(possible, "replacement"))),
        [only] if only == root => "Replaces only itself".into(),
        _ => shown!("Causes {}", counted(certain.len(), "replacement")),
    };
    text.push(match alone {
        _ if alone == certain.len() => Shown::default(),
        0 if certain.len() == 1 => ", but not alone".into(),
        0 => ", none of them only through it".into(),
        _ => shown!(", {} of them only through it", alone),
    });
    if possible > 0 {
        text.push(shown!("; may cause {} more", possible));
    }
    Sentence::new(text).words(".")
}

/// Walks forward from the root's own reasons, along certain links before possible ones.
fn consequences(
    review: &PlanReview,
    followers: &[Vec<ReasonId>],
    starts: &[ReasonId],
    root: InstanceId,
    members: &Members,
) -> Vec<Consequence> {
    let mut children = FxHashMap::<InstanceId, Vec<(InstanceId, bool)>>::default();
    let (mut placed, mut seen) = (FxHashSet::from_iter([root]), FxHashSet::default());
    let mut queues: [VecDeque<(ReasonId, InstanceId)>; 2] = Default::default();
    let queue_for = |id: ReasonId, is_certain: bool| {
        usize::from(!(is_certain && review.reasons[id].certainty.is_certain()))
    };
    starts.iter().for_each(|&id| queues[queue_for(id, true)].push_back((id, root)));
    for (queue, is_certain) in [(0, true), (1, false)] {
        while let Some((id, parent)) = queues[queue].pop_front() {
            let instance = review.reasons[id].instance;
            // A replacement with other roots may still pass this one's change on, through an argument.
            let as_member = certainty_of(members, instance);
            let is_bystander =
                review.instances[instance].action == Action::Replace && as_member.is_none();
            if !seen.insert(id)
                || is_bystander && review.instances[instance].roots.len() >= MAX_ROOTS
            {
                continue;
            }
            if !is_bystander && placed.insert(instance) {
                children
                    .entry(parent)
                    .or_default()
                    .push((instance, as_member.unwrap_or(is_certain)));
            }
            let parent = if is_bystander { parent } else { instance };
            followers[id]
                .iter()
                .for_each(|&next| queues[queue_for(next, is_certain)].push_back((next, parent)));
        }
    }
    let unreached = members.iter().filter(|(id, _)| !placed.contains(id));
    children.entry(root).or_default().extend(unreached);
    in_reading_order(root, children)
}

fn in_reading_order(
    root: InstanceId,
    mut children: FxHashMap<InstanceId, Vec<(InstanceId, bool)>>,
) -> Vec<Consequence> {
    let mut tree = Vec::new();
    let mut pending = vec![Consequence { instance: root, depth: 0, certain: true, likely: true }];
    while let Some(next) = pending.pop() {
        let below = children.remove(&next.instance).unwrap_or_default().into_iter();
        let below = below.ordered_by_key(|&(instance, certain)| Reverse((!certain, instance)));
        pending.extend(below.map(|(instance, certain)| Consequence {
            instance,
            depth: next.depth + 1,
            certain,
            likely: certain,
        }));
        tree.extend((next.depth > 0).then_some(next));
    }
    tree
}
