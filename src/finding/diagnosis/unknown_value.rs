//! A forcing value is unknown until apply, although it may well turn out the same.

use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms, is_absent};
use crate::cause::{Certainty, Why};
use crate::plan::Action;
use crate::provider::text_at;
use crate::secret::Sentence;

const KIND: &str = "unknown_value";

/// The id of an object that is only updated in place.
pub fn of_a_staying_id(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let situation = symptoms.situation;
    let old = symptom
        .before
        .as_str()
        .filter(|_| symptom.after.is_unknown() && !symptoms.is_secret(symptom))?;
    let (source, certainty) =
        situation.causes.links(symptom.id).into_iter().find_map(|(link, certainty)| {
            let Why::Reads { source, .. } = link.why else { return None };
            let other = situation.instance(source);
            let is_its_id = text_at(other.before(), "id") == Some(old)
                && other.after().attribute("id").is_unknown();
            (*other.action() == Action::Update && is_its_id && certainty >= Certainty::Likely)
                .then_some((source, certainty))
        })?;
    let explanation = Sentence::default().instance(source).words(
        " is only updated in place, yet its provider plans its id as unknown. That is a fault of the provider, which a newer version may have mended.",
    );
    let sureness = if certainty.is_certain() { Sureness::Certain } else { Sureness::Probably };
    let diagnosis = Diagnosis::new(
        KIND,
        sureness,
        "because an update makes an id unknown",
        Remedy::SourceFirst,
    );
    Some(Diagnosis { source: Some(source), may_ignore: false, ..diagnosis }.explained(explanation))
}

/// A value that no change in the input accounts for.
pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let plan = symptoms.situation.plan;
    let is_fragment = plan.excerpt && plan.config().is_none();
    let (is_unset, is_providers) =
        (symptoms.is_unset(symptom), is_fragment && looks_computed(symptom));
    if !symptom.after.has_unknown() || !(is_unset || is_fragment) {
        return None;
    }
    let fact = " for a value that is not known until apply";
    if is_unset || is_providers {
        let explanation = "Where the configuration does not set an attribute, some providers plan it as unknown, and then count that as a change.";
        let advice = Sentence::new(
            "Set the argument if it may be set, or try another version of the provider.",
        );
        let sureness = if is_unset { Sureness::Certain } else { Sureness::Perhaps };
        let diagnosis =
            Diagnosis::new(KIND, sureness, "by the provider's own doing", Remedy::Lead(advice));
        return Some(Diagnosis { fact, ..diagnosis }.explained(Sentence::new(explanation)));
    }
    let explanation = "An unknown value counts as changed, even if it turns out the same. It usually comes from a resource that \
        is replaced, or from a data source which a `depends_on` puts off until apply. If the argument is not set, it comes \
        from the provider.";
    let advice = "Look in the whole plan for what supplies it. If that “will be read during apply”, remove the `depends_on` of \
        the data source or its module. If the argument is not set, write the old value in, or try another version of the provider.";
    let diagnosis = Diagnosis::new(
        KIND,
        Sureness::Open,
        "this paste does not show its source",
        Remedy::Lead(Sentence::marked(advice)),
    );
    Some(
        Diagnosis { fact, may_ignore: false, ..diagnosis }.explained(Sentence::marked(explanation)),
    )
}

/// It had no value, or it is the object's own id, as `policy_id` is of a policy.
fn looks_computed(symptom: &Symptom) -> bool {
    let resource_type = symptom.instance.address.resource_type();
    let own_kind = resource_type.rsplit('_').next();
    !crate::provider::is_trigger_argument(symptom.argument())
        && symptom.after.is_unknown()
        && (is_absent(symptom.before) || symptom.name().strip_suffix("_id") == own_kind)
}
