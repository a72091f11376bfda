//! The edits of a pull request, with what each causes, and the lines that show them.

use macro_rules_attribute::apply;

use super::{InstanceId, Note, OriginId};
use crate::secret::{Shown, Span};
use crate::showable;

/// A position in [`Edits::list`].
pub type EditId = usize;

#[apply(showable!)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edits {
    /// There was a diff but no sources, so nothing is certain, and no edit is known to be harmless.
    pub is_guess: bool,
    /// The plan may lack changes, so no edit is known to be harmless either.
    pub is_partial: bool,
    /// In the order of their files and lines.
    pub list: Vec<Edit>,
    pub files: Vec<EditedFile>,
    /// How many more files differ, which this plan's configuration does not read.
    pub unread_files: usize,
}

/// One difference between the base and the sources.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// It has the sentence, and the changes that list it say how sure that is.
    pub origin: OriginId,
    /// `storage_encrypted`: what is edited, short enough for a node of the graph.
    pub label: Shown,
    /// It has at least one of these.
    pub old: Option<Lines>,
    pub new: Option<Lines>,
    /// Each comes after the one that it follows from. Empty if the edit changes no resource.
    pub effects: Vec<Effect>,
    /// Of a module's version: what differs between the two, what matters to this plan first.
    pub inside: Vec<Note>,
}

#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lines {
    /// A position in [`Edits::files`].
    pub file: usize,
    pub first: usize,
    pub last: usize,
}

/// How an edit reaches one change.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub instance: InstanceId,
    /// The effect that this one follows from. `None` if the edit reaches it directly.
    pub after: Option<InstanceId>,
    /// The argument that it arrives by, such as `user_data` or `replace_triggered_by`. May be empty.
    pub through: Shown,
    /// The names that the value passes on its way from the edit, if it arrives directly.
    pub route: Vec<Note>,
    /// The edit does not cause it alone, only with the others that the change lists.
    pub needs_others: bool,
    /// The instance has its action for another reason. The edit only changes a value beside that,
    /// so the change does not list it as an origin.
    pub is_beside: bool,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct EditedFile {
    pub path: Shown,
    /// Where it was, if it is renamed.
    pub old_path: Option<Shown>,
    /// What differs, with a little around it. A jump in the numbers starts another hunk.
    pub lines: Vec<SourceLine>,
}

/// A removed line has only an old number, and an added one only a new number.
#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct SourceLine {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub text: Shown,
}

impl Edit {
    /// Where it stands now, or stood if it is removed.
    pub fn lines(&self) -> Lines {
        self.new.or(self.old).expect("an edit has a side")
    }

    /// Whether a line of the file at position `file` belongs to it.
    pub fn covers(&self, file: usize, line: &SourceLine) -> bool {
        let has = |lines: Option<Lines>, number: Option<usize>| {
            let both = lines.zip(number);
            both.is_some_and(|(it, number)| {
                it.file == file && (it.first..=it.last).contains(&number)
            })
        };
        has(self.new, line.new) || has(self.old, line.old)
    }
}

/// Opens the step of a route at which a value leaves a module, whose name follows.
pub(super) const RETURNED_BY: &str = "returned by ";

impl Effect {
    /// The first module that hands the value back on its way here.
    pub fn relay(&self) -> Option<&Shown> {
        self.route.iter().find_map(|step| match &step.text.0[..] {
            [Span::Words(words), Span::Code(module), ..] if *words == RETURNED_BY => Some(module),
            _ => None,
        })
    }
}

impl Edits {
    /// Whether an edit without effects is known to change no resource.
    pub fn proves_harmless(&self) -> bool {
        !self.is_guess && !self.is_partial
    }

    pub fn of_origin(&self, origin: OriginId) -> Option<(EditId, &Edit)> {
        self.list.iter().enumerate().find(|(_, edit)| edit.origin == origin)
    }
}
