//! The fields of `--format json`. Fields may be added, but none may be renamed or removed.

use serde::Serialize;

use crate::review::{
    Action, CauseKind, Certainty, Order, OriginKind, ProblemKind, Severity, Snippet, Status,
    Summary,
};

#[derive(Serialize)]
pub struct Document<'a> {
    pub format_version: u32,
    pub plans: Vec<Plan<'a>>,
    pub comparisons: Vec<Comparison<'a>>,
    pub notices: Vec<String>,
    pub values_shown: bool,
    pub link: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Plan<'a> {
    pub name: &'a str,
    pub tool_version: Option<&'a str>,
    pub verdict: &'a str,
    pub errored: bool,
    pub partial: bool,
    pub invocations: Vec<&'a str>,
    pub summary: Summary,
    pub notices: Vec<String>,
    pub problems: Vec<Problem<'a>>,
    pub findings: Vec<Finding<'a>>,
    pub finding_details: Vec<FindingDetail<'a>>,
    pub acceptances: Vec<Acceptance<'a>>,
    pub would_settle: Option<String>,
    pub origins: Vec<Origin<'a>>,
    pub edits: Option<Edits<'a>>,
    pub roots: Vec<Root<'a>>,
    pub replacements: Vec<Change<'a>>,
    pub other_changes: Vec<Change<'a>>,
    pub outputs: Vec<Output<'a>>,
    pub drift: Vec<Drift<'a>>,
}

#[derive(Serialize)]
pub struct Change<'a> {
    pub address: &'a str,
    pub action: Action,
    pub order: Option<Order>,
    pub deposed: Option<&'a str>,
    pub real_name: Option<&'a str>,
    pub moved_from: Option<&'a str>,
    pub imported: bool,
    pub reasons: Vec<Reason<'a>>,
    pub causes: Vec<Cause<'a>>,
    pub roots: Vec<RootRef<'a>>,
    pub origins: Vec<OriginRef>,
    pub notes: Vec<Note<'a>>,
    pub diff: Vec<String>,
}

#[derive(Serialize)]
pub struct Reason<'a> {
    pub text: String,
    pub certainty: Certainty,
    pub likely: bool,
    pub place: Option<Place<'a>>,
    pub cause: Option<&'a str>,
    pub route: Vec<Note<'a>>,
}

#[derive(Serialize)]
pub struct Note<'a> {
    pub text: String,
    pub place: Option<Place<'a>>,
}

#[derive(Serialize)]
pub struct Place<'a> {
    pub file: &'a str,
    pub line: usize,
    pub excerpt: &'a str,
}

#[derive(Serialize)]
pub struct Cause<'a> {
    pub address: &'a str,
    pub certain: bool,
    pub likely: bool,
    pub certainty: Certainty,
    pub kind: CauseKind,
}

#[derive(Serialize)]
pub struct RootRef<'a> {
    pub address: &'a str,
    pub certain: bool,
    pub likely: bool,
}

#[derive(Serialize)]
pub struct Origin<'a> {
    pub kind: OriginKind,
    pub text: String,
    pub file: Option<&'a str>,
    pub old_lines: Option<[usize; 2]>,
    pub new_lines: Option<[usize; 2]>,
}

#[derive(Serialize)]
pub struct Edits<'a> {
    pub is_guess: bool,
    pub is_partial: bool,
    pub list: Vec<Edit<'a>>,
    pub unread_files: usize,
    pub unrelated_changes: Vec<&'a str>,
}

#[derive(Serialize)]
pub struct Edit<'a> {
    pub origin: usize,
    pub harmless: bool,
    pub effects: Vec<Effect<'a>>,
    pub inside: Vec<Note<'a>>,
}

#[derive(Serialize)]
pub struct Effect<'a> {
    pub address: &'a str,
    pub after: Option<&'a str>,
    pub through: &'a str,
    pub route: Vec<Note<'a>>,
    pub needs_others: bool,
    pub is_beside: bool,
}

#[derive(Serialize)]
pub struct OriginRef {
    pub origin: usize,
    pub certain: bool,
    pub likely: bool,
}

#[derive(Serialize)]
pub struct Root<'a> {
    pub address: &'a str,
    pub certain: bool,
    pub likely: bool,
    pub change: String,
    pub impact: String,
    pub replacements: usize,
}

#[derive(Serialize)]
pub struct Finding<'a> {
    pub kind: &'a str,
    pub address: Option<&'a str>,
    pub severity: Severity,
    /// A position in `finding_details`, which keeps the output linear when a finding is widespread.
    pub detail: usize,
    pub accepted: bool,
}

#[derive(Serialize)]
pub struct Acceptance<'a> {
    pub kind: &'a str,
    pub addresses: Vec<&'a str>,
    pub reason: Option<&'a str>,
    pub file: Option<&'a str>,
    pub line: Option<usize>,
}

#[derive(Serialize)]
pub struct FindingDetail<'a> {
    pub kind: &'a str,
    pub also: Vec<&'a str>,
    pub severity: Severity,
    pub title: String,
    pub evidence: Vec<String>,
    pub fixes: Vec<Fix<'a>>,
}

#[derive(Serialize)]
pub struct Fix<'a> {
    pub advice: String,
    #[serde(flatten)]
    pub snippet: Option<&'a Snippet>,
}

#[derive(Serialize)]
pub struct Problem<'a> {
    pub kind: ProblemKind,
    pub summary: &'a str,
    pub detail: &'a str,
    pub address: Option<&'a str>,
    pub place: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Output<'a> {
    pub name: &'a str,
    pub action: Action,
    pub diff: Vec<String>,
}

#[derive(Serialize)]
pub struct Drift<'a> {
    pub address: &'a str,
    pub deleted: bool,
    pub noise: bool,
    pub diff: Vec<String>,
}

#[derive(Serialize)]
pub struct Comparison<'a> {
    pub earlier: usize,
    pub later: usize,
    pub order_is_guess: bool,
    pub verdict: &'a str,
    pub notes: Vec<String>,
    pub replacements: Vec<Compared<'a>>,
    pub deletions: Vec<Compared<'a>>,
    pub findings: Vec<Compared<'a>>,
}

#[derive(Serialize)]
pub struct Compared<'a> {
    pub status: Status,
    pub address: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<&'a str>,
}
