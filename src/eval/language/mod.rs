//! The configuration language: its values, operators and functions. It knows nothing of plans.
//!
//! What it cannot run is opaque, never guessed. A result's trace holds everything that could
//! have changed the result.

mod value;

pub use value::{Data, Map, MapKind, Members, Number, Sequence, SequenceKind, Traced};

use super::trace::Trace;
use crate::plan::Type;
use crate::plan::expr::{Expr, Step};

/// What gives meaning to the names in an expression.
pub trait Scope<'p> {
    /// What a reference that starts at `root` names, and the steps that are left to take into it.
    /// It is not asked about the variables of a `for` or a `dynamic` block.
    fn reference(&self, root: &'p str, steps: &'p [Step]) -> (Traced<'p>, &'p [Step]);

    /// Called with each constant, list and object as it is written, to give it its trace.
    fn literal(&self, expr: &'p Expr, value: Traced<'p>) -> Traced<'p>;

    /// A file, by its path from the root module. `None` if it was not given.
    fn file(&self, path: &str) -> Option<File<'p>>;

    /// Shared by the instances of the blocks of one module instance.
    fn shared(&self) -> &Shared<'p>;

    fn budget(&self) -> &Budget;
}

pub struct File<'p> {
    pub path: &'p str,
    pub bytes: &'p [u8],
    /// Parses it as a template. `None` if it is not one.
    pub template: Box<dyn Fn() -> Option<&'p Expr> + 'p>,
    pub trace: Trace<'p>,
}

/// The results of expressions that use neither `each`, `count` nor a variable of a `for`.
#[derive(Default)]
pub struct Shared<'p>(std::marker::PhantomData<Traced<'p>>);

/// Bounds depth and work. Past either, a value is opaque and its trace is hidden.
#[derive(Default)]
pub struct Budget(());

impl Budget {
    /// Starts afresh, for the next argument.
    pub fn refill(&self) {}

    /// All the steps taken since this budget was made.
    pub fn spent(&self) -> usize {
        0
    }
}

pub fn evaluate<'p>(_expr: &'p Expr, _scope: &dyn Scope<'p>) -> Traced<'p> {
    Traced::opaque(Trace::hidden())
}

/// A variable's value as its declared type makes it: `optional` defaults, then conversion.
pub fn conform<'p>(value: Traced<'p>, _to: &'p Type, _scope: &dyn Scope<'p>) -> Traced<'p> {
    value
}
