//! Reads a fact's reasons at the level of instances, looking through the links that stay within one.

use std::ptr;

use rustc_hash::FxHashMap;

use super::{Causes, Certainty, FactId, Link, Why};

/// Facts about one instance nest this deep at most, unless they form a cycle.
const MAX_NESTING: usize = 6;

type Links<'c, 'p> = Vec<(&'c Link<'p>, Certainty)>;

impl<'p> Causes<'p> {
    /// The links of whichever of these facts is the true one, all being about the same instance.
    pub fn links_of(&self, facts: &[FactId]) -> Links<'_, 'p> {
        either(facts.iter().map(|&fact| self.flatten(fact, &mut Vec::new())).collect())
    }

    fn flatten(&self, fact: FactId, within: &mut Vec<FactId>) -> Links<'_, 'p> {
        if within.len() == MAX_NESTING || within.contains(&fact) {
            return Vec::new();
        }
        within.push(fact);
        let mut found = Vec::new();
        for group in &self.facts[fact].1 {
            let links = if group.certainty() > Certainty::Possible
                && group.links[0].why.source().is_some()
            {
                group.links.iter().map(|link| (link, Certainty::Stated)).collect()
            } else {
                let expand = |link| match link {
                    &Link { why: Why::Within, to: Some(inner) } => self.flatten(inner, within),
                    _ => vec![(link, Certainty::Stated)],
                };
                either(group.links.iter().map(expand).collect())
            };
            found.extend(
                links.into_iter().map(|(link, certainty)| (link, certainty.min(group.holds))),
            );
        }
        within.pop();
        merge(found, Certainty::max).0
    }
}

/// A link keeps its certainty only if every alternative has it.
fn either<'c, 'p>(mut alternatives: Vec<Links<'c, 'p>>) -> Links<'c, 'p> {
    let total = alternatives.len();
    if total == 1 {
        return alternatives.remove(0);
    }
    let (mut links, counts) = merge(alternatives.concat(), Certainty::min);
    for ((_, certainty), count) in links.iter_mut().zip(counts) {
        if count < total {
            *certainty = Certainty::Possible;
        }
    }
    links
}

/// Each link once, with how often it came.
fn merge<'c, 'p>(
    links: Links<'c, 'p>,
    combine: fn(Certainty, Certainty) -> Certainty,
) -> (Links<'c, 'p>, Vec<usize>) {
    let (mut merged, mut counts) = (Links::new(), Vec::new());
    let mut positions = FxHashMap::default();
    for (link, certainty) in links {
        let position = *positions.entry(ptr::from_ref(link)).or_insert_with(|| {
            merged.push((link, certainty));
            counts.push(0);
            merged.len() - 1
        });
        merged[position].1 = combine(merged[position].1, certainty);
        counts[position] += 1;
    }
    (merged, counts)
}
