//! Why an attribute changes: by its argument, or because the provider computes it anew.

use super::group::Rule;
use super::part::is_blank;
use super::{Group, Prover};
use crate::cause::arguments::{
    changed_parts, edited_attributes, forces, forcing_paths, is_built_in, is_configured, is_echo,
    is_identity, is_overlooked,
};
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Fact, Link, Many, OwnChange, Why};
use crate::plan::{Action, ActionReason, Detail, InstanceId, Key, Path};

impl<'p> Prover<'_, 'p> {
    pub(super) fn edits(&self, id: InstanceId) -> Vec<Path> {
        let mut edits = edited_attributes(self.index, id, |path| self.held_an_id(id, path));
        edits.retain(|path| !self.is_computed(id, path));
        edits
    }

    pub(super) fn links_to_edits(&mut self, id: InstanceId) -> Vec<Link<'p>> {
        self.edits(id).into_iter().map(|path| self.facts.within(Fact::Argument(id, path))).collect()
    }

    /// Whether a value turns unknown although its argument leaves it unset.
    pub(super) fn is_computed(&self, id: InstanceId, path: &[Key]) -> bool {
        let instance = self.index.instance(id);
        instance.after().at(path).is_unknown()
            && path.first().and_then(|key| is_configured(self.index, id, key.name()?)) == Some(true)
            && !self.index.instance(id).replace_paths.iter().any(|forcing| forcing == path)
            && is_blank(&self.runs.after.argument(id, path), !is_built_in(instance))
    }

    pub(super) fn why_attribute(&mut self, id: InstanceId, path: Path) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let Some(Key::Name(name)) = path.first() else { return self.why_changed(id) };
        if !matches!(instance.action(), Action::Update | Action::Replace(_)) {
            return self.why_of_newcomer(id, path);
        }
        if is_echo(instance, &path) {
            return self.why_echoed(id);
        }
        let is_unknown = instance.after().at(&path).is_unknown();
        let configured = is_configured(self.index, id, name);
        if forces(self.index, id, &path) || configured == Some(true) && !self.is_computed(id, &path)
        {
            return self.why_argument(id, path);
        }
        let mut links = Vec::new();
        if configured.is_none() && (!is_unknown || self.held_an_id(id, &path)) {
            links.push(self.facts.within(Fact::Argument(id, path.clone())));
        } else if instance.after().at(&path).is_empty()
            || !is_unknown && instance.action().is_replace()
        {
            // Its argument may have been removed.
            links.push(Why::Edited { path: path.clone(), edit: OwnChange::Whole }.into());
        }
        links.splice(..0, self.why_computed(id, is_unknown));
        if configured.is_none() {
            links.rotate_right(1);
        }
        let mut groups = vec![Group::one_of(Rule::ComputedAnew, links)];
        groups.push(Group::maybe(self.edits_beside_replacement(id, &path)));
        groups
    }

    /// What a replacement leaves unknown, an edit that forces nothing might have changed alone.
    fn edits_beside_replacement(&mut self, id: InstanceId, path: &Path) -> Vec<Link<'p>> {
        let (index, instance) = (self.index, self.index.instance(id));
        if !instance.action().is_replace()
            || is_identity(path)
            || !instance.after().at(path).is_unknown()
        {
            return Vec::new();
        }
        let mut edits = self.edits(id);
        let is_given = |edit: &Path| !is_blank(&self.runs.after.argument(id, edit), true);
        edits.retain(|edit| !forces(index, id, edit) && is_given(edit));
        edits.into_iter().map(|edit| self.facts.within(Fact::Argument(id, edit))).collect()
    }

    /// Each part that changes is enough. A part that is overlooked changes with the replacement.
    pub(super) fn why_argument(&mut self, id: InstanceId, path: Path) -> Vec<Group<'p>> {
        let is_replaced = self.index.instance(id).action().is_replace();
        let mut parts = changed_parts(self.index, id, path);
        if !is_replaced && parts.len() > 1 {
            let given: Vec<_> =
                parts.iter().filter(|part| !self.is_computed(id, part)).cloned().collect();
            parts = if given.is_empty() { parts } else { given };
        }
        let is_whole_cause = parts.len() == 1
            && self.index.instance(id).replace_paths.iter().any(|it| parts[0].starts_with(it))
            && changed_parts(self.index, id, parts[0][..1].to_vec()).len() == 1;
        let explain = |part: Path| {
            let is_effect = is_replaced && self.is_computed(id, &part);
            let overlooked =
                if is_whole_cause { Some(false) } else { is_overlooked(self.index, id, &part) };
            let replaced = Fact::Replaced(id);
            match overlooked.map(|overlooked| overlooked || is_effect) {
                Some(true) => Group::proven(Rule::ComputedAnew, self.facts.within(replaced)),
                Some(false) => {
                    Group::proven(Rule::PlanSaysSo, self.facts.within(Fact::Part(id, part)))
                }
                None => {
                    let links = vec![
                        self.facts.within(Fact::Part(id, part)).likely(),
                        self.facts.within(replaced),
                    ];
                    Group::one_of(Rule::PlanSaysSo, links)
                }
            }
        };
        parts.into_iter().map(explain).collect()
    }

    /// Candidates for why the provider gives an attribute a new value.
    fn why_computed(&mut self, id: InstanceId, is_unknown: bool) -> Vec<Link<'p>> {
        let is_replaced = self.index.instance(id).action().is_replace();
        let mut links = Vec::from_iter(is_replaced.then(|| self.facts.within(Fact::Replaced(id))));
        if !is_replaced || !is_unknown {
            links.extend(self.links_to_edits(id));
        }
        // A provider makes a known value of its arguments, by a function that is not known.
        let mark = |link: Link<'p>| if is_unknown && is_replaced { link } else { link.lossy() };
        if links.is_empty() {
            self.unshown_change(id, Why::Acts.into())
        } else {
            links.into_iter().map(mark).collect()
        }
    }

    /// `output` becomes unknown if `input` changes, and also if the instance is replaced.
    fn why_echoed(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let (instance, input) = (self.index.instance(id), vec![Key::from("input")]);
        let mut groups = Vec::new();
        if instance.action().is_replace() {
            groups.push(Group::proven(Rule::ComputedAnew, self.facts.within(Fact::Replaced(id))));
        }
        if groups.is_empty() || !instance.before().at(&input).same_as(instance.after().at(&input)) {
            groups.extend(self.why_argument(id, input));
        }
        groups
    }

    pub(super) fn why_changed(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let within =
            |prover: &mut Self, fact| Group::proven(Rule::PlanSaysSo, prover.facts.within(fact));
        let mut groups = match self.index.instance(id).action() {
            Action::Read => return vec![within(self, Fact::ReadLate(id))],
            Action::Replace(_) => vec![within(self, Fact::Replaced(id))],
            Action::Update => Vec::new(),
            _ => {
                let mut groups = self.why_present(id);
                groups.push(Group::maybe(self.links_of_recreated(id)));
                return groups;
            }
        };
        let mut edits = self.edits(id);
        // Without the configuration, a derived attribute cannot be told from an edit.
        let is_settled =
            self.index.resource_of(id).config.is_some() || is_built_in(self.index.instance(id));
        if groups.is_empty() && (!is_settled || edits.is_empty()) {
            return self.why_changed_somehow(id, false);
        }
        edits.retain(|path| !forces(self.index, id, path));
        for path in edits {
            let link = self.facts.within(Fact::Argument(id, path));
            groups.push(if is_settled {
                Group::proven(Rule::PlanSaysSo, link)
            } else {
                Group::maybe(vec![link])
            });
        }
        groups
    }

    /// The input shows no difference, as for a new type, or a new mark in text. It may follow any dependency.
    pub(super) fn unshown_change(&mut self, id: InstanceId, own: Link<'p>) -> Vec<Link<'p>> {
        let index = self.index;
        let sets = match index.resource_of(id).config {
            Some(_) => self
                .dependencies
                .of(index.resource_id(id))
                .iter()
                .copied()
                .map(Among::Resource)
                .collect(),
            None => vec![Among::Plan],
        };
        let mut links = self.candidates(
            sets.into_iter().map(|among| Many { among, that: Changing::Anyhow }),
            |prover, other| prover.could_depend_on(id, other),
            |source| Why::Follows { source },
        );
        links.insert(if index.resource_of(id).config.is_some() { links.len() } else { 0 }, own);
        links.extend(
            (index.plan.detail == Detail::ActionsOnly || index.plan.excerpt)
                .then(|| Why::Unseen.into()),
        );
        links
    }

    pub(super) fn why_changed_somehow(
        &mut self,
        id: InstanceId,
        leaves_unknown: bool,
    ) -> Vec<Group<'p>> {
        let (index, instance) = (self.index, self.index.instance(id));
        let mut edits = match instance.action() {
            Action::Replace(_) | Action::Update => self.edits(id),
            _ => {
                let mut groups = self.why_changed(id);
                groups.push(Group::maybe(self.links_of_arguments(id)));
                return groups;
            }
        };
        let mut facts = Vec::new();
        if instance.action().is_replace() {
            facts.push(Fact::Replaced(id));
            if leaves_unknown && !is_built_in(instance) {
                edits.retain(|path| instance.after().at(path).has_unknown());
            }
            // A lone forcing edit is the replacement's own reason, and would only repeat it.
            let forcing = forcing_paths(index, id);
            let is_lone =
                matches!(&forcing[..], [only] if changed_parts(index, id, only.clone()).len() == 1);
            if instance.reason == Some(ActionReason::CannotUpdate) && is_lone {
                edits.retain(|path| !forces(index, id, path));
            }
        }
        // What counts may be one member alone.
        let parts = edits.into_iter().flat_map(|path| changed_parts(index, id, path));
        let is_overlooked = |part: &Path| is_overlooked(index, id, part) == Some(true);
        facts.extend(
            parts
                .filter(|part| !self.is_computed(id, part) && !is_overlooked(part))
                .map(|part| Fact::Part(id, part)),
        );
        let is_likely = !leaves_unknown || !instance.action().is_replace();
        let mut links: Vec<_> =
            facts.into_iter().map(|fact| Link { is_likely, ..self.facts.within(fact) }).collect();
        if links.is_empty() {
            links = self.unshown_change(id, Why::Acts.into());
        }
        vec![Group::one_of(Rule::PlanSaysSo, links)]
    }
}
