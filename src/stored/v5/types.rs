//! The JSON of format version 5, which adds to version 4 whether a plan is whole, its actions, and
//! more of a comparison. Reports and links in the world hold it, so it never changes.

use serde::{Deserialize, Serialize};

pub use crate::stored::v4::types::{
    Acceptance, Action, Cause, CauseKind, Certainty, Concern, Consequence, Content, Diff, DiffLine,
    Drift, Edit, EditedFile, Edits, Effect, Finding, Fix, Instance, Lines, Mark, Module, Note,
    Order, Origin, OriginKind, OriginRef, Output, Place, Problem, ProblemKind, Reason, Resource,
    Role, Root, RootRef, Sentence, Severity, Snippet, SourceLine, Span, Summary,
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
    pub partial: bool,
    pub invocations: Vec<Text>,
    pub notices: Vec<Sentence>,
    pub wants_sources: bool,
    pub would_settle: Option<Sentence>,
    pub modules: Vec<Module>,
    pub resources: Vec<Resource>,
    pub instances: Vec<Instance>,
    pub reasons: Vec<Reason>,
    pub roots: Vec<Root>,
    pub origins: Vec<Origin>,
    pub edits: Option<Edits>,
    pub findings: Vec<Finding>,
    pub acceptances: Vec<Acceptance>,
    pub focus: Option<usize>,
    pub outputs: Vec<Output>,
    pub drift: Vec<Drift>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub earlier: usize,
    pub later: usize,
    pub order_is_guess: bool,
    pub verdict: Text,
    pub notes: Vec<Sentence>,
    pub replacements: Vec<Compared>,
    pub deletions: Vec<Compared>,
    pub findings: Vec<Compared>,
}

#[derive(Serialize, Deserialize)]
pub struct Compared {
    pub status: Status,
    pub address: Text,
    pub kind: Option<(Text, Text)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    New,
    Destroyed,
    Replaced,
    Unknown,
    Missing,
    Gone,
    Unchanged,
}
