//! What a log puts after a plan's lines, such as how long each took.

use itertools::Itertools;

use super::anchor::{Anchor, AnchorKind};
use super::head;
use super::shape::{self, Shape};

/// Anything longer is no suffix.
const MAX_WIDTH: usize = 100;

/// A duration has a few forms, as in `59s` and `1m 2s`.
const MAX_SHAPES: usize = 4;

#[derive(Default)]
pub struct Suffix<'a> {
    shapes: Vec<Shape<'a>>,
    /// Only some lines have it, so only the tab before it tells it from the end of a value.
    is_sparse: bool,
}

impl<'a> Suffix<'a> {
    /// What follows the own text of these anchors.
    pub fn learn(anchors: &[(Anchor, &'a str)]) -> Self {
        let ends = anchors.iter().filter_map(|(it, line)| Some((it.kind, &line[it.end?..])));
        let is_suffix = |end: &str| (1..=MAX_WIDTH).contains(&end.trim().len());
        let is_sparse =
            ends.clone().filter(|(_, end)| is_suffix(end)).count() * 2 <= ends.clone().count();
        let examples =
            ends.filter(|(_, end)| is_suffix(end) && (!is_sparse || end.starts_with('\t')));
        let examples = examples.map(|(kind, end)| (kind, end.trim())).collect_vec();
        // What follows one kind of line alone may be a newer version's words.
        if examples.iter().all(|(kind, _)| *kind == examples[0].0 && *kind != AnchorKind::Member) {
            return Self::default();
        }
        let groups = shape::group(examples.into_iter().map(|(_, text)| ((), text)));
        Self {
            shapes: groups.into_iter().take(MAX_SHAPES).map(|(shape, _)| shape).collect(),
            is_sparse,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// With several forms, the number that ends a value must not pass for the start of a longer one.
    fn covers(&self, end: &str) -> bool {
        let is_digits =
            |text: &str| shape::value(text, 0).bytes().all(|byte| byte.is_ascii_digit());
        self.shapes.iter().any(|shape| {
            shape.covers(end)
                && (self.shapes.len() == 1 || is_digits(end) == shape.pieces[0].is_digits)
        })
    }

    pub fn take_off<'t>(&self, text: &'t str) -> &'t str {
        if self.is_empty() {
            return text;
        }
        let tail = head(text, text.len().saturating_sub(MAX_WIDTH)).len();
        let starts = text[tail..].char_indices().filter(|(_, c)| !c.is_whitespace());
        let mut splits = starts.map(|(at, _)| text.split_at(tail + at));
        let found = splits.find(|(own, end)| {
            let is_set_apart = !self.is_sparse || own.is_empty() || own.ends_with('\t');
            is_set_apart && self.covers(end)
        });
        found.map_or(text, |(own, _)| own.trim_end())
    }
}
