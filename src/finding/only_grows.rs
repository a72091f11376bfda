//! A replacement for a value that only gained elements, so that scaling out destroys what exists.

use super::fix::{Aftermath, Cure, Home};
use super::situation::Situation;
use super::wording::{agree, code, first_few, instance, subject};
use super::{Finding, Fix, Severity};
use crate::grouping::grouped;
use crate::plan::{Instance, InstanceId, Path, Value, contains_all};
use crate::prose::counted;
use crate::provider::{IN_PLACE, is_logical};
use crate::secret::{Sentence, shown};

pub fn check(situation: &Situation) -> Vec<Finding> {
    let growing = situation
        .forced()
        .filter(|(_, one, paths)| paths.iter().all(|path| growth(one, path).is_some()))
        .filter(|(id, _, paths)| !situation.changes_a_secret(*id, paths));
    let groups = grouped(
        growing.map(|(id, _, mut paths)| ((situation.resource_type(id), paths.swap_remove(0)), id)),
    );
    groups
        .into_iter()
        .map(|((resource_type, path), ids)| finding(situation, resource_type, &path, ids))
        .collect()
}

fn finding(
    situation: &Situation,
    resource_type: &str,
    path: &Path,
    ids: Vec<InstanceId>,
) -> Finding {
    let title = subject(situation, &ids)
        .words(agree(&ids, " is", " are"))
        .words(" replaced only to add to ")
        .then(code(situation.path(ids[0], path)));
    let lines = first_few(&ids, |&id| {
        let (kept, added) = growth(situation.instance(id), path).unwrap_or_default();
        // The words of a string are part of its value.
        let counts = match situation.redactor.shows_values()
            || situation.instance(id).after().at(path).as_list().is_some()
        {
            true => shown!(": it keeps its {} and gains {}.", counted(kept, "element"), added),
            false => ": it only gains elements.".into(),
        };
        Sentence::new("In ")
            .then(instance(id))
            .words(", ")
            .then(situation.change_at(id, path))
            .words(counts)
    });
    let units = situation
        .old_value(ids[0], "units")
        .filter(|_| resource_type == "juju_application" && ids.len() == 1);
    let loss = match units.and_then(|units| units.parse().ok()) {
        Some(1) => "Its existing unit is destroyed with it.".into(),
        Some(count @ 2_usize..) => shown!("All {} existing units are destroyed with it.", count),
        _ => {
            "Nothing is taken out of the value, yet what exists is destroyed and made again.".into()
        }
    };
    let known = IN_PLACE.of_type(resource_type).find(|fact| path[0].name() == Some(fact.attribute));
    let advice = known.map_or(
        "If only an addition is meant, put the new elements in a second resource.",
        |fact| fact.advice,
    );
    let severity = if is_logical(resource_type) { Severity::Note } else { Severity::Warning };
    let fix = Fix::words(Sentence::marked(advice));
    let fix = match situation.home_of(ids[0]) {
        Home::Downloaded(module) => fix.and(
            Sentence::new("That works only as far as the inputs of ")
                .then(situation.module_name(module))
                .words(" allow it."),
        ),
        _ => fix.and(
            Aftermath::of(situation, &ids, Cure::Values(std::slice::from_ref(path)))
                .sentence(situation),
        ),
    };
    Finding::new(severity, title, ids).because(lines).because([Sentence::new(loss)]).fixes([fix])
}

/// How many elements the value had, and how many it gains, if that is all that happens to it.
fn growth(instance: &Instance, path: &Path) -> Option<(usize, usize)> {
    let (old, new) = (elements(instance.before().at(path))?, elements(instance.after().at(path))?);
    (!old.is_empty() && new.len() > old.len() && contains_all(&new, &old))
        .then(|| (old.len(), new.len() - old.len()))
}

/// A list, or a string of words between commas.
fn elements(value: &Value) -> Option<Vec<Value>> {
    let Some(text) = value.as_str() else { return value.as_list().map(<[Value]>::to_vec) };
    let is_word = |part: &str| !part.is_empty() && !part.contains([' ', '\n', '"']);
    text.split(',').map(|part| is_word(part).then(|| part.into())).collect()
}
