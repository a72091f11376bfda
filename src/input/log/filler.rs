//! Removes the lines that a log viewer puts between a plan's own, such as their numbers.

use itertools::Itertools;

use super::anchor::{self, AnchorKind};
use super::line::LogLine;
use super::shape::{self, Shape};

/// How many anchors are looked at.
const MAX_SAMPLE: usize = 100;

/// How many lines may stand between two of the plan's.
const MAX_BETWEEN: usize = 4;

/// Each line is compared with each kind of filler.
const MAX_SHAPES: usize = 8;
/// Anything longer is no filler.
const MAX_WIDTH: usize = 100;

pub fn remove(lines: &mut Vec<LogLine>) {
    let shapes = shapes(lines);
    if !shapes.is_empty() {
        lines.retain(|line| !may_fill(line) || !shapes.iter().any(|it| it.covers(line.text)));
    }
    remove_interruptions(lines);
    if is_double_spaced(lines) {
        let mut blanks = 0;
        lines.retain(|line| {
            blanks = if line.text.is_empty() { blanks + 1 } else { 0 };
            blanks % 2 == 0
        });
    }
}

fn may_fill(line: &LogLine) -> bool {
    line.anchor.is_none() && line.text.len() <= MAX_WIDTH && !anchor::may_be_of_plan(line.text)
}

fn sample(lines: &[LogLine], kinds: &[AnchorKind]) -> Vec<usize> {
    let is_wanted = |line: &LogLine| line.anchor.is_some_and(|kind| kinds.contains(&kind));
    lines.iter().positions(is_wanted).take(MAX_SAMPLE).collect()
}

/// What stands before most anchors, also where a plan never has a line: just above a block, or
/// between the members of JSON.
fn shapes<'a>(lines: &[LogLine<'a>]) -> Vec<Shape<'a>> {
    let anchors = sample(
        lines,
        &[AnchorKind::Header, AnchorKind::Block, AnchorKind::Summary, AnchorKind::Member],
    );
    let examples = anchors.iter().flat_map(|&anchor| {
        let above = lines[..anchor].iter().rev().take(MAX_BETWEEN).take_while(|it| may_fill(it));
        above.filter(|line| !line.text.is_empty()).map(move |line| (anchor, line.text))
    });
    let is_tight =
        |at: usize| matches!(lines[at].anchor, Some(AnchorKind::Block | AnchorKind::Member));
    let is_regular = |below: &[usize]| {
        let count = below.iter().dedup().count();
        count > 1 && count * 2 > anchors.len() && below.iter().any(|&anchor| is_tight(anchor))
    };
    let groups = shape::group(examples).into_iter();
    groups.filter(|(_, below)| is_regular(below)).map(|(shape, _)| shape).take(MAX_SHAPES).collect()
}

/// Among indented lines, one that starts at the edge with a time is another program's, or a viewer's.
fn remove_interruptions(lines: &mut Vec<LogLine>) {
    let mut is_inside = false;
    lines.retain(|line| {
        let text = line.text;
        if is_inside && line.anchor.is_none() && starts_with_time(text) {
            // A heredoc's line behind a prefix that was not learnt still has its indentation.
            return anchor::may_be_of_plan(text) || text.contains("    ");
        }
        if !text.is_empty() {
            is_inside =
                text.starts_with("  ") || text == "{" || line.anchor == Some(AnchorKind::Block);
        }
        true
    });
}

fn starts_with_time(text: &str) -> bool {
    let is_time = |it: &[u8]| matches!(it, [b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9']);
    text.starts_with(|c: char| c.is_ascii_digit() || c == '[')
        && text.as_bytes().windows(4).take(MAX_WIDTH).any(is_time)
}

fn is_double_spaced(lines: &[LogLine]) -> bool {
    let is_blank = |at: usize| lines.get(at).is_some_and(|line| line.text.is_empty());
    let blocks = sample(lines, &[AnchorKind::Block]);
    !blocks.is_empty() && blocks.iter().all(|&at| at > 0 && is_blank(at - 1) && is_blank(at + 1))
}
