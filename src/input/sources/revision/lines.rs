//! Splits the differences of two texts into runs of lines that each make sense alone.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::de::IgnoredAny;

use super::merger::aligned;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Text,
    /// Each line is a record.
    Rows,
    /// A line is known by the lines that it is indented beneath too.
    Yaml,
    /// Likewise, and the comma at its end belongs to whatever follows.
    Json,
}

impl Shape {
    pub fn of(path: &str, texts: [&[&str]; 2]) -> Self {
        let is_json = |lines: &&[&str]| serde_json::from_str::<IgnoredAny>(&lines.concat()).is_ok();
        match path.rsplit('.').next() {
            _ if texts.iter().all(is_json) => Shape::Json,
            Some("yaml" | "yml") => Shape::Yaml,
            Some("csv" | "tsv") => Shape::Rows,
            _ => Shape::Text,
        }
    }

    /// One text of old and new lines.
    pub fn mixed(self, lines: &[&str]) -> String {
        if self != Shape::Json {
            return lines.concat();
        }
        let mended = lines.iter().enumerate().map(|(at, line)| {
            let next = lines[at + 1..].iter().find_map(|it| it.trim_start().chars().next());
            let (own, end) = (without_comma(line), &line[line.trim_end().len()..]);
            let is_last = matches!(next, None | Some('}' | ']' | ',' | ':'));
            let is_open = own.is_empty() || own.ends_with(['{', '[', ':']);
            [own, if is_last || is_open { "" } else { "," }, end].concat()
        });
        mended.collect()
    }

    /// Whether a line that comes or goes belongs to the run that `first` began.
    fn continues(self, first: &str, line: &str) -> bool {
        let is_whole = |line: &str| {
            line.matches(['{', '[']).count() == line.matches(['}', ']']).count()
                && !line.trim_start().starts_with(['}', ']'])
        };
        match self {
            Shape::Text => true,
            Shape::Rows => false,
            Shape::Yaml => margin(line) > margin(first),
            Shape::Json => !is_whole(first) || !is_whole(line),
        }
    }

    /// How well one line passes for another that is rewritten.
    fn likeness(self, old: &(u64, &str), new: &(u64, &str)) -> usize {
        let key = |line: &'_ str| line.split_once(':').map(|(key, _)| key.to_owned());
        match self {
            Shape::Text | Shape::Rows => shared_ends(old.1.trim(), new.1.trim()),
            _ => usize::from(old.0 == new.0 && key(old.1).is_some() && key(old.1) == key(new.1)),
        }
    }
}

fn without_comma(line: &str) -> &str {
    line.trim_end().trim_end_matches(',')
}

/// The bytes that two lines begin and end with, if those are half of them.
fn shared_ends(old: &str, new: &str) -> usize {
    let is_same = |(a, b): &(u8, u8)| a == b;
    let start = old.bytes().zip(new.bytes()).take_while(is_same).count();
    let end = old.bytes().rev().zip(new.bytes().rev()).take_while(is_same).count();
    let shared = (start + end).min(old.len()).min(new.len());
    // A line that gains a comma or a bracket does not parse without the lines after it.
    let is_open = |line: &str| line.ends_with([',', '{', '[', '(', '\\']);
    let is_alike = is_open(old) == is_open(new) && 2 * shared >= old.len().max(new.len());
    if is_alike { shared } else { 0 }
}

/// Each line that is rewritten, and each run of lines that come or go.
pub fn runs<'t>(old: &[&'t str], new: &[&'t str], shape: Shape) -> Vec<[Range<usize>; 2]> {
    let is_different = old != new;
    let compared = |line| if shape == Shape::Json { without_comma(line) } else { line };
    let [old, new] = [old, new].map(|lines| lines.iter().copied().map(compared).collect_vec());
    let is_nested = matches!(shape, Shape::Yaml | Shape::Json);
    let [left, right] = [&old, &new].map(|lines| with_parents(lines, is_nested));
    let pairs = aligned(&left, &right, &|old, new| shape.likeness(old, new));
    let (mut runs, mut ends, mut opening) = (Vec::<[Range<usize>; 2]>::new(), [0, 0], None);
    for pair in pairs {
        let lone = match pair {
            [Some(at), None] => Some(old[at]),
            [None, Some(at)] => Some(new[at]),
            _ => None,
        };
        let goes_on = opening.zip(lone).is_some_and(|(first, line)| shape.continues(first, line));
        if !goes_on {
            runs.push(ends.map(|end| end..end));
            opening = lone;
        }
        for side in 0..2 {
            ends[side] += usize::from(pair[side].is_some());
            runs.last_mut().into_iter().for_each(|run| run[side].end = ends[side]);
        }
    }
    runs.retain(|[gone, come]| old[gone.clone()] != new[come.clone()]);
    // What reads the text as it is sees a difference in line endings too.
    if runs.is_empty() && is_different {
        runs.push([0..old.len(), 0..new.len()]);
    }
    runs
}

/// A blank line belongs to whatever stands before it.
fn margin(line: &str) -> usize {
    line.find(|it: char| !it.is_whitespace()).unwrap_or(usize::MAX)
}

/// Each line with a hash of those that it is indented beneath.
fn with_parents<'t>(lines: &[&'t str], is_nested: bool) -> Vec<(u64, &'t str)> {
    let mut parents: Vec<(usize, u64)> = Vec::new();
    let placed = lines.iter().map(|&line| {
        parents.retain(|&(outer, _)| outer < margin(line));
        let hash = parents.last().map_or(0, |&(_, hash)| hash);
        parents.extend(is_nested.then(|| (margin(line), FxBuildHasher.hash_one((hash, line)))));
        (hash, line)
    });
    placed.collect()
}
