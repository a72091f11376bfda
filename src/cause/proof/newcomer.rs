//! Why an attribute of an instance that comes or goes differs for its readers: for that reason, or
//! because its argument reads a change.

use super::candidates::MAX_LISTED;
use super::group::Rule;
use super::{Group, Prover};
use crate::cause::arguments::{has_source, is_echo};
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Fact, Link, Many, Why};
use crate::eval::Cutoff;
use crate::plan::{Action, InstanceId, Key, Path, Tool};

impl<'p> Prover<'_, 'p> {
    pub(super) fn why_of_newcomer(&mut self, id: InstanceId, path: Path) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let argument =
            if is_echo(instance, &path) { vec![Key::from("input")] } else { path.clone() };
        let mut read = match instance.action() {
            Action::Create | Action::Delete => self.links_of_argument(id, argument.clone()),
            _ => Vec::new(),
        };
        let switches = self.links_to_switches(id);
        if read.is_empty() && switches.is_empty() {
            return self.why_changed(id);
        }
        let own = self.facts.within(Fact::Changed(id)).likely();
        if *instance.action() == Action::Delete || argument != path {
            return vec![
                Group::one_of(Rule::PlanSaysSo, [vec![own], switches].concat()),
                Group::maybe(read),
            ];
        }
        // It may take the place of another, and would but for that change have had the same value.
        read.push(own);
        let links = read.into_iter().map(Link::likely).chain(switches);
        vec![Group::one_of(Rule::OneOfWhatChanges, links.collect())]
    }

    /// Only the sources show OpenTofu's `enabled`, by which a block may follow any known change.
    fn links_to_switches(&mut self, id: InstanceId) -> Vec<Link<'p>> {
        let index = self.index;
        let may_be_switched = index.comes_or_goes(id)
            && index.instance(id).address.key.is_none()
            && index.plan.tool != Some(Tool::Terraform)
            && !has_source(index, id);
        let sets = may_be_switched.then_some(Many { among: Among::Plan, that: Changing::ToKnown });
        let passes =
            |prover: &Self, other| prover.could_depend_on(id, other) && !index.comes_or_goes(other);
        let links = self.candidates(sets, passes, |source| Why::Follows { source });
        links.into_iter().map(Link::lossy).collect()
    }

    /// An object that was deleted outside Terraform would else have followed what it reads.
    pub(super) fn links_of_recreated(&mut self, id: InstanceId) -> Vec<Link<'p>> {
        let index = self.index;
        let is_recreated =
            *index.instance(id).action() == Action::Create && index.drift_of(id).is_some();
        if is_recreated { self.links_of_arguments(id) } else { Vec::new() }
    }

    /// The changes that a new instance reads, and may pass on.
    pub(super) fn links_of_arguments(&mut self, id: InstanceId) -> Vec<Link<'p>> {
        let is_created = *self.index.instance(id).action() == Action::Create;
        let config = self.index.resource_of(id).config.filter(|_| is_created);
        let names = config.into_iter().flat_map(|config| config.arguments.keys());
        names.flat_map(|name| self.links_of_argument(id, vec![Key::Name(name.clone())])).collect()
    }

    fn links_of_argument(&mut self, id: InstanceId, path: Path) -> Vec<Link<'p>> {
        let reads = self.changed_reads(&[self.runs.after.argument(id, &path).whole()]);
        let listed = Cutoff::Candidates.first(MAX_LISTED, &reads.listed).into_iter();
        listed.map(|read| self.link_at(&path, read, Changing::ToKnown)).collect()
    }
}
