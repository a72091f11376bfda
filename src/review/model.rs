//! The review as plain data. Reports and share links store it, so a change to these types needs a
//! new `FORMAT_VERSION` and a migration, unless it only adds a field with a default.

use compact_str::CompactString;
use serde::{Deserialize, Serialize};

use super::comparison::Comparison;
use super::diff::Diff;
use super::findings::Finding;
use crate::prose::Sentence;

pub const FORMAT_VERSION: u32 = 1;

/// Positions in the lists of one [`PlanReview`].
pub type ModuleId = usize;
pub type ResourceId = usize;
pub type InstanceId = usize;
pub type ReasonId = usize;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    pub format_version: u32,
    /// Never empty.
    pub plans: Vec<PlanReview>,
    /// The plan that matters most.
    pub opening_plan: usize,
    /// Between successive plans of one stack.
    pub comparisons: Vec<Comparison>,
    /// About the input as a whole.
    pub notices: Vec<Sentence>,
    pub values_shown: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlanReview {
    pub name: String,
    pub tool_version: Option<String>,
    /// The plan in one line: "6 replacements from 4 changes".
    pub verdict: String,
    pub summary: Summary,
    /// Planning failed, so the plan cannot be applied.
    pub errored: bool,
    /// What limits this review: a partial paste, a source file that does not parse.
    pub notices: Vec<Sentence>,
    /// Some cause is only possible, and the `.tf` files would settle it.
    pub wants_sources: bool,
    /// Module instances, parents first. The first is the root.
    pub modules: Vec<Module>,
    pub resources: Vec<Resource>,
    pub instances: Vec<Instance>,
    pub reasons: Vec<Reason>,
    /// The changes that start replacements, largest first.
    pub roots: Vec<Root>,
    /// Most severe first.
    pub findings: Vec<Finding>,
    /// The most serious replacement or, without one, the most serious change.
    pub focus: Option<InstanceId>,
    /// Changed outputs.
    pub outputs: Vec<Output>,
    pub drift: Vec<Drift>,
    /// Errors, warnings and failed checks.
    pub problems: Vec<Problem>,
}

/// Instances by action. A replacement counts under `replace` only; moves and imports accompany an action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    /// `module.a.module.b["x"]`, or empty for the root.
    pub address: String,
    /// `b`, or empty for the root.
    pub name: CompactString,
    /// `["x"]`, or empty.
    pub key: CompactString,
    pub parent: Option<ModuleId>,
}

/// A resource or data block in one module instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resource {
    pub module: ModuleId,
    pub is_data: bool,
    pub resource_type: CompactString,
    pub name: CompactString,
    pub instances: Vec<InstanceId>,
    /// Direct dependencies. Stale state can make them cyclic.
    pub depends_on: Vec<ResourceId>,
}

/// Least serious first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    DestroyFirst,
    CreateFirst,
    KeepOld,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    /// A deposed object has its instance's address.
    pub address: String,
    pub resource: ResourceId,
    /// `[0]`, `["a"]`, or empty.
    pub key: CompactString,
    pub deposed: Option<String>,
    pub action: Action,
    /// Of a replacement, where the input gives it.
    pub order: Option<Order>,
    pub moved_from: Option<String>,
    pub imported: bool,
    /// Why the plan takes this action: why it is replaced, deleted or read late.
    pub reasons: Vec<ReasonId>,
    /// The other instances one step back, certain ones first, then the likeliest.
    pub causes: Vec<Cause>,
    /// Where its replacement or late read began, in the same order. It may be its own root.
    pub roots: Vec<RootRef>,
    /// Whatever else a reader should know: changes that force nothing, triggers that do not fire.
    pub notes: Vec<Note>,
    pub diff: Diff,
    /// Where the block is declared.
    pub place: Option<Place>,
}

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// One of several candidates.
    Possible,
    /// The only candidate left.
    Deduced,
    /// The plan or the sources say so.
    Stated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    /// `replace_triggered_by`.
    Trigger,
    /// A changing value flows into an argument.
    Value,
    /// A pending change defers the read of a data source.
    Deferral,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cause {
    pub instance: InstanceId,
    pub kind: CauseKind,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RootRef {
    pub instance: InstanceId,
    pub certain: bool,
}

/// One link of a chain: why something happens to an instance, or to one of its attributes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub instance: InstanceId,
    pub text: Sentence,
    pub certainty: Certainty,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Note {
    pub text: Sentence,
    pub place: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: CompactString,
    pub line: usize,
    /// The expression there, redacted and cut to a few lines. May be empty.
    pub excerpt: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Root {
    pub instance: InstanceId,
    /// False if it is only ever a possible root.
    pub certain: bool,
    /// What begins here: "`cidr_block` changes from … to … (from `var.vpc_cidr`)".
    pub change: Sentence,
    /// "Causes 14 replacements, 9 of them only through it."
    pub impact: Sentence,
    /// How many replacements certainly have this root, itself included.
    pub replacements: usize,
    /// What follows from it, as a tree in reading order. Each instance appears once.
    pub consequences: Vec<Consequence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consequence {
    pub instance: InstanceId,
    /// 1 for what the root causes directly.
    pub depth: usize,
    pub certain: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Output {
    pub name: String,
    pub action: Action,
    pub diff: Diff,
}

/// A change made outside Terraform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drift {
    pub address: String,
    pub instance: Option<InstanceId>,
    pub deleted: bool,
    /// The plan does nothing about it, or the refresh only filled in defaults. Keep it folded away.
    pub is_noise: bool,
    pub diff: Diff,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub summary: String,
    pub detail: String,
    pub instance: Option<InstanceId>,
    /// `file:line`.
    pub place: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    PlanError,
    ApplyError,
    FailedCheck,
    Warning,
}
