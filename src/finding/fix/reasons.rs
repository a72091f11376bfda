//! The facts of a plan, from each to those that it explains.

use rustc_hash::FxHashMap;

use crate::cause::{Causes, FactId};
use crate::plan::InstanceId;

pub struct Reasons {
    /// With whether the link is a likely one.
    pub readers: Vec<Vec<(FactId, bool)>>,
    pub about: FxHashMap<InstanceId, Vec<FactId>>,
    pub destroyed: Vec<InstanceId>,
}

impl Reasons {
    pub fn new(causes: &Causes, destroyed: Vec<InstanceId>) -> Self {
        let facts = &causes.facts;
        let (mut readers, mut about) = (vec![Vec::new(); facts.len()], FxHashMap::default());
        for (id, (fact, groups)) in facts.iter().enumerate() {
            if let Some(instance) = fact.instance() {
                about.entry(instance).or_insert_with(Vec::new).push(id);
            }
            for link in groups.iter().flat_map(|group| group.links()) {
                link.to.into_iter().for_each(|to| readers[to].push((id, link.is_likely)));
            }
        }
        Self { readers, about, destroyed }
    }
}
