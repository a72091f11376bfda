//! Where changes really start. A root is an instance, and one origin often has many.

mod edits;
mod inputs;
mod recover;
mod unrecovered;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

pub use super::proof::Level;
pub use inputs::Slot;
pub use recover::{InputChange, Support, recover};

use super::Explained;
use super::blame::Guesses;
use super::link::{Certainty, Edit, Why};
use super::proof::Levels;
use super::runs::Runs;
use crate::eval::Route;
use crate::eval::trace::Hop;
use crate::plan::revision::EditId;
use crate::plan::{Action, ActionReason, Index, InstanceId, Path, without_keys};
use recover::Recovered;

pub type OriginId = usize;

/// Each names the first instance that it was found for.
#[derive(Clone, Debug)]
pub enum Origin<'p> {
    Edit(EditId),
    /// The base differs from the state at this path, or in having the instance if that is empty.
    Unapplied(InstanceId, Path),
    /// A variable of the root module whose value no file gives.
    Overridden(&'p str),
    /// A data source that the input does not list, by its name in the module of an instance that reads it.
    UnlistedData(InstanceId, &'p str),
    /// A variable, a local, an argument of a module call or a file, and how it changes if that is known.
    Input(Slot<'p>, Option<Box<InputChange<'p>>>),
    /// An argument of a resource's block, or something that it reads.
    Argument(InstanceId, Path),
    /// A block that is added or removed, or whose `count` or `for_each` changes.
    Block(InstanceId, Level<'p>),
    Moved(InstanceId),
    Imported(InstanceId),
    /// A data source that returns something else, and the arguments that may tell why.
    Data(InstanceId, Vec<&'p str>),
    /// The path is empty if the object was deleted.
    Drift(InstanceId, Path),
    Taint(InstanceId),
    /// An old object that a failed replacement left behind.
    Deposed(InstanceId),
    Request(InstanceId),
    /// The plan was made with `-destroy`.
    DestroyMode,
    Volatile(InstanceId, Path, Option<&'p str>),
    Provider(InstanceId, Path),
    /// A data source in a `check` block, which every plan reads again.
    Check(InstanceId),
    Unknown,
}

/// From the beginning of a chain to an origin.
#[derive(Clone, Debug)]
pub struct OriginLink<'p> {
    pub id: OriginId,
    pub certainty: Certainty,
    /// The way that the value takes from there.
    pub route: Route<'p>,
}

/// What makes two origins one.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'p> {
    Edit(EditId),
    Input(inputs::SlotKey<'p>),
    /// All instances of a block share its text.
    Block(std::mem::Discriminant<Origin<'p>>, Cow<'p, str>, Path),
    Instance(std::mem::Discriminant<Origin<'p>>, InstanceId),
    Whole(std::mem::Discriminant<Origin<'p>>),
}

/// Each origin once.
pub struct Origins<'p> {
    index: &'p Index<'p>,
    pub list: Vec<Origin<'p>>,
    ids: FxHashMap<Identity<'p>, OriginId>,
}

impl<'p> Origins<'p> {
    /// It has every edit from the start, under the edit's own number.
    pub fn new(index: &'p Index<'p>) -> Self {
        let mut origins = Self { index, list: Vec::new(), ids: FxHashMap::default() };
        let edits = index.plan.revision.as_ref().map_or(0, |revision| revision.edits.len());
        (0..edits).for_each(|edit| _ = origins.link(Origin::Edit(edit), Certainty::Stated));
        origins
    }

    pub fn link(&mut self, origin: Origin<'p>, certainty: Certainty) -> OriginLink<'p> {
        let id = *self.ids.entry(identity(self.index, &origin)).or_insert_with(|| {
            self.list.push(origin);
            self.list.len() - 1
        });
        OriginLink { id, certainty, route: Route::default() }
    }
}

struct Tracker<'r, 'p> {
    index: &'p Index<'p>,
    runs: &'r Runs<'p>,
    recovered: &'r Recovered<'p>,
    origins: &'r mut Origins<'p>,
    guesses: Option<Guesses<'p>>,
    levels: Levels,
    memory: edits::Memory<'p>,
}

/// Gives each link that begins a chain its origins.
pub fn attach<'p>(
    facts: &mut Explained<'p>,
    runs: &Runs<'p>,
    recovered: &Recovered<'p>,
    origins: &mut Origins<'p>,
) {
    let (index, (levels, memory)) = (runs.index, Default::default());
    let mut tracker =
        Tracker { index, runs, recovered, origins, guesses: Guesses::new(index), levels, memory };
    for (fact, groups) in facts.iter() {
        let edits = groups.iter().flat_map(|group| group.links()).filter(|link| link.is_likely);
        for link in edits {
            if let (Some(id), Why::Edited { path, edit: Edit::Whole }) =
                (fact.instance(), &link.why)
            {
                tracker.note_copy(id, path);
            }
        }
    }
    for (fact, groups) in facts {
        let Some(id) = fact.instance() else { continue };
        for (why, origins) in groups.iter_mut().flat_map(|group| group.beginnings()) {
            *origins = tracker.origins_of(id, why);
            if let Some(edits) = tracker.guessed_edits(id, why, origins) {
                *origins = edits;
            }
        }
    }
}

impl<'p> Tracker<'_, 'p> {
    fn origins_of(&mut self, id: InstanceId, why: &Why<'p>) -> Vec<OriginLink<'p>> {
        let origin = match why {
            Why::Edited { path, edit: Edit::Whole | Edit::Beyond } => {
                return self.of_edit(id, path);
            }
            Why::Edited { path, edit: Edit::PutBack } => Origin::Drift(id, path.clone()),
            Why::Edited { edit: Edit::FollowsDrift(other, path), .. } => {
                Origin::Drift(*other, path.clone())
            }
            Why::Volatile { path, function, .. } => Origin::Volatile(id, path.clone(), *function),
            Why::Tainted => Origin::Taint(id),
            Why::Requested => Origin::Request(id),
            Why::Acts => return self.of_action(id),
            _ => Origin::Unknown,
        };
        vec![self.link(origin, Certainty::Stated)]
    }

    fn of_action(&mut self, id: InstanceId) -> Vec<OriginLink<'p>> {
        let instance = self.index.instance(id);
        let origin = match instance.action() {
            _ if instance.deposed.is_some() => Origin::Deposed(id),
            _ if self.index.plan.request.destroys(instance) => Origin::DestroyMode,
            _ if instance.reason == Some(ActionReason::CheckNested) => Origin::Check(id),
            _ if self.index.comes_or_goes(id) => return self.of_presence(id),
            Action::Create => Origin::Drift(id, Path::new()),
            _ if instance.importing.is_some() => Origin::Imported(id),
            Action::NoOp => Origin::Moved(id),
            _ => Origin::Unknown,
        };
        vec![self.link(origin, Certainty::Stated)]
    }

    fn link(&mut self, origin: Origin<'p>, certainty: Certainty) -> OriginLink<'p> {
        self.origins.link(origin, certainty)
    }

    /// The lines of a diff without sources that take the place of what was `found` without it.
    fn guessed_edits(
        &mut self,
        id: InstanceId,
        why: &Why,
        found: &[OriginLink],
    ) -> Option<Vec<OriginLink<'p>>> {
        let input = |link: &OriginLink| match self.origins.list[link.id] {
            Origin::Input(Slot::Variable(name) | Slot::Named(Hop { name, .. }), _) => Some(name),
            _ => None,
        };
        let (guesses, inputs) =
            (self.guesses.as_ref()?, Vec::from_iter(found.iter().filter_map(input)));
        let edits = match why {
            Why::Edited { path, edit: Edit::Whole | Edit::Beyond } => {
                guesses.of_value(id, path, &inputs)
            }
            Why::Acts if self.index.plan.request.destroys(self.index.instance(id)) => return None,
            Why::Acts if self.index.comes_or_goes(id) => guesses.of_presence(id, &inputs),
            _ => return None,
        };
        let links = edits.iter().map(|&edit| self.link(Origin::Edit(edit), Certainty::Likely));
        Some(links.collect()).filter(|_| !edits.is_empty())
    }
}

fn identity<'p>(index: &Index<'p>, origin: &Origin<'p>) -> Identity<'p> {
    let kind = std::mem::discriminant(origin);
    let block = |id| without_keys(index.instance(id).address.resource());
    match *origin {
        Origin::Edit(edit) => Identity::Edit(edit),
        Origin::Overridden(name) => Identity::Input(inputs::SlotKey::Variable(name)),
        Origin::UnlistedData(id, name) => Identity::Block(
            kind,
            without_keys(index.instance(id).address.module()),
            vec![name.into()],
        ),
        Origin::Input(ref slot, _) => Identity::Input(slot.key()),
        Origin::Argument(id, ref path)
        | Origin::Unapplied(id, ref path)
        | Origin::Volatile(id, ref path, _)
        | Origin::Provider(id, ref path) => {
            Identity::Block(kind, block(id), path[..path.len().min(1)].to_vec())
        }
        Origin::Block(id, ref level) => {
            let called = level.called.map(|module| without_keys(index.modules[module].address));
            Identity::Block(kind, called.unwrap_or_else(|| block(id)), Path::new())
        }
        Origin::Moved(id) | Origin::Imported(id) | Origin::Data(id, _) | Origin::Check(id) => {
            Identity::Block(kind, block(id), Path::new())
        }
        Origin::Drift(id, _) | Origin::Taint(id) | Origin::Deposed(id) | Origin::Request(id) => {
            Identity::Instance(kind, id)
        }
        Origin::DestroyMode | Origin::Unknown => Identity::Whole(kind),
    }
}
