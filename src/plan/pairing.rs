//! Decides which elements of two lists belong together. A list may be a set, where places mean nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Value;
use super::sequence::{Pair, pair_equals};

/// The most pairs of leftover objects that are compared member by member.
const MAX_COMPARISONS: usize = 2500;
/// Members that tell which element of a set an object is.
pub const IDENTIFYING: [&str; 7] = ["name", "Name", "key", "Sid", "device_name", "path", "id"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// As the plan's own paths count them.
    ByPosition,
    /// An element with itself or its edited self. One that moves goes and comes, so that it shows.
    Sure,
    /// Those, then what only moves, and then what goes with what comes, as a guess.
    Closest,
}

/// Each position of either list is in one pair. They come in the order of a diff.
pub fn pair_elements(old: &[Value], new: &[Value], matching: Matching) -> Vec<Pair> {
    if matching == Matching::ByPosition || old.len().max(new.len()) <= 1 {
        let within = |items: &[Value], at| (at < items.len()).then_some(at);
        let pair = |at| Pair::new(within(old, at), within(new, at));
        return (0..old.len().max(new.len())).map(pair).collect();
    }
    let mut pairs = pair_equals(old, new);
    let mut lone = Leftovers::of(&pairs);
    if let (&[left], &[right]) = (&lone.removed[..], &lone.added[..])
        && left == right
    {
        join(&mut pairs, &[(left, right)], false);
        return pairs;
    }
    let moves = lone.take(moved(old, new, &lone));
    let edits = lone.take(edited(old, new, &lone));
    join(&mut pairs, &edits, false);
    if matching == Matching::Closest {
        join(&mut pairs, &moves, false);
        let in_place = lone.take(if old.len() == new.len() { in_place(&lone) } else { Vec::new() });
        let in_order = lone.removed.into_iter().zip(lone.added);
        join(&mut pairs, &in_order.chain(in_place).collect::<Vec<_>>(), true);
    }
    pairs
}

/// Old positions with new ones.
type Matches = Vec<(usize, usize)>;

/// The positions that have no partner yet, ascending.
struct Leftovers {
    removed: Vec<usize>,
    added: Vec<usize>,
}

impl Leftovers {
    fn of(pairs: &[Pair]) -> Self {
        let lone = || pairs.iter().filter(|pair| pair.both().is_none());
        Self {
            removed: lone().filter_map(|pair| pair.before).collect(),
            added: lone().filter_map(|pair| pair.after).collect(),
        }
    }

    fn take(&mut self, matches: Matches) -> Matches {
        let (old, new): (FxHashSet<_>, FxHashSet<_>) = matches.iter().copied().unzip();
        self.removed.retain(|position| !old.contains(position));
        self.added.retain(|position| !new.contains(position));
        matches
    }
}

/// Each match stands where its removal did.
fn join(pairs: &mut Vec<Pair>, matches: &[(usize, usize)], is_guess: bool) {
    let partners: FxHashMap<_, _> = matches.iter().copied().collect();
    let taken: FxHashSet<_> = partners.values().collect();
    pairs.retain(|pair| pair.before.is_some() || !pair.after.is_some_and(|at| taken.contains(&at)));
    for pair in pairs {
        if let Some(&partner) = pair.before.and_then(|at| partners.get(&at)) {
            (pair.after, pair.is_guess) = (Some(partner), is_guess);
        }
    }
}

fn moved(old: &[Value], new: &[Value], lone: &Leftovers) -> Matches {
    let mut places = FxHashMap::<&Value, Vec<usize>>::default();
    for &right in lone.added.iter().rev().filter(|&&right| !new[right].has_unknown()) {
        places.entry(new[right].unmarked()).or_default().push(right);
    }
    let place = |&left: &usize| Some((left, places.get_mut(old[left].unmarked())?.pop()?));
    lone.removed.iter().filter_map(place).collect()
}

fn in_place(lone: &Leftovers) -> Matches {
    let both = lone.removed.iter().filter(|position| lone.added.binary_search(position).is_ok());
    both.map(|&position| (position, position)).collect()
}

fn edited(old: &[Value], new: &[Value], Leftovers { removed, added }: &Leftovers) -> Matches {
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
    scored.sort_by_key(|&(score, left, right)| (usize::MAX - score, left, right));
    let (mut edited, mut taken) = (FxHashSet::default(), FxHashSet::default());
    let is_free = |&(left, right): &(usize, usize)| {
        !edited.contains(&left) && taken.insert(right) && edited.insert(left)
    };
    scored.into_iter().map(|(_, left, right)| (left, right)).filter(is_free).collect()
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

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::plan::parse_value;

    fn paired(old: &str, new: &str, matching: Matching) -> String {
        let [old, new] = [old, new].map(|side| parse_value(side).unwrap());
        let pairs = pair_elements(old.as_list().unwrap(), new.as_list().unwrap(), matching);
        let side = |at: Option<usize>| at.map_or(String::new(), |at| at.to_string());
        let sign = |pair: &Pair| if pair.is_guess { "?" } else { ">" };
        pairs.iter().map(|it| side(it.before) + sign(it) + &side(it.after)).join(" ")
    }

    #[test]
    fn the_closest_matching_only_adds_to_the_sure_one() {
        let (old, new) = (r#"["a","b","c","x"]"#, r#"["b","c","a","y","z"]"#);
        assert_eq!(paired(old, new, Matching::Sure), "0> 1>0 2>1 3> >2 >3 >4");
        assert_eq!(paired(old, new, Matching::Closest), "0>2 1>0 2>1 3?3 >4");
        assert_eq!(paired(old, new, Matching::ByPosition), "0>0 1>1 2>2 3>3 >4");
    }

    #[test]
    fn an_element_that_moves_is_no_edit_of_one_like_it() {
        let (old, new) = (r#"[{"a":1,"b":1},7,8]"#, r#"[{"a":1,"b":2},7,8,{"a":1,"b":1}]"#);
        assert_eq!(paired(old, new, Matching::Closest), "0>3 >0 1>1 2>2");
    }

    #[test]
    fn repeated_elements_keep_their_places() {
        assert_eq!(paired("[1,1,1,2]", "[3,1,1,4]", Matching::Closest), "0?0 1>1 2>2 3?3");
    }

    #[test]
    fn every_position_is_in_one_pair() {
        let element = |number| parse_value(["1", "2", r#"{"a":1}"#, r#"{"a":1,"b":2}"#][number]);
        let lists =
            (0..4).flat_map(|length| itertools::repeat_n(0..4, length).multi_cartesian_product());
        let lists =
            lists.map(|list| list.into_iter().filter_map(element).collect_vec()).collect_vec();
        for (old, new, matching) in
            itertools::iproduct!(&lists, &lists, [Matching::Sure, Matching::Closest])
        {
            let pairs = pair_elements(old, new, matching);
            assert!(pairs.iter().filter_map(|pair| pair.before).eq(0..old.len()));
            assert!(pairs.iter().filter_map(|pair| pair.after).sorted().eq(0..new.len()));
        }
    }
}
