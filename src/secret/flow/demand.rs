//! What is asked of an expression on the way back from a secret.

use compact_str::CompactString;

use crate::plan::config::Module;
use crate::plan::expr::Expr;
use crate::secret::context::Context;

/// How much of a secret a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grip {
    /// It is written where the secret is declared.
    Itself,
    /// It arrives unchanged, and may have other uses.
    Copy,
    /// A template or a function makes the secret of it.
    Part,
    /// As `Part`, in a value that is marked for something else in it.
    Bystander,
}

/// A step into a value.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Select {
    Member(CompactString),
    AnyElement,
    /// What `each.key` gives: the keys of a map, or the elements of a set.
    Keys,
}

/// "The part at `path` of what `expr` gives is secret, as far as `context` says."
#[derive(Clone)]
pub struct Demand<'p> {
    pub module: &'p Module,
    pub expr: &'p Expr,
    pub path: Vec<Select>,
    pub context: Context,
    pub grip: Grip,
    /// A collection becomes text on its way, as by `jsonencode`, so its keys are only words in that.
    pub becomes_text: bool,
}

impl<'p> Demand<'p> {
    pub fn new(module: &'p Module, expr: &'p Expr, context: Context, grip: Grip) -> Self {
        Self { module, expr, path: Vec::new(), context, grip, becomes_text: false }
    }
}
