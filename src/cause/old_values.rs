//! Every change of a value in the plan, to be found by what it changes from.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::attribute::is_identity;
use super::evidence::{Evidence, edit, evidence, parts};
use super::pool::can_be_referred_to;
use super::resemblance::Rewording;
use crate::graph::{Index, ResourceId};
use crate::plan::{Action, InstanceId};
use crate::plan::{Difference, differences};

/// Past these, a value is too common to point at anything in particular.
const MAX_MATCHES: usize = 16;
const MAX_WEIGHED: usize = 128;

pub struct Changed<'p> {
    pub instance: InstanceId,
    pub shift: Difference<'p>,
    resource: ResourceId,
}

#[derive(Default)]
pub struct Found<'a, 'p> {
    pub matches: Vec<(Evidence, &'a Changed<'p>)>,
    /// The search stopped early, so there may be further matches.
    pub is_cut_short: bool,
    weighed: usize,
}

pub struct OldValues<'p> {
    /// Sorted by resource.
    changes: Vec<Changed<'p>>,
    /// Positions in `changes`: of ids, then of the rest.
    by_old_text: FxHashMap<&'p str, [Vec<usize>; 2]>,
    by_edit: FxHashMap<(&'p str, &'p str), Vec<usize>>,
    by_changed_word: OnceCell<FxHashMap<String, Vec<usize>>>,
}

impl<'p> OldValues<'p> {
    pub fn new(index: &Index<'p>) -> Self {
        let mut changes = Vec::new();
        for resource in 0..index.resources.len() {
            for id in index
                .current_instances(resource)
                .filter(|&id| can_be_referred_to(index.instance(id)))
            {
                let instance = index.instance(id);
                let before = match (instance.action(), index.drift_of(id)) {
                    (Action::Update | Action::Replace(_) | Action::Delete, _) => instance.before(),
                    // It was deleted outside Terraform, and others still hold what it had then.
                    (Action::Create, Some(drift)) => drift.change.before.get(),
                    _ => continue,
                };
                changes.extend(
                    differences(before, instance.after(), &[]).into_iter().map(|shift| Changed {
                        instance: id,
                        shift,
                        resource,
                    }),
                );
            }
        }
        let (mut by_old_text, mut by_edit) =
            (FxHashMap::<_, [Vec<_>; 2]>::default(), FxHashMap::<_, Vec<_>>::default());
        for (position, Changed { shift, .. }) in changes.iter().enumerate() {
            if !shift.old_text().is_empty() {
                by_old_text.entry(shift.old_text()).or_default()
                    [usize::from(!is_identity(&shift.path))]
                .push(position);
            }
            if !shift.is_unknown() {
                by_edit.entry(edit(shift)).or_default().push(position);
            }
        }
        Self { changes, by_old_text, by_edit, by_changed_word: OnceCell::new() }
    }

    /// The changes in the given resources that the values of `effect` point at.
    pub fn among(&self, effect: &Difference<'p>, resources: &[ResourceId]) -> Found<'_, 'p> {
        let positions = resources.iter().flat_map(|&resource| {
            let bound =
                |resource| self.changes.partition_point(|change| change.resource < resource);
            bound(resource)..bound(resource + 1)
        });
        let positions: Vec<_> = positions.take(MAX_WEIGHED + 1).collect();
        if positions.len() > MAX_WEIGHED {
            return self.anywhere(effect, |resource| resources.contains(&resource));
        }
        let mut found = Found::default();
        self.weigh(&|source| evidence(effect, source), &positions, &|_| true, &mut found);
        found
    }

    /// The same, in any admitted resource. Equal values end the search.
    pub fn anywhere(
        &self,
        effect: &Difference<'p>,
        admits: impl Fn(ResourceId) -> bool,
    ) -> Found<'_, 'p> {
        let weight = |source: &Difference| evidence(effect, source);
        let mut found = Found::default();
        if let Some([ids, others]) = self.by_old_text.get(effect.old_text()) {
            self.weigh(&weight, ids, &admits, &mut found);
            // With the owner of an id found, it does not matter how many others hold that id.
            let is_settled = !found.matches.is_empty() && !found.is_cut_short;
            self.weigh(&weight, others, &admits, &mut found);
            found.is_cut_short &= !is_settled;
        }
        if found.matches.iter().any(|(evidence, _)| *evidence == Evidence::Equal) {
            return found;
        }
        let within = parts(effect.old_text()).filter_map(|part| self.by_old_text.get(part));
        let by_edit = self.by_edit.get(&edit(effect)).filter(|_| !effect.is_unknown());
        for positions in within.flatten().chain(by_edit) {
            self.weigh(&weight, positions, &admits, &mut found);
        }
        found
    }

    /// The known changes, in any admitted resource, whose faint traces make up all of `effect`.
    pub fn resembling(
        &self,
        effect: &Difference<'p>,
        admits: impl Fn(ResourceId) -> bool,
    ) -> Found<'_, 'p> {
        let by_changed_word = self.by_changed_word.get_or_init(|| {
            let mut positions = FxHashMap::<_, Vec<_>>::default();
            let known =
                self.changes.iter().enumerate().filter(|(_, change)| !change.shift.is_unknown());
            for (position, change) in known {
                if let Some(word) = Rewording::of(&change.shift).key() {
                    positions.entry(word.into()).or_default().push(position);
                }
            }
            positions
        });
        let rewording = Rewording::of(effect);
        let weight = |source: &Difference| {
            let shows = effect.could_follow_from(source) && rewording.shows(&Rewording::of(source));
            shows.then_some(Evidence::Faint)
        };
        let mut found = Found::default();
        for positions in rewording.pieces().filter_map(|piece| by_changed_word.get(piece)) {
            self.weigh(&weight, positions, &admits, &mut found);
        }
        let sources: Vec<_> =
            found.matches.iter().map(|(_, change)| Rewording::of(&change.shift)).collect();
        if found.is_cut_short || rewording.is_made_of(&sources) { found } else { Found::default() }
    }

    fn weigh<'a>(
        &'a self,
        weight: &dyn Fn(&Difference) -> Option<Evidence>,
        mut positions: &[usize],
        admits: &impl Fn(ResourceId) -> bool,
        found: &mut Found<'a, 'p>,
    ) {
        while let Some(change) = positions.first().map(|&position| &self.changes[position]) {
            if found.matches.len() == MAX_MATCHES || found.weighed == MAX_WEIGHED {
                found.is_cut_short = true;
                return;
            }
            found.weighed += 1;
            let weight = weight(&change.shift);
            let is_excluded = weight.is_some() && !admits(change.resource);
            let passed = if is_excluded {
                positions.partition_point(|&other| self.changes[other].resource == change.resource)
            } else {
                1
            };
            found.matches.extend(weight.filter(|_| !is_excluded).map(|weight| (weight, change)));
            positions = &positions[passed.max(1)..];
        }
    }
}
