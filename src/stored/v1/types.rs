//! The JSON of format version 1. Reports and links in the world hold it, so it never changes.
//! Each name means what it did in the live review of that version.

use serde::{Deserialize, Serialize};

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
    pub modules: Vec<Module>,
    pub resources: Vec<Resource>,
    pub instances: Vec<Instance>,
    pub reasons: Vec<Reason>,
    pub roots: Vec<Root>,
    pub findings: Vec<Finding>,
    pub focus: Option<usize>,
    pub outputs: Vec<Output>,
    pub drift: Vec<Drift>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
pub struct Module {
    pub address: Text,
    pub name: Text,
    pub key: Text,
    pub parent: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub struct Resource {
    pub module: usize,
    pub is_data: bool,
    pub resource_type: Text,
    pub name: Text,
    pub instances: Vec<usize>,
    pub depends_on: Vec<usize>,
}

#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    DestroyFirst,
    CreateFirst,
    KeepOld,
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
    pub notes: Vec<Note>,
    pub diff: Diff,
    pub place: Option<Place>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    Possible,
    Deduced,
    Stated,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CauseKind {
    Trigger,
    Value,
    Deferral,
}

#[derive(Serialize, Deserialize)]
pub struct Cause {
    pub instance: usize,
    pub kind: CauseKind,
    pub certainty: Certainty,
}

#[derive(Serialize, Deserialize)]
pub struct RootRef {
    pub instance: usize,
    pub certain: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Reason {
    pub instance: usize,
    pub text: Sentence,
    pub certainty: Certainty,
    pub place: Option<Place>,
    pub route: Vec<Note>,
    pub cause: Option<Cause>,
    pub after: Vec<usize>,
    pub is_root: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Note {
    pub text: Sentence,
    pub place: Option<Place>,
}

#[derive(Serialize, Deserialize)]
pub struct Place {
    pub file: Text,
    pub line: usize,
    pub excerpt: Text,
}

#[derive(Serialize, Deserialize)]
pub struct Root {
    pub instance: usize,
    pub certain: bool,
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
}

#[derive(Serialize, Deserialize)]
pub struct Output {
    pub name: Text,
    pub action: Action,
    pub diff: Diff,
}

#[derive(Serialize, Deserialize)]
pub struct Drift {
    pub address: Text,
    pub instance: Option<usize>,
    pub deleted: bool,
    pub is_noise: bool,
    pub diff: Diff,
}

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub summary: Text,
    pub detail: Text,
    pub instance: Option<usize>,
    pub place: Option<Text>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    PlanError,
    ApplyError,
    FailedCheck,
    Warning,
}

#[derive(Serialize, Deserialize)]
pub struct Comparison {
    pub earlier: usize,
    pub later: usize,
    pub verdict: Text,
    pub replacements: Vec<Compared>,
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
    Gone,
    Unchanged,
}

#[derive(Serialize, Deserialize)]
pub struct Diff(pub Vec<DiffLine>);

#[derive(Serialize, Deserialize)]
pub struct DiffLine {
    pub depth: u16,
    pub mark: Mark,
    pub role: Role,
    pub key: Text,
    pub content: Content,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    Same,
    Added,
    Removed,
    Changed,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Forces,
    Forcing,
    Edit,
    Effect,
    Context,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Value(Text),
    Change { before: Text, after: Text },
    Bracket(Text),
    Folded { label: Text, lines: Text },
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub kind: Text,
    pub label: Text,
    pub severity: Severity,
    pub title: Sentence,
    pub evidence: Vec<Sentence>,
    pub instances: Vec<usize>,
    pub related: Vec<usize>,
    pub attachments: Vec<(usize, usize)>,
    pub fixes: Vec<Fix>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    Danger,
}

#[derive(Serialize, Deserialize)]
pub struct Fix {
    pub advice: Sentence,
    pub snippet: Option<Snippet>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Snippet {
    Hcl(Text),
    Shell(Text),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    Words(Text),
    Code(Text),
    Instance(u32),
}

#[derive(Serialize, Deserialize)]
pub struct Sentence(pub Vec<Span>);
