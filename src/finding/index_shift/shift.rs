//! The instances of one `count`, and how their values move between its indexes.

use crate::plan::{InstanceId, Path};

/// An address around its innermost `count` index, which may be a module's.
pub type Family<'a> = (&'a str, &'a str);

/// Each instance with its index.
pub type Members = Vec<(usize, InstanceId)>;

/// The instances of one family, and how their values move.
pub struct Shift<'a> {
    pub family: Family<'a>,
    /// By rising index.
    pub members: Members,
    pub path: Path,
    pub slide: Slide,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slide {
    /// The old and the new index of each value that stays in the list.
    pub kept: Vec<(usize, usize)>,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
}
