//! Why an instance is replaced. Several reasons can hold, although the plan names only the strongest.

use super::group::Rule;
use super::{Group, Prover};
use crate::cause::arguments::{
    changed_parts, forcing_paths, is_built_in, is_ignored, is_tainted, unmarked_forcing_path,
};
use crate::cause::link::{Fact, Link, Why};
use crate::plan::{ActionReason, InstanceId, Path};

impl<'p> Prover<'_, 'p> {
    pub(super) fn why_replaced(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let is_tainted = is_tainted(instance);
        let mut groups = Vec::new();
        if instance.reason == Some(ActionReason::Triggered) {
            groups.extend(self.why_triggered(id));
        }
        if is_tainted {
            groups.push(Group::proven(Rule::PlanSaysSo, Why::Tainted.into()));
        }
        if instance.reason == Some(ActionReason::Requested) {
            groups.push(Group::proven(Rule::PlanSaysSo, Why::Requested.into()));
        }
        let may_force_nothing =
            !groups.is_empty() && unmarked_forcing_path(self.index, id).is_some();
        for path in forcing_paths(self.index, id) {
            groups.extend(self.forced_by(id, path, may_force_nothing));
        }
        if groups.is_empty() {
            groups.push(self.unmarked(id));
        } else if is_tainted && !is_built_in(instance) {
            // A taint hides what else would force it.
            groups.push(Group::maybe(self.links_to_edits(id)));
        }
        groups
    }

    /// The plan marks a whole argument, of which `ignore_changes` may cover any part but one.
    fn forced_by(&mut self, id: InstanceId, path: Path, may_force_nothing: bool) -> Vec<Group<'p>> {
        let index = self.index;
        let mut parts = changed_parts(index, id, path.clone());
        if parts.len() > 1 {
            parts.retain(|part| {
                let instance = index.instance(id);
                let [old, new] = [instance.before().at(part), instance.after().at(part)];
                let is_mark_alone = old.same_as(new) && old != new;
                is_ignored(index, id, part) != Some(true)
                    && !is_mark_alone
                    && !self.is_computed(id, part)
            });
        }
        if parts.is_empty() {
            parts.push(path);
        }
        let is_settled = parts.iter().all(|part| is_ignored(index, id, part).is_some());
        let links = parts.into_iter().map(|part| self.facts.within(Fact::Part(id, part)).likely());
        match () {
            _ if is_settled => links.map(|link| Group::proven(Rule::PlanSaysSo, link)).collect(),
            _ if may_force_nothing => vec![Group::maybe(links.collect())],
            _ => vec![Group::one_of(Rule::PlanSaysSo, links.collect())],
        }
    }

    /// Before 0.15.3, and for some types in text, nothing marks the attribute that forces it.
    fn unmarked(&mut self, id: InstanceId) -> Group<'p> {
        let mut links: Vec<Link> = self.links_to_edits(id);
        if links.is_empty() {
            links = self.unshown_change(id, Why::Unexplained.into());
        } else if matches!(self.index.instance(id).reason, Some(ActionReason::Unfamiliar(_))) {
            links.push(Why::Unexplained.into());
            links.extend(self.index.plan.excerpt.then(|| Why::Unseen.into()));
        }
        Group::one_of(Rule::OneOfWhatChanges, links)
    }
}
