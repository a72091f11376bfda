//! A search for the latest machine image finds a newer one.

use super::model::{Diagnosis, Remedy, Sureness};
use super::notation::{is_generated_id, last_part};
use super::symptom::{Symptom, Symptoms};
use crate::cause::Origin;
use crate::plan::{Instance, Value};
use crate::provider::text_at;
use crate::secret::Sentence;

const PIN: &str = "To stay on the old image, pin its id in place of the search.";

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let situation = symptoms.situation;
    let (old, new) = symptom.before.as_str().zip(symptom.after.as_str())?;
    let traced = symptoms.origins(symptom.id).find_map(|origin| match *origin {
        Origin::Data(id, _) if finds_latest_image(situation.instance(id)) => Some(id),
        _ => None,
    });
    let is_read = |&source: &usize| {
        let resources = [symptom.id, source].map(|id| situation.index.resource_id(id));
        situation.plan.config().is_none()
            || situation.graph.dependencies.reaches(resources[0], resources[1])
    };
    let found = symptoms.image_source(new, finds_latest_image).filter(is_read);
    let source = traced.filter(|_| found.is_some() || names_an_image(symptom.name())).or(found);
    let (sureness, explanation) = match source {
        _ if old.is_empty() => return None,
        Some(source) if symptoms.is_unedited(symptom) => {
            (Sureness::Certain, Sentence::default().instance(source).words(" looks for the most recent image, and now finds another. No edit changes its search."))
        }
        // Another release or architecture is somebody's choice.
        _ if !are_builds_of_one(last_part(old), last_part(new)) || symptoms.is_secret(symptom) => return None,
        Some(_) if changes_size(symptom.instance) => return None,
        Some(source) => (
            Sureness::Probably,
            Sentence::new("The new image is what ").instance(source).words(" has just found. Unless its search was edited, a newer one has been published."),
        ),
        None if symptoms.wants_guesses(symptom) && names_an_image(symptom.name()) => (
            Sureness::Perhaps,
            Sentence::marked("If nobody chose this image, it comes from a data source with `most_recent`, or from an image family."),
        ),
        None => return None,
    };
    let diagnosis = Diagnosis::new(
        "newer_image",
        sureness,
        "because a newer image was published",
        Remedy::OldValue(PIN),
    );
    Some(Diagnosis { source, ..diagnosis }.explained(explanation))
}

fn changes_size(one: &Instance) -> bool {
    ["instance_type", "machine_type", "size"].into_iter().any(|name| {
        text_at(one.before(), name)
            .zip(text_at(one.after(), name))
            .is_some_and(|(old, new)| old != new)
    })
}

fn names_an_image(name: &str) -> bool {
    name.split('_').any(|word| matches!(word, "ami" | "image" | "images"))
}

fn finds_latest_image(source: &Instance) -> bool {
    let values = source.after();
    let is_public_pointer = || {
        let name = text_at(values, "name").or(text_at(values, "id"));
        name.is_some_and(|name| name.starts_with("/aws/service/"))
    };
    let is_pinned = *values.attribute("most_recent") == Value::Bool(false)
        && text_at(values, "family").is_none();
    names_an_image(source.address.resource_type()) && !is_pinned || is_public_pointer()
}

/// Two ids that nobody would type, or names that differ only in a build's date.
fn are_builds_of_one(old: &str, new: &str) -> bool {
    let without_dates = |text: &str| {
        let runs = text.split_inclusive(|it: char| !it.is_ascii_digit());
        runs.map(|run| {
            if run.len() >= "20260131".len() {
                run.trim_start_matches(|it: char| it.is_ascii_digit())
            } else {
                run
            }
        })
        .collect::<String>()
    };
    is_generated_id(old) && is_generated_id(new) || without_dates(old) == without_dates(new)
}
