//! What the terminal, the comment and a report's summary say, in order, before any markup.
//! Its length depends on [`Limits`], not on the size of the plan.

mod changes;
mod detail;
mod edits;
mod fold;
mod origins;
mod overview;
mod pull_request;
mod roots;
mod tree;
mod warnings;

pub use detail::{details, explanation};
pub use fold::{Block, block};
pub use overview::headline;

use crate::order::Ordered;
use crate::prose::counted;
use crate::review::{Action, DiffLine, Instance, Note, Place, PlanReview, Review, Severity};
use crate::secret::{Sentence, Shown, shown};

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Entries in a section. The trees beneath the roots may have four times as many rows in all.
    pub entries: usize,
    /// Reasons or names in one row of changes.
    pub details: usize,
    /// Sentences or names in a finding or an error.
    pub sentences: usize,
    /// Lines of a diff or a fix.
    pub lines: usize,
    pub folding: Folding,
}

/// Which instances share a row, if they change alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    None,
    /// Those that differ only in their keys.
    ByBlock,
    /// Those of one type and name, in whatever module.
    AcrossModules,
}

impl Limits {
    pub const BRIEF: Self =
        Self { entries: 20, details: 5, sentences: 10, lines: 150, folding: Folding::ByBlock };
    pub const NONE: Self = Self {
        entries: usize::MAX,
        details: usize::MAX,
        sentences: usize::MAX,
        lines: usize::MAX,
        folding: Folding::None,
    };

    pub fn abridges(self) -> bool {
        self.folding != Folding::None
    }
}

/// One plan, or the overview of several. Sentences within refer to `plan`.
pub struct Part<'a> {
    pub plan: &'a PlanReview,
    /// The plan's name, where there are several.
    pub name: Option<&'a str>,
    pub verdict: String,
    pub tally: Vec<(Marker, String)>,
    pub sections: Vec<Section<'a>>,
}

/// Most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Plans,
    Comparison,
    Notices,
    Problems,
    Findings,
    Accepted,
    Edits,
    Unrelated,
    UnmatchedChanges,
    Origins,
    Roots,
    Unexplained,
    Deletes,
    Harmless,
    UnmatchedEdits,
    Reads,
    Drift,
    Others,
    Outputs,
}

impl Topic {
    pub fn title(self) -> Option<&'static str> {
        Some(match self {
            Topic::Plans | Topic::Notices => return None,
            Topic::Problems => "Errors and warnings",
            Topic::Findings => "Findings",
            Topic::Accepted => "Accepted",
            Topic::Edits => "What the edits cause",
            Topic::Unrelated => "Not from this pull request",
            Topic::UnmatchedChanges => "Changes that are not matched to the diff",
            Topic::Harmless => "Harmless edits, which change no resource",
            Topic::UnmatchedEdits => "Edits that are not matched to a change",
            Topic::Origins => "Where the changes start",
            Topic::Roots => "Why resources are replaced",
            Topic::Unexplained => "Replaced for a cause that the input does not settle",
            Topic::Deletes => "Destroyed",
            Topic::Comparison => "Comparison",
            Topic::Reads => "Read during apply",
            Topic::Drift => "Changed outside Terraform",
            Topic::Others => "Other changes",
            Topic::Outputs => "Outputs",
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Topic::Plans => "plan",
            Topic::Notices => "notice",
            Topic::Problems => "message",
            Topic::Findings => "finding",
            Topic::Accepted => "acceptance",
            Topic::Edits | Topic::Harmless | Topic::UnmatchedEdits => "edit",
            Topic::Origins | Topic::Unrelated | Topic::UnmatchedChanges => "origin",
            Topic::Roots => "root cause",
            Topic::Unexplained => "replacement",
            Topic::Deletes => "deletion",
            Topic::Comparison => "comparison",
            Topic::Reads => "read",
            Topic::Drift => "outside change",
            Topic::Others => "change",
            Topic::Outputs => "output",
        }
    }
}

pub struct Section<'a> {
    pub topic: Topic,
    pub entries: Vec<Entry<'a>>,
    /// How many things beyond the limit have no entry.
    pub left_out: usize,
}

pub struct Entry<'a> {
    pub rows: Vec<Row<'a>>,
    /// How many things it stands for.
    pub count: usize,
}

pub struct Row<'a> {
    /// Of the item that it is, or that it belongs to. Items go one deeper at a time.
    pub depth: usize,
    pub content: Line<'a>,
    pub place: Option<&'a Place>,
}

pub enum Line<'a> {
    Item(Marker, Sentence),
    Text(Sentence),
    /// Text that a reader in a hurry can skip.
    Aside(Sentence),
    Code(Code<'a>),
    /// Code that is too long to stand between the reader and the causes.
    Tucked(Code<'a>),
    Diff(Vec<&'a DiffLine>),
}

pub struct Code<'a> {
    pub language: &'static str,
    pub lines: Vec<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Action(Action, &'static str),
    Severity(Severity),
    Plain,
}

impl Marker {
    fn of(instance: &Instance) -> Self {
        Marker::Action(instance.action, instance.symbol())
    }

    fn action(action: Action) -> Self {
        Marker::Action(action, action.symbol())
    }

    /// Only what loses something stands out.
    pub fn is_loud(self) -> bool {
        matches!(
            self,
            Marker::Action(Action::Replace | Action::Delete, _)
                | Marker::Severity(Severity::Danger | Severity::Warning)
        )
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Marker::Action(Action::NoOp, _) => "=",
            Marker::Action(_, symbol) => symbol,
            Marker::Severity(Severity::Danger) => "!!",
            Marker::Severity(Severity::Warning) => "!",
            Marker::Severity(Severity::Note) => "i",
            Marker::Plain => "*",
        }
    }
}

impl<'a> Row<'a> {
    fn new(depth: usize, content: Line<'a>) -> Self {
        Self { depth, content, place: None }
    }

    fn item(depth: usize, marker: Marker, text: Sentence) -> Self {
        Self::new(depth, Line::Item(marker, text))
    }

    fn text(depth: usize, text: Sentence) -> Self {
        Self::new(depth, Line::Text(text))
    }

    fn aside(depth: usize, text: Sentence) -> Self {
        Self::new(depth, Line::Aside(text))
    }

    /// A name that a value passes through.
    fn hop(note: &'a Note) -> Self {
        Self::aside(0, Sentence::new("→ ").then(note.text.clone())).at(&note.place)
    }

    fn at(self, place: &'a Option<Place>) -> Self {
        Self { place: place.as_ref(), ..self }
    }

    /// "… and 3 more reasons", unless there are none.
    fn more(depth: usize, count: usize, noun: &'static str) -> Option<Self> {
        (count > 0).then(|| Self::aside(depth, Sentence::new(and_more(count, noun))))
    }

    /// The count of the candidates that stand behind an answer, unless there are none.
    fn folded(depth: usize, count: usize, noun: &'static str) -> Option<Self> {
        (count > 0).then(|| Self::aside(depth, Sentence::new(shown!("({})", counted(count, noun)))))
    }

    fn into_item(self) -> Self {
        match self.content {
            Line::Text(text) | Line::Aside(text) => {
                Self { content: Line::Item(Marker::Plain, text), ..self }
            }
            _ => self,
        }
    }
}

pub fn and_more(count: usize, noun: &'static str) -> Shown {
    shown!("… and {}", counted(count, noun).more())
}

impl<'a> Section<'a> {
    /// One entry for each of the first things.
    fn listing<T>(
        topic: Topic,
        things: impl IntoIterator<Item = T>,
        limits: Limits,
        rows: impl FnMut(T) -> Vec<Row<'a>>,
    ) -> Self {
        let mut things = things.into_iter();
        let shown = things.by_ref().take(limits.entries).map(rows);
        let entries = shown.map(|rows| Entry { rows, count: 1 }).collect();
        Self { topic, entries, left_out: things.count() }
    }

    /// One entry for each of the first groups.
    fn grouping<T>(
        topic: Topic,
        groups: &[Vec<T>],
        limits: Limits,
        mut rows: impl FnMut(&[T]) -> Vec<Row<'a>>,
    ) -> Self {
        let (shown, rest) = groups.split_at(groups.len().min(limits.entries));
        let entries = shown.iter().map(|group| Entry { rows: rows(group), count: group.len() });
        Self { topic, entries: entries.collect(), left_out: rest.iter().map(Vec::len).sum() }
    }
}

/// The overview if there are several plans, then each plan, starting with the one that matters most.
pub fn parts(review: &Review, limits: Limits) -> Vec<Part<'_>> {
    let mut parts = match review.plans.as_slice() {
        [plan] => vec![part(plan, review.notices.iter().chain(&plan.notices), limits)],
        plans => {
            let others = (0..plans.len()).filter(|&position| position != review.opening_plan);
            let is_earlier = |position| review.comparisons.iter().any(|it| it.earlier == position);
            let others = others.ordered_by_key(|&position| is_earlier(position));
            let named = [review.opening_plan].into_iter().chain(others).map(|position| {
                let plan = &plans[position];
                Part { name: Some(&plan.name), ..part(plan, &plan.notices, limits) }
            });
            [overview::part(review, limits)].into_iter().chain(named).collect()
        }
    };
    for part in &mut parts {
        part.sections.retain(|section| !section.entries.is_empty());
    }
    parts
}

fn part<'a>(
    plan: &'a PlanReview,
    notices: impl IntoIterator<Item = &'a Sentence>,
    limits: Limits,
) -> Part<'a> {
    let mut sections = vec![
        warnings::notices(notices, plan.would_settle.as_ref(), limits),
        warnings::problems(plan, limits),
        warnings::findings(plan, limits),
        warnings::acceptances(plan, limits),
    ];
    match &plan.edits {
        Some(edits) => sections.extend(pull_request::sections(plan, edits, limits)),
        None => sections.push(origins::section(plan, limits)),
    }
    sections.extend([
        roots::section(plan, limits),
        changes::section(plan, Topic::Unexplained, limits),
        changes::section(plan, Topic::Deletes, limits),
        changes::section(plan, Topic::Reads, limits),
        changes::drift(plan, limits),
        changes::section(plan, Topic::Others, limits),
        changes::outputs(plan, limits),
    ]);
    let tally = overview::tally(plan.summary);
    Part { plan, name: None, verdict: plan.verdict.to_string(), tally, sections }
}
