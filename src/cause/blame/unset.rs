//! The trials of what changes although no argument sets it.

use itertools::Itertools;

use super::blamer::Blamer;
use super::course::{Aspect, Facet, Weight};
use super::trials::{BASE, REAL, Trial};
use super::weigh::{Observed, Standing};
use crate::cause::arguments::forces;
use crate::cause::difference::{Reach, RunResult};
use crate::cause::origin::Origin;
use crate::eval::is_provider_of;
use crate::eval::trace::Trace;
use crate::plan::revision::EditRole;
use crate::plan::{Address, InstanceId, Key, Path, Value};

impl<'p> Blamer<'_, 'p> {
    /// Whether an attribute that the configuration does not set needs a cause of its own.
    pub(super) fn is_own_change(&self, id: InstanceId, path: &[Key], is_explained: bool) -> bool {
        let instance = self.index.instance(id);
        let is_unknown = instance.after().at(path).has_unknown();
        if instance.action().is_replace() {
            return forces(self.index, id, path) && !(is_unknown && is_explained);
        }
        // `tags_all` is `tags` and the provider's defaults.
        let own = path[0].name().and_then(|name| name.strip_suffix("_all"));
        let own = own.map(|name| [&[name.into()], &path[1..]].concat());
        let is_default = own.is_some_and(|own| {
            instance.before().at(&own).same_as(instance.after().at(&own))
                || self.is_old_default(id, &own)
        });
        !is_unknown && (!is_explained || is_default) && !self.is_old_default(id, path)
    }

    /// A provider that reads a tag which is no longer its default files it among the resource's own.
    fn is_old_default(&self, id: InstanceId, path: &[Key]) -> bool {
        let (instance, [Key::Name(name), key]) = (self.index.instance(id), path) else {
            return false;
        };
        let old = instance.before().at(path);
        let is_among_defaults = |trial: usize| {
            let defaults = self.provider_arguments(id, trial, true);
            defaults.iter().any(|(_, all)| all.value.any(&|it| it.get(key).same_as(old)))
        };
        !old.is_null()
            && instance.before().attribute(&format!("{name}_all")).get(key).same_as(old)
            && is_among_defaults(BASE)
            && !is_among_defaults(REAL)
    }

    /// Those of an instance's provider in a trial.
    fn provider_arguments(
        &self,
        id: InstanceId,
        trial: usize,
        only_defaults: bool,
    ) -> Vec<(&'p str, RunResult<'p>)> {
        let kind = self.index.instance(id).address.resource_type();
        let all = self.trials[trial].run.provider_settings(kind).into_iter();
        let own = all.filter(|(name, _)| !only_defaults || name.starts_with("default_"));
        own.map(|(name, value)| (name, RunResult::of(&value))).collect()
    }

    /// The provider works it out, from the other arguments or from its own.
    pub(super) fn derived(
        &mut self,
        id: InstanceId,
        path: Path,
        places: &[Address],
        given: &[Facet<'p>],
        has_reason: bool,
    ) -> Facet<'p> {
        let (instance, leeway) = (self.index.instance(id), self.runs.leeway(id));
        let (kind, new) = (instance.address.resource_type(), instance.after().at(&path));
        let is_default = path[0].name().is_some_and(|name| name.ends_with("_all"));
        let settings = |trial| self.provider_arguments(id, trial, is_default);
        let settings = (0..self.trials.len()).map(settings).collect_vec();
        let own = self.trials[BASE].run.argument_at(&places[BASE], &path).whole();
        let (mut reach, mut traces) = (Vec::new(), Vec::new());
        for (trial, now) in settings.iter().enumerate() {
            let mut most =
                given.iter().map(|facet| facet.reach[trial]).max().filter(|_| !is_default);
            most = most.map(|reach| reach.min(Reach::Maybe));
            let is_reshaped = !settings[BASE].iter().map(|it| it.0).eq(now.iter().map(|it| it.0));
            most = most.max(is_reshaped.then_some(Reach::Maybe));
            for ((_, old), (_, now)) in settings[BASE].iter().zip(now).filter(|_| !is_reshaped) {
                let reach =
                    self.reach_of(trial, [old, now], [&Value::Null, &Value::Unknown], leeway);
                let has = |it: &RunResult| it.value.any(&|part| part.same_as(new));
                let limit = if has(now) && !has(old) { Reach::Yes } else { Reach::Maybe };
                most = most.max(Some(reach.min(limit)));
            }
            reach.push(most.unwrap_or(Reach::No));
            traces.push(Trace::computed(
                now.iter().map(|(_, it)| it.trace.clone()).chain([own.clone()]),
            ));
        }
        let versions = self.edits().iter().positions(|edit| {
            matches!(&edit.role, EditRole::ProviderVersion(name) if name.is_empty() || is_provider_of(name, kind))
        });
        let (versions, in_module) = (versions.collect_vec(), self.differ.unseen_edits(&own));
        let is_accounted = reach[REAL] == Reach::Yes || is_default && reach[REAL] != Reach::No;
        let observed = Observed {
            standing: if is_accounted { Standing::Applied } else { Standing::Unchecked },
            has_rival: !versions.is_empty()
                || in_module.is_empty() && !new.is_unknown()
                || self.is_respelled(id, &path),
            unseen: [in_module, versions].concat(),
            ..Observed::new(Aspect::Value(path.clone()), path[..1].to_vec(), reach, traces)
        };
        let weight = self.weight(id, &path, has_reason);
        self.weigh(observed, weight, |it, _| it.outside_of_unset(id, &path))
    }

    /// The input shows no difference that accounts for the action, so any argument may.
    pub(super) fn unshown(&mut self, id: InstanceId, places: &[Address]) -> Facet<'p> {
        let names =
            [BASE, REAL].map(|trial| self.trials[trial].run.root()?.resource(&places[trial]));
        let names = names.into_iter().flatten().flat_map(|config| config.arguments.keys());
        let paths =
            names.map(|name| Key::Name(name.clone())).chain([Key::from("")]).unique().collect_vec();
        let all_of = |(trial, place): (&Trial<'p>, &Address)| {
            let each = paths
                .iter()
                .map(|key| trial.run.argument_at(place, std::slice::from_ref(key)).whole());
            RunResult::of_presence((None, Trace::computed(each)))
        };
        let outcomes = self.trials.iter().zip(places).map(all_of).collect_vec();
        let leeway = self.runs.leeway(id);
        let reach = (0..outcomes.len())
            .map(|trial| {
                self.reach_of(trial, [&outcomes[BASE], &outcomes[trial]], [&Value::Null; 2], leeway)
            })
            .collect();
        let observed = Observed {
            standing: Standing::Unchecked,
            unseen: self.differ.unseen_edits(&outcomes[BASE].trace),
            has_rival: leeway.has_provider,
            ..Observed::new(
                Aspect::Event,
                Path::new(),
                reach,
                outcomes.into_iter().map(|it| it.trace).collect(),
            )
        };
        self.weigh(observed, Weight::Counts, |_, _| Origin::Unknown)
    }
}
