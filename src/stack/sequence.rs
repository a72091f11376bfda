//! Puts the plans of one stack in order: by their timestamps, then by their names.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::plan::Plan;

const EARLY_WORDS: [&str; 10] =
    ["before", "old", "older", "pre", "prev", "previous", "orig", "original", "first", "broken"];
const LATE_WORDS: [&str; 10] =
    ["after", "new", "newer", "post", "next", "fix", "fixed", "second", "final", "retry"];

/// What says that one plan came before the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    Time,
    /// They follow each other in one log.
    Log,
    Names,
    /// Nothing does, so they stand as they were given.
    Given,
    Chosen,
}

/// Each plan with the next, and why it is the next.
pub fn steps(plans: &[Plan], mut members: Vec<usize>) -> Vec<(usize, usize, Basis)> {
    let all = || members.iter().map(|&at| &plans[at]);
    let are_timed = all().all(|plan| plan.timestamp.is_some());
    let are_numbered = all().map(|plan| Name::of(plan).words).all_equal();
    let time = |at: usize| plans[at].timestamp.as_ref().filter(|_| are_timed);
    let name = |at: usize| {
        let name = Name::of(&plans[at]);
        (name.lateness(), if are_numbered { name.numbers } else { Vec::new() })
    };
    members.sort_by_key(|&at| (time(at), name(at)));
    let step = |(earlier, later)| {
        let basis = match () {
            _ if time(earlier) != time(later) => Basis::Time,
            _ if plans[earlier].is_logged_with(&plans[later]) => Basis::Log,
            _ if name(earlier) != name(later) => Basis::Names,
            _ => Basis::Given,
        };
        (earlier, later, basis)
    };
    members.iter().copied().tuple_windows().map(step).collect()
}

/// Whether the way in which two of `count` plans were given suggests a before and an after.
pub fn is_suggested(a: &Plan, b: &Plan, count: usize) -> bool {
    let [first, second] = [a, b].map(Name::of);
    let folder = |plan: &Plan| plan.file.rfind('/').map(|end| plan.file[..end].to_owned());
    let is_alone = count == 2 && folder(a) == folder(b) && !a.excerpt && !b.excerpt;
    let is_renamed = first.lateness() != second.lateness() && first.others() == second.others();
    a.unit == b.unit && (a.file == b.file || is_alone || is_renamed)
}

/// The path of a plan's file, taken apart.
struct Name {
    words: Vec<String>,
    numbers: Vec<u128>,
}

impl Name {
    fn of(plan: &Plan) -> Self {
        let path = plan.file.to_lowercase();
        let stem = path.rsplit_once('.').filter(|(_, end)| !end.contains('/'));
        let stem = stem.map_or(&*path, |(stem, _)| stem);
        let words = stem.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
        let numbers = stem.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok());
        Self { words: words.map(String::from).collect(), numbers: numbers.collect() }
    }

    /// By the last word that tells, since a folder may be called `new` too.
    fn lateness(&self) -> Ordering {
        self.words.iter().rev().find_map(|word| lateness(word)).unwrap_or(Ordering::Equal)
    }

    fn others(&self) -> Vec<&String> {
        self.words.iter().filter(|word| lateness(word).is_none()).collect()
    }
}

fn lateness(word: &str) -> Option<Ordering> {
    let late = LATE_WORDS.contains(&word).then_some(Ordering::Greater);
    EARLY_WORDS.contains(&word).then_some(Ordering::Less).or(late)
}
