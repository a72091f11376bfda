//! Gives plans names that are short, and tell them apart.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::merge::FoundPlan;
use crate::plan::Plan;

/// A plan keeps the name of its unit, and otherwise takes the end of its file's path.
pub fn name_plans(found: Vec<FoundPlan>, group_paths: &[String]) -> Vec<Plan> {
    let paths = found.iter().map(|one| group_paths[one.group].as_str());
    let files = Endings::new(paths);
    let units: Vec<_> = found.iter().map(|one| one.plan.name.clone()).collect();
    // Older Terragrunt names units by their absolute path.
    let absolute = Endings::new(units.iter().map(String::as_str));
    let named = found.into_iter().zip(&units).map(|(FoundPlan { group, plan }, unit)| {
        let name = match unit.as_str() {
            "" => files.shortest(&group_paths[group]),
            path if path.starts_with('/') => absolute.shortest(path),
            name => name,
        };
        Plan { name: name.into(), unit: (!unit.is_empty()).then(|| unit.clone()), ..plan }
    });
    named.collect()
}

/// Numbers the plans that share a name.
pub fn make_distinct(plans: &mut [Plan]) {
    let mut counts = FxHashMap::<String, usize>::default();
    plans.iter().for_each(|plan| *counts.entry(plan.name.clone()).or_default() += 1);
    let mut last_numbers = FxHashMap::<String, usize>::default();
    for plan in plans.iter_mut().filter(|plan| counts[&plan.name] > 1) {
        let number = last_numbers.entry(plan.name.clone()).or_default();
        plan.name = loop {
            *number += 1;
            let numbered = format!("{} ({number})", plan.name);
            if !counts.contains_key(&numbered) {
                break numbered;
            }
        };
    }
}

/// The endings that more than one of some paths have.
struct Endings<'a>(FxHashSet<&'a str>);

impl<'a> Endings<'a> {
    fn new(paths: impl Iterator<Item = &'a str>) -> Self {
        let distinct: FxHashSet<_> = paths.collect();
        Self(distinct.into_iter().flat_map(endings).duplicates().collect())
    }

    fn shortest(&self, path: &'a str) -> &'a str {
        endings(path).find(|ending| !self.0.contains(ending)).unwrap_or(path)
    }
}

fn endings(path: &str) -> impl Iterator<Item = &str> {
    let after_separators = path.rmatch_indices(['/', '\\']).map(|(at, _)| &path[at + 1..]);
    after_separators.chain([path]).filter(|ending| !ending.is_empty())
}
