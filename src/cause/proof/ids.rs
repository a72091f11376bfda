//! The ids that a plan does away with, to be found within a text.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::cause::arguments::IDENTITIES;
use crate::cause::old_values::{former_values, has_part, has_shape, is_time, words};
use crate::eval::Cutoff;
use crate::graph::looks_like_id;
use crate::plan::{Index, InstanceId, Value};

/// Ids with one rarest word, or within one text, that are compared.
const MAX_ALIKE: usize = 200;

pub struct Id<'p> {
    pub(super) text: &'p str,
    pub(super) owner: InstanceId,
    pub(super) attribute: &'p str,
    /// It looks generated, and is neither a time nor a name that the configuration gave.
    pub(super) is_generated: bool,
}

/// The ids that the plan does away with, by their rarest word.
pub struct Ids<'p>(FxHashMap<&'p str, Vec<Id<'p>>>);

impl<'p> Ids<'p> {
    pub fn of(index: &Index<'p>) -> Self {
        let mut all = Vec::new();
        for owner in 0..index.plan.instances.len() {
            let Some(old) = former_values(index, owner).and_then(Value::as_object) else {
                continue;
            };
            for (attribute, value) in
                IDENTITIES.into_iter().filter_map(|name| Some((name, old.get(name)?)))
            {
                let new = index.instance(owner).after().attribute(attribute);
                let Some(text) = value.as_str().filter(|_| !value.same_as(new)) else { continue };
                let is_given = |(name, other): (&str, &Value)| {
                    other.scalar_text() == Some(text) && !IDENTITIES.contains(&name)
                };
                let looks_generated = looks_like_id(text) || text.starts_with("arn:");
                all.push(Id {
                    text,
                    owner,
                    attribute,
                    is_generated: looks_generated && !is_time(value) && !old.iter().any(is_given),
                });
            }
        }
        let mut counts = FxHashMap::<_, usize>::default();
        all.iter()
            .flat_map(|id| words(id.text))
            .for_each(|word| *counts.entry(word).or_default() += 1);
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        for id in all {
            if let Some(rarest) = words(id.text).min_by_key(|word| counts[word]) {
                by_word.entry(rarest).or_default().push(id);
            }
        }
        Self(by_word)
    }

    /// The ids in a text, but for those that are only part of another.
    pub fn within(&self, text: &str) -> Vec<&Id<'p>> {
        let mut found = Vec::new();
        for word in words(text) {
            let at = word.as_ptr().addr() - text.as_ptr().addr();
            let alike = self.0.get(word).map_or(&[][..], Vec::as_slice);
            for id in Cutoff::ValuesCompared.first(MAX_ALIKE, alike) {
                let is_boundary = |&at: &usize| text.is_char_boundary(at);
                let start = (0..=at.saturating_sub(id.text.len() + 1)).rfind(is_boundary);
                let end = (at + id.text.len() + 1..text.len()).find(is_boundary);
                let around = start.unwrap_or(0)..end.unwrap_or(text.len());
                found.extend((id.text == text || has_part(&text[around], id.text)).then_some(id));
            }
        }
        let is_inner = |id: &Id| {
            found
                .iter()
                .take(MAX_ALIKE)
                .any(|other| other.text.len() > id.text.len() && other.text.contains(id.text))
        };
        found
            .iter()
            .copied()
            .filter(|id| !is_inner(id))
            .unique_by(|id| std::ptr::from_ref(*id))
            .collect()
    }
}

/// A name or an ARN can be built from variables. Nobody builds this.
pub fn is_random(id: &Id) -> bool {
    id.is_generated
        && id.attribute == "id"
        && ["000000000000000", "00000000-0000-0000"].iter().any(|shape| has_shape(id.text, shape))
}
