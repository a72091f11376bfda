//! The ways in which one plan may take in an output of another.

use crate::plan::config::{Source, join_paths};
use crate::plan::{Instance, InstanceId, Mode, Node, Plan, Value};

/// The data sources that read another stack's outputs, each with the attribute that holds them.
const STATE_READERS: [(&str, &str); 3] = [
    ("terraform_remote_state", "outputs"),
    ("tfe_outputs", "values"),
    ("tfe_outputs", "nonsensitive_values"),
];
/// A shorter text, or one without a digit, is as likely a shared name as an id.
const MIN_ID_LENGTH: usize = 8;

pub enum Entrance<'p> {
    /// `is_sure`: it holds just the other plan's old outputs, and one is the id of an object there.
    State { id: InstanceId, attribute: &'static str, is_sure: bool },
    /// `place` is where `terragrunt.hcl` sets it. Without one, only its value points there.
    Variable { name: &'p str, place: Option<&'p Source> },
    /// Plan text without sources shows only that a resource has the value.
    Held,
}

/// An output whose value will be another once some plan is applied.
#[derive(Clone)]
pub struct ChangingOutput<'p> {
    pub plan: &'p Plan,
    pub name: &'p str,
    /// The new value is unknown if only a later plan changes it.
    pub values: Node<'p>,
    /// The ids in the old value that give way to unknown ones.
    old_ids: Vec<&'p str>,
    /// Every part of the old value that changes.
    old_parts: Vec<&'p Value>,
}

impl<'p> ChangingOutput<'p> {
    pub fn new(plan: &'p Plan, name: &'p str, values: Node<'p>) -> Self {
        let (mut old_ids, mut old_parts) = (Vec::new(), Vec::new());
        values.before.for_each_leaf(&mut Vec::new(), &mut |path, leaf| {
            old_ids.extend(as_id(leaf).filter(|_| values.after.at(path).is_unknown()));
            old_parts.extend(Some(leaf).filter(|it| !it.same_as(values.after.at(path))));
        });
        Self { plan, name, values, old_ids, old_parts }
    }

    /// Whether a value that may read the output shows that it reads a part that changes.
    pub fn shows_in(&self, value: &Value) -> bool {
        let is_old = |part: &Value| self.old_parts.iter().any(|old| old.same_as(part));
        self.is_held_in(value) || value.any(&|part| !part.is_null() && is_old(part))
    }

    pub fn is_held_in(&self, value: &Value) -> bool {
        let holds = |text: &str| self.old_ids.iter().any(|id| text.contains(id));
        !self.old_ids.is_empty() && value.any(&|part| part.as_str().is_some_and(holds))
    }
}

pub fn is_entrance(instance: &Instance) -> bool {
    STATE_READERS.iter().any(|(kind, _)| *kind == instance.address.resource_type())
}

/// The places at which a plan takes values from outside.
pub struct Doors<'p> {
    plan: &'p Plan,
    states: Vec<(InstanceId, &'static str)>,
}

impl<'p> Doors<'p> {
    pub fn of(plan: &'p Plan) -> Self {
        let data =
            plan.instances.iter().enumerate().filter(|(_, it)| it.address.mode == Mode::Data);
        let states = data.flat_map(|(id, one)| {
            let own = STATE_READERS.iter().filter(|(kind, _)| *kind == one.address.resource_type());
            own.map(move |&(_, attribute)| (id, attribute))
        });
        Self { plan, states: states.collect() }
    }

    /// What is declared, or else what the values suggest.
    pub fn entrances(&self, output: &ChangingOutput<'p>) -> Vec<Entrance<'p>> {
        let mut found: Vec<_> = self.states(output).chain(self.dependencies(output)).collect();
        if found.is_empty() {
            let holding = self.plan.variables.iter().filter(|&(name, value)| {
                let is_namesake = name == output.name && value.same_as(output.values.before);
                output.is_held_in(value) || is_namesake && self.may_include(output.plan)
            });
            found.extend(holding.map(|(name, _)| Entrance::Variable { name, place: None }));
        }
        let mut instances = self.plan.instances.iter();
        if found.is_empty()
            && self.plan.configuration.is_none()
            && self.plan.variables.is_empty()
            && instances.any(|one| output.is_held_in(one.after()))
        {
            found.push(Entrance::Held);
        }
        found
    }

    /// Whether a file that is not followed may make it depend on the unit beside it.
    fn may_include(&self, giver: &Plan) -> bool {
        self.plan.terragrunt.as_ref().zip(giver.terragrunt.as_ref()).is_some_and(|(own, other)| {
            !own.is_complete && join_paths(&own.folder, "..") == join_paths(&other.folder, "..")
        })
    }

    fn states(&self, output: &ChangingOutput<'p>) -> impl Iterator<Item = Entrance<'p>> {
        self.states.iter().filter_map(move |&(id, attribute)| {
            let Some(held) = self.plan.instances[id].before().attribute(attribute).as_object()
            else {
                // Text does not show what a data source holds, so only the sources' names can tell.
                let is_named = self.plan.sources.is_some() && !self.plan.is_detailed();
                return is_named.then_some(Entrance::State { id, attribute, is_sure: false });
            };
            let old =
                output.plan.outputs.iter().map(|it| (it.name.as_str(), it.change.before.get()));
            let old: Vec<_> = old.filter(|(_, it)| !it.is_null() && !it.has_withheld()).collect();
            let is_detailed = output.plan.is_detailed();
            let shared: Vec<_> =
                old.iter().filter_map(|&(name, old)| Some((old, held.get(name)?))).collect();
            let is_same = (output.values.before.is_null() || held.get(output.name).is_some())
                && !shared.is_empty()
                && shared
                    .iter()
                    .all(|(old, it)| old.same_as(it) || !is_detailed && is_part(old, it));
            // With more or fewer, it may read a stack that passes some on. Text lists only a few.
            let is_complete = !is_detailed
                || attribute != "outputs"
                || held.len() == shared.len() && old.len() == shared.len();
            let is_own_id = |part: &Value| {
                let is_own = |id| output.plan.instances.iter().any(|it| it.own_id() == Some(id));
                as_id(part).is_some_and(is_own)
            };
            let is_sure = || is_complete && shared.iter().any(|(old, _)| old.any(&is_own_id));
            is_same.then(|| Entrance::State { id, attribute, is_sure: is_sure() })
        })
    }

    fn dependencies(&self, output: &ChangingOutput<'p>) -> impl Iterator<Item = Entrance<'p>> {
        let (giver, name) = (output.plan.terragrunt.as_ref().map(|unit| &unit.folder), output.name);
        let borrowed = self.plan.terragrunt.iter().flat_map(|unit| &unit.borrowed);
        let borrowed = borrowed.filter(move |it| {
            Some(&it.unit) == giver && it.output.as_ref().is_none_or(|own| own == name)
        });
        borrowed.filter_map(move |it| {
            let name = it.variable.as_deref().unwrap_or(name);
            let is_set = it.overridden.iter().all(|other| other != name);
            is_set.then_some(Entrance::Variable { name, place: Some(&it.place) })
        })
    }
}

/// Whether `shown` is `whole` without what plan text hides as unchanged.
fn is_part(shown: &Value, whole: &Value) -> bool {
    match (shown.as_object(), shown.as_list().zip(whole.as_list())) {
        (Some(members), _) => members.iter().all(|(name, it)| is_part(it, whole.attribute(name))),
        (_, Some((shown, whole))) => {
            shown.iter().all(|it| whole.iter().any(|own| is_part(it, own)))
        }
        _ => shown.is_null() || shown.same_as(whole),
    }
}

fn as_id(value: &Value) -> Option<&str> {
    let is_id =
        |text: &&str| text.len() >= MIN_ID_LENGTH && text.contains(|it: char| it.is_ascii_digit());
    value.as_str().filter(is_id)
}
