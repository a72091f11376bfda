//! Why a forcing value changes although, as far as can be told, nobody meant it to.
//!
//! Each file recognises one cause from the shape of a [`Symptom`], and says how sure it is. The
//! first that fits counts. A cause is told only if the instance has no ordinary edit that forces.

mod after_import;
mod clock;
mod cosmetic_change;
mod known_trap;
mod model;
mod module_default;
mod newer_image;
mod notation;
mod platform_value;
mod provider_upgrade;
mod report;
mod symptom;
mod unknown_value;
mod unrecorded_value;

use itertools::Itertools;
use model::{Diagnosis, Occurrence};
use symptom::{Symptom, Symptoms};

use super::Finding;
use super::situation::Situation;
use crate::grouping::grouped;
use crate::plan::Path;

type Recogniser = fn(&Symptoms, &Symptom) -> Option<Diagnosis>;

/// These hold whatever else is known of the change.
const OF_ANY_CHANGE: [Recogniser; 3] =
    [known_trap::recurring, cosmetic_change::recognise, unknown_value::of_a_staying_id];

/// These are for what neither an edit nor another finding explains.
const OF_UNEXPLAINED_CHANGES: [Recogniser; 9] = [
    after_import::recognise,
    module_default::recognise,
    provider_upgrade::recognise,
    newer_image::recognise,
    clock::recognise,
    cosmetic_change::suspect,
    platform_value::recognise,
    unknown_value::recognise,
    unrecorded_value::recognise,
];

/// Each finding with its kind. `is_explained`: another finding says why the instance is replaced.
pub fn check(situation: &Situation, is_explained: &[bool]) -> Vec<(&'static str, Finding)> {
    let symptoms = Symptoms::of(situation);
    let by_instance = symptoms.all.chunk_by(|a, b| a.id == b.id);
    let cases = by_instance.flat_map(|own| {
        let id = own[0].id;
        cases(&symptoms, own, is_explained[id]).into_iter().map(move |case| (case, id))
    });
    let alike = grouped(cases).into_iter();
    alike.map(|(case, ids)| (case.diagnosis.kind, report::finding(situation, case, ids))).collect()
}

fn cases(symptoms: &Symptoms, own: &[Symptom], is_explained: bool) -> Vec<Occurrence> {
    let diagnose = |symptom: &Symptom| {
        let is_open = !is_explained && !symptoms.is_edited(symptom);
        let further = OF_UNEXPLAINED_CHANGES.iter().filter(|_| is_open);
        OF_ANY_CHANGE.iter().chain(further).find_map(|recognise| recognise(symptoms, symptom))
    };
    let diagnosed = own.iter().map(|symptom| (symptom, diagnose(symptom))).collect_vec();
    let has_edit = diagnosed.iter().any(|(_, found)| found.is_none());
    let told = diagnosed.iter().filter_map(|(symptom, found)| {
        let found = found.as_ref().filter(|found| found.stands_alone || !has_edit)?;
        Some(((found.kind, found.clause), (*symptom, found)))
    });
    let merge = |(_, alike): (_, Vec<(&Symptom, &Diagnosis)>)| {
        let weakest =
            alike.iter().map(|it| it.1).min_by_key(|it| it.sureness).expect("no group is empty");
        let details = alike.iter().flat_map(|it| &it.1.details).unique().cloned().collect();
        let is_whole = |forcing: &Path| {
            let within = |symptom: &Symptom| symptom.forcing == *forcing;
            own.iter().filter(|it| within(it)).count()
                == alike.iter().filter(|it| within(it.0)).count()
        };
        Occurrence {
            diagnosis: Diagnosis { details, ..weakest.clone() },
            paths: alike.iter().map(|it| it.0.path.clone()).collect(),
            forcing: alike.iter().map(|it| it.0.forcing.clone()).dedup().filter(is_whole).collect(),
        }
    };
    grouped(told).into_iter().map(merge).collect()
}
