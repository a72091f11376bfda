//! Tells what the configuration changes in an instance from what its provider computes anew.

use super::inquiry::Inquiry;
use super::{Certainty, Edit, Fact, Group, Link, Why};
use crate::order::Arrange;
use crate::plan::{Action, ActionReason, Detail, Instance, InstanceId, Key, Path, Value};
use crate::plan::{Difference, differences};

/// The one resource type that is part of Terraform itself, and the usual carrier of a trigger.
const BUILT_IN: &str = "terraform_data";

/// Whether it is of the type that stores its arguments exactly as they are given.
pub fn is_built_in(instance: &Instance) -> bool {
    instance.address.resource_type() == BUILT_IN
}

/// Whether an attribute names its object, rather than copying another's name.
pub fn is_identity(path: &[Key]) -> bool {
    matches!(path, [Key::Name(name)] if matches!(name.as_str(), "id" | "arn" | "self_link" | "uuid"))
}

/// Whether an attribute only echoes an argument of its own instance.
pub fn is_echo(instance: &Instance, path: &[Key]) -> bool {
    is_built_in(instance) && path.first().and_then(Key::name) == Some("output")
}

fn differs(instance: &Instance, path: &[Key]) -> bool {
    !differences(instance.before().at(path), instance.after().at(path), path).is_empty()
}

fn overlap(left: &[Key], right: &[Key]) -> bool {
    left.starts_with(right) || right.starts_with(left)
}

/// Text does not mark `triggers_replace`, and a taint hides every mark.
pub fn forcing_paths(instance: &Instance) -> Vec<Path> {
    let built_in = vec![Key::from("triggers_replace")];
    if instance.replace_paths.is_empty() && is_built_in(instance) && instance.action().is_replace()
    {
        let changes = !instance.before().at(&built_in).same_as(instance.after().at(&built_in));
        return Vec::from_iter(changes.then_some(built_in));
    }
    let mut paths = instance.replace_paths.clone();
    paths.order();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

impl<'p> Inquiry<'_, 'p> {
    pub fn forces(&self, id: InstanceId, path: &[Key]) -> bool {
        forcing_paths(self.index.instance(id)).iter().any(|forcing| overlap(forcing, path))
    }

    /// Whether the configuration sets an attribute. `None` if the input does not say.
    fn is_configured(&self, id: InstanceId, name: &str) -> Option<bool> {
        let instance = self.index.instance(id);
        let holds_blocks = |side: &Value| {
            side.attribute(name)
                .as_list()
                .and_then(<[_]>::first)
                .is_some_and(|first| first.as_object().is_some())
        };
        match self.index.resource_of(id).config {
            Some(config) if config.arguments.contains_key(name) => Some(true),
            // Plan JSON leaves out `dynamic` blocks.
            Some(config)
                if config.lifecycle.is_none()
                    && !is_built_in(instance)
                    && holds_blocks(instance.after()) =>
            {
                None
            }
            Some(_) => Some(false),
            None if is_built_in(instance) => Some(!matches!(name, "id" | "output")),
            None => is_identity(&[name.into()]).then_some(false),
        }
    }

    /// A replacement is planned afresh, so what `ignore_changes` or the provider overlooks in an
    /// existing object shows up as a change.
    /// `None` if the input does not say.
    pub fn is_ignored(&self, id: InstanceId, path: &[Key]) -> Option<bool> {
        let instance = self.index.instance(id);
        if !instance.action().is_replace() || self.forces(id, path) {
            return Some(false);
        }
        let parts = differences(instance.before().at(path), instance.after().at(path), path);
        if !is_built_in(instance)
            && !parts.is_empty()
            && parts.iter().all(Difference::is_respelling)
        {
            return Some(true);
        }
        let lifecycle =
            self.index.resource_of(id).config.and_then(|config| config.lifecycle.as_ref())?;
        Some(lifecycle.ignored.iter().any(|ignored| overlap(ignored, path)))
    }

    /// The attributes that the configuration changes, as far as can be told.
    pub fn edits(&self, id: InstanceId) -> Vec<Path> {
        let instance = self.index.instance(id);
        let none = Default::default();
        let [before, after] =
            [instance.before(), instance.after()].map(|side| side.as_object().unwrap_or(&none));
        let changed =
            before.zip(after).filter(|(_, old, new)| !differences(old, new, &[]).is_empty());
        let (mut edits, mut unset) = (Vec::new(), Vec::new());
        for (name, _, new) in changed {
            let path = vec![Key::from(name)];
            match self.is_configured(id, name) {
                _ if self.is_ignored(id, &path) == Some(true) => {}
                Some(true) => edits.push(path),
                None if !new.is_unknown() || self.has_old_value_elsewhere(id, &path) => {
                    edits.push(path)
                }
                // An argument that was removed, or one that the provider derives, such as `tags_all`.
                Some(false) if !new.has_unknown() => unset.push(path),
                _ => {}
            }
        }
        if edits.is_empty() && *instance.action() == Action::Update { unset } else { edits }
    }

    fn links_to_edits(&mut self, id: InstanceId) -> Vec<Link<'p>> {
        self.edits(id).into_iter().map(|path| self.within(Fact::Argument(id, path))).collect()
    }

    pub fn why_attribute(&mut self, id: InstanceId, path: Path) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let Some(Key::Name(name)) = path.first() else { return self.why_changed(id) };
        if !matches!(instance.action(), Action::Update | Action::Replace(_)) {
            return self.why_changed(id);
        }
        if is_echo(instance, &path) {
            return self.why_echoed(id);
        }
        let is_unknown = instance.after().at(&path).is_unknown();
        let link = match self.is_configured(id, name) {
            _ if self.is_ignored(id, &path) == Some(true) => self.within(Fact::Replaced(id)),
            _ if self.forces(id, &path) => self.within(Fact::Argument(id, path)),
            Some(true) if !self.after.argument(id, &path).is_missing() => {
                self.within(Fact::Argument(id, path))
            }
            None if !is_unknown || self.has_old_value_elsewhere(id, &path) => {
                let mut links = vec![self.within(Fact::Argument(id, path))];
                links.extend(self.why_computed(id, true).into_iter().filter(|_| is_unknown));
                return vec![Group::one_of(links)];
            }
            _ => {
                let mut links = self.why_computed(id, is_unknown);
                // A known value may have gone because its argument was removed.
                if instance.after().at(&path).is_empty() {
                    links.push(Why::Edited { path, edit: Edit::Whole, feeds: Vec::new() }.into());
                }
                return vec![Group {
                    holds: if links.len() == 1 { Certainty::Stated } else { Certainty::Deduced },
                    links,
                }];
            }
        };
        vec![Group::stated(link)]
    }

    /// Candidates for why the provider gives an attribute a new value.
    pub fn why_computed(&mut self, id: InstanceId, is_unknown: bool) -> Vec<Link<'p>> {
        let is_replaced = self.index.instance(id).action().is_replace();
        let mut links = Vec::from_iter(is_replaced.then(|| self.within(Fact::Replaced(id))));
        if !is_replaced || !is_unknown {
            links.extend(self.links_to_edits(id));
        }
        if links.is_empty() { vec![Why::Acts.into()] } else { links }
    }

    /// `output` becomes unknown if `input` changes, and also if the instance is replaced.
    fn why_echoed(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let instance = self.index.instance(id);
        let input = vec![Key::from("input")];
        let mut groups = Vec::new();
        if instance.action().is_replace() {
            groups.push(Group::stated(self.within(Fact::Replaced(id))));
        }
        if groups.is_empty() || differs(instance, &input) {
            groups.extend(self.edit_group(id, input));
        }
        groups
    }

    fn edit_group(&mut self, id: InstanceId, path: Path) -> Option<Group<'p>> {
        // What `ignore_changes` hid is a known difference; a value that turns unknown is new.
        let is_new = self.index.instance(id).after().at(&path).has_unknown();
        let holds = match self.is_ignored(id, &path) {
            Some(true) => return None,
            Some(false) => Certainty::Stated,
            None if is_new && is_built_in(self.index.instance(id)) => Certainty::Deduced,
            None => Certainty::Possible,
        };
        Some(Group { links: vec![self.within(Fact::Argument(id, path))], holds })
    }

    pub fn why_changed(&mut self, id: InstanceId) -> Vec<Group<'p>> {
        let mut groups = match self.index.instance(id).action() {
            Action::Read => return vec![Group::stated(self.within(Fact::ReadLate(id)))],
            Action::Replace(_) => vec![Group::stated(self.within(Fact::Replaced(id)))],
            // Without the configuration, a derived attribute cannot be told from an edit.
            Action::Update if self.index.resource_of(id).config.is_none() => {
                return self.why_changed_somehow(id, false);
            }
            Action::Update => Vec::new(),
            _ => return vec![Group::stated(Why::Acts.into())],
        };
        for path in self.edits(id) {
            if !self.forces(id, &path) {
                groups.extend(self.edit_group(id, path));
            }
        }
        if groups.is_empty() { vec![Group::stated(Why::Acts.into())] } else { groups }
    }

    pub fn why_changed_somehow(&mut self, id: InstanceId, leaves_unknown: bool) -> Vec<Group<'p>> {
        let links = match self.index.instance(id).action() {
            Action::Replace(_) => {
                let mut edits = self.edits(id);
                let instance = self.index.instance(id);
                if leaves_unknown && !is_built_in(instance) {
                    let has_config = self.index.resource_of(id).config.is_some();
                    edits.retain(|path| {
                        instance.after().at(path).has_unknown()
                            && (has_config || self.has_old_value_elsewhere(id, path))
                    });
                }
                // A lone forcing edit is the replacement's own reason, and would only repeat it.
                if instance.reason == Some(ActionReason::CannotUpdate)
                    && forcing_paths(instance).len() == 1
                {
                    edits.retain(|path| !self.forces(id, path));
                }
                let facts = [Fact::Replaced(id)]
                    .into_iter()
                    .chain(edits.into_iter().map(|path| Fact::Argument(id, path)));
                facts.map(|fact| self.within(fact)).collect()
            }
            Action::Update => {
                let mut links = self.why_computed(id, true);
                let is_blind = self.index.plan.detail == Detail::ActionsOnly;
                links.extend(is_blind.then(|| Why::Unseen.into()));
                links
            }
            _ => return self.why_changed(id),
        };
        vec![Group { holds: Certainty::Stated, links }]
    }
}
