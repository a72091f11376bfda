//! A finding as plain data.

use macro_rules_attribute::apply;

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
    /// False if the loss, failure or outage that it tells of turns on what the plan does not show.
    pub is_certain: bool,
    /// Makes sense alone.
    pub title: Sentence,
    /// What to say where there is room for a line or two. If it is empty, the title says that.
    pub gist: Vec<Clause>,
    pub evidence: Vec<Sentence>,
    /// The instances that it concerns.
    pub instances: Vec<InstanceId>,
    /// Other instances on which to show it: for `left_behind`, the replaced parent.
    pub related: Vec<InstanceId>,
    /// `(parent, child)`: the child goes when the parent is replaced. Drawn in the Causes view.
    pub attachments: Vec<(InstanceId, InstanceId)>,
    pub fixes: Vec<Fix>,
    /// The other kinds that this one message stands for.
    pub also: Vec<Concern>,
}

/// Words about some instances. Each output puts their names in front, as short as it needs them.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub instances: Vec<InstanceId>,
    pub words: Sentence,
}

/// A kind of finding, and the instances that have it.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Concern {
    pub kind: Shown,
    pub instances: Vec<InstanceId>,
}

/// Least severe first.
#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
#[derive(Clone, Debug, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum Snippet {
    Hcl(Shown),
    Shell(Shown),
}

impl Finding {
    /// The caller of each check fills in the kind, and the label unless it has one.
    pub(super) fn new(severity: Severity, title: Sentence, instances: Vec<InstanceId>) -> Self {
        Self {
            kind: Shown::default(),
            label: Shown::default(),
            severity,
            is_certain: true,
            title,
            gist: Vec::new(),
            evidence: Vec::new(),
            instances,
            related: Vec::new(),
            attachments: Vec::new(),
            fixes: Vec::new(),
            also: Vec::new(),
        }
    }

    /// Each kind that it counts as, its own first, with the instances that have it.
    pub fn concerns(&self) -> impl Iterator<Item = (&Shown, &[InstanceId])> {
        let others = self.also.iter().map(|it| (&it.kind, &it.instances[..]));
        [(&self.kind, &self.instances[..])].into_iter().chain(others)
    }

    pub(super) fn because(mut self, evidence: impl IntoIterator<Item = Sentence>) -> Self {
        self.evidence.extend(evidence);
        self
    }

    /// Adds a clause to its gist.
    pub(super) fn saying(mut self, instances: Vec<InstanceId>, words: Sentence) -> Self {
        self.gist.push(Clause { instances, words });
        self
    }

    /// Ends the sentence of its gist, or else of its title, for another to follow.
    pub(super) fn saying_next(self, instances: Vec<InstanceId>, words: Sentence) -> Self {
        let start = if self.gist.is_empty() { self.title.clone() } else { Sentence::default() };
        self.saying(Vec::new(), start.words(". ")).saying(instances, words)
    }

    pub(super) fn fix(self, advice: Sentence, snippet: Option<Snippet>) -> Self {
        self.fixes([Fix { advice, snippet }])
    }

    pub(super) fn fixes(mut self, fixes: impl IntoIterator<Item = Fix>) -> Self {
        self.fixes.extend(fixes);
        self
    }

    pub(super) fn related(mut self, related: impl IntoIterator<Item = InstanceId>) -> Self {
        self.related.extend(related);
        self
    }

    /// It also counts as `kind` for these instances, if there are any.
    pub(super) fn also(mut self, kind: impl Into<Shown>, instances: Vec<InstanceId>) -> Self {
        let kind = kind.into();
        match self.also.iter_mut().find(|known| known.kind == kind) {
            Some(known) => known.instances.extend(instances),
            None if instances.is_empty() => {}
            None => self.also.push(Concern { kind, instances }),
        }
        self
    }
}

impl Fix {
    pub(super) fn words(advice: Sentence) -> Self {
        Self { advice, snippet: None }
    }

    /// With one more sentence of advice.
    pub(super) fn and(self, more: Sentence) -> Self {
        Self { advice: self.advice.words(" ").then(more), ..self }
    }
}
