//! Phrases and groupings that keep a finding short however many instances it concerns.

use itertools::Itertools;

use super::situation::Situation;
use crate::plan::InstanceId;
use crate::secret::{Sentence, Shown, shown};

const MAX_LINES: usize = 8;
const MAX_NAMED: usize = 3;

pub fn instance(id: InstanceId) -> Sentence {
    Sentence::default().instance(id)
}

pub fn code(text: impl Into<Shown>) -> Sentence {
    Sentence::default().code(text)
}

/// The one instance, "3 `aws_subnet` resources", or "3 resources" of several types.
pub fn subject(situation: &Situation, ids: &[InstanceId]) -> Sentence {
    let count = Sentence::new(shown!("{} ", ids.len()));
    match (ids, ids.iter().map(|&id| situation.resource_type(id)).all_equal_value()) {
        ([only], _) => instance(*only),
        (_, Ok(resource_type)) => count.code(situation.text(resource_type)).words(" resources"),
        (_, Err(_)) => count.words("resources"),
    }
}

/// The words for one, or those for several.
pub fn agree<'a, T>(items: &[T], one: &'a str, several: &'a str) -> &'a str {
    if items.len() == 1 { one } else { several }
}

/// "a, b, c and 4 more".
pub fn some_of<T>(items: &[T], name: impl Fn(&T) -> Sentence) -> Sentence {
    listed(items.len(), items.iter().map(name))
}

pub fn instances(ids: &[InstanceId]) -> Sentence {
    some_of(ids, |&id| instance(id))
}

/// A line for each of the first items, and one that counts the rest.
pub fn first_few<T>(items: &[T], line: impl Fn(&T) -> Sentence) -> Vec<Sentence> {
    shortened(items.len(), MAX_LINES, ["And ", " more."], items.iter().map(line))
}

/// As [`some_of`], for `count` names that are made only as far as they are shown.
pub fn listed(count: usize, names: impl Iterator<Item = Sentence>) -> Sentence {
    Sentence::default().list(shortened(count, MAX_NAMED, ["", " more"], names), "and")
}

/// Never leaves out just one.
fn shortened(
    count: usize,
    limit: usize,
    [start, end]: [&'static str; 2],
    items: impl Iterator<Item = Sentence>,
) -> Vec<Sentence> {
    let shown = if count <= limit + 1 { count } else { limit };
    let more = (count > shown).then(|| Sentence::new(shown!("{}{}{}", start, count - shown, end)));
    items.take(shown).chain(more).collect()
}

/// What happens to instances that are all destroyed.
pub fn fate(situation: &Situation, ids: &[InstanceId]) -> &'static str {
    if ids.iter().all(|&id| situation.instance(id).action().is_replace()) {
        "replaced"
    } else {
        "destroyed"
    }
}
