//! Which resources each resource depends on directly: by its references, its `depends_on`, the
//! prior state and, where there is nothing else, the ids that it holds.

use std::cmp::Reverse;
use std::rc::Rc;

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::trace::{Holds, Leaf, Trace};
use crate::eval::{Cutoff, Evaluator, Read, Reads, Time, World};
use crate::plan::config::Argument;
use crate::plan::{Action, Detail, Index, ModuleId, ResourceId, Value};

/// `depends_on` between two modules would otherwise make an edge for every pair of resources.
const MAX_EDGES_PER_ENTRY: usize = 50;
/// Bounds the search in [`Dependencies::reaches`].
const MAX_VISITS: usize = 500;
/// Shorter texts are shared by chance.
const MIN_ID_LENGTH: usize = 8;

#[derive(Clone)]
pub struct Dependencies {
    direct: Vec<Vec<ResourceId>>,
    /// Where the dependencies that only the state shows begin in each list.
    first_unexplained: Vec<usize>,
    /// By resource: one of its entries names more than [`MAX_EDGES_PER_ENTRY`].
    lacks_edges: Vec<bool>,
}

impl Dependencies {
    pub(super) fn new<'p>(index: &'p Index<'p>) -> Self {
        let run = Evaluator::new(index, World::at(Time::Any));
        let mut reader = Reader { index, run, large: FxHashMap::default() };
        let (mut direct, mut lacks_edges): (Vec<_>, Vec<_>) =
            (0..index.resources.len()).map(|id| declared(index, &mut reader, id)).unzip();
        if index.plan.detail == Detail::ChangesOnly && index.plan.config().is_none() {
            add_held_ids(index, &mut direct);
        }
        let first_unexplained = direct.iter().map(Vec::len).collect();
        add_from_state(index, &mut direct, &mut lacks_edges);
        Self { direct, first_unexplained, lacks_edges }
    }

    /// A copy with further edges, each from a resource to one that it depends on.
    pub fn with(&self, edges: impl Iterator<Item = (ResourceId, ResourceId)>) -> Self {
        let mut copy = self.clone();
        for (from, to) in edges.unique().filter(|(from, to)| !self.direct[*from].contains(to)) {
            copy.direct[from].insert(copy.first_unexplained[from], to);
            copy.first_unexplained[from] += 1;
        }
        copy
    }

    /// Each resource after those that it depends on, here or in the configuration that `other` runs.
    pub fn order<'p>(&self, index: &'p Index<'p>, other: Evaluator<'p>) -> Vec<ResourceId> {
        let mut reader = Reader { index, run: other, large: FxHashMap::default() };
        let mut graph = DiGraph::<(), ()>::new();
        self.direct.iter().for_each(|_| _ = graph.add_node(()));
        for (id, direct) in self.direct.iter().enumerate() {
            for &to in direct.iter().chain(&reader.resources_read_by(id)) {
                graph.add_edge(NodeIndex::new(id), NodeIndex::new(to), ());
            }
        }
        kosaraju_scc(&graph).into_iter().flatten().map(NodeIndex::index).collect()
    }

    pub fn of(&self, resource: ResourceId) -> &[ResourceId] {
        &self.direct[resource]
    }

    /// Direct dependencies that no visible reference accounts for. They come through a local, a
    /// `dynamic` block or a trigger, or they are stale.
    pub fn unexplained(&self, resource: ResourceId) -> &[ResourceId] {
        &self.direct[resource][self.first_unexplained[resource]..]
    }

    /// Direct dependencies that the configuration shows.
    pub fn declared(&self, resource: ResourceId) -> &[ResourceId] {
        &self.direct[resource][..self.first_unexplained[resource]]
    }

    /// Whether `from` could depend on `to` without a cycle.
    pub fn allows(&self, from: ResourceId, to: ResourceId) -> bool {
        from != to && !self.reaches(to, from)
    }

    /// Whether `from` is known to depend on `to`. False may also mean that the search gave up.
    pub fn reaches(&self, from: ResourceId, to: ResourceId) -> bool {
        self.search(from, |next| self.direct[next].contains(&to)) == Some(true)
    }

    /// Whether [`Dependencies::reaches`] finds all that a resource depends on. If not, why is noted.
    pub fn reaches_all(&self, from: ResourceId) -> bool {
        let found = self.search(from, |next| self.lacks_edges[next]);
        match found {
            Some(false) => {}
            Some(true) => Cutoff::DependenciesOfEntry.note(MAX_EDGES_PER_ENTRY),
            None => Cutoff::DependenciesSearched.note(MAX_VISITS),
        }
        found == Some(false)
    }

    /// Whether `from`, or anything that it depends on, is wanted. `None` if the search gave up.
    fn search(&self, from: ResourceId, is_wanted: impl Fn(ResourceId) -> bool) -> Option<bool> {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![from]);
        while let Some(next) = pending.pop() {
            if seen.len() >= MAX_VISITS {
                return None;
            }
            if is_wanted(next) {
                return Some(true);
            }
            pending.extend(self.direct[next].iter().filter(|&&other| seen.insert(other)));
        }
        Some(false)
    }
}

impl<'p> Index<'p> {
    /// The resources that an entry of `depends_on` in `module` names.
    pub fn named_by(&self, module: ModuleId, entry: &Argument) -> Vec<ResourceId> {
        match entry.expr.reference().as_slice() {
            ["module", name, ..] => {
                let children = self.modules[module].children.iter();
                let called = children.filter(|&&child| self.modules[child].name == *name);
                called.flat_map(|&child| self.resources_within(child)).collect()
            }
            ["data", kind, name, ..] => {
                Vec::from_iter(self.resource_in(module, &format!("data.{kind}.{name}")))
            }
            [kind, name, ..] => Vec::from_iter(self.resource_in(module, &format!("{kind}.{name}"))),
            _ => Vec::new(),
        }
    }

    /// The `depends_on` entries of the module calls around `module`, each with the module called.
    pub fn inherited_depends_on(
        &self,
        module: ModuleId,
    ) -> impl Iterator<Item = (ModuleId, &'p Argument)> {
        self.enclosing(module).flat_map(|called| {
            let entries =
                self.modules[called].call.into_iter().flat_map(|call| &call.meta.depends_on);
            entries.map(move |entry| (called, entry))
        })
    }
}

struct Reader<'p> {
    index: &'p Index<'p>,
    run: Evaluator<'p>,
    /// What each large value reads. The trace keeps its identity its own.
    large: FxHashMap<usize, (Trace<'p>, Vec<ResourceId>)>,
}

impl Reader<'_> {
    fn resources_read_by(&mut self, id: ResourceId) -> Vec<ResourceId> {
        let resource = |read: &Read| match *read.leaf() {
            Leaf::Attribute(instance, ..) => Some(self.index.resource_id(instance)),
            Leaf::Instances(resource, _) => Some(resource),
            _ => None,
        };
        let reads = Reads::of(&self.run.block(id), Some(Holds::RESOURCE));
        let mut found: Vec<_> = reads.leaves.iter().filter_map(resource).collect();
        for wide in &reads.wide {
            let (_, within) = self.large.entry(wide.trace.identity()).or_insert_with(|| {
                let within = Reads::beneath(wide, Some(Holds::RESOURCE));
                (wide.trace.clone(), within.iter().filter_map(resource).unique().collect())
            });
            found.extend(&*within);
        }
        found
    }
}

/// Also whether any are left out.
fn declared<'p>(
    index: &Index<'p>,
    reader: &mut Reader<'p>,
    id: ResourceId,
) -> (Vec<ResourceId>, bool) {
    let resource = &index.resources[id];
    let Some(config) = resource.config else { return (Vec::new(), false) };
    let changes =
        |id| index.current_instances(id).any(|it| *index.instance(it).action() != Action::NoOp);
    let mut lacks_edges = false;
    let mut named = |module, entry| {
        let mut all = index.named_by(module, entry);
        if all.len() > MAX_EDGES_PER_ENTRY {
            // What stays as it is has no place in the order of the apply.
            all.sort_by_cached_key(|&other| !changes(other));
            if changes(all[MAX_EDGES_PER_ENTRY]) && changes(id) {
                Cutoff::DependenciesOfEntry.note(MAX_EDGES_PER_ENTRY);
            }
            all.truncate(MAX_EDGES_PER_ENTRY);
            lacks_edges = true;
        }
        all
    };
    let mut found = reader.resources_read_by(id);
    found.extend(config.meta.depends_on.iter().flat_map(|entry| named(resource.module, entry)));
    let triggers = config.lifecycle.iter().flat_map(|lifecycle| &lifecycle.triggers);
    found.extend(
        triggers.filter_map(|trigger| index.resource_in(resource.module, &trigger.resource)),
    );
    // The others in the module inherit its `depends_on` through these.
    if found.iter().all(|&other| index.resources[other].module != resource.module) {
        for (called, entry) in index.inherited_depends_on(resource.module) {
            found.extend(named(index.modules[called].parent.unwrap_or(0), entry));
        }
    }
    found.sort();
    found.dedup();
    found.retain(|&other| other != id);
    (found, lacks_edges)
}

/// The state's lists are transitive, so this adds only the entries that no other entry implies.
fn add_from_state(index: &Index, direct: &mut [Vec<ResourceId>], lacks_edges: &mut [bool]) {
    let listed = |id: ResourceId| {
        let resource = &index.resources[id];
        let lists = resource
            .instances
            .iter()
            .filter_map(|&id| index.instance(id).prior_dependencies.as_ref());
        let mut found = Vec::new();
        for name in lists.dedup_by(|a, b| Rc::ptr_eq(a, b)).flat_map(|list| list.iter()) {
            let named = index.state_dependency(resource.module, name);
            lacks_edges[id] |= named.len() > MAX_EDGES_PER_ENTRY;
            found.extend(named.iter().take(MAX_EDGES_PER_ENTRY));
        }
        found.extend(&direct[id]);
        found
    };
    let listed: Vec<Vec<ResourceId>> = (0..direct.len()).map(listed).collect();
    let mut implied_for = vec![usize::MAX; direct.len()];
    for (id, edges) in
        direct.iter_mut().enumerate().filter(|(id, edges)| listed[*id].len() > edges.len())
    {
        let declared_count = edges.len();
        let widest_first = listed[id].iter().sorted_by_key(|&&other| Reverse(listed[other].len()));
        implied_for[id] = id;
        for (position, other) in edges.clone().into_iter().chain(widest_first.copied()).enumerate()
        {
            let is_declared = position < declared_count;
            if is_declared || implied_for[other] != id {
                edges.extend((!is_declared).then_some(other));
                listed[other].iter().chain([&other]).for_each(|&implied| implied_for[implied] = id);
            }
        }
    }
}

/// An object that holds another's id depends on it, unless several have that id.
fn add_held_ids(index: &Index, direct: &mut [Vec<ResourceId>]) {
    let mut owners = FxHashMap::default();
    for (id, instance) in index.plan.instances.iter().enumerate() {
        if let Some(text) = instance.id().filter(|text| looks_like_id(text)) {
            owners
                .entry(text)
                .and_modify(|owner| *owner = None)
                .or_insert(Some(index.resource_id(id)));
        }
    }
    for (id, instance) in index.plan.instances.iter().enumerate() {
        let (holder, after) = (index.resource_id(id), instance.after());
        instance.before().for_each_leaf(&mut Vec::new(), &mut |path, leaf: &Value| {
            let owner = leaf.as_str().and_then(|text| *owners.get(text)?);
            // Providers fill collections with the ids of dependants too, such as a gateway's routes.
            let is_argument =
                instance.replace_paths.iter().any(|forcing| path.starts_with(forcing))
                    || !after.at(path).is_unknown() && !after.at(path).is_null();
            direct[holder].extend(owner.filter(|&owner| owner != holder && is_argument));
        });
    }
    for edges in direct {
        edges.sort();
        edges.dedup();
    }
}

/// A plain word is as likely a shared name as an id.
pub fn looks_like_id(text: &str) -> bool {
    text.len() >= MIN_ID_LENGTH && text.contains(|it: char| it.is_ascii_digit())
}
