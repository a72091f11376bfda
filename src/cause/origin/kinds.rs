//! The kinds of origin, and what makes two origins one.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::inputs::{Slot, SlotKey};
use super::recover::InputChange;
use crate::cause::level::Level;
use crate::cause::link::{Certainty, OriginId, OriginLink};
use crate::eval::Route;
use crate::plan::revision::EditId;
use crate::plan::{Index, InstanceId, Path, without_keys};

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

/// What makes two origins one.
#[derive(PartialEq, Eq, Hash)]
enum Identity<'p> {
    Edit(EditId),
    Input(SlotKey<'p>),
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

fn identity<'p>(index: &Index<'p>, origin: &Origin<'p>) -> Identity<'p> {
    let kind = std::mem::discriminant(origin);
    let block = |id| without_keys(index.instance(id).address.resource());
    match *origin {
        Origin::Edit(edit) => Identity::Edit(edit),
        Origin::Overridden(name) => Identity::Input(SlotKey::Variable(name)),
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
