//! Finds the replacements that follow from links of some kind, however far down the chain.

use std::collections::VecDeque;

use itertools::Itertools;

use super::fix::{Aftermath, Cure};
use super::situation::Situation;
use crate::cause::{FactId, Link};
use crate::plan::InstanceId;
use crate::secret::Sentence;

#[derive(Clone, Copy)]
pub struct Fallout<'a> {
    pub replaced: InstanceId,
    /// The instance with the link that it follows from, and that link.
    pub origin: InstanceId,
    pub link: &'a Link<'a>,
    /// It follows whichever candidates are the true ones. Else it only follows by the likeliest.
    pub is_certain: bool,
}

type Start<'a> = (InstanceId, &'a Link<'a>);

pub fn of<'a>(
    situation: &Situation<'a>,
    is_start: &dyn Fn(InstanceId, &Link) -> bool,
) -> Vec<Fallout<'a>> {
    let mut starts = Vec::new();
    for (place, link) in links(situation) {
        let instance = situation.causes.facts[place.fact].0.instance();
        starts.extend(instance.filter(|&id| is_start(id, link)).map(|id| (place, (id, link))));
    }
    if starts.is_empty() {
        return Vec::new();
    }
    let mut readers = vec![Vec::new(); situation.causes.facts.len()];
    for (place, link) in links(situation) {
        let is_start = starts.binary_search_by_key(&place, |&(start, _)| start).is_ok();
        link.to.filter(|_| !is_start).into_iter().for_each(|to| readers[to].push(place));
    }
    let [certain, likely] =
        [true, false].map(|needs_all| spread(situation, &starts, &readers, needs_all));
    let fallout = |(replaced, _)| {
        let fact = situation.causes.fact_of(replaced)?;
        let (origin, link) = certain[fact].or(likely[fact])?;
        Some(Fallout { replaced, origin, link, is_certain: certain[fact].is_some() })
    };
    situation.replaced().filter_map(fallout).collect()
}

/// What is still destroyed without any of the links that start a fallout.
pub fn without(situation: &Situation, is_start: &dyn Fn(InstanceId, &Link) -> bool) -> Sentence {
    let owners = links(situation).filter_map(|(place, link)| {
        situation.causes.facts[place.fact].0.instance().filter(|&id| is_start(id, link))
    });
    Aftermath::of(situation, &owners.unique().collect_vec(), Cure::Links(is_start))
        .sentence(situation)
}

/// Where a link stands among the facts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    fact: FactId,
    group: usize,
    position: usize,
}

fn links<'a>(situation: &Situation<'a>) -> impl Iterator<Item = (Place, &'a Link<'a>)> {
    situation.causes.facts.iter().enumerate().flat_map(|(fact, (_, groups))| {
        groups.iter().enumerate().flat_map(move |(group, reason)| {
            reason
                .links()
                .iter()
                .enumerate()
                .map(move |(position, link)| (Place { fact, group, position }, link))
        })
    })
}

/// A fact follows once all candidates for one of its reasons do or, without `needs_all`, a likely one.
fn spread<'a>(
    situation: &Situation,
    starts: &[(Place, Start<'a>)],
    readers: &[Vec<Place>],
    needs_all: bool,
) -> Vec<Option<Start<'a>>> {
    let facts = &situation.causes.facts;
    let (mut reached, mut counts) = (vec![None; facts.len()], rustc_hash::FxHashMap::default());
    let mut pending: VecDeque<_> = starts.iter().copied().collect();
    while let Some((place, start)) = pending.pop_front() {
        let group = &facts[place.fact].1[place.group];
        let count =
            counts.entry((place.fact, place.group)).and_modify(|count| *count += 1).or_insert(1);
        let follows = if needs_all {
            *count == group.links().len()
        } else {
            group.links()[place.position].is_likely
        };
        if follows && group.holds().is_certain() && reached[place.fact].is_none() {
            reached[place.fact] = Some(start);
            pending.extend(readers[place.fact].iter().map(|&reader| (reader, start)));
        }
    }
    reached
}
