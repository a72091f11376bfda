//! Looks a change up in the table of traps.

use itertools::Itertools;

use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms, is_absent};
use crate::plan::{Key, Value};
use crate::provider::{TRAPS, Trap, TrapCause, values_at};
use crate::secret::{Sentence, shown};
use crate::wildcard;

/// More elements than these are not compared with each other.
const MAX_ELEMENTS: usize = 200;

/// An argument that never reads back as it is written.
pub fn recurring(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let trap = find(symptoms, symptom, TrapCause::Recurs)?;
    let clause = "on every apply, because an argument never reads back as it is written";
    let remedy = remedy(trap, "Write the value as the state has it.");
    let diagnosis = Diagnosis::new("always_replaced", Sureness::Probably, clause, remedy);
    let (stands_alone, may_ignore) = (true, trap.remedy.is_empty());
    Some(Diagnosis { stands_alone, may_ignore, ..diagnosis }.explained(Sentence::marked(trap.why)))
}

pub fn remedy(trap: &Trap, usual: &'static str) -> Remedy {
    match trap.remedy {
        "" => Remedy::OldValue(usual),
        own => Remedy::Lead(Sentence::marked(own)),
    }
}

pub fn find(symptoms: &Symptoms, symptom: &Symptom, cause: TrapCause) -> Option<&'static Trap> {
    let (one, names) = (symptom.instance, symptom.path.iter().filter_map(Key::name));
    let traps = TRAPS.of_type(one.address.resource_type()).filter(|trap| {
        trap.cause == cause && names.clone().zip(trap.attribute.split('.')).all(|(a, b)| a == b)
    });
    traps.into_iter().find(|trap| {
        let [old, new] = [one.before(), one.after()].map(|side| {
            let values = values_at(side, trap.attribute).into_iter();
            values.filter(|value| !is_absent(value)).collect_vec()
        });
        if old.len().max(new.len()) > MAX_ELEMENTS {
            symptoms.situation.note_limit(shown!(
                "A value of over {} elements is not checked for a known fault of its provider.",
                MAX_ELEMENTS
            ));
            return false;
        }
        let (lost, gained, is_secret) =
            (only(&old, &new), only(&new, &old), symptoms.is_secret(symptom));
        !(lost.is_empty() && gained.is_empty())
            && fits(trap.change.0, &lost, is_secret)
            && fits(trap.change.1, &gained, is_secret)
    })
}

fn only<'a>(these: &[&'a Value], others: &[&Value]) -> Vec<&'a Value> {
    these.iter().copied().filter(|value| !others.contains(value)).collect()
}

fn fits(pattern: &str, values: &[&Value], is_secret: bool) -> bool {
    let is_like = |value: &&Value| match pattern {
        "unknown" => value.is_unknown(),
        "*" => !value.is_unknown(),
        _ => !is_secret && value.scalar_text().is_some_and(|text| wildcard::matches(pattern, text)),
    };
    match pattern {
        "any" => true,
        "none" => values.is_empty(),
        _ => !values.is_empty() && values.iter().all(is_like),
    }
}
