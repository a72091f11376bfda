//! A finding as plain data.

use macro_rules_attribute::apply;
use serde::Serialize;

use crate::plan::InstanceId;
use crate::secret::{Sentence, Shown};
use crate::showable;

/// One warning. Repeats are grouped, so it may concern many instances.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// The stable name that `--fail-on` and the JSON output use, such as `left_behind`.
    pub kind: Shown,
    /// The same for people: "Left behind".
    pub label: Shown,
    pub severity: Severity,
    /// Makes sense alone.
    pub title: Sentence,
    pub evidence: Vec<Sentence>,
    /// The instances that it concerns.
    pub instances: Vec<InstanceId>,
    /// Other instances on which to show it: for `left_behind`, the replaced parent.
    pub related: Vec<InstanceId>,
    /// `(parent, child)`: the child goes when the parent is replaced. Drawn in the Causes view.
    pub attachments: Vec<(InstanceId, InstanceId)>,
    pub fixes: Vec<Fix>,
}

/// Least severe first.
#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Note,
    Warning,
    Danger,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub advice: Sentence,
    /// Ready to copy.
    pub snippet: Option<Snippet>,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Snippet {
    Hcl(Shown),
    Shell(Shown),
}

impl Finding {
    /// The kind and its label are filled in by the caller of each check.
    pub(super) fn new(severity: Severity, title: Sentence, instances: Vec<InstanceId>) -> Self {
        Self {
            kind: Shown::default(),
            label: Shown::default(),
            severity,
            title,
            evidence: Vec::new(),
            instances,
            related: Vec::new(),
            attachments: Vec::new(),
            fixes: Vec::new(),
        }
    }

    pub(super) fn because(mut self, evidence: impl IntoIterator<Item = Sentence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    pub(super) fn fix(mut self, advice: Sentence, snippet: Option<Snippet>) -> Self {
        self.fixes.push(Fix { advice, snippet });
        self
    }

    pub(super) fn related(mut self, related: impl IntoIterator<Item = InstanceId>) -> Self {
        self.related.extend(related);
        self
    }
}
