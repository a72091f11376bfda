//! A setting in the state that refuses a destroy, or keeps a name taken after it.

use itertools::Itertools;

use super::message::{titled, with_loss};
use super::names::Heirs;
use crate::finding::failure::{Failure, Obstacle};
use crate::finding::fix::Home;
use crate::finding::order::ApplyStep;
use crate::finding::situation::Situation;
use crate::finding::wording::{agree, code, instances, subject};
use crate::finding::{Finding, Fix, Snippet, data_loss};
use crate::plan::InstanceId;
use crate::provider::{Guard, GuardEffect, UNIQUE_NAMES, value_at};
use crate::secret::{Sentence, shown};

pub fn find(situation: &Situation) -> Vec<Failure> {
    let destroyed = situation.changed().filter(|(_, one)| one.action().destroys());
    let heirs = &Heirs::default();
    let failures = destroyed.flat_map(|(id, _)| {
        situation.guards(id).filter_map(move |guard| {
            let (step, is_certain) = match guard.effect {
                GuardEffect::Fails if !situation.is_kept(id) => (ApplyStep::Destroy(id), true),
                // What is inside anything else is usually in the plan too, and goes first.
                GuardEffect::FailsUnlessEmpty if data_loss::of(situation, id).is_some() => {
                    (ApplyStep::Destroy(id), false)
                }
                GuardEffect::HoldsName => (ApplyStep::Create(heirs.of(situation, id)?), true),
                GuardEffect::Keeps => {
                    let heir = heirs.of(situation, id)?;
                    let name = UNIQUE_NAMES.first(situation.resource_type(id))?;
                    (
                        Some(ApplyStep::Create(heir)).filter(|_| {
                            !name.is_overwritten_by(situation.instance(heir).after())
                        })?,
                        true,
                    )
                }
                _ => return None,
            };
            Some(Failure { step, obstacle: Obstacle::Guard(guard), is_certain, holder: id })
        })
    });
    failures.collect()
}

pub fn finding(situation: &Situation, guard: &Guard, failures: &[&Failure]) -> Finding {
    let ids = failures.iter().map(|it| it.instance()).collect_vec();
    let holders = failures.iter().map(|it| it.holder).collect_vec();
    let unless_empty = Sentence::new(agree(
        &ids,
        " is destroyed, and the apply fails there unless it is empty",
        " are destroyed, and the apply fails there unless they are empty",
    ));
    let title = match guard.effect {
        GuardEffect::HoldsName => Sentence::new("Creating ")
            .then(subject(situation, &ids))
            .words(" again will fail: ")
            .words(guard.meaning),
        GuardEffect::Keeps => Sentence::new("Creating ")
            .then(subject(situation, &ids))
            .words(" again will fail: the old one only leaves the state, and keeps its name"),
        GuardEffect::FailsUnlessEmpty => subject(situation, &ids).then(unless_empty.clone()),
        _ => Sentence::new("Destroying ")
            .then(subject(situation, &ids))
            .words(" will fail: ")
            .words(guard.meaning),
    };
    let mut finding = titled(failures, title).because(settings(situation, guard, &holders));
    if guard.effect == GuardEffect::FailsUnlessEmpty {
        finding = finding.saying(ids, unless_empty);
    }
    with_loss(situation, finding).fixes(fixes(situation, guard, &holders))
}

/// The settings that make the guard hold. Only those in the state count.
fn settings(situation: &Situation, guard: &Guard, ids: &[InstanceId]) -> Option<Sentence> {
    let one = situation.instance(ids[0]);
    let told = guard.conditions.each().filter_map(|(path, is_wanted, text)| {
        match situation.old_value(ids[0], path) {
            Some(value) => Some(code(shown!("{} = {}", path, value))),
            None => (is_wanted && text.is_empty()).then(|| Sentence::new("no ").code(path)),
        }
    });
    let told = told.unique().collect_vec();
    let is_lifted_here = one.action().is_replace()
        && guard.conditions.each().any(|(path, ..)| {
            let new = value_at(one.after(), path);
            new.scalar_text().is_some() && !new.same_as(value_at(one.before(), path))
        });
    let line =
        Sentence::new("The state has ").list(told.clone(), "and").words(match is_lifted_here {
            true => ". This plan changes that, but a destroy goes by the old settings.",
            false => ".",
        });
    (!told.is_empty()).then_some(line)
}

fn fixes(situation: &Situation, guard: &Guard, ids: &[InstanceId]) -> Vec<Fix> {
    let mut fixes = Vec::new();
    if matches!(guard.effect, GuardEffect::HoldsName | GuardEffect::Keeps) {
        fixes.push(Fix::words(Sentence::new("Give the new object another name.")));
    }
    if guard.remedy.is_empty() {
        return fixes;
    }
    let start = Sentence::new(match guard.effect {
        GuardEffect::HoldsName => "Or, if the old one need not be recoverable, ",
        GuardEffect::FailsUnlessEmpty => "Only if what is inside is saved or not needed, ",
        _ => "Only if the destroy is meant, ",
    });
    let advice = match situation.home_of(ids[0]) {
        Home::Downloaded(module) => start
            .words("first apply only this setting, through an input of ")
            .then(situation.module_name(module))
            .words(" if it has one, and then the change."),
        _ => start
            .words("first apply only this setting to ")
            .then(instances(ids))
            .words(", and then the change."),
    };
    fixes.push(Fix { advice, snippet: Some(Snippet::Hcl(guard.remedy.into())) });
    fixes
}
