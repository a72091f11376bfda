//! Which values an expression is run on: the old ones, the new ones, or a mixture.

use std::ptr;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::trace::Leaf;
use crate::plan::expr::Expr;
use crate::plan::revision::{EditSet, Variant, Variants};
use crate::plan::{InstanceId, Path, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Time {
    /// As the last apply left things.
    Before,
    #[default]
    After,
    /// Every instance exists, and none has values. It shows what may be read.
    Any,
}

#[derive(Clone, Default)]
pub struct World<'p> {
    pub time: Time,
    /// In [`Time::Before`], the one instance that has changed already.
    pub changed: Option<InstanceId>,
    /// Values to use in place of today's.
    pub old_inputs: Rc<OldInputs<'p>>,
    /// Variables that the plan does not give are opaque, instead of what the sources assign.
    pub assumes_nothing: bool,
    /// Stands in for each old value that the plan lacks, which is otherwise opaque.
    pub gap: Option<char>,
    /// Another configuration than the one that was planned.
    pub revised: Option<Revised<'p>>,
}

#[derive(Clone)]
pub struct Revised<'p> {
    pub variants: &'p Variants,
    pub selection: EditSet,
    /// The root variables whose planned value no file gives, as after a `-var`.
    pub overridden: Rc<FxHashSet<&'p str>>,
    /// Without one, instances are as [`World::time`] says.
    pub rehearsal: Option<Rc<dyn Rehearsal + 'p>>,
}

/// What a plan of a variant would do, as far as that has been worked out.
pub trait Rehearsal {
    /// The instance that the variant means by an address, which a `moved` block may have changed.
    fn instance_at(&self, address: &str) -> Option<InstanceId>;
    fn exists(&self, id: InstanceId) -> bool;
    fn changes(&self, id: InstanceId) -> bool;
    fn attribute(&self, id: InstanceId, name: &str) -> Rehearsed;
}

pub enum Rehearsed {
    Unchanged,
    Changed(Value),
    /// Of a data source that is asked something else than in the plan.
    Unread,
}

impl<'p> Revised<'p> {
    pub fn variant(&self) -> &'p Variant {
        self.variants.get(self.selection)
    }
}

impl World<'_> {
    pub fn at(time: Time) -> Self {
        Self { time, ..Self::default() }
    }

    pub(super) fn is_old(&self, id: InstanceId) -> bool {
        self.time == Time::Before && self.changed != Some(id)
    }
}

/// A value that comes from no managed resource, and whose old state no plan has.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input<'p> {
    Literal(*const Expr),
    Variable(&'p str, Path),
    /// An attribute of a data source that is read while planning.
    Data(InstanceId, Path),
}

pub type OldInputs<'p> = FxHashMap<Input<'p>, Value>;

impl<'p> Input<'p> {
    /// It does not check that an attribute is a data source's.
    pub fn at(leaf: &Leaf<'p>) -> Option<Self> {
        match leaf {
            Leaf::Literal(expr) => Some(Self::Literal(ptr::from_ref(*expr))),
            Leaf::Variable(name, path) => Some(Self::Variable(name, path.clone())),
            Leaf::Attribute(id, path, _) => Some(Self::Data(*id, path.clone())),
            _ => None,
        }
    }
}
