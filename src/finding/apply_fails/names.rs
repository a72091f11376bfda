//! A new object wants a name that an old one still has.

use std::cell::OnceCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::holding::{MAX_SEARCHES, is_still_held};
use super::message::titled;
use crate::finding::failure::{Failure, Obstacle};
use crate::finding::fix::Home;
use crate::finding::order::{ApplyStep, Toward};
use crate::finding::situation::Situation;
use crate::finding::wording::{agree, first_few, instance, subject};
use crate::finding::{Finding, Fix, data_loss};
use crate::grouping::grouped;
use crate::plan::{Action, Instance, InstanceId, Value};
use crate::provider::{UNIQUE_NAMES, UniqueName, text_at, value_at};
use crate::secret::Sentence;

pub fn find(situation: &Situation) -> Vec<Failure> {
    let (mut failures, mut searches) = (Vec::new(), MAX_SEARCHES);
    for (resource_type, all) in
        grouped(situation.changed().map(|it| (it.1.address.resource_type(), it)))
    {
        let Some(name) = UNIQUE_NAMES.first(resource_type) else { continue };
        let destroyed = all.iter().filter(|(_, one)| one.action().destroys());
        let holders: FxHashMap<_, _> = grouped(
            destroyed.filter_map(|&(id, one)| Some((text_at(one.before(), name.attribute)?, id))),
        )
        .into_iter()
        .collect();
        for &(id, one) in all.iter().filter(|(_, one)| is_made(one)) {
            let Some(holders) = text_at(one.after(), name.attribute).and_then(|it| holders.get(it))
            else {
                continue;
            };
            // Namesakes are in other accounts, and a delete and a create are a missing move.
            let holder = match holders[..] {
                _ if text_at(one.before(), name.attribute)
                    == text_at(one.after(), name.attribute) =>
                {
                    id
                }
                [only]
                    if one.action().is_replace()
                        || situation.instance(only).action().is_replace() =>
                {
                    only
                }
                _ => continue,
            };
            if !name.is_overwritten_by(one.after())
                && share_a_scope(situation.instance(holder).before(), one.after(), name)
            {
                failures.extend(is_still_held(situation, id, holder, &mut searches).map(
                    |is_certain| Failure {
                        step: ApplyStep::Create(id),
                        obstacle: Obstacle::Name(name.attribute),
                        is_certain,
                        holder,
                    },
                ));
            }
        }
    }
    failures
}

/// What the plan creates, by type and unique name.
#[derive(Default)]
pub struct Heirs<'a>(OnceCell<FxHashMap<(&'a str, &'a str), InstanceId>>);

impl<'a> Heirs<'a> {
    /// The instance that is created under the name of a destroyed one, which may be that itself.
    pub fn of(&self, situation: &Situation<'a>, id: InstanceId) -> Option<InstanceId> {
        let (old, resource_type) = (situation.instance(id).before(), situation.resource_type(id));
        let name = UNIQUE_NAMES.first(resource_type)?;
        let all = self.0.get_or_init(|| {
            let made = situation.changed().filter(|(_, one)| is_made(one));
            let types = grouped(made.map(|it| (it.1.address.resource_type(), it))).into_iter();
            let named =
                types.filter_map(|(it, all)| Some((it, UNIQUE_NAMES.first(it)?.attribute, all)));
            let heirs = named.flat_map(|(it, attribute, all)| {
                all.into_iter()
                    .filter_map(move |(id, one)| Some(((it, text_at(one.after(), attribute)?), id)))
            });
            heirs.collect()
        });
        let text = text_at(old, name.attribute)?;
        let is_heir = |&other: &InstanceId| {
            let new = situation.instance(other).after();
            text_at(new, name.attribute) == Some(text) && share_a_scope(old, new, name)
        };
        [id].into_iter().chain(all.get(&(resource_type, text)).copied()).find(is_heir)
    }
}

fn is_made(one: &Instance) -> bool {
    one.action().is_replace() || *one.action() == Action::Create
}

fn share_a_scope(old: &Value, new: &Value, name: &UniqueName) -> bool {
    name.scopes().all(|path| {
        // A provider fills these in as it did before. A Helm release only reports its `metadata`.
        let first = path.split('.').next().unwrap_or_default();
        value_at(old, path).same_as(value_at(new, path))
            || ["region", "project", "metadata"].contains(&first)
                && new.attribute(first).is_unknown()
    })
}

pub fn finding(situation: &Situation, attribute: &'static str, failures: &[&Failure]) -> Finding {
    let ids = failures.iter().map(|it| it.instance()).collect_vec();
    let title = Sentence::new("Creating ").then(subject(situation, &ids)).words(
        match failures[0].is_certain {
            true => agree(
                &ids,
                " will fail, because the old one still has its name",
                " will fail, because the old ones still have their names",
            ),
            false => " may fail, because nothing makes that wait until the name is free",
        },
    );
    let lines = first_few(failures, |failure| {
        let line = instance(failure.instance());
        let line = match failure.holder == failure.instance() {
            true => {
                line.words(" is created before it is destroyed, and keeps its ").code(attribute)
            }
            false => line
                .words(" takes over from ")
                .instance(failure.holder)
                .words(" the ")
                .code(attribute),
        };
        match situation.old_value(failure.holder, attribute) {
            Some(name) => line.words(", ").code(name).words(", which must be unique."),
            None => line.words(", which must be unique."),
        }
    });
    let finding = titled(failures, title).because(lines);
    if !failures[0].is_certain {
        return finding
            .fix(Sentence::new("If it fails, apply again once the old object is gone."), None);
    }
    let rename = match situation.home_of(ids[0]) {
        Home::Downloaded(module) => {
            Sentence::new("Give the new object another name, through the inputs of ")
                .then(situation.module_name(module))
                .words(".")
        }
        _ => Sentence::marked(
            "Give the new object another name. Where the type has `name_prefix` or `generate_name`, that makes one each time.",
        ),
    };
    finding.fix(rename, None).fixes(reorder(situation, &ids)).also("name_collision", ids)
}

/// Destroying first is open only to the user's own blocks, and only if they hold no data and
/// nothing goes on using them.
fn reorder(situation: &Situation, ids: &[InstanceId]) -> Option<Fix> {
    let dependants = situation.order().beyond(situation.index, ids, Toward::Dependants);
    let is_in_the_way = |&id: &InstanceId| {
        let may_set_it = situation.order().is_destroyed_late(situation.index, id)
            || situation.lifecycle(id).is_some_and(|it| it.create_before_destroy);
        *situation.instance(id).action() == Action::Update
            || may_set_it && matches!(situation.home_of(id), Home::Downloaded(_))
    };
    let advice =
        "Or remove `create_before_destroy`, here and from what depends on it, and accept the gap.";
    let loses_data = ids.iter().any(|&id| data_loss::of(situation, id).is_some());
    (!loses_data && !ids.iter().chain(&dependants).any(is_in_the_way))
        .then(|| situation.if_own(situation.home_of(ids[0]), Fix::words(Sentence::marked(advice))))
}
