//! Gathers things by a key, in the order in which the keys first come.

use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub fn grouped<K: Hash + Eq, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups = IndexMap::<K, Vec<T>, FxBuildHasher>::default();
    items.into_iter().for_each(|(key, item)| groups.entry(key).or_default().push(item));
    groups.into_iter().collect()
}
