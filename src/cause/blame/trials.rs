//! The trials, and the instances as each of them sees them.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::course::{Course, Facet, Weight};
use crate::cause::arguments::is_echo;
use crate::cause::difference::Reach;
use crate::eval::{Cutoff, Evaluator, Rehearsal, Rehearsed, Revised, Time, UNCOMPUTED, World};
use crate::plan::revision::{Edit, EditId, EditRole, EditSet, Variants};
use crate::plan::{Action, Address, Index, InstanceId, Key, Mode, ResourceId, Value};

/// The base on the old state, in which nothing changes.
pub const BASE: usize = 0;
/// The base, with all that happened outside the pull request.
pub const OUTSIDE: usize = 1;
/// All edits, and nothing else.
pub const EDITS: usize = 2;
/// As the plan was made.
pub const REAL: usize = 3;

/// One group of edits, and nothing else.
pub fn only(group: usize) -> usize {
    4 + 2 * group
}

/// As [`REAL`], but for one group.
pub fn all_but(group: usize) -> usize {
    5 + 2 * group
}

/// So many instances of one resource are looked at for a trigger or a wait.
const MAX_WATCHED: usize = 200;

/// A provider may compute such an attribute anew for an update too, and not only for a replacement.
const RENEWED_BY_UPDATES: [&str; 6] =
    ["version", "revision", "etag", "modified", "hash", "qualified"];

pub struct Trial<'p> {
    pub run: Evaluator<'p>,
    pub selection: EditSet,
    /// Taints, drift and whatever else no edit brings about take effect.
    pub has_outside: bool,
}

pub struct Progress<'p> {
    index: &'p Index<'p>,
    courses: Vec<OnceCell<Course<'p>>>,
    /// By instance: its old address, and the edit of the `moved` block that is about it.
    moves: FxHashMap<InstanceId, (Address, Option<EditId>)>,
    by_old_address: FxHashMap<&'p str, InstanceId>,
    /// By resource: the instances that have an action.
    acting: Vec<OnceCell<Vec<InstanceId>>>,
    /// By resource and trial: whether any past those that are watched may change.
    unwatched: RefCell<FxHashMap<(ResourceId, usize), bool>>,
}

/// It shows what the base may read.
pub fn any_base<'p>(index: &'p Index<'p>, revised: &Revised<'p>) -> Evaluator<'p> {
    let revised = Some(Revised { selection: EditSet::None, ..revised.clone() });
    Evaluator::new(index, World { revised, ..World::at(Time::Any) })
}

/// The `moved`, `import` and `removed` blocks that an edit has, and that are about an address.
pub fn statements<'p>(
    index: &Index<'p>,
    address: &str,
) -> impl Iterator<Item = (EditId, &'p Edit)> {
    let edits = index.plan.revision.iter().flat_map(|revision| revision.edits.iter().enumerate());
    edits.filter(move |(_, edit)| match &edit.role {
        EditRole::Statement(named) => named.iter().any(|named| is_about(named, address)),
        _ => false,
    })
}

/// A statement names an address from within its own module, and may compute a key.
fn is_about(named: &str, address: &str) -> bool {
    let is_literal =
        |key: &str| key.starts_with(|first: char| first == '"' || first.is_ascii_digit());
    let computed = named.match_indices('[').find(|(at, _)| !is_literal(&named[at + 1..]));
    let named = &named[..computed.map_or(named.len(), |(at, _)| at)];
    address.match_indices(named).any(|(at, _)| {
        let after = address[at + named.len()..].chars().next();
        (at == 0 || address[..at].ends_with('.')) && matches!(after, None | Some('.' | '['))
    })
}

impl<'p> Progress<'p> {
    pub fn new(index: &'p Index<'p>) -> Self {
        let (mut moves, mut by_old_address) = (FxHashMap::default(), FxHashMap::default());
        for (id, instance) in index.plan.instances.iter().enumerate() {
            let Some(old) = instance.moved_from.as_deref() else { continue };
            let statement = statements(index, old).find(|(_, edit)| edit.block == "moved");
            moves.extend(
                Address::parse(old).map(|old| (id, (old, statement.map(|(edit, _)| edit)))),
            );
            by_old_address.insert(old, id);
        }
        let courses = index.plan.instances.iter().map(|_| OnceCell::new()).collect();
        let acting = index.resources.iter().map(|_| OnceCell::new()).collect();
        Self { index, courses, moves, by_old_address, acting, unwatched: RefCell::default() }
    }

    pub fn trials(self: &Rc<Self>, revised: &Revised<'p>) -> Vec<Trial<'p>> {
        let fixed = [EditSet::None, EditSet::All].map(|it| [it, it]);
        let each =
            (0..revised.variants.groups.len()).map(|it| [EditSet::Only(it), EditSet::AllBut(it)]);
        let trial = |(trial, selection)| {
            let view =
                View { progress: self.clone(), trial, variants: revised.variants, selection };
            let revised = Revised { selection, rehearsal: Some(Rc::new(view)), ..revised.clone() };
            let world = World { revised: Some(revised), ..World::at(Time::Before) };
            Trial { run: Evaluator::new(self.index, world), selection, has_outside: trial % 2 == 1 }
        };
        let mut trials: Vec<_> =
            fixed.into_iter().chain(each).flatten().enumerate().map(trial).collect();
        if revised.variants.groups.len() == 1 {
            // The one group alone is all the edits, so both trials share what is worked out.
            trials[only(0)].run = trials[EDITS].run.clone();
        }
        trials
    }

    pub fn acting(&self, resource: ResourceId) -> &[InstanceId] {
        self.acting[resource].get_or_init(|| {
            let acts = |&id: &InstanceId| *self.index.instance(id).action() != Action::NoOp;
            self.index.current_instances(resource).filter(acts).collect()
        })
    }

    /// The instances of a resource that a trigger or a wait looks at one by one.
    pub fn watched(&self, resource: ResourceId) -> impl Iterator<Item = InstanceId> {
        self.acting(resource).iter().copied().take(MAX_WATCHED)
    }

    /// Whether one of the others may change in a trial.
    pub fn reach_of_unwatched(&self, resource: ResourceId, trial: usize) -> Reach {
        let all = self.acting(resource);
        if Cutoff::InstancesWatched.admits(all.len(), MAX_WATCHED) {
            return Reach::No;
        }
        let changes = |&id: &InstanceId| self.reach(id, trial, true) != Reach::No;
        let mut known = self.unwatched.borrow_mut();
        let may_change = known
            .entry((resource, trial))
            .or_insert_with(|| all[MAX_WATCHED..].iter().any(changes));
        Reach::Maybe.min((*may_change).into())
    }

    pub fn record(&self, id: InstanceId, course: Course<'p>) {
        _ = self.courses[id].set(course);
    }

    pub fn into_courses(self) -> Vec<Option<Course<'p>>> {
        self.courses.into_iter().map(OnceCell::into_inner).collect()
    }

    pub fn course(&self, id: InstanceId) -> Option<&Course<'p>> {
        self.courses[id].get()
    }

    /// The address under which a trial's configuration has an instance.
    pub fn place(&self, id: InstanceId, trial: &Trial<'p>) -> Address {
        let new = &self.index.instance(id).address;
        let Some((old, statement)) = self.moves.get(&id) else { return new.clone() };
        let has = |address| trial.run.declares(address).0 != Some(false);
        let variants = self.index.plan.revision.as_ref().and_then(|it| it.variants.as_ref());
        let is_moved =
            statement.zip(variants).is_some_and(|(edit, all)| all.is_made(edit, trial.selection));
        if has(new) && (is_moved || !has(old)) { new } else { old }.clone()
    }

    /// Whether a trial gives an instance its planned action, or any. One that has not had its turn
    /// is part of a cycle that the two configurations make together.
    pub fn reach(&self, id: InstanceId, trial: usize, is_lesser_enough: bool) -> Reach {
        match self.course(id) {
            _ if trial == BASE || *self.index.instance(id).action() == Action::NoOp => Reach::No,
            Some(course) if is_lesser_enough => course.changes[trial],
            Some(course) => course.acts[trial],
            None => Reach::Maybe,
        }
    }

    pub fn attribute(&self, id: InstanceId, name: &str, trial: usize) -> Rehearsed {
        let (instance, course) = (self.index.instance(id), self.course(id));
        let (old, new) = (instance.before().attribute(name), instance.after().attribute(name));
        let as_planned = |reach| match reach {
            Reach::Yes => Rehearsed::Changed(new.clone()),
            Reach::Maybe => Rehearsed::Changed(UNCOMPUTED),
            Reach::No if instance.address.mode == Mode::Data => Rehearsed::Unread,
            Reach::No => Rehearsed::Unchanged,
        };
        let (acts, changes) = (self.reach(id, trial, false), self.reach(id, trial, true));
        match instance.action() {
            Action::NoOp if course.is_some_and(|course| course.is_unread) => Rehearsed::Unread,
            Action::Read => as_planned(acts),
            Action::Create if acts == Reach::Yes => as_planned(acts),
            Action::Update | Action::Replace(_)
                if changes != Reach::No && (old != new || new.has_unknown()) =>
            {
                match course.filter(|course| course.parts_of(name).next().is_some()) {
                    Some(course) => Rehearsed::Changed(self.assembled(id, name, course, trial)),
                    None => as_planned(self.computed(id, name, trial)),
                }
            }
            _ => Rehearsed::Unchanged,
        }
    }

    /// Whether the provider gives an attribute its planned value.
    fn computed(&self, id: InstanceId, name: &str, trial: usize) -> Reach {
        let (instance, acts) = (self.index.instance(id), self.reach(id, trial, false));
        let (changes, is_unknown) =
            (self.reach(id, trial, true), instance.after().attribute(name).is_unknown());
        let mut facets = self.course(id).into_iter().flat_map(|course| &course.facets);
        match () {
            _ if is_echo(instance, &[name.into()]) => changes,
            _ if facets.all(|facet| facet.reach[trial] == Reach::Yes) => Reach::Yes,
            _ if !instance.action().is_replace() || !is_unknown => changes.min(Reach::Maybe),
            _ if RENEWED_BY_UPDATES.iter().any(|word| name.contains(word)) => {
                acts.max(changes.min(Reach::Maybe))
            }
            _ => acts,
        }
    }

    /// An attribute whose parts the configuration sets.
    fn assembled(&self, id: InstanceId, name: &str, course: &Course, trial: usize) -> Value {
        let (instance, acts) = (self.index.instance(id), self.reach(id, trial, false));
        let is_afresh = acts == Reach::Yes && instance.action().is_replace();
        let mut whole =
            if is_afresh { instance.after() } else { instance.before() }.attribute(name).clone();
        for (path, facet) in course.parts_of(name) {
            let Facet { reach, other_values, weight, .. } = facet;
            let limit = if *weight == Weight::Ignored { acts } else { Reach::Yes };
            let other = other_values.iter().find(|(own, _)| *own == trial);
            let part = match reach[trial].min(limit) {
                Reach::No => instance.before().at(path),
                Reach::Maybe => &UNCOMPUTED,
                Reach::Yes => other.map_or(instance.after().at(path), |(_, value)| value),
            };
            put(&mut whole, &path[1..], part);
        }
        whole
    }
}

/// A member that becomes null is left out, as one that a map does not have.
fn put(whole: &mut Value, path: &[Key], part: &Value) {
    match (&mut *whole, path) {
        (_, []) => *whole = part.clone(),
        (Value::Sensitive(inner), _) => put(inner, path, part),
        (Value::Object(members), [Key::Name(name)]) if part.is_null() => {
            *members = members
                .iter()
                .filter(|it| it.0 != name)
                .map(|(name, it)| (name, it.clone()))
                .collect();
        }
        (Value::Object(members), [Key::Name(name), rest @ ..]) => {
            put(members.entry(name), rest, part)
        }
        (Value::List(items), [Key::Index(at), rest @ ..]) if *at < items.len() => {
            put(&mut items[*at], rest, part)
        }
        _ => {}
    }
}

struct View<'p> {
    progress: Rc<Progress<'p>>,
    trial: usize,
    variants: &'p Variants,
    selection: EditSet,
}

impl Rehearsal for View<'_> {
    fn instance_at(&self, address: &str) -> Option<InstanceId> {
        let Progress { index, moves, by_old_address, .. } = &*self.progress;
        let (new, old) = (index.instance_at(address), by_old_address.get(address).copied());
        let statement = old.and_then(|old| moves.get(&old)?.1);
        let has_moved = statement.is_some_and(|edit| self.variants.is_made(edit, self.selection));
        if has_moved { new.or(old) } else { old.or(new) }
    }

    fn exists(&self, id: InstanceId) -> bool {
        let acts = self.progress.reach(id, self.trial, false);
        match self.progress.index.instance(id).action() {
            Action::Create => acts != Reach::No || !self.progress.index.comes_or_goes(id),
            Action::Delete | Action::Forget => acts == Reach::No,
            _ => true,
        }
    }

    fn changes(&self, id: InstanceId) -> bool {
        self.progress.reach(id, self.trial, true) != Reach::No
    }

    fn attribute(&self, id: InstanceId, name: &str) -> Rehearsed {
        self.progress.attribute(id, name, self.trial)
    }
}
