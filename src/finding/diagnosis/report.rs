//! Puts a diagnosis into words, with its fixes.

use itertools::Itertools;

use super::model::{Occurrence, Remedy, Sureness};
use crate::finding::fix::{Aftermath, Cure, Home};
use crate::finding::situation::Situation;
use crate::finding::wording::{agree, first_few, some_of, subject};
use crate::finding::{Finding, Fix, Severity};
use crate::plan::InstanceId;
use crate::secret::Sentence;

pub fn finding(situation: &Situation, case: Occurrence, ids: Vec<InstanceId>) -> Finding {
    let diagnosis = &case.diagnosis;
    let (doubt, severity) = match diagnosis.sureness {
        Sureness::Certain => (" ", Severity::Warning),
        Sureness::Probably => (", probably ", Severity::Warning),
        Sureness::Open => (": ", Severity::Note),
        Sureness::Perhaps => (", perhaps ", Severity::Note),
    };
    let severity = if diagnosis.stands_alone { Severity::Warning } else { severity };
    let title = subject(situation, &ids)
        .words(agree(&ids, " is replaced", " are replaced"))
        .words(diagnosis.fact)
        .words(doubt)
        .then(Sentence::marked(diagnosis.clause))
        .list(diagnosis.details.iter().cloned(), "and");
    let lines = first_few(&ids, |&id| {
        let changes = some_of(&case.paths, |path| situation.change_at(id, path));
        Sentence::new("In ").instance(id).words(", ").then(changes).words(".")
    });
    let ignore =
        Sentence::new(agree(&case.paths, "Or ignore the attribute.", "Or ignore the attributes."))
            .words(" That hides real changes too.");
    let aftermath = Aftermath::of(situation, &ids, Cure::Values(&case.forcing)).sentence(situation);
    let is_lead = matches!(diagnosis.remedy, Remedy::Lead(_) | Remedy::SourceFirst);
    let ignore = if is_lead { ignore.words(" ").then(aftermath.clone()) } else { ignore };
    let ignore = diagnosis.may_ignore.then(|| situation.ignoring(ignore, &ids, &case.paths));
    let remedy = remedy(situation, &case, &ids);
    let remedy = if is_lead { remedy } else { remedy.and(aftermath) };
    let explanation = case.diagnosis.explanation.iter().cloned();
    explanation
        .fold(Finding::new(severity, title, ids), |it, more| it.saying_next(Vec::new(), more))
        .because(case.diagnosis.explanation)
        .because(lines)
        .related(case.diagnosis.source)
        .fixes([remedy])
        .fixes(ignore)
}

fn remedy(situation: &Situation, case: &Occurrence, ids: &[InstanceId]) -> Fix {
    match &case.diagnosis.remedy {
        Remedy::Lead(advice) => Fix::words(advice.clone()),
        Remedy::SourceFirst => {
            let advice =
                Sentence::new("Apply only the update, which destroys nothing, then plan again.");
            let otherwise = || {
                Fix::words(Sentence::new(
                    "Write the id in as it is now, in place of the reference.",
                ))
            };
            situation
                .applying_first(advice, case.diagnosis.source.as_slice())
                .unwrap_or_else(otherwise)
        }
        Remedy::Cure(advice, code) => Fix {
            advice: advice.clone(),
            snippet: code.as_ref().and_then(|code| situation.hcl(code)),
        },
        Remedy::OldValue(advice) => {
            let code =
                ids.iter().map(|&id| situation.old_arguments(id, &case.paths)).all_equal_value();
            let snippet = code.ok().flatten().and_then(|code| situation.hcl(&code));
            let fix = Fix { advice: Sentence::marked(advice), snippet };
            match situation.home_of(ids[0]) {
                Home::Downloaded(module) => Fix::words(fix.advice).and(
                    Sentence::new("Since ")
                        .then(situation.module_name(module))
                        .words(" is downloaded, that works only through one of its inputs."),
                ),
                _ => fix,
            }
        }
    }
}
