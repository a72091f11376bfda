//! The trials of what happens to an instance as a whole: it comes or goes, is triggered, or waits.

use itertools::Itertools;

use super::blamer::Blamer;
use super::course::{Aspect, Facet, Hit, Way, Weight};
use super::trials::{BASE, OUTSIDE, REAL, statements};
use super::weigh::{Observed, Standing};
use crate::cause::arguments::is_tainted;
use crate::cause::changing::Changing;
use crate::cause::difference::{Reach, RunResult, edit_at};
use crate::cause::link::Certainty;
use crate::cause::origin::Origin;
use crate::cause::proof::{awaited, targets};
use crate::eval::trace::{Extent, Holds, Leaf, Trace};
use crate::eval::{Rehearsed, UNCOMPUTED};
use crate::plan::config::{Resource, Trigger, TriggerInstance};
use crate::plan::revision::{EditId, EditRole, EditSet};
use crate::plan::{Action, ActionReason, Address, InstanceId, Key, Mode, Path, ResourceId, Value};

impl<'p> Blamer<'_, 'p> {
    pub(super) fn events(&mut self, id: InstanceId, places: &[Address]) -> Vec<Facet<'p>> {
        let (index, instance) = (self.index, self.index.instance(id));
        let is = |reason| instance.reason == Some(reason);
        let is_arriving = instance.importing.is_some() || *instance.action() == Action::NoOp;
        let mut facets = match instance.action() {
            _ if instance.deposed.is_some() => {
                return vec![self.outside_event(Origin::Deposed(id))];
            }
            _ if index.plan.request.destroys(instance) => {
                return vec![self.outside_event(Origin::DestroyMode)];
            }
            Action::Read if is(ActionReason::CheckNested) => {
                vec![self.outside_event(Origin::Check(id))]
            }
            Action::Read => vec![self.wait(id, places)],
            Action::Create if !index.comes_or_goes(id) => {
                vec![self.outside_event(Origin::Drift(id, Path::new()))]
            }
            Action::Create => vec![self.presence(id, true, places), self.settings_of_newcomer(id)],
            Action::Delete | Action::Forget => vec![self.presence(id, false, places)],
            Action::Unfamiliar(_) => vec![self.outside_event(Origin::Unknown)],
            _ if is_arriving => vec![self.presence(id, true, places)],
            _ => Vec::new(),
        };
        if instance.action().is_replace() {
            facets.extend(is(ActionReason::Triggered).then(|| self.trigger(id, places)));
            facets.extend(is_tainted(instance).then(|| self.outside_event(Origin::Taint(id))));
            facets.extend(
                is(ActionReason::Requested).then(|| self.outside_event(Origin::Request(id))),
            );
        }
        if instance.moved_from.is_some() && !is_arriving {
            facets.push(self.beside(Aspect::Presence, self.statements_about(id), &[]));
        }
        let handling = self.handling(id).into_iter();
        facets.extend(
            handling.map(|it| self.beside(Aspect::Event, vec![it], &self.edits()[it].path)),
        );
        facets
    }

    fn outside_event(&mut self, origin: Origin<'p>) -> Facet<'p> {
        let count = self.trials.len();
        let observed = Observed::new(
            Aspect::Event,
            Path::new(),
            vec![Reach::No; count],
            vec![Trace::default(); count],
        );
        self.weigh(observed, Weight::Counts, |_, _| origin)
    }

    /// Edits that bear on an instance, and are not why it changes.
    fn beside(&self, aspect: Aspect, edits: Vec<EditId>, through: &[Key]) -> Facet<'p> {
        // A setting is told by its block and its name.
        let through = through.iter().take(2).cloned().collect();
        let (certainty, way) = (Certainty::Deduced, Way { through, ..Way::default() });
        let hits = vec![Hit {
            group: usize::MAX,
            edits,
            certainty,
            needs_others: false,
            is_beside: true,
            is_direct: true,
            way,
        }];
        let (reach, other_values, seeds) =
            (vec![Reach::No; self.trials.len()], Vec::new(), Vec::new());
        Facet { aspect, weight: Weight::Beside, reach, other_values, hits, seeds }
    }

    fn statements_about(&self, id: InstanceId) -> Vec<EditId> {
        let instance = self.index.instance(id);
        let addresses =
            instance.moved_from.as_deref().into_iter().chain([instance.address.as_str()]);
        addresses
            .flat_map(|address| statements(self.index, address))
            .map(|(edit, _)| edit)
            .unique()
            .collect()
    }

    fn presence(&mut self, id: InstanceId, is_wanted: bool, places: &[Address]) -> Facet<'p> {
        let instance = self.index.instance(id);
        let place = |trial: usize| if is_wanted { &instance.address } else { &places[trial] };
        let declared =
            self.trials.iter().enumerate().map(|(at, trial)| trial.run.declares(place(at)));
        let mut outcomes = declared.map(RunResult::of_presence).collect_vec();
        let (wanted, unwanted) = (Value::Bool(is_wanted), Value::Bool(!is_wanted));
        let is_misrun = outcomes[REAL].value == unwanted;
        if is_misrun {
            outcomes.iter_mut().for_each(|outcome| outcome.value = UNCOMPUTED);
        }
        let stated = self.statements_about(id);
        let is_stated = instance.importing.is_some()
            || matches!(instance.action(), Action::NoOp | Action::Forget);
        let (variants, leeway) = (self.variants, self.runs.leeway(id));
        let reach = self.trials.iter().zip(&outcomes).map(|(trial, outcome)| {
            let is_made = |edit| variants.is_made(edit, trial.selection);
            match () {
                _ if is_stated && stated.iter().copied().any(is_made) => Reach::Yes,
                _ if outcome.value == unwanted
                    || trial.selection == EditSet::None && !trial.has_outside =>
                {
                    Reach::No
                }
                _ => self.differ.reach([&outcomes[BASE], outcome], leeway, &is_made),
            }
        });
        let reach = reach.collect_vec();
        let mut unseen = self.differ.unseen_edits(&outcomes[BASE].trace);
        // Of the files that a `fileset` may list, the one that comes or goes has the instance's key.
        let key = instance.address.key.as_ref().and_then(Key::name).unwrap_or("//");
        let is_its_file = |&edit: &EditId| {
            let edit = &self.edits()[edit];
            edit.role == EditRole::File && edit.spot().file.ends_with(&format!("/{key}"))
        };
        if unseen.iter().any(is_its_file) {
            unseen.retain(is_its_file);
        }
        let has_rival = is_misrun || self.has_rival(id, &outcomes[BASE].trace, &unseen);
        unseen.extend(stated.iter().filter(|_| !is_stated));
        let standing = match &outcomes[BASE].value {
            _ if is_stated && !stated.is_empty() => Standing::Applied,
            base if *base == wanted => Standing::Differs,
            base if *base == unwanted => Standing::Applied,
            _ => Standing::Unchecked,
        };
        let is_assumed = outcomes[REAL].trace.holds(Holds::ASSUMED);
        let traces = outcomes.into_iter().map(|outcome| outcome.trace).collect();
        let observed = Observed {
            is_misrun: is_misrun && is_assumed,
            standing,
            unseen,
            has_rival,
            ..Observed::new(Aspect::Presence, Path::new(), reach, traces)
        };
        self.weigh(observed, Weight::Counts, |it, trace| match is_misrun {
            // The sources themselves do not ask for it, as with `-destroy`.
            true => Origin::Unknown,
            false => it.outside_presence(id, trace),
        })
    }

    /// The edits that give a new instance its values.
    fn settings_of_newcomer(&mut self, id: InstanceId) -> Facet<'p> {
        let (run, address) = (&self.trials[REAL].run, &self.index.instance(id).address);
        let names =
            self.config(REAL, address).into_iter().flat_map(|config| config.arguments.keys());
        let all = Trace::computed(
            names.map(|name| run.argument_at(address, &[Key::Name(name.clone())]).whole()),
        );
        let edits = self.differ.reads(&all, false).iter().filter_map(edit_at).collect_vec();
        let edits = edits.into_iter().map(|edit| self.edits()[edit].within.unwrap_or(edit));
        self.beside(Aspect::Event, edits.unique().collect(), &[])
    }

    fn config(&self, trial: usize, place: &Address) -> Option<&'p Resource> {
        self.trials[trial].run.root()?.resource(place)
    }

    fn trigger(&mut self, id: InstanceId, places: &[Address]) -> Facet<'p> {
        let watched = |trial: usize| {
            let lifecycle = self.config(trial, &places[trial]).and_then(|it| it.lifecycle.as_ref());
            let entries = lifecycle.into_iter().flat_map(|lifecycle| &lifecycle.triggers);
            let unwatched = entries.clone().filter_map(|entry| self.whole_resource(id, entry));
            let unwatched =
                unwatched.map(|it| (self.progress.reach_of_unwatched(it, trial), Trace::default()));
            let each = entries
                .flat_map(|entry| self.targets(id, entry).into_iter().map(move |it| (it, entry)));
            each.map(|(target, entry)| {
                (self.fires(target, entry, trial), read_of(target, &entry.path))
            })
            .chain(unwatched)
            .collect()
        };
        let watched = (0..self.trials.len()).map(watched).collect();
        self.event("replace_triggered_by", watched, places)
    }

    fn whole_resource(&self, id: InstanceId, entry: &Trigger) -> Option<ResourceId> {
        let resource = self.index.resource_in(self.index.resource_of(id).module, &entry.resource);
        resource.filter(|_| entry.instance == TriggerInstance::Any)
    }

    /// An entry of the base may name a resource by its old name.
    fn targets(&self, id: InstanceId, entry: &Trigger) -> Vec<InstanceId> {
        let (index, module) = (self.index, self.index.resource_of(id).module);
        if let Some(resource) = self.whole_resource(id, entry) {
            return self.progress.watched(resource).collect();
        }
        let mut found = targets(index, id, entry).collect_vec();
        if found.is_empty() {
            let all =
                index.modules[module].resources.iter().flat_map(|&it| index.current_instances(it));
            let old = |it: &InstanceId| Address::parse(index.instance(*it).moved_from.as_ref()?);
            found.extend(all.filter(|it| old(it).is_some_and(|old| old.block() == entry.resource)));
        }
        found
    }

    fn fires(&self, target: InstanceId, entry: &Trigger, trial: usize) -> Reach {
        let instance = self.index.instance(target);
        let counts = Changing::Firing.admits(instance)
            || Changing::Created.admits(instance)
                && self.index.plan.creation_fires_triggers != Some(false);
        let changes = self.progress.reach(target, trial, true).min(counts.into());
        let Some(name) = entry.path.first().and_then(Key::name).filter(|_| changes != Reach::No)
        else {
            return changes;
        };
        let Rehearsed::Changed(whole) = self.progress.attribute(target, name, trial) else {
            return Reach::No;
        };
        match (instance.before().at(&entry.path), whole.at(&entry.path[1..])) {
            (_, Value::Withheld(_)) => Reach::Maybe,
            (old, new) if old.same_as(new) => Reach::Maybe.min((old != new).into()),
            _ => Reach::Yes,
        }
    }

    fn wait(&mut self, id: InstanceId, places: &[Address]) -> Facet<'p> {
        let index = self.index;
        let watched = |trial: usize| {
            let (run, place) = (&self.trials[trial].run, &places[trial]);
            let Some((root, config)) = run.root().zip(self.config(trial, place)) else {
                return Vec::new();
            };
            let resources =
                awaited(index, id, root, config).into_iter().unique_by(|it| it.resource);
            let mut found = Vec::new();
            for awaited in resources {
                let all = self.progress.watched(awaited.resource);
                if index.resources[awaited.resource].mode == Mode::Managed {
                    found.push((
                        self.progress.reach_of_unwatched(awaited.resource, trial),
                        Trace::default(),
                    ));
                }
                let limit = if awaited.is_sure { Reach::Yes } else { Reach::Maybe };
                let pending = all.filter(|&other| Changing::AtAll.admits(index.instance(other)));
                found.extend(
                    pending.map(|it| {
                        (self.progress.reach(it, trial, true).min(limit), read_of(it, &[]))
                    }),
                );
            }
            for name in config.arguments.keys().filter(|_| trial != BASE) {
                let given = RunResult::of(&run.argument_at(place, &[Key::Name(name.clone())]));
                let may_be_unknown = !given.is_exact() && given.trace.holds(Holds::CHANGE);
                let is_unknown = index.instance(id).after().attribute(name).has_unknown();
                let reach = Reach::from(given.value.has_unknown())
                    .max(Reach::Maybe.min(may_be_unknown.into()));
                found.push((reach.min(is_unknown.into()), given.trace));
            }
            found
        };
        let watched = (0..self.trials.len()).map(watched).collect();
        self.event("", watched, places)
    }

    /// `watched` has, by trial, each thing that may set it off.
    fn event(
        &mut self,
        through: &str,
        watched: Vec<Vec<(Reach, Trace<'p>)>>,
        places: &[Address],
    ) -> Facet<'p> {
        let most = |all: &Vec<(Reach, Trace)>| all.iter().map(|it| it.0).max().unwrap_or(Reach::No);
        let mut reach = watched.iter().map(most).collect_vec();
        let firing = |all: Vec<(Reach, Trace<'p>)>| {
            all.into_iter().filter(|it| it.0 != Reach::No).map(|it| it.1)
        };
        let traces = watched.into_iter().map(|all| Trace::computed(firing(all))).collect();
        let own = self.trials[BASE].run.argument_at(&places[BASE], &["".into()]).whole();
        // The sources do not say what sets it off, so it may be any change that comes before it.
        let is_unseen = reach[REAL] == Reach::No;
        if is_unseen {
            reach = self
                .has_acted
                .iter()
                .map(|&has_acted| Reach::Maybe.min(has_acted.into()))
                .collect();
        }
        let unseen = self.differ.unseen_edits(&own);
        let observed = Observed {
            standing: if is_unseen { Standing::Unchecked } else { Standing::Applied },
            has_rival: reach[OUTSIDE] != Reach::No,
            unseen,
            ..Observed::new(
                Aspect::Event,
                Vec::from_iter((!through.is_empty()).then(|| through.into())),
                reach,
                traces,
            )
        };
        self.weigh(observed, Weight::Counts, |_, _| Origin::Unknown)
    }

    /// Whether a data source may have been asked something else in the base.
    pub(super) fn is_asked_anew(&mut self, id: InstanceId) -> bool {
        let (address, leeway) = (&self.index.instance(id).address, self.runs.leeway(id));
        let configs = [BASE, REAL].map(|trial| self.config(trial, address));
        let names = configs.into_iter().flatten().flat_map(|config| config.arguments.keys());
        names.unique().any(|name| {
            let given = |trial: usize| {
                self.trials[trial].run.argument_at(address, &[Key::Name(name.clone())])
            };
            let [base, real] = [BASE, REAL].map(|trial| RunResult::of(&given(trial)));
            self.differ.reach([&base, &real], leeway, &|_| true) != Reach::No
                || !self.differ.unseen_edits(&base.trace).is_empty()
        })
    }
}

fn read_of<'p>(id: InstanceId, path: &[Key]) -> Trace<'p> {
    Trace::leaf(Leaf::Attribute(id, path.to_vec(), Extent::Whole), Holds::CHANGE)
}
