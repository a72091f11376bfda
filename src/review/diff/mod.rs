//! The attribute diff of one object, as lines ready to show.

mod line;
mod strings;
#[cfg(test)]
mod tests;
mod writer;

use macro_rules_attribute::apply;

pub use line::{Content, DiffLine, Mark, Role};

use crate::plan::Path;
use crate::secret::Redacted;
use crate::showable;

/// Lines in reading order: forcing attributes first, then edits, then effects, then what is unchanged.
#[apply(showable!)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diff(pub Vec<DiffLine>);

impl Diff {
    pub fn of(values: &Redacted, forcing: &[Path], replaced: bool) -> Self {
        Self(writer::lines(values.before(), values.after(), forcing, replaced))
    }
}
