//! Finds the literals of a configuration that reach a secret, by following each secret backwards.
//!
//! It evaluates nothing. Where it cannot tell which part of an expression is used, it takes all.

mod declared;
mod files;
mod inputs;
mod marked;
mod scopes;
mod sources;
mod walk;

pub use inputs::Inputs;

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::context::Context;
use super::excerpt::Veil;
use crate::plan::config::{Module, Source};
use crate::plan::expr::Expr;
use crate::plan::revision::Selection;
use crate::plan::{Plan, Value};

/// What the secrets of one plan are made of.
#[derive(Default)]
pub struct Flow<'p> {
    /// Literals, and values of root variables.
    pub reached: Vec<(&'p Value, Context, Grip)>,
    /// Old values of attributes that read a secret and have no new value to compare with.
    pub former: Vec<&'p Value>,
    /// The pieces of source with such a literal.
    pub veils: FxHashMap<Source, Veil>,
    /// Beside a base: every argument, and every file that is read as text.
    pub followed: Vec<Rc<Source>>,
    pub followed_files: Vec<Rc<str>>,
}

impl<'p> Flow<'p> {
    /// Also adds to `inputs`.
    pub fn of(plan: &'p Plan, inputs: &mut Inputs) -> Self {
        let mut flow = Self::default();
        let variants = plan.revision.as_ref().and_then(|revision| revision.variants.as_ref());
        let base = variants.map(|variants| variants.get(Selection::None));
        let own =
            plan.configuration.iter().chain(plan.any_sources()).map(|root| (root, &plan.files));
        for (root, files) in base.map(|base| (&base.root, &base.files)).into_iter().chain(own) {
            let scopes = scopes::Scopes::of(root, files);
            let mut demands = declared::demands(&scopes, plan, &mut flow);
            if plan.any_sources().is_none() || !root.folder.is_empty() {
                demands.extend(marked::demands(&scopes, plan, &mut flow));
            }
            if base.is_some() {
                sources::note_followed(&scopes, &mut flow);
            }
            let found = walk::follow(&scopes, plan, demands, &mut flow);
            sources::veil(&scopes, &found.secret, &mut flow.veils);
            sources::taint(&scopes, &found, inputs);
        }
        flow
    }
}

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
enum Select {
    Member(CompactString),
    AnyElement,
    /// What `each.key` gives: the keys of a map, or the elements of a set.
    Keys,
}

/// "The part at `path` of what `expr` gives is secret, as far as `context` says."
#[derive(Clone)]
struct Demand<'p> {
    module: &'p Module,
    expr: &'p Expr,
    path: Vec<Select>,
    context: Context,
    grip: Grip,
    /// A collection becomes text on its way, as by `jsonencode`, so its keys are only words in that.
    becomes_text: bool,
}

impl<'p> Demand<'p> {
    fn new(module: &'p Module, expr: &'p Expr, context: Context, grip: Grip) -> Self {
        Self { module, expr, path: Vec::new(), context, grip, becomes_text: false }
    }
}
