//! An import could not read a value back, so the configured one looks new.

use super::known_trap;
use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms};
use crate::provider::TrapCause;
use crate::secret::Sentence;

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let trap = known_trap::find(symptoms, symptom, TrapCause::Import);
    let is_imported = symptom.instance.importing.is_some();
    // Platforms rarely give a secret back.
    let is_secret = symptoms.situation.redacted(symptom.id).changes_a_secret(&symptom.path);
    let sureness = match (is_imported, trap) {
        (true, Some(_)) => Sureness::Certain,
        (true, None) if !symptom.is_gained() => return None,
        (true, None) if is_secret => Sureness::Probably,
        (true, None) => Sureness::Perhaps,
        // `terraform import` leaves no mark in later plans.
        (false, Some(_)) if symptoms.wants_guesses(symptom) => Sureness::Perhaps,
        _ => return None,
    };
    let effect = match (symptom.is_gained(), trap) {
        (true, Some(_)) => {
            "The import leaves it empty in the state, so the configured value looks new."
        }
        (true, None) => {
            "The import leaves it empty in the state. Either it cannot be read back, or the object does not have it."
        }
        (false, _) => "So the state has another value than the configuration.",
    };
    let why = trap.map(|trap| Sentence::marked(trap.why).words(" ")).unwrap_or_default();
    let remedy = match trap.map_or("", |trap| trap.remedy) {
        "" if symptom.is_gained() => Remedy::Lead(Sentence::new(
            "If the object has that value already, or can do without it, leave the argument out.",
        )),
        "" => Remedy::OldValue("Write the value as the state has it."),
        own => Remedy::Lead(Sentence::marked(own)),
    };
    let (fact, clause) = match is_imported {
        true => (" as it is imported", "because the import could not read a value back"),
        false => ("", "because an earlier import could not read a value back"),
    };
    let diagnosis = Diagnosis::new("after_import", sureness, clause, remedy);
    Some(Diagnosis { fact, stands_alone: is_imported, ..diagnosis }.explained(why.words(effect)))
}
