//! Phrases and groupings that keep a finding short however many instances it concerns.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::scene::Scene;
use crate::plan::InstanceId;
use crate::prose::Sentence;

const MAX_LINES: usize = 8;
const MAX_NAMED: usize = 3;

pub fn instance(id: InstanceId) -> Sentence {
    Sentence::default().instance(id)
}

pub fn code(text: impl AsRef<str>) -> Sentence {
    Sentence::default().code(text)
}

/// The one instance, "3 `aws_subnet` resources", or "3 resources" of several types.
pub fn subject(scene: &Scene, ids: &[InstanceId]) -> Sentence {
    let count = Sentence::new(format!("{} ", ids.len()));
    match (ids, ids.iter().map(|&id| scene.resource_type(id)).all_equal_value()) {
        ([only], _) => instance(*only),
        (_, Ok(resource_type)) => count.code(resource_type).words(" resources"),
        (_, Err(_)) => count.words("resources"),
    }
}

/// The words for one, or those for several.
pub fn agree<'a, T>(items: &[T], one: &'a str, several: &'a str) -> &'a str {
    if items.len() == 1 { one } else { several }
}

/// "a, b, c and 4 more".
pub fn some_of<T>(items: &[T], name: impl Fn(&T) -> Sentence) -> Sentence {
    let named = if items.len() == MAX_NAMED + 1 { items.len() } else { MAX_NAMED };
    let more =
        (items.len() > named).then(|| Sentence::new(format!("{} more", items.len() - named)));
    Sentence::default().list(items.iter().take(named).map(name).chain(more), "and")
}

pub fn instances(ids: &[InstanceId]) -> Sentence {
    some_of(ids, |&id| instance(id))
}

/// A line for each of the first items, and one that counts the rest.
pub fn first_few<T>(items: &[T], line: impl Fn(&T) -> Sentence) -> Vec<Sentence> {
    let shown = if items.len() == MAX_LINES + 1 { items.len() } else { MAX_LINES };
    let more =
        (items.len() > shown).then(|| Sentence::new(format!("And {} more.", items.len() - shown)));
    items.iter().take(shown).map(line).chain(more).collect()
}

/// Groups in the order of their first members.
pub fn grouped<K: Hash + Eq + Clone, T>(
    items: impl IntoIterator<Item = (K, T)>,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut positions) = (Vec::new(), FxHashMap::default());
    for (key, item) in items {
        let position = *positions.entry(key).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(item);
    }
    groups
}
