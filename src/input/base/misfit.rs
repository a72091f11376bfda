//! Says why a diff or a base folder cannot be used with these sources. It quotes neither.

use crate::input::InputError;
use crate::prose::Draft;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DiffFault {
    /// The lines of a hunk are not at or near this line.
    Differs(i64),
    Reversed,
    Missing,
    NotDeleted,
    Opaque,
    Ambiguous,
    Homeless,
}

const SAME_COMMIT: &str = "Give the sources that the plan was made from, and the diff that leads \
    to them: `git diff --merge-base origin/main`.";
const FROM_THE_ROOT: &str = "Make the diff at the repository's root, and give that whole folder.";

impl DiffFault {
    /// `file` is named as the diff names it.
    pub fn about(self, diff: &str, file: &str) -> InputError {
        let (before, after, remedy) = match self {
            DiffFault::Differs(line) => (
                "the lines that it leaves in ",
                format!(" are not there, at line {line}."),
                SAME_COMMIT,
            ),
            DiffFault::Reversed => (
                "it is reversed, or they are older than it, since ",
                " is as on its old side.".into(),
                "Give the sources as they are after the change, or swap the two sides of the diff.",
            ),
            DiffFault::Missing => ("it edits ", ", which they lack.".into(), SAME_COMMIT),
            DiffFault::NotDeleted => {
                ("it removes ", ", which they still have.".into(), SAME_COMMIT)
            }
            DiffFault::Opaque => (
                "it leaves out the old content of ",
                ".".into(),
                "Make it with `git diff --text` or `diff -ruN`, or give the base folder instead.",
            ),
            DiffFault::Ambiguous => {
                ("its ", " fits several of their folders.".into(), FROM_THE_ROOT)
            }
            DiffFault::Homeless => {
                ("nothing shows where among them ", " used to be.".into(), FROM_THE_ROOT)
            }
        };
        let start = Draft::new("The diff in ").code(diff).words(" does not fit the sources: ");
        let problem = start.words(before).code(file).words(after);
        InputError { problem, remedy: Draft::marked(remedy) }
    }
}

pub fn unrelated_folder(folder: &str) -> InputError {
    InputError {
        problem: base_folder(folder).words(" has no configuration in common with the sources."),
        remedy: Draft::new("Give the folder of the sources as it was before the change."),
    }
}

pub fn ambiguous_folder(folder: &str) -> InputError {
    InputError {
        problem: base_folder(folder).words(" fits the sources in several places."),
        remedy: Draft::new("Give the base and the sources from the same level."),
    }
}

pub fn values_not_given(folder: &str, file: &str) -> InputError {
    let problem = base_folder(folder).words(" has ").code(file);
    InputError {
        problem: problem.words(", and the sources do not show whether it is still there."),
        remedy: Draft::new("Give their whole folder, not single files or a saved plan alone."),
    }
}

fn base_folder(folder: &str) -> Draft {
    Draft::new("The base folder ").code(if folder.is_empty() { "." } else { folder })
}
