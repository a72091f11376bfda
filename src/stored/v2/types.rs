//! The JSON of format version 2, which adds origins and the best guess to version 1.
//! Reports and links in the world hold it, so it never changes.

use serde::{Deserialize, Serialize};

pub use crate::stored::v1::types::{
    Action, CauseKind, Certainty, Compared, Comparison, Content, Diff, DiffLine, Drift, Finding,
    Fix, Mark, Module, Note, Order, Output, Place, Problem, ProblemKind, Resource, Role, Sentence,
    Severity, Snippet, Span, Status, Summary,
};

/// A JSON string.
type Text = crate::secret::Shown;

#[derive(Serialize, Deserialize)]
pub struct Review {
    pub format_version: u32,
    pub plans: Vec<PlanReview>,
    pub opening_plan: usize,
    pub comparisons: Vec<Comparison>,
    pub notices: Vec<Sentence>,
    pub values_shown: bool,
}

#[derive(Serialize, Deserialize)]
pub struct PlanReview {
    pub name: Text,
    pub tool_version: Option<Text>,
    pub verdict: Text,
    pub summary: Summary,
    pub errored: bool,
    pub notices: Vec<Sentence>,
    pub wants_sources: bool,
    pub would_settle: Option<Sentence>,
    pub modules: Vec<Module>,
    pub resources: Vec<Resource>,
    pub instances: Vec<Instance>,
    pub reasons: Vec<Reason>,
    pub roots: Vec<Root>,
    pub origins: Vec<Origin>,
    pub findings: Vec<Finding>,
    pub focus: Option<usize>,
    pub outputs: Vec<Output>,
    pub drift: Vec<Drift>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize, Deserialize)]
pub struct Instance {
    pub address: Text,
    pub resource: usize,
    pub key: Text,
    pub deposed: Option<Text>,
    pub action: Action,
    pub order: Option<Order>,
    pub moved_from: Option<Text>,
    pub imported: bool,
    pub reasons: Vec<usize>,
    pub causes: Vec<Cause>,
    pub roots: Vec<RootRef>,
    pub origins: Vec<OriginRef>,
    pub notes: Vec<Note>,
    pub diff: Diff,
    pub place: Option<Place>,
}

#[derive(Serialize, Deserialize)]
pub struct Cause {
    pub instance: usize,
    pub kind: CauseKind,
    pub certainty: Certainty,
    pub likely: bool,
}

#[derive(Serialize, Deserialize)]
pub struct RootRef {
    pub instance: usize,
    pub certain: bool,
    pub likely: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Reason {
    pub instance: usize,
    pub text: Sentence,
    pub certainty: Certainty,
    pub likely: bool,
    pub place: Option<Place>,
    pub route: Vec<Note>,
    pub cause: Option<Cause>,
    pub after: Vec<usize>,
    pub is_root: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Root {
    pub instance: usize,
    pub certain: bool,
    pub likely: bool,
    pub change: Sentence,
    pub impact: Sentence,
    pub replacements: usize,
    pub consequences: Vec<Consequence>,
}

#[derive(Serialize, Deserialize)]
pub struct Consequence {
    pub instance: usize,
    pub depth: usize,
    pub certain: bool,
    pub likely: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Origin {
    pub kind: OriginKind,
    pub text: Sentence,
    pub place: Option<Place>,
    pub last_line: Option<usize>,
    pub instance: Option<usize>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OriginKind {
    Edit,
    Input,
    Unapplied,
    Data,
    Drift,
    Taint,
    Request,
    Volatile,
    Provider,
    Unknown,
}

#[derive(Serialize, Deserialize)]
pub struct OriginRef {
    pub origin: usize,
    pub certain: bool,
    pub likely: bool,
}
