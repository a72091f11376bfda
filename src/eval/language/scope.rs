//! What an expression is run within.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::value::Traced;
use crate::eval::trace::Trace;
use crate::plan::config::Listed;
use crate::plan::expr::{Expr, Step};

/// What gives meaning to the names in an expression.
pub trait Scope<'p> {
    /// What a reference that starts at `root` names, and the steps that are left to take into it.
    /// It is not asked about the variables of a `for` or a `dynamic` block.
    fn reference(&self, root: &'p str, steps: &'p [Step]) -> (Traced<'p>, &'p [Step]);

    /// Called with each constant, list and object as it is written, to give it its trace.
    fn literal(&self, expr: &'p Expr, value: Traced<'p>) -> Traced<'p>;

    /// A file, by its path from the root module. `None` if it was not given.
    fn file(&self, path: &str) -> Option<FileInScope<'p>>;

    /// The files beneath a folder, by their paths within it, if they are taken to be all.
    fn files_beneath(&self, _folder: &str) -> Vec<(&'p str, Listed)> {
        Vec::new()
    }

    /// Shared by the instances of the blocks of one module instance.
    fn shared(&self) -> &SharedResults<'p>;

    fn budget(&self) -> &Budget;
}

pub struct FileInScope<'p> {
    pub path: &'p str,
    pub bytes: &'p [u8],
    /// Parses it as a template. `None` if it is not one.
    pub template: Box<dyn Fn() -> Option<&'p Expr> + 'p>,
    pub trace: Trace<'p>,
}

/// The results of expressions that use neither `each`, `count` nor a variable of a `for`.
#[derive(Default)]
pub struct SharedResults<'p>(pub(super) RefCell<FxHashMap<*const Expr, (Traced<'p>, Risk<'p>)>>);

/// What `try` and `can` must know of an expression besides its value, which may have left out
/// the part that fails.
#[derive(Clone, Default)]
pub(super) struct Risk<'p> {
    /// What decided that no part of it failed.
    pub reads: Trace<'p>,
    /// A part may have failed after all.
    pub is_doubtful: bool,
}

impl<'p> Risk<'p> {
    pub fn add(&mut self, other: Self) {
        self.is_doubtful |= other.is_doubtful;
        self.reads = both(&self.reads, &other.reads);
    }
}

/// Reads what either reads. Only for what decides, since the result need not be a `Computed`.
pub(super) fn both<'p>(first: &Trace<'p>, second: &Trace<'p>) -> Trace<'p> {
    match (first.step(), second.step()) {
        (None, _) => second.clone(),
        (_, None) => first.clone(),
        _ => Trace::computed([first.clone(), second.clone()]),
    }
}
