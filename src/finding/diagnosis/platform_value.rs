//! The platform has set a value that the configuration leaves out, and Terraform wants it gone.

use super::known_trap;
use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms, is_setting};
use crate::plan::{Value, contains_all};
use crate::provider::{TrapCause, is_logical, is_trigger_argument};
use crate::secret::Sentence;

const ADOPT: &str = "If nobody changed the argument, write the value in as the state has it.";
const CLAUSE: &str = "because the platform set a value that the configuration does not";

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    if let Some(trap) = known_trap::find(symptoms, symptom, TrapCause::Platform) {
        // One value for another is what an edit looks like.
        let is_swap = symptoms.texts(symptom).is_some() && !symptoms.is_unedited(symptom);
        let sureness = if is_swap { Sureness::Perhaps } else { Sureness::Probably };
        let diagnosis =
            Diagnosis::new("platform_value", sureness, CLAUSE, known_trap::remedy(trap, ADOPT));
        let unset = if symptom.is_lost() { " The configuration does not set it." } else { "" };
        return Some(diagnosis.explained(Sentence::marked(trap.why).words(unset)));
    }
    if is_logical(symptom.instance.address.resource_type())
        || is_trigger_argument(symptom.argument())
        || symptoms.is_secret(symptom)
    {
        return None;
    }
    let explanation = match () {
        _ if symptom.is_lost()
            && (is_setting(symptom.before) || symptoms.wants_guesses(symptom)) =>
        {
            "The state has it, but the configuration does not set it. If the argument was just removed, that is the cause. \
             If not, the platform or the provider filled it in."
        }
        _ if only_shrinks(symptom.before, symptom.after) && symptoms.wants_guesses(symptom) => {
            "The state has elements that the configuration does not list. If they were just removed, that is the cause. \
             If not, the platform or another resource added them."
        }
        _ => return None,
    };
    let diagnosis = Diagnosis::new(
        "platform_value",
        Sureness::Open,
        "it was either removed, or set by the platform",
        Remedy::OldValue(ADOPT),
    );
    let fact = " for a value that the configuration leaves out";
    Some(Diagnosis { fact, ..diagnosis }.explained(Sentence::new(explanation)))
}

fn only_shrinks(before: &Value, after: &Value) -> bool {
    before
        .as_list()
        .zip(after.as_list())
        .is_some_and(|(old, new)| new.len() < old.len() && contains_all(old, new))
}
