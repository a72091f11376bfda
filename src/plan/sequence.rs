//! Finds what two sequences have in common, in order.

use std::hash::{BuildHasher, Hash};

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use similar::DiffTag;
use similar::algorithms::{Capture, myers};

/// Above this many shared elements, a linear pass takes the place of the shortest edit script.
const MAX_EXACT: usize = 4000;

/// Positions before and after. One that is missing means an addition or a removal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pair {
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// Nothing ties the two together but that one goes and the other comes.
    pub is_guess: bool,
}

impl Pair {
    pub(super) fn new(before: Option<usize>, after: Option<usize>) -> Self {
        Self { before, after, is_guess: false }
    }

    pub fn both(self) -> Option<(usize, usize)> {
        self.before.zip(self.after)
    }
}

/// Pairs equal elements, keeping their order. Between two pairs, removals come first.
pub fn pair_equals<T: Hash>(old: &[T], new: &[T]) -> Vec<Pair> {
    let hashes = |items: &[T]| items.iter().map(|item| FxBuildHasher.hash_one(item)).collect();
    let (old, new): (Vec<u64>, Vec<u64>) = (hashes(old), hashes(new));
    let (mut pairs, mut next) = (Vec::new(), (0, 0));
    for (left, right) in common(&old, &new).into_iter().chain([(old.len(), new.len())]) {
        pairs.extend((next.0..left).map(|position| Pair::new(Some(position), None)));
        pairs.extend((next.1..right).map(|position| Pair::new(None, Some(position))));
        pairs.push(Pair::new(Some(left), Some(right)));
        next = (left + 1, right + 1);
    }
    pairs.pop();
    pairs
}

/// Repeated elements can be matched in several ways. The one that keeps their places reads best.
fn common(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b);
    let end = end.count();
    let (left, right) = (&old[start..old.len() - end], &new[start..new.len() - end]);
    let in_place: Vec<_> =
        left.iter().zip(right).positions(|(a, b)| a == b).map(|at| (at, at)).collect();
    let longest = longest(left, right);
    let middle = if in_place.len() < longest.len() { longest } else { in_place };
    let middle = middle.into_iter().map(|(from, to)| (start + from, start + to));
    let ending = (old.len() - end..old.len()).zip(new.len() - end..);
    (0..start).map(|at| (at, at)).chain(middle).chain(ending).collect()
}

/// What only one side has is set aside first: the search takes time for each difference.
fn longest(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let shared = |own: &[u64], other: &[u64]| -> (Vec<usize>, Vec<u64>) {
        let other: FxHashSet<_> = other.iter().collect();
        own.iter().copied().enumerate().filter(|(_, hash)| other.contains(hash)).unzip()
    };
    let ((from, old), (to, new)) = (shared(old, new), shared(new, old));
    let matches =
        if old.len() + new.len() <= MAX_EXACT { exact(&old, &new) } else { greedy(&old, &new) };
    matches.into_iter().map(|(left, right)| (from[left], to[right])).collect()
}

fn exact(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let mut capture = Capture::new();
    let Ok(()) = myers::diff(&mut capture, old, 0..old.len(), new, 0..new.len());
    let equal = capture.ops().iter().filter(|step| step.tag() == DiffTag::Equal);
    equal.flat_map(|step| step.old_range().zip(step.new_range())).collect()
}

fn greedy(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    let mut rest = 0..old.len();
    let next = |(right, hash)| Some((rest.find(|&left| old[left] == hash)?, right));
    new.iter().copied().enumerate().map_while(next).collect()
}
