//! The trials of the values that an update or a replacement changes.

use itertools::Itertools;

use super::Director;
use super::course::{Aspect, Facet, Reach, Weight};
use super::difference::Outcome;
use super::stage::{BASE, REAL, all_but, only};
use super::weigh::{Evidence, Standing};
use crate::cause::edits::{
    changed_attributes, changed_parts, edited_attributes, forces, forcing_paths, has_source,
    is_built_in, is_overlooked, is_tainted,
};
use crate::cause::fit::{Fit, Leeway};
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::eval::{is_provider_of, last_applied};
use crate::plan::revision::Role;
use crate::plan::{Action, Address, InstanceId, Key, Path, Value};

impl<'p> Director<'_, 'p> {
    /// `has_reason`: something other than a value accounts for the action.
    pub(super) fn values(
        &mut self,
        id: InstanceId,
        places: &[Address],
        has_reason: bool,
    ) -> Vec<Facet<'p>> {
        let is_set = |path: &Path| {
            let given = |trial: usize| {
                Outcome::of(&self.trials[trial].run.argument_at(&places[trial], path))
            };
            is_built_in(self.index.instance(id))
                || [BASE, REAL].map(given).iter().any(|it| !it.value.is_null())
        };
        let (set, unset): (Vec<_>, Vec<_>) = self.changed_paths(id).into_iter().partition(is_set);
        let mut facets = set
            .into_iter()
            .filter_map(|path| self.value(id, path, places, has_reason))
            .collect_vec();
        let is_explained = has_reason || facets.iter().any(|facet| facet.weight == Weight::Counts);
        let unset = unset
            .into_iter()
            .filter(|path| self.is_own_change(id, path, is_explained))
            .collect_vec();
        let derived = unset
            .into_iter()
            .map(|path| self.derived(id, path, places, &facets, has_reason))
            .collect_vec();
        facets.extend(derived);
        if !has_reason && facets.iter().all(|facet| facet.weight < Weight::MayCount) {
            facets.push(self.unshown(id, places));
        }
        facets
    }

    fn changed_paths(&self, id: InstanceId) -> Vec<Path> {
        let index = self.index;
        let attributes = match has_source(index, id) {
            true => changed_attributes(index.instance(id)),
            false => edited_attributes(index, id, |_| false),
        };
        let forcing = forcing_paths(index, id);
        // Where the plan marks a path within an attribute, the rest of it forces nothing.
        let paths = forcing
            .iter()
            .cloned()
            .chain(attributes)
            .flat_map(|path| changed_parts(index, id, path));
        let is_around =
            |path: &Path| forcing.iter().any(|it| it.len() > path.len() && it.starts_with(path));
        paths.unique().filter(|path| !is_around(path)).collect()
    }

    fn weight(&self, id: InstanceId, path: &[Key], has_reason: bool) -> Weight {
        let (index, instance) = (self.index, self.index.instance(id));
        match () {
            _ if instance.importing.is_some() || is_overlooked(index, id, path) == Some(true) => {
                Weight::Ignored
            }
            _ if !instance.action().is_replace() || forces(index, id, path) => Weight::Counts,
            _ if is_built_in(instance) => Weight::Beside,
            // A taint hides what else would force it.
            _ if is_tainted(instance) => Weight::MayCount,
            _ if instance.replace_paths.is_empty() && !has_reason => Weight::MayCount,
            _ => Weight::Beside,
        }
    }

    /// `None` if it differs only in the form that the provider gives it.
    fn value(
        &mut self,
        id: InstanceId,
        path: Path,
        places: &[Address],
        has_reason: bool,
    ) -> Option<Facet<'p>> {
        let (instance, leeway) = (self.index.instance(id), self.runs.leeway(id));
        let (old, new) = (instance.before().at(&path), instance.after().at(&path));
        let given = self
            .trials
            .iter()
            .zip(places)
            .map(|(trial, place)| trial.run.argument_at(place, &path));
        let mut outcomes = given.map(|given| Outcome::of(&given)).collect_vec();
        let is_settled = self.settle(&mut outcomes);
        let (base, real) = (&outcomes[BASE], &outcomes[REAL]);
        let is_misrun = leeway.fit(&real.value, new).differs() && real.trace.holds(Holds::ASSUMED);
        let lacking =
            self.lacking_instance(&outcomes, places).filter(|_| !is_settled).collect_vec();
        let reach = (0..outcomes.len()).map(|trial| {
            let reach = self.reach_of(trial, [base, &outcomes[trial]], [old, new], leeway);
            let ignores = |trial: usize| self.ignores(trial, &places[trial], &path);
            match (ignores(BASE), ignores(trial)) {
                _ if ignores(REAL) => reach,
                (_, true) => Reach::No,
                (true, false) => against_state(&outcomes[trial], old, leeway),
                _ if is_misrun => reach.min(Reach::Maybe),
                _ => reach,
            }
        });
        let (reach, traces) =
            (reach.collect_vec(), outcomes.iter().map(|it| it.trace.clone()).collect());
        let standing = match self.ignores(BASE, &places[BASE], &path) {
            true => Standing::Applied,
            false if is_misrun => Standing::Doubtful,
            false => self.standing(id, &path, [base, real]),
        };
        let weight = self.weight(id, &path, has_reason);
        if weight != Weight::Counts && reach[REAL] == Reach::No && standing != Standing::Differs {
            return None;
        }
        let differs =
            |it: &Outcome| it.fails || leeway.tells_apart(&real.value, &it.value) == Some(true);
        let newcomers = self.newcomers_in(real);
        let is_shaping = |&group: &usize| {
            let other = &outcomes[all_but(group)];
            let is_missing =
                |&id: &InstanceId| self.stage.reach(id, all_but(group), false) == Reach::No;
            let stays_unknown =
                real.value.has_unknown() && other.value.has_unknown() && !other.fails;
            let dangles = newcomers.iter().any(is_missing) && !other.trace.holds(Holds::CHANGE);
            !is_misrun && (dangles || differs(other) && !stays_unknown)
        };
        let shaped_by = (0..self.variants.groups.len()).filter(is_shaping).collect();
        let unseen = self.differ.unseen_edits(&base.trace);
        let evidence = Evidence {
            has_rival: self.has_rival(id, &base.trace, &unseen),
            shaped_by,
            upheld_by: lacking,
            standing,
            unseen,
            ..Evidence::new(Aspect::Value(path.clone()), path[..1].to_vec(), reach, traces)
        };
        let mut facet =
            self.weigh(evidence, weight, |it, trace| it.outside_value(id, &path, trace));
        let others = outcomes
            .iter()
            .enumerate()
            .filter(|(trial, it)| facet.reach[*trial] == Reach::Yes && differs(it));
        // An instance's own difference from the base has the planned value.
        let others = others.filter(|(_, it)| !it.value.same_as(&base.value) || !it.is_exact());
        facet.other_values = others.map(|(trial, it)| (trial, it.value.clone())).collect();
        Some(facet)
    }

    /// Where one edit alone gives the planned value, those of a rewrite around it are no causes,
    /// although the rest does not run without them. Those trials are taken to go as planned.
    fn settle(&self, outcomes: &mut [Outcome<'p>]) -> bool {
        let (groups, real) = (0..self.variants.groups.len(), outcomes[REAL].clone());
        let gives_it =
            |trial: usize| !outcomes[trial].fails && outcomes[trial].value.same_as(&real.value);
        let enough = groups.clone().filter(|&group| gives_it(only(group))).collect_vec();
        let is_settled = !real.value.any(&|it| matches!(it, Value::Withheld(_)))
            && !real.fails
            && !gives_it(BASE)
            && !enough.is_empty();
        for group in groups.filter(|group| is_settled && !enough.contains(group)) {
            let other = &mut outcomes[all_but(group)];
            if other.fails || other.value.any(&|it| matches!(it, Value::Withheld(_))) {
                *other = real.clone();
            }
        }
        is_settled
    }

    /// The groups without which there is no such instance to give a value to.
    fn lacking_instance(
        &self,
        outcomes: &[Outcome],
        places: &[Address],
    ) -> impl Iterator<Item = usize> {
        (0..self.variants.groups.len()).filter(|&group| {
            let trial = all_but(group);
            outcomes[REAL].is_exact()
                && !outcomes[trial].is_exact()
                && self.trials[trial].run.declares(&places[trial]).0 == Some(false)
        })
    }

    /// The new instances that leave a value unknown. Without them it has a reference to nothing.
    fn newcomers_in(&mut self, outcome: &Outcome<'p>) -> Vec<InstanceId> {
        let reads = self.differ.reads(&outcome.trace, false);
        let newcomers = reads.iter().filter_map(|read| {
            let Leaf::Attribute(id, path, _) = read.leaf() else { return None };
            let source = self.index.instance(*id);
            let is_new = *source.action() == Action::Create && self.index.comes_or_goes(*id);
            (is_new && source.after().at(path).has_unknown()).then_some(*id)
        });
        newcomers.filter(|_| outcome.value.has_unknown()).unique().collect()
    }

    fn reach_of(
        &mut self,
        trial: usize,
        pair: [&Outcome<'p>; 2],
        [old, new]: [&Value; 2],
        leeway: Leeway,
    ) -> Reach {
        let (variants, selection) = (self.variants, self.trials[trial].selection);
        let is_made = |edit| variants.is_made(edit, selection);
        match () {
            _ if trial == BASE => Reach::No,
            // No run shows a sensitivity mark.
            _ if old.same_as(new) => {
                let is_touched =
                    self.differ.is_touched(pair, &is_made) || pair[1].trace.holds(Holds::NEW_MARK);
                Reach::Maybe.min(is_touched.into())
            }
            _ => self.differ.reach(pair, leeway, &is_made),
        }
    }

    fn ignores(&self, trial: usize, place: &Address, path: &[Key]) -> bool {
        let config = self.trials[trial].run.root().and_then(|root| root.resource(place));
        let ignored = config.and_then(|config| config.lifecycle.as_ref()).map(|it| &it.ignored);
        ignored.into_iter().flatten().any(|ignored| path.starts_with(ignored))
    }

    fn standing(&self, id: InstanceId, path: &[Key], [base, real]: [&Outcome; 2]) -> Standing {
        let (instance, leeway) = (self.index.instance(id), self.runs.leeway(id));
        let (old, new) = (instance.before().at(path), instance.after().at(path));
        let fit = leeway.fit(&base.value, old);
        let is_inexact = base.trace.holds(Holds::APPROXIMATE) || base.fails;
        let is_stored_as_given = leeway.fit(&real.value, new) == Fit::Same;
        match () {
            _ if base.trace.holds(Holds::VOLATILE) && !base.is_exact() => Standing::Differs,
            _ if old.same_as(new) => Standing::Unchecked,
            _ if fit == Fit::Same => Standing::Applied,
            _ if !last_applied(self.index, id, path).same_as(old)
                && self.index.drift_of(id).is_some() =>
            {
                if fit.differs() {
                    Standing::Differs
                } else {
                    Standing::Doubtful
                }
            }
            _ if !fit.differs() || is_inexact => Standing::Unchecked,
            _ if is_stored_as_given => Standing::Differs,
            _ if leeway.has_provider || leeway.is_abridged && old.scalar_text().is_none() => {
                Standing::Unchecked
            }
            _ if base.trace.holds(Holds::ASSUMED) => Standing::Doubtful,
            _ => Standing::Differs,
        }
    }

    /// Whether an attribute that the configuration does not set needs a cause of its own.
    fn is_own_change(&self, id: InstanceId, path: &[Key], is_explained: bool) -> bool {
        let instance = self.index.instance(id);
        let is_unknown = instance.after().at(path).has_unknown();
        if instance.action().is_replace() {
            return forces(self.index, id, path) && !(is_unknown && is_explained);
        }
        // `tags_all` is `tags` and the provider's defaults.
        let own = path[0].name().and_then(|name| name.strip_suffix("_all"));
        let own = own.map(|name| [&[name.into()], &path[1..]].concat());
        let is_default =
            own.is_some_and(|own| instance.before().at(&own).same_as(instance.after().at(&own)));
        !is_unknown && (!is_explained || is_default)
    }

    /// The provider works it out, from the other arguments or from its own.
    fn derived(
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
        let settings = |trial: usize| {
            let all = self.trials[trial].run.provider_settings(kind).into_iter();
            let own = all.filter(|(name, _)| !is_default || name.starts_with("default_"));
            own.map(|(name, value)| (name, Outcome::of(&value))).collect_vec()
        };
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
                let has = |it: &Outcome| it.value.any(&|part| part.same_as(new));
                let limit = if has(now) && !has(old) { Reach::Yes } else { Reach::Maybe };
                most = most.max(Some(reach.min(limit)));
            }
            reach.push(most.unwrap_or(Reach::No));
            traces.push(Trace::computed(
                now.iter().map(|(_, it)| it.trace.clone()).chain([own.clone()]),
            ));
        }
        let versions = self.edits().iter().positions(|edit| {
            matches!(&edit.role, Role::ProviderVersion(name) if name.is_empty() || is_provider_of(name, kind))
        });
        let (versions, in_module) = (versions.collect_vec(), self.differ.unseen_edits(&own));
        let is_accounted = reach[REAL] == Reach::Yes || is_default && reach[REAL] != Reach::No;
        let evidence = Evidence {
            standing: if is_accounted { Standing::Applied } else { Standing::Unchecked },
            has_rival: !versions.is_empty() || in_module.is_empty() && !new.is_unknown(),
            unseen: [in_module, versions].concat(),
            ..Evidence::new(Aspect::Value(path.clone()), path[..1].to_vec(), reach, traces)
        };
        let weight = self.weight(id, &path, has_reason);
        self.weigh(evidence, weight, |it, _| it.outside_of_unset(id, &path))
    }

    /// The input shows no difference that accounts for the action, so any argument may.
    fn unshown(&mut self, id: InstanceId, places: &[Address]) -> Facet<'p> {
        let names =
            [BASE, REAL].map(|trial| self.trials[trial].run.root()?.resource(&places[trial]));
        let names = names.into_iter().flatten().flat_map(|config| config.arguments.keys());
        let paths =
            names.map(|name| Key::Name(name.clone())).chain([Key::from("")]).unique().collect_vec();
        let all_of = |(trial, place): (&super::Trial<'p>, &Address)| {
            let each = paths
                .iter()
                .map(|key| trial.run.argument_at(place, std::slice::from_ref(key)).whole());
            Outcome::of_presence((None, Trace::computed(each)))
        };
        let outcomes = self.trials.iter().zip(places).map(all_of).collect_vec();
        let leeway = self.runs.leeway(id);
        let reach = (0..outcomes.len())
            .map(|trial| {
                self.reach_of(trial, [&outcomes[BASE], &outcomes[trial]], [&Value::Null; 2], leeway)
            })
            .collect();
        let evidence = Evidence {
            standing: Standing::Unchecked,
            unseen: self.differ.unseen_edits(&outcomes[BASE].trace),
            has_rival: leeway.has_provider,
            ..Evidence::new(
                Aspect::Event,
                Path::new(),
                reach,
                outcomes.into_iter().map(|it| it.trace).collect(),
            )
        };
        self.weigh(evidence, Weight::Counts, |_, _| crate::cause::Origin::Unknown)
    }
}

fn against_state(outcome: &Outcome, old: &Value, leeway: Leeway) -> Reach {
    match leeway.fit(&outcome.value, old) {
        Fit::Same => Reach::No,
        Fit::Unsure if !outcome.value.has_unknown() => Reach::Maybe,
        _ => Reach::Yes,
    }
}
