//! Parts, sections and rows: what an outline is made of.

use crate::prose::counted;
use crate::review::{Action, DiffLine, Instance, Note, Place, PlanReview, Severity};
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
pub struct Chapter<'a> {
    pub plan: &'a PlanReview,
    pub is_overview: bool,
    /// The plan's name, where there are several.
    pub name: Option<&'a str>,
    pub verdict: String,
    pub tally: Vec<(Marker, String)>,
    /// As Terraform sums the plan up. Without its `Plan:`, which would make this read as a plan.
    pub own_counts: Option<String>,
    pub sections: Vec<Section<'a>>,
}

/// Most important first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Plans,
    Comparison,
    Lead,
    Notices,
    Problems,
    Accepted,
    Edits,
    Unrelated,
    UnmatchedChanges,
    Origins,
    Roots,
    Unexplained,
    Deletes,
    Findings,
    Harmless,
    UnmatchedEdits,
    Reads,
    Drift,
    Others,
}

impl Topic {
    pub fn title(self) -> Option<&'static str> {
        Some(match self {
            Topic::Plans | Topic::Lead | Topic::Notices => return None,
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
        })
    }

    pub fn noun(self) -> &'static str {
        match self {
            Topic::Plans => "plan",
            Topic::Lead => "point",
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
    pub content: RowContent<'a>,
    pub place: Option<&'a Place>,
}

pub enum RowContent<'a> {
    Item(Marker, Sentence),
    /// An item with a label, which may be empty. The labels of a section stand in a column.
    Point(Marker, Shown, Sentence),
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
    pub(super) fn of(instance: &Instance) -> Self {
        Marker::Action(instance.action, instance.symbol())
    }

    pub(super) fn action(action: Action) -> Self {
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

impl RowContent<'_> {
    pub(super) fn sentence_mut(&mut self) -> Option<&mut Sentence> {
        match self {
            RowContent::Item(_, text)
            | RowContent::Point(_, _, text)
            | RowContent::Text(text)
            | RowContent::Aside(text) => Some(text),
            RowContent::Code(_) | RowContent::Tucked(_) | RowContent::Diff(_) => None,
        }
    }
}

impl<'a> Row<'a> {
    pub(super) fn new(depth: usize, content: RowContent<'a>) -> Self {
        Self { depth, content, place: None }
    }

    pub(super) fn item(depth: usize, marker: Marker, text: Sentence) -> Self {
        Self::new(depth, RowContent::Item(marker, text))
    }

    pub(super) fn text(depth: usize, text: Sentence) -> Self {
        Self::new(depth, RowContent::Text(text))
    }

    pub(super) fn aside(depth: usize, text: Sentence) -> Self {
        Self::new(depth, RowContent::Aside(text))
    }

    /// A name that a value passes through.
    pub(super) fn hop(note: &'a Note) -> Self {
        Self::aside(0, Sentence::new("→ ").then(note.text.clone())).at(&note.place)
    }

    pub(super) fn at(self, place: &'a Option<Place>) -> Self {
        Self { place: place.as_ref(), ..self }
    }

    /// "… and 3 more reasons", unless there are none.
    pub(super) fn more(depth: usize, count: usize, noun: &'static str) -> Option<Self> {
        (count > 0).then(|| Self::aside(depth, Sentence::new(and_more(count, noun))))
    }

    /// The count of the candidates that stand behind an answer, unless there are none.
    pub(super) fn folded(depth: usize, count: usize, noun: &'static str) -> Option<Self> {
        (count > 0).then(|| Self::aside(depth, Sentence::new(shown!("({})", counted(count, noun)))))
    }

    pub(super) fn into_item(self) -> Self {
        match self.content {
            RowContent::Text(text) | RowContent::Aside(text) => {
                Self { content: RowContent::Item(Marker::Plain, text), ..self }
            }
            _ => self,
        }
    }
}

pub fn and_more(count: usize, noun: &'static str) -> Shown {
    shown!("… and {}", counted(count, noun).more())
}

pub fn more(count: usize) -> Sentence {
    Sentence::new(shown!("{} more", count))
}

impl<'a> Section<'a> {
    pub(super) fn whole(topic: Topic, entries: impl IntoIterator<Item = Vec<Row<'a>>>) -> Self {
        Self::listing(topic, entries, Limits::NONE, |rows| rows)
    }

    /// One entry for each of the first things.
    pub(super) fn listing<T>(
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
    pub(super) fn grouping<T>(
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
