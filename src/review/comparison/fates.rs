//! What the later of two plans does with each object that the earlier destroys or warns of.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Compared, Status};
use crate::finding::label_of;
use crate::plan::{Action, ApplyEvent, Instance, InstanceId, Mode, Plan};
use crate::review::{Finding, PlanReview};
use crate::secret::Shown;

/// An instance, and the kind of a finding on it.
type Entry<'a> = (InstanceId, Option<&'a Shown>);

pub struct Fates<'p> {
    old: &'p Plan,
    new: &'p Plan,
    is_whole: bool,
    /// The later plan lists all that the earlier keeps, so its refresh lines are all there.
    lists_kept: bool,
    /// By the apply of the earlier plan, as its log says.
    destroyed: FxHashSet<&'p str>,
    /// The later plan's instances, by their address in the state and their deposed key.
    by_address: FxHashMap<(&'p str, Option<&'p str>), InstanceId>,
    /// The same by type and id, for what `state mv` has moved. It takes decoding every value.
    by_id: OnceCell<FxHashMap<(&'p str, &'p str), Option<InstanceId>>>,
}

impl<'p> Fates<'p> {
    pub fn new(old: &'p Plan, new: &'p Plan) -> Self {
        // What a move vacates may be filled by a new object, which must not stand for the moved one.
        let instances = new.instances.iter().enumerate();
        let planned = instances.clone().map(|(id, one)| (one.address.as_str(), one, id));
        let existing = instances.filter(|(_, one)| *one.action() != Action::Create);
        let stored = existing.map(|(id, one)| (one.stored_address(), one, id));
        let keyed = planned.chain(stored).map(|(at, one, id)| ((at, one.deposed.as_deref()), id));
        let by_address: FxHashMap<_, _> = keyed.collect();
        let kept = old.instances.iter().filter(|it| {
            it.address.mode == Mode::Managed && matches!(it.action(), Action::NoOp | Action::Update)
        });
        let listed = kept.map(|one| by_address.contains_key(&(one.stored_address(), None)));
        let lists_kept = listed.dedup().eq([true]);
        let destroyed = old.apply_log.iter().filter_map(|event| match event {
            ApplyEvent::Destroyed(address) => Some(address.as_str()),
            _ => None,
        });
        let destroyed = destroyed.collect();
        let (is_whole, by_id) = (new.shows_all(), OnceCell::new());
        Self { old, new, is_whole, lists_kept, destroyed, by_address, by_id }
    }

    pub fn replacements(&self, reviews: [&PlanReview; 2]) -> Vec<Compared> {
        let entries = [self.old, self.new].map(|plan| having(plan, Action::is_replace));
        self.compared(entries, reviews, |id| self.fate(id))
    }

    pub fn deletions(&self, reviews: [&PlanReview; 2]) -> Vec<Compared> {
        let [old, mut new] = [self.old, self.new].map(|it| having(it, |it| *it == Action::Delete));
        let replaced = having(self.old, Action::is_replace);
        let told: FxHashSet<_> = replaced.iter().filter_map(|&(id, _)| self.partner(id)).collect();
        new.retain(|(id, _)| !told.contains(id));
        self.compared([old, new], reviews, |id| self.fate(id))
    }

    pub fn findings(&self, reviews: [&PlanReview; 2]) -> Vec<Compared> {
        let is_blind = shows_less(self.new, self.old)
            && self.new.instances.iter().any(|one| one.action().destroys());
        let fate = |id: InstanceId| {
            let was_deleted = *self.old.instances[id].action() == Action::Delete;
            match self.fate(id) {
                Status::Destroyed if !was_deleted => Status::Destroyed,
                status @ (Status::Missing | Status::Unknown) => status,
                _ if is_blind || !self.is_whole => Status::Unknown,
                _ => Status::Gone,
            }
        };
        self.compared(reviews.map(flagged), reviews, fate)
    }

    /// `fate` is asked about each old entry that the later plan does not have again.
    fn compared(
        &self,
        [old, new]: [Vec<Entry>; 2],
        [earlier, later]: [&PlanReview; 2],
        fate: impl Fn(InstanceId) -> Status,
    ) -> Vec<Compared> {
        let carried = |&(id, kind): &Entry<'_>| Some((self.partner(id)?, kind.cloned()));
        let before: FxHashSet<_> = old.iter().filter_map(carried).collect();
        let after: FxHashSet<_> = new.iter().map(|&(id, kind)| (id, kind.cloned())).collect();
        let entry = |status, review: &PlanReview, (id, kind): Entry| Compared {
            status,
            address: review.instances[id].address.clone(),
            kind: kind.map(|kind| (kind.into(), label_of(kind).into())),
        };
        let present = new.iter().map(|&(id, kind)| {
            let is_old = before.contains(&(id, kind.cloned()));
            entry(if is_old { Status::Unchanged } else { Status::New }, later, (id, kind))
        });
        let ended = old.iter().filter(|it| carried(it).is_none_or(|it| !after.contains(&it)));
        let ended = ended.map(|&it| entry(fate(it.0), earlier, it));
        present.chain(ended).sorted_by_key(|one| one.status).collect()
    }

    /// What becomes of the object that an instance of the earlier plan starts from.
    fn fate(&self, id: InstanceId) -> Status {
        let old = &self.old.instances[id];
        let new = self.partner(id).map(|id| &self.new.instances[id]);
        let is_missing = match new {
            Some(new) => new.before().is_null() || has_other_id(old, new),
            // Text lists only some of what it leaves alone.
            None if !self.new.is_detailed() => self.destroyed.contains(old.address.as_str()),
            None => self.is_whole,
        };
        match new.map(Instance::action) {
            Some(Action::Delete) => Status::Destroyed,
            Some(Action::Replace(_)) => Status::Replaced,
            _ if is_missing && !old.before().is_null() => Status::Missing,
            Some(Action::Unfamiliar(_)) => Status::Unknown,
            // It was destroyed, or moved in the state to where its id is not shown.
            None if self.lists_kept => Status::Unknown,
            _ if self.is_whole => Status::Gone,
            _ => Status::Unknown,
        }
    }

    /// The later plan's instance with the same object or, failing that, with the same address.
    fn partner(&self, id: InstanceId) -> Option<InstanceId> {
        let old = &self.old.instances[id];
        let at = |address| self.by_address.get(&(address, old.deposed.as_deref())).copied();
        let placed = [old.stored_address(), old.address.as_str()].into_iter().filter_map(at);
        let is_same = |&id: &InstanceId| {
            let new = &self.new.instances[id];
            new.before().is_null() == old.before().is_null() && !has_other_id(old, new)
        };
        let moved = || *self.by_id().get(&(old.address.resource_type(), old.id()?))?;
        placed.clone().find(is_same).or_else(moved).or_else(|| placed.clone().next())
    }

    fn by_id(&self) -> &FxHashMap<(&'p str, &'p str), Option<InstanceId>> {
        self.by_id.get_or_init(|| {
            let mut found = FxHashMap::default();
            for (position, one) in self.new.instances.iter().enumerate() {
                let Some(id) = one.id() else { continue };
                let owner = found.entry((one.address.resource_type(), id));
                owner.and_modify(|shared| *shared = None).or_insert(Some(position));
            }
            found
        })
    }
}

/// Whether a finding that `other` has could be hidden in `plan`.
pub fn shows_less(plan: &Plan, other: &Plan) -> bool {
    plan.detail > other.detail || plan.sources.is_none() && other.sources.is_some()
}

fn has_other_id(old: &Instance, new: &Instance) -> bool {
    old.id().zip(new.id()).is_some_and(|(old, new)| old != new)
}

fn having(plan: &Plan, test: fn(&Action) -> bool) -> Vec<Entry<'static>> {
    plan.instances.iter().positions(|one| test(one.action())).map(|id| (id, None)).collect()
}

fn flagged(plan: &PlanReview) -> Vec<Entry<'_>> {
    let concerns = plan.findings.iter().flat_map(Finding::concerns);
    concerns.flat_map(|(kind, ids)| ids.iter().map(move |&id| (id, Some(kind)))).unique().collect()
}
