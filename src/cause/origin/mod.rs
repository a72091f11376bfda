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
use super::link::{Certainty, Edit, Why};
use super::proof::Levels;
use super::runs::Runs;
use crate::eval::Route;
use crate::plan::{Action, ActionReason, Index, InstanceId, Path, without_keys};
use recover::Recovered;

pub type OriginId = usize;

/// Each names the first instance that it was found for.
#[derive(Clone, Debug)]
pub enum Origin<'p> {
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
    Input(inputs::SlotKey<'p>),
    /// All instances of a block share its text.
    Block(std::mem::Discriminant<Origin<'p>>, Cow<'p, str>, Path),
    Instance(std::mem::Discriminant<Origin<'p>>, InstanceId),
    Unknown,
}

struct Tracker<'r, 'p> {
    index: &'p Index<'p>,
    runs: &'r Runs<'p>,
    recovered: &'r Recovered<'p>,
    origins: Vec<Origin<'p>>,
    ids: FxHashMap<Identity<'p>, OriginId>,
    levels: Levels,
    memory: edits::Memory<'p>,
}

/// Gives each link that begins a chain its origins.
pub fn attach<'p>(
    facts: &mut Explained<'p>,
    runs: &Runs<'p>,
    recovered: &Recovered<'p>,
) -> Vec<Origin<'p>> {
    let (origins, ids, levels, memory) = Default::default();
    let mut tracker = Tracker { index: runs.index, runs, recovered, origins, ids, levels, memory };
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
        }
    }
    tracker.origins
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
        let id = *self.ids.entry(identity(self.index, &origin)).or_insert_with(|| {
            self.origins.push(origin);
            self.origins.len() - 1
        });
        OriginLink { id, certainty, route: Route::default() }
    }
}

fn identity<'p>(index: &Index<'p>, origin: &Origin<'p>) -> Identity<'p> {
    let kind = std::mem::discriminant(origin);
    let block = |id| without_keys(index.instance(id).address.resource());
    match *origin {
        Origin::Input(ref slot, _) => Identity::Input(slot.key()),
        Origin::Argument(id, ref path)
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
        Origin::Unknown => Identity::Unknown,
    }
}
