//! Finds what stands in a secret's place on the other side of a change: its other version.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::known::Known;
use super::marks::MIRRORS;
use super::spans::{self, SecretSpan};
use super::{encodings, looks};
use crate::plan::{Change, Matching, Node, Object, Pair, Value, identity};

/// With more changed lines than this, only their random runs are taken.
const MAX_LINES: usize = 16;
/// How many layers of base64 are opened on both sides.
const MAX_LAYERS: usize = 2;

pub fn of(change: &Change, known: &Known) -> Vec<String> {
    let mut search = Search { known, found: Vec::new() };
    let is_marked = change.may_be_sensitive();
    if is_marked || !known.is_empty() {
        let sides = [change.before.get(), change.after()];
        search.values(sides[0], sides[1], true);
        for ((source, mirror), marked, other) in
            itertools::iproduct!(MIRRORS, sides, sides).filter(|_| is_marked)
        {
            search.values(marked.attribute(source), other.attribute(mirror), false);
        }
    }
    search.found
}

struct Search<'a> {
    known: &'a Known,
    found: Vec<String>,
}

impl Search<'_> {
    fn values(&mut self, left: &Value, right: &Value, follow_copies: bool) {
        let node = Node::new(left, right);
        match (left, right) {
            _ if std::ptr::eq(left, right) => {}
            // A mark on a whole collection does not tell which of its parts earned it.
            (Value::Sensitive(_), other) | (other, Value::Sensitive(_)) => {
                self.found.extend(other.as_str().map(String::from));
            }
            (Value::String(left), Value::String(right)) if follow_copies && left != right => {
                self.texts(left, right, MAX_LAYERS);
                self.texts(right, left, MAX_LAYERS);
            }
            (Value::Object(left), Value::Object(right)) => {
                if follow_copies
                    && !left.has_names_of(right)
                    && let Some((old, new)) = lone_key(left, right).zip(lone_key(right, left))
                {
                    self.values(&old.into(), &new.into(), true);
                }
                node.members().for_each(|(_, it)| self.values(it.before, it.after, follow_copies));
            }
            (Value::List(left), Value::List(right)) if left != right || !follow_copies => {
                for element in versions(node, left.len() == right.len()) {
                    self.values(element.before, element.after, follow_copies);
                }
            }
            _ => {}
        }
    }

    /// Looks in `other` for what replaces the copies that only `own` has.
    fn texts(&mut self, own: &str, other: &str, layers: usize) {
        if !spans::has_any(own, self.known) {
            return;
        }
        let kept =
            spans::find(other, self.known).into_iter().map(|span| &other[span.range]).collect();
        let copies = self.lone_copies(own, &kept);
        if copies.is_empty() {
            return;
        }
        let (own_lines, other_lines) = (changed_lines(own, other), changed_lines(other, own));
        let is_small = own_lines.len().max(other_lines.len()) <= MAX_LINES;
        let mut pairs = Vec::new();
        for line in own_lines.iter().filter(|_| is_small) {
            let copies = self.lone_copies(line, &kept);
            // A copy that fills its line would fit every other line.
            if copies.first().is_some_and(|first| first.range.len() < line.trim().len()) {
                pairs
                    .extend(other_lines.iter().filter_map(|one| fit(line, &copies, one)).flatten());
            }
        }
        // The other version may run over more lines.
        pairs.extend(fit(own, &copies, other).into_iter().flatten());
        pairs.extend(fit(own, &spans::exact_copies(own, self.known), other).into_iter().flatten());
        if pairs.len() < copies.len() {
            let runs = other_lines.iter().flat_map(|line| looks::random_runs(line));
            let shared: FxHashSet<_> = looks::random_runs(own).collect();
            self.found.extend(runs.filter(|run| !shared.contains(run)).map(String::from));
        }
        for (copy, filling) in pairs.into_iter().unique() {
            self.found.push(filling.into());
            let contents = encodings::decoded_text(copy).zip(encodings::decoded_text(filling));
            if let Some(((own, other), layers)) = contents.zip(layers.checked_sub(1)) {
                self.texts(&own, &other, layers);
            }
        }
    }

    fn lone_copies(&self, own: &str, kept: &FxHashSet<&str>) -> Vec<SecretSpan> {
        let mut copies = spans::find(own, self.known);
        copies.retain(|span| !span.is_announced && !kept.contains(&own[span.range.clone()]));
        copies
    }
}

/// If `other` is `own` but for the copies: each copy, with what stands in its place.
fn fit<'a>(own: &'a str, copies: &[SecretSpan], other: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (first, last) = (copies.first()?, copies.last()?);
    let rest = other.strip_prefix(&own[..first.range.start])?;
    let mut rest = rest.strip_suffix(&own[last.range.end..])?;
    let mut pairs = Vec::new();
    for (copy, next) in copies.iter().tuple_windows() {
        let filling;
        (filling, rest) = rest.split_once(&own[copy.range.end..next.range.start])?;
        pairs.push((&own[copy.range.clone()], filling));
    }
    pairs.push((&own[last.range.clone()], rest));
    Some(pairs)
}

fn changed_lines<'a>(own: &'a str, other: &str) -> Vec<&'a str> {
    let kept: FxHashSet<_> = other.lines().collect();
    own.lines().filter(|line| !kept.contains(line)).collect()
}

/// The elements that may be two versions of one. A guess counts if it is the only one, or if it
/// keeps its place: a wrong one would hide an innocent value all over the plan.
fn versions(list: Node, is_as_long: bool) -> impl Iterator<Item = Node> {
    let elements = list.elements(Matching::Closest).collect_vec();
    let unsure = elements.iter().filter(|(pair, _)| pair.is_guess || pair.both().is_none()).count();
    let is_version = move |(pair, node): &(Pair, Node)| {
        pair.both()
            .is_some_and(|(from, to)| !pair.is_guess || unsure == 1 || is_as_long && from == to)
            && identity(node.before) == identity(node.after)
    };
    elements.into_iter().filter(is_version).map(|(_, node)| node)
}

/// The one key that only `own` has.
fn lone_key<'a>(own: &'a Object, other: &Object) -> Option<&'a str> {
    own.iter().map(|(name, _)| name).filter(|name| other.get(name).is_none()).exactly_one().ok()
}
