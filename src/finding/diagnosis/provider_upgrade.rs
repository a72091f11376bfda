//! Another version of the provider has a new attribute, or another default.

use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms, is_setting};
use crate::plan::revision::EditRole;
use crate::provider::is_trigger_argument;
use crate::secret::{Sentence, shown};

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let is_set_anew = !symptom.after.is_empty()
        && !symptom.after.has_unknown()
        && !symptom.before.same_as(symptom.after);
    if is_trigger_argument(symptom.argument()) || symptom.instance.importing.is_some() {
        return None;
    }
    let gainers = if symptom.is_gained() { symptoms.fellow_gainers(symptom) } else { 0 };
    let is_upgraded =
        symptoms.edits(symptom.id).any(|role| matches!(role, EditRole::ProviderVersion(_)));
    let (sureness, explanation) = match () {
        _ if is_upgraded => (Sureness::Probably, "The provider's version is edited, and no other edit accounts for this.".into()),
        _ if !is_set_anew || symptoms.is_secret(symptom) => return None,
        _ if symptoms.is_unset(symptom) && (symptom.is_gained() || symptoms.is_unedited(symptom)) => (
            Sureness::Probably,
            "The configuration does not set this, so the new value is the provider's own. An import can leave the same gap in the state.".into(),
        ),
        _ if symptoms.is_unset(symptom) => (
            Sureness::Perhaps,
            "The configuration does not set this, so the new value is the provider's default. If the argument was just \
             removed, that is the cause. If not, the default has changed.".into(),
        ),
        _ if gainers > 1 && is_setting(symptom.after) && symptoms.situation.plan.config().is_none() => (
            // People give names and ids, where a new attribute is more often a switch.
            if gainers > 2 && symptom.after.as_str().is_none() { Sureness::Probably } else { Sureness::Perhaps },
            shown!(
                "{} blocks gain it at once, and the state has it for none. Unless someone added it to them all, or imported them, a newer provider did.",
                gainers
            ),
        ),
        _ => return None,
    };
    let clause = if symptom.is_gained() {
        "because a provider upgrade added an attribute"
    } else {
        "because a provider upgrade changed a default"
    };
    let pin = Sentence::new(
        "Pin the provider to the version that last applied this, and look in its changelog for the attribute.",
    );
    Some(
        Diagnosis::new("provider_upgrade", sureness, clause, Remedy::Lead(pin))
            .explained(Sentence::new(explanation)),
    )
}
