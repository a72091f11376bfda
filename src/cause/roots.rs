//! Carries roots along the links. A root is certain if it holds whichever candidates are the true ones.

use std::mem::replace;
use std::rc::Rc;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use super::{Certainty, Fact, FactId, Group, Link};

use crate::plan::InstanceId;

/// Roots kept per fact. A long chain of roots would otherwise take quadratic space.
pub const MAX_ROOTS: usize = 256;
/// Passes over a cycle of candidates before settling for fewer certain roots.
const MAX_PASSES: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub instance: InstanceId,
    pub certain: bool,
}

/// Sorted, and shared along a chain.
type Set = Rc<[InstanceId]>;
type Facts<'a, 'p> = &'a [(Fact, Vec<Group<'p>>)];

#[derive(Clone, Default)]
pub struct RootSets {
    certain: Set,
    /// Reached by the first candidate of each reason.
    likeliest: Set,
    possible: Set,
}

impl RootSets {
    pub fn ranked(&self) -> Vec<Root> {
        let has = |set: &Set, instance: &InstanceId| set.binary_search(instance).is_ok();
        // A full set of possible roots may have had no room for the likeliest.
        let others = self.possible.iter().filter(|instance| !has(&self.likeliest, instance));
        let doubtful = self
            .likeliest
            .iter()
            .chain(others)
            .filter(|instance| !has(&self.certain, instance))
            .take(MAX_ROOTS - self.certain.len());
        let certain = self.certain.iter().map(|&instance| Root { instance, certain: true });
        certain.chain(doubtful.map(|&instance| Root { instance, certain: false })).collect()
    }
}

pub fn solve(facts: Facts) -> Vec<RootSets> {
    let mut graph = DiGraph::<(), ()>::with_capacity(facts.len(), facts.len());
    facts.iter().for_each(|_| _ = graph.add_node(()));
    for (id, (_, groups)) in facts.iter().enumerate() {
        for to in groups.iter().flat_map(|group| &group.links).filter_map(|link| link.to) {
            graph.add_edge(NodeIndex::new(id), NodeIndex::new(to), ());
        }
    }
    let mut solver = Solver {
        facts,
        certain: vec![None; facts.len()],
        sets: vec![RootSets::default(); facts.len()],
    };
    // Each component comes after those that it links to.
    for component in kosaraju_scc(&graph) {
        solver.settle(&component.into_iter().map(NodeIndex::index).collect_vec());
    }
    solver.sets
}

struct Solver<'a, 'p> {
    facts: Facts<'a, 'p>,
    /// `None` stands for every instance: nothing has ruled any out yet.
    certain: Vec<Option<Set>>,
    sets: Vec<RootSets>,
}

impl Solver<'_, '_> {
    /// Candidates may form cycles, but the truth cannot. So starting from "everything" and
    /// narrowing keeps only roots that every acyclic choice leads to.
    fn settle(&mut self, component: &[FactId]) {
        if !self.converges(component, Self::update_certain)
            || component.iter().any(|&id| self.certain[id].is_none())
        {
            component.iter().for_each(|&id| self.certain[id] = Some(Set::default()));
            self.converges(component, Self::update_certain);
        }
        let (facts, solver) = (self.facts, &*self);
        let links = component.iter().flat_map(|&id| {
            facts[id].1.iter().flat_map(|group| &group.links).map(move |link| (id, link))
        });
        let possible =
            union(links.map(|(id, link)| solver.reached(id, link, |sets| &sets.possible)));
        for &id in component {
            self.sets[id].certain = self.certain[id].clone().unwrap_or_default();
            self.sets[id].possible = possible.clone();
        }
        self.converges(component, Self::update_likeliest);
    }

    /// `update` says whether it changed anything.
    fn converges(&mut self, component: &[FactId], update: fn(&mut Self, FactId) -> bool) -> bool {
        (0..MAX_PASSES).any(|_| {
            let changes = component.iter().filter(|&&id| update(self, id)).count();
            changes == 0 || component.len() == 1
        })
    }

    fn update_certain(&mut self, id: FactId) -> bool {
        let next = self.certain_roots(id);
        replace(&mut self.certain[id], next) != self.certain[id]
    }

    fn update_likeliest(&mut self, id: FactId) -> bool {
        let firsts = self.facts[id].1.iter().filter_map(|group| group.links.first());
        let next = union(firsts.map(|link| self.reached(id, link, |sets| &sets.likeliest)));
        replace(&mut self.sets[id].likeliest, next) != self.sets[id].likeliest
    }

    fn certain_roots(&self, id: FactId) -> Option<Set> {
        let of_link = |link: &Link| {
            link.to.map_or_else(|| Some(self.own(id, link)), |to| self.certain[to].clone())
        };
        let groups = self.facts[id].1.iter().filter(|group| group.holds != Certainty::Possible);
        let shared =
            groups.map(|group| group.links.iter().filter_map(of_link).reduce(intersection));
        shared.collect::<Option<Vec<_>>>().map(union)
    }

    fn reached(&self, id: FactId, link: &Link, set: impl Fn(&RootSets) -> &Set) -> Set {
        link.to.map_or_else(|| self.own(id, link), |to| set(&self.sets[to]).clone())
    }

    fn own(&self, id: FactId, link: &Link) -> Set {
        self.facts[id].0.instance().filter(|_| link.why.is_root()).into_iter().collect()
    }
}

fn union(sets: impl IntoIterator<Item = Set>) -> Set {
    let merge = |all: Set, more: Set| match () {
        _ if Rc::ptr_eq(&all, &more) || more.is_empty() || all.len() == MAX_ROOTS => all,
        _ if all.is_empty() => more,
        _ => all.iter().merge(more.iter()).dedup().take(MAX_ROOTS).copied().collect(),
    };
    sets.into_iter().reduce(merge).unwrap_or_default()
}

fn intersection(left: Set, right: Set) -> Set {
    if Rc::ptr_eq(&left, &right) || left.is_empty() {
        return left;
    }
    left.iter().filter(|instance| right.binary_search(instance).is_ok()).copied().collect()
}
