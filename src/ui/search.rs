//! Finds instances by address.

use std::cmp::Reverse;

use crate::order::Arrange;
use crate::review::{InstanceId, PlanReview};

/// The addresses in lower case.
pub struct Addresses(Vec<String>);

impl Addresses {
    pub fn new(plan: &PlanReview) -> Self {
        Self(plan.instances.iter().map(|instance| instance.address.to_ascii_lowercase()).collect())
    }

    /// Those that hold every word of `query`: any that end with it first, then the most serious.
    pub fn matching(&self, plan: &PlanReview, query: &str) -> Vec<InstanceId> {
        let query = query.trim().to_ascii_lowercase();
        let words: Vec<_> = query.split_whitespace().map(memchr::memmem::Finder::new).collect();
        let holds =
            |id: &usize| words.iter().all(|word| word.find(self.0[*id].as_bytes()).is_some());
        let rank =
            |id: usize| (Reverse((self.0[id].ends_with(&query), plan.instances[id].action)), id);
        let mut found: Vec<_> = (0..self.0.len()).filter(holds).map(rank).collect();
        found.order();
        found.into_iter().map(|(_, id)| id).collect()
    }
}
