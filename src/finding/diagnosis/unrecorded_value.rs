//! The state lacks a value that the object may well have.

use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms};
use crate::provider::{is_trigger_argument, text_at};
use crate::secret::Sentence;

/// A shorter value is in an id by chance.
const MIN_TELLING_LENGTH: usize = 4;

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    // Many providers record `false` or 0 for what they do not read.
    let leaves_zero = symptoms.texts(symptom).is_some() && symptom.before.is_zero();
    if !(symptom.is_gained() || leaves_zero) || is_trigger_argument(symptom.argument()) {
        return None;
    }
    let id = text_at(symptom.instance.before(), "id").unwrap_or_default();
    let is_in_id = symptom
        .after
        .as_str()
        .is_some_and(|new| new.len() >= MIN_TELLING_LENGTH && id.contains(new))
        && !symptoms.is_secret(symptom)
        && !symptoms.situation.redacted(symptom.id).changes_a_secret(&["id".into()]);
    let (sureness, clause, explanation) = match is_in_id {
        true => (
            Sureness::Probably,
            "because the provider did not record it",
            "The object's own id has this value in it already, so the provider did not read it back, as after an import.",
        ),
        false if symptoms.wants_guesses(symptom) => (
            Sureness::Open,
            "it is either new, or the provider did not record it",
            "If the argument was just set, that is the cause: the provider can only do that on a new object. If not, it \
             did not read the value back, as after an import, or a newer version adds it as a default.",
        ),
        false => return None,
    };
    let advice = "If nobody set it, look for a provider version that records it, or go back to the one that last applied this.";
    let diagnosis =
        Diagnosis::new("unrecorded_value", sureness, clause, Remedy::Lead(Sentence::new(advice)));
    let fact = " for a value that the state lacks";
    Some(Diagnosis { fact, ..diagnosis }.explained(Sentence::new(explanation)))
}
