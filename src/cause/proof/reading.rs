//! Finds the changes that a value reads.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Prover;
use super::changed_reads::{ChangedRead, ChangedReads, LargeReads, MAX_WEIGHED};
use super::part::ComparedValue;
use crate::cause::arguments::is_configured;
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Fact, Link, Many, OwnChange, Why};
use crate::eval::trace::{Extent, Holds, Leaf, Trace};
use crate::eval::{Read, Reads};
use crate::plan::{Action, Key, Path};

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
        part: &ComparedValue<'p>,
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
                edit: OwnChange::FollowsDrift(source, source_path),
            }
            .into();
        }
        let fact = if source_path.is_empty() {
            Fact::of_candidate(source, changing)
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

const WANTED: Holds = Holds::CHANGE.and(Holds::HIDDEN).and(Holds::VOLATILE);
