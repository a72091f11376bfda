//! Edits that give no argument a value, and still bear on a change: where the state and the objects
//! are looked for, and how an object is made or destroyed.

use itertools::Itertools;

use super::blamer::Blamer;
use super::trials::{BASE, REAL};
use crate::cause::difference::{RunResult, edit_at};
use crate::cause::origin::Origin;
use crate::plan::revision::{Edit, EditId};
use crate::plan::{Action, InstanceId, Key, module_steps};

/// Words in the names of provider arguments that say which account or place it talks to.
const LOCATING: [&str; 16] = [
    "account",
    "address",
    "config",
    "context",
    "endpoint",
    "host",
    "org",
    "owner",
    "profile",
    "project",
    "region",
    "role",
    "subscription",
    "tenant",
    "url",
    "zone",
];

/// The edits of such settings, which are few.
pub fn among(edits: &[Edit]) -> Vec<EditId> {
    let is_setting =
        |edit: &Edit| is_of_state(edit) || is_of_provider(edit) || is_of_handling(edit);
    edits.iter().positions(is_setting).collect()
}

fn name_at(edit: &Edit, position: usize) -> &str {
    edit.path.get(position).and_then(Key::name).unwrap_or_default()
}

fn is_of_state(edit: &Edit) -> bool {
    edit.block == "terraform" && matches!(name_at(edit, 0), "backend" | "cloud")
}

fn is_of_provider(edit: &Edit) -> bool {
    matches!(name_at(edit, 0), "provider" | "providers")
}

fn is_of_handling(edit: &Edit) -> bool {
    matches!(
        (name_at(edit, 0), name_at(edit, 1)),
        ("provisioner" | "connection", _)
            | ("lifecycle", "" | "prevent_destroy" | "create_before_destroy" | "ignore_changes")
    )
}

impl<'p> Blamer<'_, 'p> {
    /// The edits that may be behind what looks like an origin outside the pull request, because
    /// they point the plan at another state, account or region.
    pub(super) fn redirections(&mut self, origin: &Origin<'p>) -> Vec<EditId> {
        let type_of = |id: InstanceId| self.index.instance(id).address.resource_type();
        let asking = match *origin {
            Origin::Drift(id, ref path) if path.is_empty() => Some((id, type_of(id))),
            Origin::Data(id, _) | Origin::Provider(id, _) => Some((id, type_of(id))),
            Origin::UnlistedData(id, name) => name.split('.').nth(1).map(|kind| (id, kind)),
            Origin::Drift(..) | Origin::Unapplied(..) | Origin::Overridden(_) => None,
            _ => return Vec::new(),
        };
        let mut found = self.settings_where(|edit| {
            is_of_state(edit)
                || is_of_provider(edit) && asking.is_some_and(|(id, _)| self.is_around(edit, id))
        });
        found.extend(asking.into_iter().flat_map(|(_, kind)| self.relocations(kind)));
        found
    }

    fn relocations(&mut self, resource_type: &str) -> Vec<EditId> {
        let [old, new] = [BASE, REAL].map(|trial| {
            let all = self.trials[trial].run.provider_settings(resource_type).into_iter();
            let own = all.filter(|(name, _)| LOCATING.iter().any(|word| name.contains(word)));
            own.map(|(name, value)| (name, RunResult::of(&value))).collect_vec()
        });
        let mut found = Vec::new();
        for (own, others) in [(&old, &new), (&new, &old)] {
            for (name, outcome) in own {
                let is_kept = |(other_name, other): &(&str, RunResult<'p>)| {
                    other_name == name && outcome.is_exact() && other.value.same_as(&outcome.value)
                };
                if !others.iter().any(is_kept) {
                    found.extend(
                        self.differ.reads(&outcome.trace, false).iter().filter_map(edit_at),
                    );
                }
            }
        }
        found.into_iter().unique().collect()
    }

    /// The edits that say how an instance is made or destroyed, or what its update leaves out.
    pub(super) fn handling(&self, id: InstanceId) -> Vec<EditId> {
        let lifecycle = self.index.resource_of(id).config.and_then(|it| it.lifecycle.as_ref());
        let ignores_some = lifecycle.is_some_and(|it| !it.ignored.is_empty());
        self.settings_where(|edit| {
            let applies = match self.index.instance(id).action() {
                Action::Update => {
                    ignores_some
                        && name_at(edit, 0) == "lifecycle"
                        && matches!(name_at(edit, 1), "" | "ignore_changes")
                }
                Action::Replace(_) | Action::Delete => true,
                Action::Create => name_at(edit, 0) != "lifecycle",
                _ => false,
            };
            applies && is_of_handling(edit) && self.is_around(edit, id)
        })
    }

    fn settings_where(&self, test: impl Fn(&Edit) -> bool) -> Vec<EditId> {
        self.settings.iter().copied().filter(|&edit| test(&self.edits()[edit])).collect()
    }

    /// Whether it stands in the block of an instance, or in the call of a module around that.
    fn is_around(&self, edit: &Edit, id: InstanceId) -> bool {
        let address = &self.index.instance(id).address;
        if let Some(called) = edit.block.strip_prefix("module.") {
            return module_steps(address.module()).any(|step| step.name == called);
        }
        let folder = |path: &str| path.rfind('/').map_or("", |end| &path[..end]).to_owned();
        let own = self.trials[REAL].run.root().and_then(|root| root.resource(address));
        let source = own.and_then(|config| config.meta.source.as_ref());
        edit.block == address.block()
            && source.is_some_and(|source| folder(&source.file) == folder(&edit.spot().file))
    }
}
