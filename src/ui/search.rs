//! Finds instances by address or by real name.

use std::cmp::Reverse;

use unicode_normalization::UnicodeNormalization;

use crate::review::{Instance, InstanceId, PlanReview};

/// The same for texts that differ only in case, or in how their accents are composed.
fn folded(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    // By way of upper case, `ß` becomes `ss` and a final `ς` becomes `σ`.
    text.nfc().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

/// The addresses, each after its real name, folded.
pub struct Addresses(Vec<String>);

impl Addresses {
    pub fn new(plan: &PlanReview) -> Self {
        let text = |instance: &Instance| match &instance.real_name {
            Some(name) => folded(&format!("{name} {}", instance.address)),
            None => folded(&instance.address),
        };
        Self(plan.instances.iter().map(text).collect())
    }

    /// Those that hold every word of `query`: any that end with it first, then the most serious.
    pub fn matching(&self, plan: &PlanReview, query: &str) -> Vec<InstanceId> {
        let query = folded(query.trim());
        let words: Vec<_> = query.split_whitespace().map(memchr::memmem::Finder::new).collect();
        let holds =
            |id: &usize| words.iter().all(|word| word.find(self.0[*id].as_bytes()).is_some());
        let rank =
            |id: usize| (Reverse((self.0[id].ends_with(&query), plan.instances[id].action)), id);
        let mut found: Vec<_> = (0..self.0.len()).filter(holds).map(rank).collect();
        found.sort();
        found.into_iter().map(|(_, id)| id).collect()
    }
}
