//! Hides the secrets within two versions of a text, so that the rest can still be compared.

use rustc_hash::FxHashSet;

use super::known::Known;
use super::markers::{SENSITIVE, marker};
use super::spans::{self, SecretSpan};
use crate::plan::Side;

/// With more changed lines that hold secrets, no counterpart is looked for.
const MAX_FRAMES: usize = 16;

/// One line, or several that a secret runs across.
struct Line<'a> {
    text: &'a str,
    spans: Vec<SecretSpan>,
}

/// The text before and after the secrets of a line.
type Frame<'a> = (&'a str, &'a str);

/// `None` if either must be hidden whole.
pub fn hide(old: &str, new: &str, known: &Known) -> Option<(String, String)> {
    let (mut before, mut after) = (lines(old, known)?, lines(new, known)?);
    let frames = [lone_frames(&before, &after), lone_frames(&after, &before)];
    hide_counterparts(&mut after, &frames[0], &texts(&before));
    hide_counterparts(&mut before, &frames[1], &texts(&after));
    let hidden = (written(&before, &after, Side::Before), written(&after, &before, Side::After));
    // Two secrets that swap places must still show as a change.
    (old == new || hidden.0 != hidden.1).then_some(hidden)
}

fn lines<'a>(text: &'a str, known: &Known) -> Option<Vec<Line<'a>>> {
    let spans = spans::find(text, known);
    if spans.first().is_some_and(|span| span.range.len() >= text.trim().len()) {
        return None;
    }
    let (mut spans, mut lines, mut start) = (spans.into_iter().peekable(), Vec::new(), 0);
    let line_end =
        |from: usize| text[from..].find('\n').map_or(text.len(), |length| from + length + 1);
    while start < text.len() {
        let (mut end, mut within) = (line_end(start), Vec::new());
        while let Some(span) = spans.next_if(|span| span.range.start < end) {
            if span.range.end >= end {
                end = line_end(span.range.end);
            }
            within.push(SecretSpan {
                range: span.range.start - start..span.range.end - start,
                ..span
            });
        }
        lines.push(Line { text: &text[start..end], spans: within });
        start = end;
    }
    Some(lines)
}

fn texts<'a>(lines: &[Line<'a>]) -> FxHashSet<&'a str> {
    lines.iter().map(|line| line.text).collect()
}

fn secrets<'a>(lines: &[Line<'a>]) -> FxHashSet<&'a str> {
    lines
        .iter()
        .flat_map(|line| line.spans.iter().map(|span| &line.text[span.range.clone()]))
        .collect()
}

/// The frames of copies that the other side lacks. It may have the secret's other version there.
fn lone_frames<'a>(lines: &[Line<'a>], other: &[Line]) -> Vec<Frame<'a>> {
    let skeleton = |line: &Line| spans::replaced(line.text, &line.spans, |_| SENSITIVE);
    let skeletons: FxHashSet<_> =
        other.iter().filter(|line| !line.spans.is_empty()).map(skeleton).collect();
    let kept = secrets(other);
    let frame = |line: &Line<'a>| {
        let is_lone = |span: &&SecretSpan| {
            !span.is_announced && !kept.contains(&line.text[span.range.clone()])
        };
        let (first, last) = (line.spans.iter().find(is_lone)?, line.spans.iter().rfind(is_lone)?);
        let frame = (&line.text[..first.range.start], &line.text[last.range.end..]);
        (!skeletons.contains(&skeleton(line))).then_some(frame)
    };
    lines.iter().filter_map(frame).collect()
}

/// Hides what fills each frame here. If some frame has no match, every changed line is suspect.
fn hide_counterparts(lines: &mut [Line], frames: &[Frame], unchanged: &FxHashSet<&str>) {
    if frames.is_empty() {
        return;
    }
    let mut changed: Vec<_> =
        lines.iter_mut().filter(|line| !unchanged.contains(line.text)).collect();
    let filling = |line: &Line, (start, end): &Frame| {
        let length = line.text.strip_prefix(start)?.strip_suffix(end)?.len();
        Some(start.len()..start.len() + length)
    };
    let all_match = frames.len() <= MAX_FRAMES
        && frames.iter().all(|frame| changed.iter().any(|line| filling(line, frame).is_some()));
    for line in &mut changed {
        let suspect = if all_match {
            frames
                .iter()
                .filter_map(|frame| filling(line, frame))
                .max_by_key(ExactSizeIterator::len)
        } else {
            Some(0..line.text.trim_end().len())
        };
        if let Some(mut range) = suspect.filter(|range| !range.is_empty()) {
            range.start =
                line.spans.first().map_or(range.start, |span| span.range.start.min(range.start));
            range.end = line.spans.last().map_or(range.end, |span| span.range.end.max(range.end));
            line.spans = vec![SecretSpan { range, is_announced: false }];
        }
    }
}

fn written(lines: &[Line], other: &[Line], side: Side) -> String {
    let kept = secrets(other);
    let side_of =
        |secret: &str| if other.is_empty() || kept.contains(secret) { Side::Both } else { side };
    lines
        .iter()
        .map(|line| spans::replaced(line.text, &line.spans, |secret| marker(side_of(secret))))
        .collect()
}
