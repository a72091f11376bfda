//! What goes with a Juju application: its storage, and the machines that it leaves without units.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::keeping;
use crate::finding::situation::Situation;
use crate::finding::wording::{agree, code, fate, first_few, instance, some_of, subject};
use crate::finding::{Finding, Severity};
use crate::plan::{Action, Instance, InstanceId, Mode, Value};
use crate::provider::{text_at, values_at};
use crate::secret::{Sentence, Shown, ShownValue, bare_text, bare_value};

pub const APPLICATION: &str = "juju_application";

/// A model, and a machine's id in it.
type Machine<'a> = (&'a str, &'a str);

pub fn check(situation: &Situation, destroyed: &[InstanceId]) -> Vec<Finding> {
    let machines = Machines::new(situation);
    let (with_storage, others): (Vec<_>, Vec<_>) =
        destroyed.iter().partition(|&&id| has_storage(situation.instance(id).before()));
    let on_machines = others
        .into_iter()
        .filter(|&id| !machines.emptied(situation.instance(id)).is_empty())
        .collect();
    let finding = |ids: Vec<InstanceId>, severity, one, several| {
        let title = subject(situation, &ids)
            .words(agree(&ids, " is ", " are "))
            .words(fate(situation, &ids))
            .words(agree(&ids, one, several));
        let lines = first_few(&ids, |&id| {
            let parts = [
                storage_loss(situation, id),
                machines.loss(situation, id),
                machines.wrong_base(situation, id),
            ];
            parts
                .into_iter()
                .flatten()
                .reduce(|all, next| all.words(" ").then(next))
                .unwrap_or_default()
        });
        let fixes = keeping::fixes(situation, &ids);
        let is_certain = severity == Severity::Danger;
        (!ids.is_empty()).then(|| {
            Finding { is_certain, ..Finding::new(severity, title, ids) }.because(lines).fixes(fixes)
        })
    };
    let findings = [
        finding(
            with_storage,
            Severity::Danger,
            ", and its storage is destroyed",
            ", and their storage is destroyed",
        ),
        finding(
            on_machines,
            Severity::Warning,
            ", and its machines may go with it",
            ", and their machines may go with them",
        ),
    ];
    findings.into_iter().flatten().collect()
}

/// On machines, the provider removes surplus units with their storage: `UpdateApplication` in its
/// internal/juju/applications.go. On Kubernetes it only scales.
pub fn scaled_in(situation: &Situation) -> Option<Finding> {
    let units = |side: &Value| {
        let counted = text_at(side, "units").and_then(|units| units.parse().ok());
        counted.or(side.attribute("machines").as_list().map(<[_]>::len))
    };
    let shrinking = situation.changed().filter(|(_, one)| {
        *one.action() == Action::Update
            && one.address.resource_type() == APPLICATION
            && text_at(one.before(), "model_type") == Some("iaas")
            && has_storage(one.before())
            && units(one.before()).zip(units(one.after())).is_some_and(|(old, new)| new < old)
    });
    let ids = shrinking.map(|(id, _)| id).collect_vec();
    let title = subject(situation, &ids)
        .words(agree(&ids, " loses units", " lose units"))
        .words(", whose storage is destroyed");
    let lines = first_few(&ids, |&id| {
        let line = Sentence::new("In ")
            .instance(id)
            .words(", ")
            .then(situation.change_at(id, &["units".into()]));
        line.words(". The provider destroys the surplus units with their storage")
            .then(stores(situation, id))
    });
    let advice =
        Sentence::new("Back the data up first, or check that the units that stay have all of it.");
    (!ids.is_empty())
        .then(|| Finding::new(Severity::Danger, title, ids).because(lines).fix(advice, None))
}

fn has_storage(application: &Value) -> bool {
    application.attribute("storage").as_list().is_some_and(|stores| !stores.is_empty())
        || application
            .attribute("storage_directives")
            .as_object()
            .is_some_and(|all| !all.is_empty())
}

/// Each store's label, and its size or directive, as far as they are shown.
fn storage(application: ShownValue) -> Vec<(Option<Shown>, Option<Shown>)> {
    let member = |object: ShownValue, name: &str| bare_value(object.at(&[name.into()]));
    let stores = application.at(&["storage".into()]).elements();
    let stores = stores.map(|store| (member(store, "label"), member(store, "size"))).collect_vec();
    if !stores.is_empty() {
        return stores;
    }
    let directives =
        application.at(&["storage_directives".into()]).members_beside(ShownValue::NULL);
    directives.map(|(label, directive, _)| (bare_text(label), bare_value(directive))).collect()
}

fn storage_loss(situation: &Situation, id: InstanceId) -> Option<Sentence> {
    let line =
        Sentence::new("The provider destroys the storage of ").instance(id).words(" with it");
    has_storage(situation.instance(id).before()).then(|| line.then(stores(situation, id)))
}

/// The end of a sentence, which names the stores if they are shown.
fn stores(situation: &Situation, id: InstanceId) -> Sentence {
    let values = situation.redacted(id);
    let stores = storage(values.before());
    let named = some_of(&stores, |(label, size)| match (label, size) {
        (Some(label), Some(size)) => code(label).words(" (").code(size).words(")"),
        (Some(label), None) => code(label),
        (None, _) => Sentence::new("a store"),
    });
    Sentence::new(if stores.is_empty() { "" } else { ": " }).then(named).words(".")
}

struct Machines<'a> {
    /// Those that host an application that stays.
    in_use: FxHashSet<Machine<'a>>,
    /// Those that the plan manages.
    declared: FxHashMap<Machine<'a>, InstanceId>,
}

impl<'a> Machines<'a> {
    fn new(situation: &Situation<'a>) -> Self {
        let mut machines = Self { in_use: FxHashSet::default(), declared: FxHashMap::default() };
        for (id, one) in situation
            .plan
            .instances
            .iter()
            .enumerate()
            .filter(|(_, one)| one.address.mode == Mode::Managed)
        {
            match one.address.resource_type() {
                APPLICATION if !one.action().destroys() => {
                    machines.in_use.extend(hosts(one.before()))
                }
                "juju_machine" => {
                    machines.declared.extend(
                        text_at(one.before(), "machine_id")
                            .map(|name| ((model(one.before()), name), id)),
                    );
                }
                _ => {}
            }
        }
        machines
    }

    fn emptied(&self, application: &'a Instance) -> Vec<Machine<'a>> {
        hosts(application.before())
            .into_iter()
            .filter(|machine| !self.in_use.contains(machine))
            .collect()
    }

    fn loss(&self, situation: &Situation<'a>, id: InstanceId) -> Option<Sentence> {
        let emptied = self.emptied(situation.instance(id));
        let values = situation.redacted(id);
        let may_name = !values.hides(&["placement".into()]) && !values.hides(&["machines".into()]);
        let named = if may_name {
            Sentence::new(agree(&emptied, "machine ", "machines "))
                .then(some_of(&emptied, |machine| {
                    code(situation.text(&machine.1.escape_debug().to_string()))
                }))
        } else {
            Sentence::new("its machines")
        };
        let line =
            Sentence::new("Juju removes a machine that is left without units, with its disks. ")
                .then(instance(id))
                .words(" runs on ")
                .then(named)
                .words(", where this plan shows no application that stays.");
        let unchanged = emptied.iter().filter_map(|machine| self.declared.get(machine));
        let unchanged = unchanged
            .copied()
            .filter(|&machine| *situation.instance(machine).action() == Action::NoOp)
            .collect_vec();
        let line = if unchanged.is_empty() {
            line
        } else {
            line.words(" Yet ")
                .then(some_of(&unchanged, |&machine| instance(machine)))
                .words(agree(&unchanged, " plans", " plan"))
                .words(" no change.")
        };
        (!emptied.is_empty()).then_some(line)
    }

    /// A machine that does survive cannot take units of another base.
    fn wrong_base(&self, situation: &Situation<'a>, id: InstanceId) -> Option<Sentence> {
        let after = situation.instance(id).after();
        let wanted = text_at(after, "charm.base")?;
        let mut declared =
            hosts(after).into_iter().filter_map(|machine| self.declared.get(&machine).copied());
        let machine = declared.find(|&machine| {
            text_at(situation.instance(machine).after(), "base").is_some_and(|base| base != wanted)
        })?;
        let base = situation.old_value(machine, "base").map_or(Sentence::new("another base"), code);
        Some(Sentence::new("Even if it survives, ").instance(machine).words(" stays on ").then(base).words(
            ", which is not the charm's new base, so the application cannot be created there again.",
        ))
    }
}

/// Plan text may show only the id, which starts with the model.
fn model(object: &Value) -> &str {
    let from_id = || text_at(object, "id")?.split(':').next();
    text_at(object, "model_uuid").or(text_at(object, "model")).or_else(from_id).unwrap_or_default()
}

fn hosts(application: &Value) -> Vec<Machine<'_>> {
    if text_at(application, "model_type") == Some("caas")
        || text_at(application, "units") == Some("0")
    {
        return Vec::new();
    }
    let listed = values_at(application, "machines").into_iter().filter_map(Value::as_str);
    let placed = text_at(application, "placement").into_iter().flat_map(|list| list.split(','));
    let names = listed.chain(placed).map(str::trim).filter(|name| !name.is_empty());
    names.unique().map(|name| (model(application), name)).collect()
}
