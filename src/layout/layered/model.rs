//! What is laid out, and the result.

use crate::layout::{Point, Rect, Size};

/// The room at the top of a box for its heading.
pub const HEADING_HEIGHT: i32 = 26;

pub struct Figure {
    /// Comes earlier in the list. The first block is the canvas, and its own parent.
    pub parent: usize,
    /// Every box but the canvas has something in it.
    pub is_box: bool,
    /// Of a box, only the least width counts.
    pub size: Size,
}

/// Joins two different nodes.
#[derive(Clone, Copy)]
pub struct Wire {
    pub from: usize,
    pub to: usize,
    /// Links from one node that have the same bundle share a trunk.
    pub bundle: u8,
}

pub struct Drawing {
    pub frames: Vec<Rect>,
    /// The first column of each block.
    pub columns: Vec<usize>,
    /// For each link, its corners from start to end.
    pub routes: Vec<Vec<Point>>,
}

/// The first and last column of a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ColumnRange {
    pub first: usize,
    pub last: usize,
}

impl ColumnRange {
    pub const EMPTY: Self = Self { first: usize::MAX, last: 0 };

    pub fn single(column: usize) -> Self {
        Self { first: column, last: column }
    }

    pub fn join(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    pub fn columns(self) -> std::ops::RangeInclusive<usize> {
        self.first..=self.last
    }
}

/// A block's parent, that one's, and so on up to the canvas.
pub(super) fn ancestors(blocks: &[Figure], block: usize) -> impl Iterator<Item = usize> {
    let parent = |&at: &usize| (at != 0).then(|| blocks[at].parent);
    std::iter::successors(parent(&block), parent)
}
