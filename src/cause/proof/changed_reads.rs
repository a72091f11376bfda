//! The changes that a value reads.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Prover;
use super::candidates::gains_a_key;
use super::part::Part;
use crate::cause::edits::is_configured;
use crate::cause::link::{Among, Changing, Edit, Fact, Link, Many, Why};
use crate::eval::trace::{Extent, Holds, Leaf, Trace};
use crate::eval::{Read, Reads, Route, last_applied};
use crate::plan::{Action, Index, InstanceId, Key, Path, Value};

/// More changes than these in one collection are not weighed one by one.
pub const MAX_WEIGHED: usize = 32;

const WANTED: Holds = Holds::CHANGE.and(Holds::HIDDEN).and(Holds::VOLATILE);

#[derive(Clone)]
pub struct ChangedRead<'p> {
    pub instance: InstanceId,
    /// Empty if it may be any attribute, or if only the instance's presence is read.
    pub path: Path,
    pub extent: Extent,
    pub route: Route<'p>,
    /// It only decides a branch, a key, a filter or a position.
    pub decides: bool,
}

impl<'p> ChangedRead<'p> {
    pub fn old(&self, index: &Index<'p>) -> &'p Value {
        last_applied(index, self.instance, &self.path)
    }

    pub fn new_value(&self, index: &Index<'p>) -> &'p Value {
        index.instance(self.instance).after().at(&self.path)
    }

    /// Whether a result holds all of it, before and after.
    pub fn shows_in(&self, index: &Index<'p>, old: &Value, new: &Value) -> bool {
        let now = self.new_value(index);
        let is_alike = |part: &Value| part.is_unknown() || part.unmarked() == now.unmarked();
        !self.decides
            && holds(old, self.old(index))
            && if now.has_unknown() { new.any(&is_alike) } else { holds(new, now) }
    }

    /// Whether it can change what reads it in this way.
    pub fn is(&self, index: &Index<'p>, changing: Changing) -> bool {
        let instance = index.instance(self.instance);
        match self.extent {
            Extent::Shape => changing == Changing::ToKnown || self.new_value(index).is_unknown(),
            _ if *instance.action() == Action::NoOp => changing == Changing::ToKnown,
            _ if self.path.is_empty() => changing.admits(instance),
            // Terraform may know that an unknown value is not null.
            _ if self.old(index).is_null() && self.new_value(index).is_unknown() => true,
            _ if changing == Changing::ToKnown
                && gains_a_key(self.old(index), self.new_value(index)) =>
            {
                true
            }
            _ => changing.admits_value(self.old(index), self.new_value(index)),
        }
    }
}

#[derive(Clone, Default)]
pub struct ChangedReads<'p> {
    pub listed: Vec<ChangedRead<'p>>,
    /// Collections with too many changes to list.
    pub many: Vec<Among>,
    /// It may read more than is listed.
    pub is_partial: bool,
    pub volatile: Option<(&'p str, Route<'p>)>,
}

impl ChangedReads<'_> {
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty() && self.many.is_empty()
    }

    pub fn instances(&self) -> Vec<InstanceId> {
        self.listed.iter().map(|read| read.instance).unique().collect()
    }
}

/// What large values read, worked out once for all their readers.
#[derive(Default)]
pub struct LargeReads<'p> {
    /// The trace is kept so that no other gets its identity.
    by_trace: FxHashMap<usize, (Trace<'p>, Rc<ChangedReads<'p>>)>,
    numbers: FxHashMap<Rc<[(InstanceId, Path)]>, usize>,
    lists: Vec<Rc<[(InstanceId, Path)]>>,
}

impl LargeReads<'_> {
    /// Sorted.
    pub fn list(&self, number: usize) -> Rc<[(InstanceId, Path)]> {
        self.lists[number].clone()
    }
}

impl<'p> Prover<'_, 'p> {
    pub(super) fn changed_reads(&mut self, traces: &[Trace<'p>]) -> ChangedReads<'p> {
        let reads = Reads::of(&Trace::computed(traces.iter().cloned()), Some(WANTED));
        let mut found = ChangedReads::default();
        reads.leaves.iter().for_each(|read| self.note(read, &mut found));
        for wide in &reads.wide {
            let inner = self.large_read(wide);
            let routed = |read: &ChangedRead<'p>| ChangedRead {
                route: read.route.then(&wide.route),
                ..read.clone()
            };
            found.listed.extend(inner.listed.iter().map(routed));
            found.many.extend(&inner.many);
            found.is_partial |= inner.is_partial;
            found.volatile = found.volatile.or(inner.volatile.clone());
        }
        without_repeats(found)
    }

    /// The reads whose sensitivity mark changes, and nothing else.
    pub(super) fn remarked_reads(&mut self, trace: &Trace<'p>) -> Vec<ChangedRead<'p>> {
        let mut found = ChangedReads::default();
        Reads::of(trace, Some(Holds::NEW_MARK))
            .leaves
            .iter()
            .for_each(|read| self.note(read, &mut found));
        found.listed
    }

    fn large_read(&mut self, wide: &Read<'p>) -> Rc<ChangedReads<'p>> {
        if let Some((_, known)) = self.large_reads.by_trace.get(&wide.trace.identity()) {
            return known.clone();
        }
        let mut found = ChangedReads::default();
        Reads::beneath(wide, Some(WANTED)).iter().for_each(|read| self.note(read, &mut found));
        let mut found = without_repeats(found);
        if found.listed.len() > MAX_WEIGHED {
            let list: Rc<[_]> =
                found.listed.drain(..).map(|read| (read.instance, read.path)).sorted().collect();
            let LargeReads { numbers, lists, .. } = &mut self.large_reads;
            let number = numbers.entry(list).or_insert_with_key(|list| {
                lists.push(list.clone());
                lists.len() - 1
            });
            found.many.push(Among::ReadBy(*number));
        }
        let found = Rc::new(found);
        self.large_reads
            .by_trace
            .insert(wide.trace.identity(), (wide.trace.clone(), found.clone()));
        found
    }

    fn note(&mut self, read: &Read<'p>, found: &mut ChangedReads<'p>) {
        let changed = |instance, path: &[Key], extent| ChangedRead {
            instance,
            path: path.to_vec(),
            extent,
            route: read.route.clone(),
            decides: read.decides,
        };
        match *read.leaf() {
            Leaf::Attribute(id, ref path, extent) => found.listed.push(changed(id, path, extent)),
            Leaf::Instances(resource, extent) => {
                let that =
                    if extent == Extent::Shape { Changing::InNumber } else { Changing::Anyhow };
                let among = Among::Resource(resource);
                match self.members(Many { among, that }) {
                    many if many.len() > MAX_WEIGHED => found.many.push(among),
                    few => found.listed.extend(few.iter().map(|&id| changed(id, &[], extent))),
                }
            }
            Leaf::Volatile(function) => {
                _ = found.volatile.get_or_insert((function, read.route.clone()))
            }
            Leaf::Hidden => found.is_partial = true,
            _ => {}
        }
    }

    /// The link from a value to a change that it reads. What the configuration sets may have several
    /// causes, of which a reader that does not carry it over whole may notice only some.
    pub(super) fn link_to_read(
        &mut self,
        part: &Part<'p>,
        read: &ChangedRead<'p>,
        changing: Changing,
    ) -> Link<'p> {
        let index = self.index;
        let name = read.path.first().and_then(Key::name);
        let is_lossy = name
            .is_some_and(|name| is_configured(index, read.instance, name) != Some(false))
            && !index.comes_or_goes(read.instance)
            && !read.shows_in(index, part.old, part.new);
        Link { is_lossy, ..self.link_at(&part.path, read, changing) }
    }

    pub(super) fn link_at(
        &mut self,
        path: &Path,
        read: &ChangedRead<'p>,
        changing: Changing,
    ) -> Link<'p> {
        let (source, source_path) = (read.instance, read.path.clone());
        let instance = self.index.instance(source);
        let is_planned =
            || !instance.before().at(&read.path).same_as(instance.after().at(&read.path));
        if self.index.drift_of(source).is_some()
            && !is_planned()
            && *instance.action() != Action::Create
        {
            return Why::Edited {
                path: path.clone(),
                edit: Edit::FollowsDrift(source, source_path),
            }
            .into();
        }
        let fact = if source_path.is_empty() {
            changing.fact(source)
        } else {
            Fact::Attribute(source, source_path.clone())
        };
        self.facts.link(
            Why::Reads { path: path.clone(), source, source_path, route: read.route.clone() },
            fact,
        )
    }
}

fn without_repeats(mut reads: ChangedReads) -> ChangedReads {
    if reads.listed.len() > 1 {
        let mut positions = FxHashMap::default();
        for read in std::mem::take(&mut reads.listed) {
            let key = (read.instance, read.path.clone(), read.extent);
            let position = *positions.entry(key).or_insert(reads.listed.len());
            match reads.listed.get_mut(position) {
                Some(first) => first.decides &= read.decides,
                None => reads.listed.push(read),
            }
        }
    }
    reads.many = reads.many.into_iter().unique().collect();
    reads
}

/// Whether all of `source` can be seen in `result`. A number equals the result of a sum or a `max`
/// too easily to count.
pub fn holds(result: &Value, source: &Value) -> bool {
    let within = |part: &Value| {
        part.as_str().zip(source.scalar_text()).is_some_and(|(whole, text)| whole.contains(text))
    };
    let is_number = matches!(source.unmarked(), Value::Number(_));
    result.any(&|part| !is_number && part.same_as(source) || within(part))
}
