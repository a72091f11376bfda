//! Why an instance is created or deleted: by an edit, or because its `count` or `for_each` follows
//! another change.

use super::group::Rule;
use super::{Group, Prover};
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Link, Many, Why};
use crate::cause::old_values::can_be_referred_to;
use crate::eval::trace::Holds;
use crate::plan::{Action, InstanceId};

impl<'p> Prover<'_, 'p> {
    pub(super) fn why_present(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let (index, instance) = (self.index, self.index.instance(id));
        let own = || Link::from(Why::Acts);
        if !can_be_referred_to(instance)
            || !index.comes_or_goes(id)
            || index.plan.request.destroys(instance)
        {
            return vec![Group::proven(Rule::PlanSaysSo, own())];
        }
        let level = self.levels.of(index, id);
        let values = [&self.runs.before, &self.runs.after].map(|run| level.repetition(run));
        let [Some(before), Some(after)] = values else {
            let may_follow =
                index.plan.config().is_none() && instance.address.as_str().contains('[');
            let sets = may_follow.then_some(Among::Plan);
            return vec![self.presence_among(id, Vec::new(), sets.into_iter().collect())];
        };
        let reads = self.changed_reads(&[before.deciding(), after.deciding()]);
        let (was_there, is_there) = (level.is_given_by(&before), level.is_given_by(&after));
        let is_computed = !reads.is_partial && was_there.is_some() && is_there.is_some();
        let is_assumed = before.whole().holds(Holds::ASSUMED) && !reads.is_empty();
        if is_computed && was_there == is_there && !is_assumed {
            return vec![Group::proven(Rule::RerunDiffers, own())];
        }
        let mut reads_known = reads
            .listed
            .iter()
            .filter(|read| read.is(index, Changing::ToKnown))
            .collect::<Vec<_>>();
        reads_known.retain(|read| *index.instance(read.instance).action() != Action::NoOp);
        let is_computed = is_computed && self.levels.gives_the_old_ones(index, id, &level, &before);
        let is_there_with = |source| {
            self.runs
                .with_only(source, false, |run| level.is_given_by(&level.repetition(run)?))
                .flatten()
        };
        let is_tried = is_computed && was_there != is_there && reads.are_few(reads_known.len());
        let proven: Vec<_> = reads_known
            .iter()
            .filter(|read| is_tried && is_there_with(read.instance) == is_there)
            .copied()
            .collect();
        let is_proven = !proven.is_empty();
        let links = if is_proven { proven } else { reads_known }.into_iter().map(|read| {
            let link = self.link_at(&Vec::new(), read, Changing::ToKnown);
            Link { why: Why::Follows { source: read.instance }, ..link }.lossy().likely()
        });
        let links: Vec<_> = links.collect();
        if is_proven {
            return vec![Group::one_of(Rule::RerunChanges, links)];
        }
        let unseen = if reads.is_partial { self.unseen_reach(id) } else { Vec::new() };
        vec![self.presence_among(id, links, [reads.many, unseen].concat())]
    }

    fn presence_among(
        &mut self,
        id: InstanceId,
        mut links: Vec<Link<'p>>,
        sets: Vec<Among>,
    ) -> Group<'p> {
        let may_be_unseen = sets.contains(&Among::Plan) && self.index.plan.excerpt;
        links.push(Why::Acts.into());
        let others = self.candidates(
            sets.into_iter().map(|among| Many { among, that: Changing::ToKnown }),
            |prover, other| prover.could_depend_on(id, other),
            |source| Why::Follows { source },
        );
        links.extend(
            others.into_iter().map(Link::lossy).chain(may_be_unseen.then(|| Why::Unseen.into())),
        );
        Group::one_of(
            if links.len() == 1 { Rule::NothingElseChanges } else { Rule::OneOfWhatChanges },
            links,
        )
    }
}
