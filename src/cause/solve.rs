//! Carries the ends of chains, which are roots or origins, along the links. An end is certain if it
//! holds whichever candidates are the true ones.

use std::mem::replace;
use std::rc::Rc;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::proof::Explained;
use super::{Certainty, Fact, FactId, Group, Link};
use crate::eval::Cutoff;

/// Ends kept per fact. A long chain of roots would otherwise take quadratic space.
pub const MAX_ENDS: usize = 256;
/// Passes over a cycle of candidates before settling for fewer certain ends.
const MAX_PASSES: usize = 30;

/// A root's instance, or an origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChainEnd {
    pub id: usize,
    pub certain: bool,
    pub likely: bool,
}

/// Sorted, and shared along a chain. `None` is empty.
#[derive(Clone, Default, PartialEq)]
struct Set(Option<Rc<[usize]>>);

#[derive(Clone, Default)]
pub struct ChainEnds {
    certain: Set,
    likely: Set,
    possible: Set,
}

impl ChainEnds {
    /// Whether there may be more of them, or one is not certain.
    pub fn is_in_doubt(&self) -> bool {
        self.possible.all().len() == MAX_ENDS || self.certain != self.possible
    }

    pub fn ranked(&self) -> Vec<ChainEnd> {
        // A full set of possible ends may have had no room for the surer ones.
        let likely = self.likely.all().iter().filter(|id| !self.certain.has(id));
        let others =
            self.possible.all().iter().filter(|id| !self.certain.has(id) && !self.likely.has(id));
        let end = |certain, likely| move |&id| ChainEnd { id, certain, likely };
        let certain = self.certain.all().iter().map(end(true, true));
        certain
            .chain(likely.map(end(false, true)))
            .chain(others.map(end(false, false)))
            .take(MAX_ENDS)
            .collect()
    }
}

pub fn roots_and_origins(facts: &Explained) -> [Vec<ChainEnds>; 2] {
    let mut graph = DiGraph::<(), ()>::with_capacity(facts.len(), facts.len());
    facts.iter().for_each(|_| _ = graph.add_node(()));
    for (id, (_, groups)) in facts.iter().enumerate() {
        for to in groups.iter().flat_map(Group::links).filter_map(|link| link.to) {
            graph.add_edge(NodeIndex::new(id), NodeIndex::new(to), ());
        }
    }
    // Each component comes after those that it links to.
    let components =
        kosaraju_scc(&graph).into_iter().map(|all| all.into_iter().map(NodeIndex::index));
    let components = components.map(Vec::from_iter).collect_vec();
    [root, origins].map(|own| {
        let mut solver = Solver {
            facts,
            own,
            certain: vec![None; facts.len()],
            ends: vec![ChainEnds::default(); facts.len()],
        };
        components.iter().for_each(|component| solver.settle(component));
        solver.ends
    })
}

fn root(fact: &Fact, link: &Link, _: Certainty) -> Set {
    Set::of(fact.instance().filter(|_| link.why.is_root()))
}

fn origins(_: &Fact, link: &Link, at_least: Certainty) -> Set {
    let sure_enough = link.origins.iter().filter(|origin| origin.certainty >= at_least);
    Set::of(sure_enough.map(|origin| origin.id).sorted().dedup())
}

struct Solver<'a, 'p> {
    facts: &'a Explained<'p>,
    /// The ends at a link that leads no further.
    own: fn(&Fact, &Link, Certainty) -> Set,
    /// `None` stands for every end: nothing has ruled any out yet.
    certain: Vec<Option<Set>>,
    ends: Vec<ChainEnds>,
}

impl<'a, 'p> Solver<'a, 'p> {
    /// Candidates may form cycles, but the truth cannot. So starting from "everything" and
    /// narrowing keeps only ends that every acyclic choice leads to.
    fn settle(&mut self, component: &[FactId]) {
        let solver = &*self;
        let links = component.iter().flat_map(|&id| solver.links(id).map(move |link| (id, link)));
        let possible =
            Set::union(links.map(|(id, link)| solver.reached(id, link, Certainty::Possible)));
        component.iter().for_each(|&id| self.ends[id].possible = possible.clone());
        if !self.converges(component, Self::update_certain)
            || component.iter().any(|&id| self.certain[id].is_none())
        {
            component.iter().for_each(|&id| self.certain[id] = Some(Set::default()));
            self.converges(component, Self::update_certain);
        }
        for &id in component {
            self.ends[id].certain = self.certain[id].clone().unwrap_or_default();
        }
        self.converges(component, Self::update_likely);
        if component.len() > 1 {
            self.converges(component, Self::leave_likely_cycle);
        }
    }

    /// `update` says whether it changed anything.
    fn converges(&mut self, component: &[FactId], update: fn(&mut Self, FactId) -> bool) -> bool {
        let converges = (0..MAX_PASSES).any(|_| {
            let changes = component.iter().filter(|&&id| update(self, id)).count();
            changes == 0 || component.len() == 1
        });
        if !converges {
            Cutoff::PassesOverCycle.note(MAX_PASSES);
        }
        converges
    }

    fn links(&self, id: FactId) -> impl Iterator<Item = &'a Link<'p>> + use<'a, 'p> {
        self.facts[id].1.iter().flat_map(Group::links)
    }

    fn update_certain(&mut self, id: FactId) -> bool {
        let of_link = |link: &Link| match link.to {
            None => Some((self.own)(&self.facts[id].0, link, Certainty::Deduced)),
            Some(to) if link.is_lossy && self.ends[to].possible.all().len() > 1 => {
                Some(Set::default())
            }
            Some(to) => self.certain[to].clone(),
        };
        let proven = self.facts[id].1.iter().filter(|group| group.holds().is_certain());
        let shared =
            proven.map(|group| group.links().iter().filter_map(of_link).reduce(Set::intersection));
        let next = shared.collect::<Option<Vec<_>>>().map(Set::union);
        replace(&mut self.certain[id], next) != self.certain[id]
    }

    fn update_likely(&mut self, id: FactId) -> bool {
        let likely = self.links(id).filter(|link| link.is_likely);
        let next = Set::union(likely.map(|link| self.reached(id, link, Certainty::Likely)));
        replace(&mut self.ends[id].likely, next) != self.ends[id].likely
    }

    /// Best guesses that only point at each other give way to the next best.
    fn leave_likely_cycle(&mut self, id: FactId) -> bool {
        let leaves_input = || self.links(id).any(|link| link.is_likely && link.to.is_none());
        if !self.ends[id].likely.all().is_empty() || leaves_input() {
            return false;
        }
        let mut reached = self.links(id).map(|link| self.reached(id, link, Certainty::Likely));
        let next = reached.find(|set| !set.all().is_empty());
        next.map(|next| self.ends[id].likely = next).is_some()
    }

    fn reached(&self, id: FactId, link: &Link, at_least: Certainty) -> Set {
        match link.to {
            None => (self.own)(&self.facts[id].0, link, at_least),
            Some(to) if at_least == Certainty::Possible => self.ends[to].possible.clone(),
            Some(to) => self.ends[to].likely.clone(),
        }
    }
}

impl Set {
    fn of(sorted: impl IntoIterator<Item = usize>) -> Self {
        let mut sorted = sorted.into_iter().peekable();
        Self(sorted.peek().is_some().then(|| Cutoff::ChainEnds.first(MAX_ENDS, sorted).into()))
    }

    fn all(&self) -> &[usize] {
        self.0.as_deref().unwrap_or_default()
    }

    fn has(&self, id: &usize) -> bool {
        self.all().binary_search(id).is_ok()
    }

    fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.all(), other.all())
    }

    fn union(sets: impl IntoIterator<Item = Self>) -> Self {
        let merge = |all: Self, more: Self| match () {
            _ if all.is(&more) || more.all().is_empty() => all,
            _ if all.all().len() == MAX_ENDS => {
                if more.all().iter().any(|id| !all.has(id)) {
                    Cutoff::ChainEnds.note(MAX_ENDS);
                }
                all
            }
            _ if all.all().is_empty() => more,
            _ => Self::of(all.all().iter().merge(more.all()).dedup().copied()),
        };
        sets.into_iter().reduce(merge).unwrap_or_default()
    }

    fn intersection(self, other: Self) -> Self {
        if self.is(&other) {
            self
        } else {
            Self::of(self.all().iter().copied().filter(|id| other.has(id)))
        }
    }
}
