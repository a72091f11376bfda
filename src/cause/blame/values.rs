//! The trials of the values that an update or a replacement changes.

use itertools::Itertools;

use super::blamer::Blamer;
use super::course::{Aspect, Facet, Weight};
use super::trials::{BASE, REAL, all_but, only};
use super::weigh::{Observed, Standing};
use crate::cause::arguments::{
    changed_attributes, changed_parts, edited_attributes, forces, forcing_paths, has_source,
    is_built_in, is_overlooked, is_tainted,
};
use crate::cause::difference::{Reach, RunResult};
use crate::cause::fit::{Fit, Leeway};
use crate::cause::origin::Origin;
use crate::eval::last_applied;
use crate::eval::trace::{Holds, Leaf};
use crate::plan::{Action, Address, InstanceId, Key, Path, Value};

impl<'p> Blamer<'_, 'p> {
    /// `has_reason`: something other than a value accounts for the action.
    pub(super) fn values(
        &mut self,
        id: InstanceId,
        places: &[Address],
        has_reason: bool,
    ) -> Vec<Facet<'p>> {
        let instance = self.index.instance(id);
        let is_set = |path: &Path| {
            let given = |trial: usize| {
                RunResult::of(&self.trials[trial].run.argument_at(&places[trial], path))
            };
            let [base, real] = [BASE, REAL].map(given);
            // A value that is known and unedited turns unknown only by the provider's doing.
            let is_computed = instance.after().at(path).is_unknown()
                && real.is_exact()
                && real.value.same_as(&base.value);
            !is_computed && [base, real].iter().any(|it| !it.value.is_null())
        };
        let (set, unset): (Vec<_>, Vec<_>) = self
            .changed_paths(id)
            .into_iter()
            .partition(|path| is_built_in(instance) || is_set(path));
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

    pub(super) fn weight(&self, id: InstanceId, path: &[Key], has_reason: bool) -> Weight {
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
        let mut outcomes = given.map(|given| RunResult::of(&given)).collect_vec();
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
        let is_respelled =
            self.is_respelled(id, &path) && (!base.is_exact() || base.value.same_as(&real.value));
        let standing = match self.ignores(BASE, &places[BASE], &path) {
            true => Standing::Applied,
            false if is_misrun || is_respelled => Standing::Doubtful,
            false => self.standing(id, &path, [base, real]),
        };
        let weight = self.weight(id, &path, has_reason);
        if weight != Weight::Counts && reach[REAL] == Reach::No && standing != Standing::Differs {
            return None;
        }
        let differs =
            |it: &RunResult| it.fails || leeway.tells_apart(&real.value, &it.value) == Some(true);
        let newcomers = self.newcomers_in(real);
        let dangles = |&group: &usize| {
            let is_missing =
                |&id: &InstanceId| self.progress.reach(id, all_but(group), false) == Reach::No;
            newcomers.iter().any(is_missing) && !outcomes[all_but(group)].trace.holds(Holds::CHANGE)
        };
        let is_shaping = |&group: &usize| {
            let other = &outcomes[all_but(group)];
            let stays_unknown =
                real.value.has_unknown() && other.value.has_unknown() && !other.fails;
            differs(other) && !stays_unknown
        };
        let groups = (0..self.variants.groups.len()).filter(|_| !is_misrun);
        let (dangling, others): (Vec<_>, Vec<_>) = groups.partition(dangles);
        let shaping = others.into_iter().filter(is_shaping).collect_vec();
        let unseen = self.differ.unseen_edits(&base.trace);
        let observed = Observed {
            has_rival: is_respelled || self.has_rival(id, &base.trace, &unseen),
            shaped_by: [&dangling[..], &shaping].concat(),
            upheld_by: lacking,
            is_misrun,
            standing,
            unseen,
            ..Observed::new(Aspect::Value(path.clone()), path[..1].to_vec(), reach, traces)
        };
        let mut facet = self.weigh(observed, weight, |it, trace| match is_respelled {
            true => Origin::Provider(id, path.clone()),
            false => it.outside_value(id, &path, trace),
        });
        if instance.action().is_replace() {
            set_aside(&mut facet, &shaping);
        }
        let others = outcomes
            .iter()
            .enumerate()
            .filter(|(trial, it)| facet.reach[*trial] == Reach::Yes && differs(it));
        // An instance's own difference from the base has the planned value.
        let others = others.filter(|(_, it)| !it.value.same_as(&base.value) || !it.is_exact());
        facet.other_values = others.map(|(trial, it)| (trial, it.value.clone())).collect();
        Some(facet)
    }

    /// Whether the plan only writes the same value in another form.
    pub(super) fn is_respelled(&self, id: InstanceId, path: &[Key]) -> bool {
        let instance = self.index.instance(id);
        let (old, new) = (instance.before().at(path), instance.after().at(path));
        !old.same_as(new) && self.runs.leeway(id).fit(old, new) == Fit::Same
    }

    /// Where one edit alone gives the planned value, those of a rewrite around it are no causes,
    /// although the rest does not run without them. Those trials are taken to go as planned.
    fn settle(&self, outcomes: &mut [RunResult<'p>]) -> bool {
        let (groups, real) = (0..self.variants.groups.len(), outcomes[REAL].clone());
        let gives_it =
            |trial: usize| !outcomes[trial].fails && outcomes[trial].value.same_as(&real.value);
        let enough = groups.clone().filter(|&group| gives_it(only(group))).collect_vec();
        let is_settled =
            !real.value.has_withheld() && !real.fails && !gives_it(BASE) && !enough.is_empty();
        for group in groups.filter(|group| is_settled && !enough.contains(group)) {
            let other = &mut outcomes[all_but(group)];
            if other.fails || other.value.has_withheld() {
                *other = real.clone();
            }
        }
        is_settled
    }

    /// The groups without which there is no such instance to give a value to.
    fn lacking_instance(
        &self,
        outcomes: &[RunResult],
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
    fn newcomers_in(&mut self, outcome: &RunResult<'p>) -> Vec<InstanceId> {
        let reads = self.differ.reads(&outcome.trace, false);
        let newcomers = reads.iter().filter_map(|read| {
            let Leaf::Attribute(id, path, _) = read.leaf() else { return None };
            let source = self.index.instance(*id);
            let is_new = *source.action() == Action::Create && self.index.comes_or_goes(*id);
            (is_new && source.after().at(path).has_unknown()).then_some(*id)
        });
        newcomers.filter(|_| outcome.value.has_unknown()).unique().collect()
    }

    pub(super) fn reach_of(
        &mut self,
        trial: usize,
        pair: [&RunResult<'p>; 2],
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

    fn standing(&self, id: InstanceId, path: &[Key], [base, real]: [&RunResult; 2]) -> Standing {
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
}

/// Where one edit is enough to force a replacement, those that only alter the value are not why.
fn set_aside(Facet { hits, reach, .. }: &mut Facet, shaping: &[usize]) {
    if hits.iter().any(|hit| !hit.needs_others && hit.certainty.is_certain()) {
        for hit in hits.iter_mut().filter(|hit| hit.needs_others) {
            hit.is_beside = shaping.contains(&hit.group) && reach[all_but(hit.group)] == Reach::Yes;
            hit.needs_others = !hit.is_beside;
        }
    }
}

fn against_state(outcome: &RunResult, old: &Value, leeway: Leeway) -> Reach {
    match leeway.fit(&outcome.value, old) {
        Fit::Same => Reach::No,
        Fit::Unsure if !outcome.value.has_unknown() => Reach::Maybe,
        _ => Reach::Yes,
    }
}
