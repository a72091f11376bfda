//! The inputs that a value reads, and the places in the user's files that hold them.

use std::borrow::Cow;

use crate::eval::trace::{Holds, Hop, HopKind, Leaf, Trace};
use crate::eval::{Evaluator, Input, Read, Reads, plain_value};
use crate::plan::expr::Kind;
use crate::plan::{Action, Index, InstanceId, Mode, Value, without_keys};

/// Where an input is given its value.
#[derive(Clone, Debug)]
pub enum Slot<'p> {
    /// A variable of the root module.
    Variable(&'p str),
    /// A local, an output, a default, a `for_each` or an argument of a module call.
    Named(Hop<'p>),
    File(&'p str),
    /// A data source that is read while planning.
    Data(InstanceId),
    /// The argument that is being explained.
    InPlace,
}

/// The same for every instance of a module.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SlotKey<'p> {
    Variable(&'p str),
    Written(&'p str, usize, &'p str),
    Outlined(String, HopKind, &'p str),
    File(&'p str),
    Data(InstanceId),
    InPlace,
}

impl<'p> Slot<'p> {
    pub fn key(&self) -> SlotKey<'p> {
        match *self {
            Slot::Variable(name) => SlotKey::Variable(name),
            Slot::Named(Hop { source: Some(source), name, .. }) => {
                SlotKey::Written(&source.file, source.line, name)
            }
            Slot::Named(ref hop) => {
                SlotKey::Outlined(Cow::into_owned(without_keys(&hop.module)), hop.kind, hop.name)
            }
            Slot::File(path) => SlotKey::File(path),
            Slot::Data(id) => SlotKey::Data(id),
            Slot::InPlace => SlotKey::InPlace,
        }
    }
}

/// One input, as one value reads it.
#[derive(Clone)]
pub struct InputRead<'p> {
    pub slot: Slot<'p>,
    pub read: Read<'p>,
    /// It is written in a downloaded module, which changes only with its version.
    pub is_downloaded: bool,
}

impl<'p> InputRead<'p> {
    /// `None` if what `reader` reads there is no input.
    pub fn of(index: &Index<'p>, reader: InstanceId, read: Read<'p>) -> Option<Self> {
        let first = read
            .route
            .hops()
            .next()
            .filter(|hop| hop.source.is_some() || hop.kind != HopKind::ForEach);
        let is_in_download = || {
            index.modules[index.resource_of(reader).module]
                .config
                .is_some_and(|it| it.is_downloaded)
        };
        let (slot, is_downloaded) = match *read.leaf() {
            Leaf::Variable(name, _) => (Slot::Variable(name), false),
            Leaf::File(path, _) => (Slot::File(path), path.contains(".terraform/")),
            Leaf::Literal(_) => match first {
                Some(hop) => (Slot::Named(hop.clone()), hop.is_downloaded),
                None => (Slot::InPlace, is_in_download()),
            },
            Leaf::Attribute(id, ..) => {
                let instance = index.instance(id);
                (instance.address.mode == Mode::Data && *instance.action() == Action::NoOp)
                    .then_some((Slot::Data(id), false))?
            }
            _ => return None,
        };
        Some(Self { slot, read, is_downloaded })
    }

    /// Also whether there are more, in collections too large to list.
    pub fn all(
        index: &Index<'p>,
        reader: InstanceId,
        trace: &Trace<'p>,
        wanted: Option<Holds>,
    ) -> (Vec<Self>, Vec<Read<'p>>) {
        let reads = Reads::of(trace, wanted);
        (
            reads.leaves.into_iter().filter_map(|read| Self::of(index, reader, read)).collect(),
            reads.wide,
        )
    }

    /// `None` for a file, which cannot be given another value.
    pub fn input(&self) -> Option<Input<'p>> {
        Input::at(self.read.leaf())
    }

    /// Its value now. `None` if that is not written out.
    pub fn value(&self, index: &Index<'p>, run: &Evaluator<'p>) -> Option<Value> {
        match self.read.leaf() {
            Leaf::Literal(expr) | Leaf::File(_, Some(expr)) => match &expr.kind {
                Kind::Constant(value) => Some(value.clone()),
                _ => None,
            },
            Leaf::Variable(name, path) => {
                let value = path.iter().fold(run.variable(name), |value, key| value.select(key));
                let is_scalar = value.text().is_some()
                    || matches!(value.data, crate::eval::language::Data::Null);
                is_scalar.then(|| plain_value(&value))
            }
            Leaf::Attribute(id, path, _) => Some(index.instance(*id).after().at(path))
                .filter(|it| it.scalar_text().is_some())
                .cloned(),
            _ => None,
        }
    }

    /// Whether it is a setting that picks a branch or a key, and no constant that such a setting
    /// is compared with.
    pub fn is_switch(&self) -> bool {
        let is_setting =
            matches!(self.slot, Slot::Variable(_) | Slot::Data(_)) || self.read.is_named;
        self.read.decides && is_setting && !self.is_downloaded
    }
}
