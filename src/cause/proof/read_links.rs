//! Links from a value to the changes that it may read.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::changed_reads::{ChangedRead, ChangedReads};
use super::part::ComparedValue;
use super::{Group, Prover};
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Link, Many, Why};
use crate::eval::Route;

impl<'p> Prover<'_, 'p> {
    /// What a partial paste leaves out.
    pub(super) fn unseen(&self, reads: &ChangedReads) -> Option<Link<'p>> {
        (reads.is_partial && self.index.plan.excerpt).then(|| Why::Unseen.into())
    }

    /// Links to all that it may read and that changes in this way, but for what `proven` has.
    pub(super) fn links_that(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        changing: Changing,
        proven: &[Group<'p>],
    ) -> Vec<Link<'p>> {
        let proven = proven.iter().flat_map(Group::links).cloned().collect_vec();
        let mut links = self.links_to_named(part, reads, changing, &proven);
        let mut sets = reads.many.clone();
        if reads.is_partial {
            sets.extend(self.unseen_reach(part.id));
        }
        links.extend(self.links_among(part, sets.into_iter().unique().collect(), changing));
        links
    }

    pub(super) fn links_to_named(
        &mut self,
        part: &ComparedValue<'p>,
        reads: &ChangedReads<'p>,
        changing: Changing,
        except: &[Link<'p>],
    ) -> Vec<Link<'p>> {
        let index = self.index;
        let except: FxHashSet<_> = except.iter().filter_map(|link| link.to).collect();
        let counts =
            |read: &&ChangedRead<'p>| changing == Changing::Anyhow || read.is(index, changing);
        let links =
            reads.listed.iter().filter(counts).map(|read| self.link_to_read(part, read, changing));
        links.filter(|link| link.to.is_none_or(|to| !except.contains(&to))).collect()
    }

    pub(super) fn links_among(
        &mut self,
        part: &ComparedValue<'p>,
        sets: Vec<Among>,
        that: Changing,
    ) -> Vec<Link<'p>> {
        let is_anywhere = sets.contains(&Among::Plan);
        self.candidates(
            sets.into_iter().map(|among| Many { among, that }),
            |prover, id| !is_anywhere || prover.could_depend_on(part.id, id),
            |source| Why::Reads {
                path: part.path.clone(),
                source,
                source_path: Vec::new(),
                route: Route::default(),
            },
        )
    }
}
