//! The JSON of format version 3, which adds the edits of a pull request to version 2.
//! Reports and links in the world hold it, so it never changes.

use serde::{Deserialize, Serialize};

pub use crate::stored::v2::types::{
    Action, Cause, CauseKind, Certainty, Compared, Comparison, Consequence, Content, Diff,
    DiffLine, Drift, Finding, Fix, Instance, Mark, Module, Note, Order, Origin, OriginKind,
    OriginRef, Output, Place, Problem, ProblemKind, Reason, Resource, Role, Root, RootRef,
    Sentence, Severity, Snippet, Span, Status, Summary,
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
    pub edits: Option<Edits>,
    pub findings: Vec<Finding>,
    pub focus: Option<usize>,
    pub outputs: Vec<Output>,
    pub drift: Vec<Drift>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize, Deserialize)]
pub struct Edits {
    pub is_guess: bool,
    pub is_partial: bool,
    pub list: Vec<Edit>,
    pub files: Vec<EditedFile>,
    pub unread_files: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Edit {
    pub origin: usize,
    pub label: Text,
    pub old: Option<Lines>,
    pub new: Option<Lines>,
    pub effects: Vec<Effect>,
    pub inside: Vec<Note>,
}

#[derive(Serialize, Deserialize)]
pub struct Lines {
    pub file: usize,
    pub first: usize,
    pub last: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Effect {
    pub instance: usize,
    pub after: Option<usize>,
    pub through: Text,
    pub route: Vec<Note>,
    pub needs_others: bool,
    pub is_beside: bool,
}

#[derive(Serialize, Deserialize)]
pub struct EditedFile {
    pub path: Text,
    pub old_path: Option<Text>,
    pub lines: Vec<SourceLine>,
}

#[derive(Serialize, Deserialize)]
pub struct SourceLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub text: Text,
}
