//! Splits the differences of two texts into runs of lines that each make sense alone.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::de::IgnoredAny;

use super::merger::aligned;

/// A file with more runs of differing lines than this is one edit.
pub const MAX_RUNS: usize = 20;

/// The old and the new lines of one edit.
pub type LineRun = [Range<usize>; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextFormat {
    Text,
    /// Each line is a record.
    Rows,
    /// A line is known by the lines that it is indented beneath too.
    Yaml,
    /// Likewise, and the comma at its end belongs to whatever follows.
    Json,
}

impl TextFormat {
    pub fn of(path: &str, texts: [&[&str]; 2]) -> Self {
        match path.rsplit('.').next() {
            _ if texts.iter().all(|lines| is_json(&lines.concat())) => TextFormat::Json,
            Some("yaml" | "yml") => TextFormat::Yaml,
            Some("csv" | "tsv") => TextFormat::Rows,
            _ => TextFormat::Text,
        }
    }

    /// The old text with some of its runs made.
    pub fn mixed<'r>(
        self,
        [old, new]: [&[&str]; 2],
        made: impl Iterator<Item = &'r LineRun>,
    ) -> String {
        let (mut lines, mut done) = (Vec::<&str>::new(), 0);
        for [gone, come] in made {
            lines.extend(old[done..gone.start].iter().chain(&new[come.clone()]));
            done = gone.end;
        }
        lines.extend(&old[done..]);
        if self != TextFormat::Json {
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
            TextFormat::Text => true,
            TextFormat::Rows => false,
            TextFormat::Yaml => margin(line) > margin(first),
            TextFormat::Json => !is_whole(first) || !is_whole(line),
        }
    }

    /// How well one line passes for another that is rewritten.
    fn likeness(self, old: &(u64, &str), new: &(u64, &str)) -> usize {
        let key = |line: &'_ str| line.split_once(':').map(|(key, _)| key.to_owned());
        match self {
            TextFormat::Text | TextFormat::Rows => shared_ends(old.1.trim(), new.1.trim()),
            _ => usize::from(old.0 == new.0 && key(old.1).is_some() && key(old.1) == key(new.1)),
        }
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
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

/// Neighbours are joined if there are too many, or if they only parse together.
pub fn runs<'t>(old: &[&'t str], new: &[&'t str], format: TextFormat) -> Vec<LineRun> {
    let runs = finest_runs(old, new, format);
    let parses =
        |run| format != TextFormat::Json || is_json(&format.mixed([old, new], [run].into_iter()));
    if runs.len() <= MAX_RUNS && runs.iter().all(parses) {
        return runs;
    }
    let joined = runs.into_iter().coalesce(|first, next| match first[0].end == next[0].start {
        true => Ok([0, 1].map(|side| first[side].start..next[side].end)),
        false => Err((first, next)),
    });
    joined.collect()
}

/// Each line that is rewritten, and each run of lines that come or go.
fn finest_runs<'t>(old: &[&'t str], new: &[&'t str], format: TextFormat) -> Vec<LineRun> {
    let is_different = old != new;
    let compared = |line| if format == TextFormat::Json { without_comma(line) } else { line };
    let [old, new] = [old, new].map(|lines| lines.iter().copied().map(compared).collect_vec());
    let is_nested = matches!(format, TextFormat::Yaml | TextFormat::Json);
    let [left, right] = [&old, &new].map(|lines| with_parents(lines, is_nested));
    let pairs = aligned(&left, &right, &|old, new| format.likeness(old, new));
    let (mut runs, mut ends, mut opening) = (Vec::<LineRun>::new(), [0, 0], None);
    for pair in pairs {
        let lone = match pair {
            [Some(at), None] => Some(old[at]),
            [None, Some(at)] => Some(new[at]),
            _ => None,
        };
        let goes_on = opening.zip(lone).is_some_and(|(first, line)| format.continues(first, line));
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
