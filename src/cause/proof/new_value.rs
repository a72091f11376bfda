//! Why the configuration gives a value a new result: which rules apply, in which order.

use super::changed_reads::ChangedReads;
use super::group::Rule;
use super::part::{ComparedValue, is_blank};
use super::{Group, Prover};
use crate::cause::arguments::{forces, has_source, is_built_in};
use crate::cause::changing::Changing;
use crate::cause::link::{Fact, Link, OwnChange, Why};
use crate::cause::old_values::is_time;
use crate::eval::language::{Data, Traced};
use crate::eval::trace::Holds;
use crate::eval::{copied_leaf, last_applied, plain_value};
use crate::plan::{Action, InstanceId, Key, Path, Value, differences};

impl<'p> Prover<'_, 'p> {
    pub(super) fn why_part(&mut self, id: InstanceId, path: Path) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let (refreshed, new) = (instance.before().at(&path), instance.after().at(&path));
        let mut part =
            ComparedValue { id, old: refreshed, new, path, leeway: self.runs.leeway(id) };
        let mut groups = Vec::new();
        let recorded = last_applied(self.index, id, &part.path);
        if !differences(recorded, refreshed, &[]).is_empty() && !self.is_filled_in(&part, recorded)
        {
            groups.push(Group::proven(Rule::PlanSaysSo, part.own_edit(OwnChange::PutBack)));
            if differences(recorded, new, &[]).is_empty() {
                return groups;
            }
            part.old = recorded;
        }
        let given = self.runs.after.argument(id, &part.path);
        let may_be_computed = new.is_unknown()
            || part.leeway.has_provider && !new.is_empty() && forces(self.index, id, &part.path);
        groups.extend(match () {
            _ if refreshed.same_as(new) && refreshed != new => {
                vec![self.why_remarked(&part, &given)]
            }
            _ if refreshed.same_as(new) => vec![Group::one_of(
                Rule::OneOfWhatChanges,
                self.unshown_change(id, part.own_edit(OwnChange::Whole)),
            )],
            _ if may_be_computed && self.is_unset(&part, &given) => vec![self.why_unset(&part)],
            _ => self.why_given(&part, &given),
        });
        groups
    }

    /// A refresh often finds a default where nothing was recorded, which changes nothing.
    fn is_filled_in(&self, part: &ComparedValue, recorded: &Value) -> bool {
        recorded.is_empty() && !part.new.is_empty()
    }

    fn why_given(&mut self, part: &ComparedValue<'p>, given: &Traced<'p>) -> Vec<Group<'p>> {
        let is_written = has_source(self.index, part.id);
        if let Some(groups) = is_written.then(|| self.against_base(part, given)).flatten() {
            return groups;
        }
        let mut traces = vec![given.whole()];
        // Only the old values lead to an instance that is deleted, or to a branch that is left.
        if traces[0].holds(Holds::CHANGE) && is_written {
            traces.push(self.runs.before.argument(part.id, &part.path).whole());
        }
        let mut reads = self.changed_reads(&traces);
        let new = plain_value(given);
        reads.is_partial |=
            self.may_be_dynamic(part, given) || is_written && misses_an_unknown(part, &new);
        let may_be_overridden = traces.iter().any(|trace| trace.holds(Holds::ASSUMED));
        let widest =
            may_be_overridden.then(|| self.reads_whatever_is_assumed(part, &reads)).flatten();
        let rerun = (is_written && !reads.is_partial)
            .then(|| self.rerun(part, &reads, given, &new))
            .flatten();
        let mut groups = match (rerun, widest) {
            (Some(groups), None) => groups,
            (Some(groups), Some(widest)) => self.unless_overridden(part, groups, &widest),
            (None, widest) => self.eliminate(part, widest.as_ref().unwrap_or(&reads)),
        };
        let is_own = |link: &Link| {
            matches!(link.why, Why::Edited { edit: OwnChange::Whole | OwnChange::Beyond, .. })
        };
        if groups.iter().flat_map(Group::links).any(is_own) {
            groups.push(Group::maybe(self.links_to_stale_dependencies(part)));
        }
        groups
    }

    /// What a value reads if a `-var` overrides the sources. `None` if that is no more than `reads`.
    fn reads_whatever_is_assumed(
        &mut self,
        part: &ComparedValue,
        reads: &ChangedReads,
    ) -> Option<ChangedReads<'p>> {
        let traces =
            self.runs.unassuming.each_ref().map(|run| run.argument(part.id, &part.path).whole());
        let (widest, known) = (self.changed_reads(&traces), reads.instances());
        let is_wider = widest.many.len() > reads.many.len()
            || widest.instances().iter().any(|id| !known.contains(id));
        is_wider.then_some(widest)
    }

    /// What the assumed values give is only the best guess among what others would give.
    fn unless_overridden(
        &mut self,
        part: &ComparedValue<'p>,
        assumed: Vec<Group<'p>>,
        widest: &ChangedReads<'p>,
    ) -> Vec<Group<'p>> {
        let mut groups = self.eliminate(part, widest);
        let likely: Vec<_> = assumed
            .into_iter()
            .filter(|group| group.holds().is_certain())
            .flat_map(Group::into_links)
            .collect();
        for group in groups
            .iter_mut()
            .filter(|group| !group.certainty().is_certain() && group.holds().is_certain())
        {
            group.prefer(&[], likely.clone());
        }
        groups
    }

    /// Plan JSON leaves out `dynamic` blocks, so blocks that it does not list may read anything.
    fn may_be_dynamic(&self, part: &ComparedValue, given: &Traced<'p>) -> bool {
        let instance = self.index.instance(part.id);
        if has_source(self.index, part.id) || is_built_in(instance) {
            return false;
        }
        let blocks = |side: &Value| {
            let items = side.at(&part.path[..part.path.len().min(1)]).as_list().unwrap_or_default();
            items.iter().filter(|item| item.as_object().is_some()).count()
        };
        let most = blocks(instance.before()).max(blocks(instance.after()));
        let whole = if part.path.len() == 1 {
            given.clone()
        } else {
            self.runs.after.argument(part.id, &part.path[..1])
        };
        match (&whole.data, whole.entries()) {
            (Data::Error, _) => most > 0 || part.new.has_unknown(),
            (Data::Sequence(..), Some(listed)) => listed.len() < most,
            _ => false,
        }
    }

    fn is_unset(&self, part: &ComparedValue, given: &Traced<'p>) -> bool {
        // A provider may mark the time that it takes itself as forcing, along with the real reason.
        let has_other_reason = self.index.instance(part.id).replace_paths.len() > 1;
        if self.index.resource_of(part.id).config.is_none() {
            return has_other_reason && is_time(part.old) && self.is_own_id(part.id, part.old);
        }
        let is_attribute = part.old.scalar_text().is_some() && part.path.len() == 1;
        is_blank(given, part.leeway.has_provider)
            && (is_attribute || !self.may_be_dynamic(part, given))
    }

    /// A provider may compute an attribute anew because of another, or because its argument is gone.
    pub(super) fn why_unset(&mut self, part: &ComparedValue<'p>) -> Group<'p> {
        let id = part.id;
        if self.index.instance(id).action().is_replace() && !forces(self.index, id, &part.path) {
            return Group::proven(Rule::ComputedAnew, self.facts.within(Fact::Replaced(id)));
        }
        let others = self.edits(id).into_iter().filter(|other| !part.path.starts_with(other));
        let others = others.map(|other| self.facts.within(Fact::Argument(id, other)).lossy());
        Group::one_of(
            Rule::OneOfWhatChanges,
            others.chain([part.own_edit(OwnChange::Whole)]).collect(),
        )
    }

    /// Only its sensitivity mark changes, which is an update too.
    fn why_remarked(&mut self, part: &ComparedValue<'p>, given: &Traced<'p>) -> Group<'p> {
        let whole = given.whole();
        if whole.holds(Holds::HIDDEN) {
            let sets = self.unseen_reach(part.id);
            let mut links = self.links_among(part, sets, Changing::Firing);
            links.push(part.own_edit(OwnChange::Whole));
            return Group::one_of(Rule::OneOfWhatChanges, links);
        }
        let reads = self.remarked_reads(&whole);
        let mut links: Vec<_> = reads
            .iter()
            .map(|read| self.link_to_read(part, read, Changing::ToKnown).likely())
            .collect();
        if copied_leaf(&given.trace).is_some_and(|leaf| leaf.holds(Holds::NEW_MARK)) {
            return Group::one_of(Rule::RerunChanges, links);
        }
        links.push(part.own_edit(OwnChange::Whole));
        Group::one_of(Rule::OneOfWhatChanges, links)
    }

    /// Whether it is a data source, whose arguments have no old values.
    pub(super) fn lacks_past(&self, id: InstanceId) -> bool {
        let action = self.index.instance(id).action();
        *action == Action::Read || *action == Action::Create && self.index.drift_of(id).is_none()
    }
}

/// If the plan leaves unknown what the expression does not, the run has missed something.
fn misses_an_unknown(part: &ComparedValue, given: &Value) -> bool {
    let is_open = |value: &Value| matches!(value, Value::Unknown | Value::Withheld(_));
    let is_block =
        matches!(given.get(&Key::Index(0)), Value::Object(_)) || given.as_object().is_some();
    let may_be_computed = given.is_null() || is_block && part.leeway.has_provider;
    part.new.has_unknown() && !given.any(&is_open) && !may_be_computed
}
