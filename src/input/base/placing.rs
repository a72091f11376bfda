//! The ways in which another tree's paths may lie over the sources, going by names alone.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::at_hand::AtHand;
use crate::input::paths::{self, Mapping};
use crate::input::sources::{is_source_path, split_path};

/// Each is tried against all the files, so only those with the most votes are.
const MAX_CANDIDATES: usize = 200;
/// How many paths vote, those of sources first.
const MAX_PATHS: usize = 500;

pub struct Placing {
    pub mapping: Mapping,
    /// It is how the sources lie in their repository.
    pub is_known: bool,
    /// The other tree has the name of the sources' folder too, which says more than any content.
    pub is_named: bool,
    /// The top of the other tree is the top of the sources.
    pub is_level: bool,
}

pub fn candidates(theirs: &[&str], at_hand: &AtHand) -> Vec<Placing> {
    let tops = at_hand.tops();
    let mut ours = BTreeMap::<_, BTreeSet<_>>::new();
    for place in at_hand.files.keys().flat_map(|path| paths::ancestors(path)) {
        ours.entry(split_path(place).1).or_default().insert(place);
    }
    let mut votes: BTreeMap<_, _> = tops.iter().map(|&top| (("", top), usize::MAX)).collect();
    for path in theirs.iter().sorted_by_key(|path| !is_source_path(path)).take(MAX_PATHS) {
        for place in paths::ancestors(path) {
            let namesakes = ours.get(split_path(place).1).into_iter().flatten();
            let pairs = namesakes.map(|own| paths::without_shared_end(place, own));
            for (theirs, ours, _) in pairs.max_set_by_key(|(_, _, shared)| *shared) {
                let count = votes.entry((theirs, ours)).or_default();
                *count = count.saturating_add(1);
            }
        }
    }
    let best = votes.into_iter().sorted_by_key(|(_, votes)| Reverse(*votes));
    let guessed = best.take(MAX_CANDIDATES).map(|((their_top, our_top), _)| {
        let mapping = Mapping::new(their_top, our_top);
        let names = |path: &&str, top: &&str| {
            let is_beside = their_top.is_empty()
                && our_top.is_empty()
                && path.split('/').next() == top.split('/').next();
            let is_above = our_top.len() < top.len() && paths::is_within(top, our_top);
            is_source_path(path)
                && (is_beside || is_above && paths::is_within(&mapping.apply(path), top))
        };
        Placing {
            is_known: false,
            is_named: theirs.iter().any(|path| tops.iter().any(|top| names(path, top))),
            is_level: their_top.is_empty() && tops.contains(&our_top),
            mapping,
        }
    });
    let known = Some(at_hand.disk.repository.clone()).filter(|mapping| !mapping.0.is_empty());
    let known =
        known.map(|mapping| Placing { mapping, is_known: true, is_named: false, is_level: false });
    known.into_iter().chain(guessed).collect()
}
