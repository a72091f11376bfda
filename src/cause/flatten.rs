//! Reads a fact's reasons at the level of instances, looking through the links that stay within one.

use std::ptr;

use rustc_hash::FxHashMap;

use super::proof::Explained;
use super::{Certainty, FactId, Group, Link, Why};

/// Facts about one instance nest this deep at most, unless they form a cycle.
const MAX_FACT_DEPTH: usize = 6;

type Links<'c, 'p> = Vec<(&'c Link<'p>, Certainty)>;

pub struct Flattener<'c, 'p> {
    pub facts: &'c Explained<'p>,
}

impl<'c, 'p> Flattener<'c, 'p> {
    /// The links of whichever of these facts is the true one, all being about the same instance.
    /// The first is the likeliest.
    pub fn links_of(&self, facts: &[FactId]) -> Links<'c, 'p> {
        let alternative = |(position, &fact)| (self.flatten(fact, &mut Vec::new()), position == 0);
        either(facts.iter().enumerate().map(alternative).collect())
    }

    fn flatten(&self, fact: FactId, within: &mut Vec<FactId>) -> Links<'c, 'p> {
        let is_about_many = self.facts[fact].0.instance().is_none();
        if is_about_many || within.len() == MAX_FACT_DEPTH || within.contains(&fact) {
            return Vec::new();
        }
        within.push(fact);
        let found =
            self.facts[fact].1.iter().flat_map(|group| self.flatten_group(group, within)).collect();
        within.pop();
        merge(found)
    }

    fn flatten_group(&self, group: &'c Group<'p>, within: &mut Vec<FactId>) -> Links<'c, 'p> {
        let certainty = group.certainty();
        if certainty.is_certain() && group.links()[0].why.source().is_some() {
            return group.links().iter().map(|link| (link, certainty)).collect();
        }
        let mut expand = |link: &'c Link<'p>| match link {
            &Link { why: Why::Within, to: Some(inner), .. } => {
                (self.flatten(inner, within), link.is_likely)
            }
            _ => (vec![(link, Certainty::Stated)], link.is_likely),
        };
        let mut alternatives: Vec<_> = group.links().iter().map(&mut expand).collect();
        // It may be that none of them holds.
        alternatives.extend((!group.holds().is_certain()).then(|| (Vec::new(), false)));
        let limit = group.holds().max(Certainty::Likely);
        either(alternatives)
            .into_iter()
            .map(|(link, certainty)| (link, certainty.min(limit)))
            .collect()
    }
}

/// A link is certain only if every alternative has it so. Each says whether it is likely.
fn either<'c, 'p>(mut alternatives: Vec<(Links<'c, 'p>, bool)>) -> Links<'c, 'p> {
    let total = alternatives.len();
    if total == 1 {
        return alternatives.remove(0).0;
    }
    let mut shared = FxHashMap::<_, (usize, Certainty)>::default();
    for &(link, certainty) in alternatives.iter().flat_map(|(links, _)| links) {
        let (count, least) = shared.entry(ptr::from_ref(link)).or_insert((0, certainty));
        (*count, *least) = (*count + 1, certainty.min(*least));
    }
    let shared = &shared;
    let weighed = alternatives.into_iter().flat_map(|(links, is_likely)| {
        let limit = if is_likely { Certainty::Likely } else { Certainty::Possible };
        links.into_iter().map(move |(link, certainty)| match shared[&ptr::from_ref(link)] {
            (count, least) if count == total && least.is_certain() => (link, least),
            _ => (link, certainty.min(limit)),
        })
    });
    merge(weighed.collect())
}

/// Each link once, at its surest.
fn merge<'c, 'p>(links: Links<'c, 'p>) -> Links<'c, 'p> {
    let (mut merged, mut positions) = (Links::new(), FxHashMap::default());
    for (link, certainty) in links {
        let position = *positions.entry(ptr::from_ref(link)).or_insert_with(|| {
            merged.push((link, certainty));
            merged.len() - 1
        });
        merged[position].1 = merged[position].1.max(certainty);
    }
    merged
}
