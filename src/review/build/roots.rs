//! Groups a plan by the changes that start its replacements.

use std::cmp::Reverse;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;
use crate::cause::{Certainty, Group, MAX_ENDS, Origin, OriginId};
use crate::prose::counted;
use crate::review::{Action, Consequence, InstanceId, PlanReview, ReasonId, Root};
use crate::secret::{Sentence, Shown, shown};

const ONE_OF_MANY: &str = "It is one of too many changes to follow one by one.";

/// The replacements that list one root, in order, each with how sure it is of it.
type Members = [(InstanceId, Certainty)];

fn weight_of(is_certain: bool, is_likely: bool) -> Certainty {
    match () {
        _ if is_certain => Certainty::Deduced,
        _ if is_likely => Certainty::Likely,
        _ => Certainty::Possible,
    }
}

fn certainty_of(members: &Members, instance: InstanceId) -> Option<Certainty> {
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
            instance.roots.iter().for_each(|root| {
                members[root.instance].push((id, weight_of(root.certain, root.likely)))
            });
        }
        let members = members.iter().enumerate().filter(|(_, members)| !members.is_empty());
        let mut followers = vec![Vec::new(); review.reasons.len()];
        for (id, reason) in review.reasons.iter().enumerate() {
            reason.after.iter().for_each(|&cause| followers[cause].push(id));
        }
        let starts = review.reasons.iter().enumerate().filter(|(_, reason)| reason.is_root);
        let starts = starts.map(|(id, reason)| (reason.instance, id)).into_group_map();
        let inputs = self.inputs_of_roots();
        let sharers = members.clone().filter_map(|(root, _)| inputs.get(&root)).counts();
        let roots = members.map(|(root, members)| {
            let starts = starts.get(&root).map_or(&[][..], Vec::as_slice);
            let first = starts
                .iter()
                .map(|&id| &review.reasons[id])
                .min_by_key(|reason| (!reason.certainty.is_certain(), !reason.likely));
            let shared = inputs.get(&root).filter(|input| sharers[input] > 1).and_then(|input| {
                let others = counted(sharers[input] - 1, "other change");
                let input = self.input_phrase(&self.causes.origins[*input])?;
                Some(Sentence::new(" It shares ").then(input).words(shown!(" with {}.", others)))
            });
            Root {
                instance: root,
                certain: members.iter().any(|(_, certainty)| certainty.is_certain()),
                likely: members.iter().any(|&(_, certainty)| certainty >= Certainty::Likely),
                change: first
                    .map_or_else(|| Sentence::new(ONE_OF_MANY), |reason| reason.text.clone()),
                impact: impact(review, root, members).then(shared.unwrap_or_default()),
                replacements: members
                    .iter()
                    .filter(|(_, certainty)| certainty.is_certain())
                    .count(),
                consequences: consequences(review, &followers, starts, root, members),
            }
        });
        let weight = |root: &Root| {
            (
                root.replacements,
                root.consequences.iter().filter(|it| it.likely).count(),
                root.likely,
                starts.contains_key(&root.instance),
                root.consequences.len(),
            )
        };
        review.roots = roots.sorted_by_key(|root| Reverse(weight(root))).collect();
    }

    /// The first variable, local or data source that certainly feeds each root.
    fn inputs_of_roots(&self) -> FxHashMap<InstanceId, OriginId> {
        let mut inputs = FxHashMap::default();
        for (fact, groups) in &self.causes.facts {
            let links = groups.iter().flat_map(Group::links).filter(|link| link.is_likely);
            let is_input = |id: OriginId| {
                matches!(
                    self.causes.origins[id],
                    Origin::Edit(_) | Origin::Input(..) | Origin::Data(..)
                )
            };
            let mut certain = links
                .flat_map(|link| &link.origins)
                .filter(|it| it.certainty.is_certain() && is_input(it.id));
            if let Some((id, origin)) = fact.instance().zip(certain.next()) {
                inputs.entry(id).or_insert(origin.id);
            }
        }
        inputs
    }
}

fn impact(review: &PlanReview, root: InstanceId, members: &Members) -> Sentence {
    let certain = members
        .iter()
        .filter(|(_, certainty)| certainty.is_certain())
        .map(|&(id, _)| id)
        .collect_vec();
    let alone = certain.iter().filter(|&&id| review.instances[id].roots.len() == 1).count();
    let likely = members.iter().filter(|(_, certainty)| *certainty == Certainty::Likely).count();
    let possible = members.len() - certain.len();
    let mut text = match certain[..] {
        [] if members == [(root, Certainty::Possible)] => {
            return Sentence::new("May be what replaces it.");
        }
        [] if members == [(root, Certainty::Likely)] => {
            return Sentence::new("Is probably what replaces it.");
        }
        [] if likely > 0 => {
            return Sentence::new(shown!("Probably causes {}.", counted(likely, "replacement")));
        }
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
    if likely > 0 {
        text.push(shown!("; probably causes {} more", likely));
    } else if possible > 0 {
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
    let mut children = FxHashMap::<InstanceId, Vec<(InstanceId, Certainty)>>::default();
    let (mut placed, mut seen) = (FxHashSet::from_iter([root]), FxHashSet::default());
    let mut queues: [VecDeque<(ReasonId, InstanceId)>; 3] = Default::default();
    let queue_for = |id: ReasonId, so_far: Certainty| {
        let reason = &review.reasons[id];
        so_far.min(weight_of(reason.certainty.is_certain(), reason.likely)) as usize
    };
    starts.iter().for_each(|&id| queues[queue_for(id, Certainty::Deduced)].push_back((id, root)));
    for so_far in [Certainty::Deduced, Certainty::Likely, Certainty::Possible] {
        while let Some((id, parent)) = queues[so_far as usize].pop_front() {
            let instance = review.reasons[id].instance;
            // A replacement with other roots may still pass this one's change on, through an argument.
            let as_member = certainty_of(members, instance);
            let is_bystander =
                review.instances[instance].action == Action::Replace && as_member.is_none();
            if !seen.insert(id)
                || is_bystander && review.instances[instance].roots.len() >= MAX_ENDS
            {
                continue;
            }
            if !is_bystander && placed.insert(instance) {
                children.entry(parent).or_default().push((instance, as_member.unwrap_or(so_far)));
            }
            let parent = if is_bystander { parent } else { instance };
            followers[id]
                .iter()
                .for_each(|&next| queues[queue_for(next, so_far)].push_back((next, parent)));
        }
    }
    let unreached = members.iter().filter(|(id, _)| !placed.contains(id));
    children.entry(root).or_default().extend(unreached);
    in_reading_order(root, children)
}

fn in_reading_order(
    root: InstanceId,
    mut children: FxHashMap<InstanceId, Vec<(InstanceId, Certainty)>>,
) -> Vec<Consequence> {
    let mut tree = Vec::new();
    let mut pending = vec![Consequence { instance: root, depth: 0, certain: true, likely: true }];
    while let Some(next) = pending.pop() {
        let below = children.remove(&next.instance).unwrap_or_default().into_iter();
        let below = below.sorted_by_key(|&(instance, certainty)| (certainty, Reverse(instance)));
        pending.extend(below.map(|(instance, certainty)| Consequence {
            instance,
            depth: next.depth + 1,
            certain: certainty.is_certain(),
            likely: certainty >= Certainty::Likely,
        }));
        tree.extend((next.depth > 0).then_some(next));
    }
    tree
}
