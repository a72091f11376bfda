//! Places in the sources, and remarks that point at one.

use macro_rules_attribute::apply;

use crate::secret::{Sentence, Shown};
use crate::showable;

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    pub text: Sentence,
    pub place: Option<Place>,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub file: Shown,
    pub line: usize,
    /// The expression there, redacted and cut to a few lines. May be empty.
    pub excerpt: Shown,
}
