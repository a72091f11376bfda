//! Decides which elements of two sequences belong together.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use similar::DiffTag;
use similar::algorithms::{Capture, myers};

use crate::order::Arrange;
use crate::plan::Value;

/// Above this many elements, a linear pass takes the place of the shortest edit script.
const MAX_EXACT: usize = 4000;
/// The most pairs of leftover objects that are compared member by member.
const MAX_COMPARISONS: usize = 2500;
/// Members that tell which element of a set an object is.
pub const IDENTIFYING: [&str; 7] = ["name", "Name", "key", "Sid", "device_name", "path", "id"];

/// Positions before and after. One that is missing means an addition or a removal.
pub type Pair = (Option<usize>, Option<usize>);

/// Pairs equal elements, keeping their order. Between two pairs, removals come first.
pub fn equal_elements<T: Hash>(old: &[T], new: &[T]) -> Vec<Pair> {
    let hashes = |items: &[T]| items.iter().map(|item| FxBuildHasher.hash_one(item)).collect();
    let (old, new): (Vec<u64>, Vec<u64>) = (hashes(old), hashes(new));
    let matches =
        if old.len() + new.len() <= MAX_EXACT { exact(&old, &new) } else { greedy(&old, &new) };
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    for (left, right) in matches.into_iter().chain([(old.len(), new.len())]) {
        pairs.extend((next.0..left).map(|position| (Some(position), None)));
        pairs.extend((next.1..right).map(|position| (None, Some(position))));
        pairs.push((Some(left), Some(right)));
        next = (left + 1, right + 1);
    }
    pairs.pop();
    pairs
}

fn exact(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let mut capture = Capture::new();
    let Ok(()) = myers::diff(&mut capture, old, 0..old.len(), new, 0..new.len());
    let equal = capture.ops().iter().filter(|step| step.tag() == DiffTag::Equal);
    equal.flat_map(|step| step.old_range().zip(step.new_range())).collect()
}

fn greedy(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let in_old: FxHashSet<_> = old.iter().collect();
    let (mut matches, mut left, mut right) = (Vec::new(), 0, 0);
    while left < old.len() && right < new.len() {
        if old[left] == new[right] {
            matches.push((left, right));
            (left, right) = (left + 1, right + 1);
        } else if in_old.contains(&new[right]) {
            left += 1;
        } else {
            right += 1;
        }
    }
    matches
}

/// Also pairs an element with its edited self, wherever a set's ordering has put that.
pub fn elements(old: &[Value], new: &[Value]) -> Vec<Pair> {
    if old.len() == 1 && new.len() == 1 {
        return vec![(Some(0), Some(0))];
    }
    let mut pairs = equal_elements(old, new);
    let removed: Vec<_> =
        pairs.iter().filter_map(|pair| pair.0.filter(|_| pair.1.is_none())).collect();
    let added: Vec<_> =
        pairs.iter().filter_map(|pair| pair.1.filter(|_| pair.0.is_none())).collect();
    let edits = edited(old, new, &removed, &added);
    let taken: FxHashSet<_> = edits.values().copied().collect();
    pairs.retain_mut(|pair| match *pair {
        (Some(left), None) => {
            pair.1 = edits.get(&left).copied();
            true
        }
        (None, Some(right)) => !taken.contains(&right),
        _ => true,
    });
    pairs
}

/// An element that only moved stays a removal and an addition, so that the move shows.
fn edited(
    old: &[Value],
    new: &[Value],
    removed: &[usize],
    added: &[usize],
) -> FxHashMap<usize, usize> {
    if let (&[left], &[right]) = (removed, added) {
        let is_edit = left == right || likeness(&old[left], &new[right]).is_some();
        return is_edit.then_some((left, right)).into_iter().collect();
    }
    let mut candidates = Vec::new();
    if removed.len().saturating_mul(added.len()) <= MAX_COMPARISONS {
        candidates.extend(itertools::iproduct!(removed.iter().copied(), added.iter().copied()));
    } else {
        let named: FxHashMap<_, _> =
            added.iter().filter_map(|&right| Some((identity(&new[right])?, right))).collect();
        let namesake = |&left: &usize| Some((left, *named.get(&identity(&old[left])?)?));
        candidates.extend(removed.iter().filter_map(namesake));
    }
    let score =
        |(left, right): (usize, usize)| Some((likeness(&old[left], &new[right])?, left, right));
    let mut scored: Vec<_> = candidates.into_iter().filter_map(score).collect();
    scored.order_by_key(|&(score, left, right)| (usize::MAX - score, left, right));
    let (mut edits, mut taken) = (FxHashMap::default(), FxHashSet::default());
    for (_, left, right) in scored {
        if !edits.contains_key(&left) && taken.insert(right) {
            edits.insert(left, right);
        }
    }
    edits
}

pub fn identity(element: &Value) -> Option<&str> {
    IDENTIFYING
        .iter()
        .find_map(|name| element.attribute(name).as_str().filter(|text| !text.is_empty()))
}

/// Higher for objects that are more alike; `None` if one is no edit of the other.
fn likeness(old: &Value, new: &Value) -> Option<usize> {
    let (Value::Object(left), Value::Object(right)) = (old, new) else { return None };
    let (mut equal, mut compared) = (0, 0);
    for (_, before, after) in left.zip(right) {
        if !(after.is_unknown() || before.is_empty() && after.is_empty()) {
            compared += 1;
            equal += usize::from(before.same_as(after));
        }
    }
    match (identity(old), identity(new)) {
        _ if old == new => None,
        (Some(before), Some(after)) => (before == after).then_some(usize::MAX / 2 + equal),
        _ => (2 * equal >= compared).then_some(equal),
    }
}

/// Whether `whole` has each of `parts`, as often as they occur, in any order.
pub fn contains_all(whole: &[Value], parts: &[Value]) -> bool {
    let mut counts = FxHashMap::<_, usize>::default();
    whole.iter().for_each(|item| *counts.entry(item.unmarked()).or_default() += 1);
    parts.iter().all(|part| {
        let count = counts.entry(part.unmarked()).or_default();
        count.checked_sub(1).map(|left| *count = left).is_some()
    })
}

/// As [`Value::same_as`], but null equals empty, as it does to most providers.
pub fn same_but_for_empties(old: &Value, new: &Value) -> bool {
    match (old.unmarked(), new.unmarked()) {
        (Value::Object(old), Value::Object(new)) => {
            old.zip(new).all(|(_, a, b)| same_but_for_empties(a, b))
        }
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            old.iter().zip(new).all(|(a, b)| same_but_for_empties(a, b))
        }
        _ => old.same_as(new) || old.is_empty() && new.is_empty(),
    }
}
