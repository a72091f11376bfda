//! Removes the lines that a log viewer puts between a plan's own, such as their numbers.

use itertools::Itertools;

use super::Line;
use super::anchor::{self, Kind};
use super::shape::{self, Shape};

/// How many anchors are looked at.
const MAX_SAMPLE: usize = 100;

/// How many lines may stand between two of the plan's.
const MAX_BETWEEN: usize = 4;

const MAX_SHAPES: usize = 8;

const MAX_WIDTH: usize = 100;

pub fn remove(lines: &mut Vec<Line>) {
    let mut shapes = regular_shapes(lines);
    shapes.extend(occasional_times(lines));
    shapes.truncate(MAX_SHAPES);
    if !shapes.is_empty() {
        lines.retain(|line| !may_fill(line) || !shapes.iter().any(|it| it.covers(line.text)));
    }
    if is_double_spaced(lines) {
        let mut blanks = 0;
        lines.retain(|line| {
            blanks = if line.text.is_empty() { blanks + 1 } else { 0 };
            blanks % 2 == 0
        });
    }
}

fn may_fill(line: &Line) -> bool {
    line.anchor.is_none() && line.text.len() <= MAX_WIDTH && !anchor::may_be_of_plan(line.text)
}

fn sample(lines: &[Line], kinds: &[Kind]) -> Vec<usize> {
    let is_wanted = |line: &Line| line.anchor.is_some_and(|kind| kinds.contains(&kind));
    lines.iter().positions(is_wanted).take(MAX_SAMPLE).collect()
}

/// What stands before most anchors, also where a plan never has a line: just above a block, or
/// between the members of JSON.
fn regular_shapes<'a>(lines: &[Line<'a>]) -> Vec<Shape<'a>> {
    let anchors = sample(lines, &[Kind::Header, Kind::Block, Kind::Summary, Kind::Member]);
    let examples = anchors.iter().flat_map(|&anchor| {
        let above = lines[..anchor].iter().rev().take(MAX_BETWEEN).take_while(|it| may_fill(it));
        above.filter(|line| !line.text.is_empty()).map(move |line| (anchor, line.text))
    });
    let is_tight = |at: usize| matches!(lines[at].anchor, Some(Kind::Block | Kind::Member));
    let is_regular = |below: &[usize]| {
        let count = below.iter().dedup().count();
        count > 1 && count * 2 > anchors.len() && below.iter().any(|&anchor| is_tight(anchor))
    };
    let groups = shape::group(examples).into_iter();
    groups.filter(|(_, below)| is_regular(below)).map(|(shape, _)| shape).collect()
}

/// Some viewers give the time only when it changes. In an indented block, no line of the plan's
/// starts with a digit.
fn occasional_times<'a>(lines: &[Line<'a>]) -> Vec<Shape<'a>> {
    let is_time = |line: &Line| {
        line.text.trim_start_matches('[').starts_with(|c: char| c.is_ascii_digit())
            && line.text.contains(':')
            && may_fill(line)
            && !shape::has_words(line.text)
    };
    let pairs = lines.windows(2).filter(|it| is_time(&it[0]) && it[1].text.starts_with("  "));
    let groups = shape::group(pairs.map(|pair| ((), pair[0].text)).take(MAX_SAMPLE)).into_iter();
    groups.filter(|(_, examples)| examples.len() > 1).map(|(shape, _)| shape).collect()
}

fn is_double_spaced(lines: &[Line]) -> bool {
    let is_blank = |at: usize| lines.get(at).is_some_and(|line| line.text.is_empty());
    let blocks = sample(lines, &[Kind::Block]);
    !blocks.is_empty() && blocks.iter().all(|&at| at > 0 && is_blank(at - 1) && is_blank(at + 1))
}
