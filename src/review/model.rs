//! The review as plain data. `stored/` has the forms in which reports and share links keep it.

use macro_rules_attribute::apply;

use super::acceptance::Acceptance;
use super::comparison::Comparison;
use super::diff::Diff;
use super::edits::Edits;
use super::findings::Finding;
use super::ids::{InstanceId, ModuleId, OriginId, ReasonId, ResourceId};
use super::note::{Note, Place};
use crate::secret::{Sentence, Shown};
use crate::showable;

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Review {
    /// Never empty.
    pub plans: Vec<PlanReview>,
    /// The plan that matters most, of those that no later plan has superseded.
    pub opening_plan: usize,
    /// Between successive plans of one stack.
    pub comparisons: Vec<Comparison>,
    /// About the input as a whole.
    pub notices: Vec<Sentence>,
    pub values_shown: bool,
}

#[apply(showable!)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlanReview {
    pub name: Shown,
    pub tool_version: Option<Shown>,
    /// The plan in one line: "6 replacements from 4 changes".
    pub verdict: Shown,
    pub summary: Summary,
    /// Planning failed, so the plan cannot be applied.
    pub errored: bool,
    /// The input may lack changes that the plan has, so nothing may give an all-clear.
    pub partial: bool,
    /// The actions that applying it invokes.
    pub invocations: Vec<Shown>,
    /// What limits this review: a partial paste, a source file that does not parse.
    pub notices: Vec<Sentence>,
    /// Some cause is only possible, and the `.tf` files would settle it.
    pub wants_sources: bool,
    /// The input that would settle what is in doubt.
    pub would_settle: Option<Sentence>,
    /// Module instances, parents first. The first is the root.
    pub modules: Vec<Module>,
    pub resources: Vec<Resource>,
    pub instances: Vec<Instance>,
    pub naming: Naming,
    pub reasons: Vec<Reason>,
    /// The changes that start replacements, largest first.
    pub roots: Vec<Root>,
    /// Weightiest first. A review from an early report or link has none.
    pub origins: Vec<Origin>,
    /// `None` without a base or a diff.
    pub edits: Option<Edits>,
    /// Most severe first, and those that are accepted last.
    pub findings: Vec<Finding>,
    pub acceptances: Vec<Acceptance>,
    /// The most serious replacement or, without one, the most serious change.
    pub focus: Option<InstanceId>,
    /// Changed outputs.
    pub outputs: Vec<Output>,
    pub drift: Vec<Drift>,
    /// Errors, warnings and failed checks.
    pub problems: Vec<Problem>,
}

/// Instances by action. A replacement counts under `replace` only; moves and imports accompany an action.
#[apply(showable!)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub create: usize,
    pub update: usize,
    pub replace: usize,
    pub delete: usize,
    pub read: usize,
    pub forget: usize,
    pub unfamiliar: usize,
    pub unchanged: usize,
    pub moved: usize,
    pub imported: usize,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Module {
    /// `module.a.module.b["x"]`, or empty for the root.
    pub address: Shown,
    /// `b`, or empty for the root.
    pub name: Shown,
    /// `["x"]`, or empty.
    pub key: Shown,
    pub parent: Option<ModuleId>,
}

/// A resource or data block in one module instance.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    pub module: ModuleId,
    pub is_data: bool,
    pub resource_type: Shown,
    pub name: Shown,
    pub instances: Vec<InstanceId>,
    /// Direct dependencies. Stale state can make them cyclic.
    pub depends_on: Vec<ResourceId>,
}

/// What short names may leave out. It follows from the modules and resources, so it is not stored.
#[apply(showable!)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Naming {
    /// For each module, the one that stands for it in a short name.
    pub stand_ins: Vec<ModuleId>,
    /// For each resource, whether another would have its short name.
    pub is_ambiguous: Vec<bool>,
}

/// Least serious first.
#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    NoOp,
    Read,
    Create,
    Update,
    Forget,
    Unfamiliar,
    Delete,
    Replace,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    DestroyFirst,
    CreateFirst,
    KeepOld,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Instance {
    /// A deposed object has its instance's address.
    pub address: Shown,
    pub resource: ResourceId,
    /// `[0]`, `["a"]`, or empty.
    pub key: Shown,
    /// What the platform calls it, if it changes and that is shown.
    pub real_name: Option<Shown>,
    pub deposed: Option<Shown>,
    pub action: Action,
    /// Of a replacement, where the input gives it.
    pub order: Option<Order>,
    pub moved_from: Option<Shown>,
    pub imported: bool,
    /// Why the plan takes this action: why it is replaced, deleted or read late.
    pub reasons: Vec<ReasonId>,
    /// The other instances one step back, certain ones first, then the likeliest.
    pub causes: Vec<Cause>,
    /// Where its replacement or late read began, in the same order. It may be its own root.
    pub roots: Vec<RootRef>,
    /// Certain ones first, then likely ones, then the rest.
    pub origins: Vec<OriginRef>,
    /// Whatever else a reader should know: changes that force nothing, triggers that do not fire.
    pub notes: Vec<Note>,
    pub diff: Diff,
    /// Where the block is declared.
    pub place: Option<Place>,
}

/// Weakest first.
#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// One of several candidates.
    Possible,
    /// The only candidate left.
    Deduced,
    /// The plan or the sources say so.
    Stated,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    /// `replace_triggered_by`.
    Trigger,
    /// A changing value flows into an argument.
    Value,
    /// A pending change defers the read of a data source.
    Deferral,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    pub instance: InstanceId,
    pub kind: CauseKind,
    pub certainty: Certainty,
    /// Part of the one best guess. What is certain is also likely.
    pub likely: bool,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RootRef {
    pub instance: InstanceId,
    pub certain: bool,
    /// Part of the one best guess. What is certain is also likely.
    pub likely: bool,
}

/// Where a change really starts. One origin may have many roots.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub kind: OriginKind,
    /// A whole sentence: "`var.vpc_cidr` changes from … to …."
    pub text: Sentence,
    pub place: Option<Place>,
    /// `place` has the first line.
    pub last_line: Option<usize>,
    /// The one that it is about: tainted, drifted, read, or the owner of the argument.
    pub instance: Option<InstanceId>,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[serde(rename_all = "snake_case")]
pub enum OriginKind {
    /// One difference between the base and the sources.
    Edit,
    /// The variable, local or literal that brought the new value.
    Input,
    /// The configuration differs from the state, but no edit explains it.
    Unapplied,
    /// A data source now returns something else.
    Data,
    Drift,
    Taint,
    /// `-replace`.
    Request,
    /// `timestamp()` and its kin.
    Volatile,
    Provider,
    /// The input does not say.
    Unknown,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OriginRef {
    pub origin: OriginId,
    pub certain: bool,
    /// Part of the one best guess. What is certain is also likely.
    pub likely: bool,
}

/// One link of a chain: why something happens to an instance, or to one of its attributes.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub instance: InstanceId,
    pub text: Sentence,
    pub certainty: Certainty,
    /// Part of the one best guess. What is certain is also likely.
    pub likely: bool,
    pub place: Option<Place>,
    /// How the value travels here, starting at its source.
    pub route: Vec<Note>,
    /// The other instance that this reason points at.
    pub cause: Option<Cause>,
    /// The reasons for what happens to `cause`.
    pub after: Vec<ReasonId>,
    /// The change begins here.
    pub is_root: bool,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Root {
    pub instance: InstanceId,
    /// False if it is only ever a possible root.
    pub certain: bool,
    /// It is part of the best guess for some replacement.
    pub likely: bool,
    /// What begins here: "`cidr_block` changes from … to … (from `var.vpc_cidr`)".
    pub change: Sentence,
    /// "Causes 14 replacements, 9 of them only through it."
    pub impact: Sentence,
    /// How many replacements certainly have this root, itself included.
    pub replacements: usize,
    /// What follows from it, as a tree in reading order. Each instance appears once.
    pub consequences: Vec<Consequence>,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Consequence {
    pub instance: InstanceId,
    /// 1 for what the root causes directly.
    pub depth: usize,
    pub certain: bool,
    /// Part of the one best guess. What is certain is also likely.
    pub likely: bool,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub name: Shown,
    pub action: Action,
    pub diff: Diff,
}

/// A change made outside Terraform.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Drift {
    pub address: Shown,
    pub instance: Option<InstanceId>,
    pub deleted: bool,
    /// The plan does nothing about it, or the refresh only filled in defaults. Keep it folded away.
    pub is_noise: bool,
    pub diff: Diff,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub kind: ProblemKind,
    pub summary: Shown,
    pub detail: Shown,
    pub instance: Option<InstanceId>,
    /// `file:line`.
    pub place: Option<Shown>,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    PlanError,
    ApplyError,
    FailedCheck,
    Warning,
}
