//! Another version of a downloaded module has another default for a variable that its call leaves out.

use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms};
use crate::finding::fix::Home;
use crate::plan::config::Argument;
use crate::plan::expr::Kind;
use crate::plan::revision::EditRole;
use crate::secret::{Sentence, shown};

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let (situation, index) = (symptoms.situation, symptoms.situation.index);
    let Home::Downloaded(called) = situation.home_of(symptom.id) else { return None };
    let resource = index.resource_of(symptom.id);
    let mut name = copied_variable(resource.config?.arguments.get(symptom.argument())?)?;
    let mut module = resource.module;
    while module != called {
        name = copied_variable(index.modules[module].call?.arguments.get(name)?)?;
        module = index.modules[module].parent?;
    }
    let default =
        index.modules[called].config?.variables.get(name)?.default.as_ref()?.expr.constant()?;
    let new = symptom.instance.after().attribute(symptom.argument());
    if index.modules[called].call?.arguments.contains_key(name)
        || default.is_null()
        || !default.same_as(new)
        || symptoms.is_secret(symptom)
    {
        return None;
    }
    let is_bumped = symptoms.edits(symptom.id).any(|role| *role == EditRole::ModuleSource);
    let explanation = Sentence::new("The call of ")
        .then(situation.module_name(called))
        .words(" does not set ")
        .code(shown!("var.{}", situation.text(name)))
        .words(if is_bumped {
            ", so the new value is the default of the module's new version."
        } else {
            ", so the new value is the module's default. The module's version changed, or the argument was removed."
        });
    let code =
        situation.old_literal(symptom.id, &symptom.path[..1]).map(|old| format!("{name} = {old}"));
    let advice = Sentence::new("To keep what exists, give the old value in the call of ")
        .then(situation.module_name(called))
        .words(".");
    let sureness = if is_bumped { Sureness::Probably } else { Sureness::Perhaps };
    let clause = "because a module's new version has another default";
    let diagnosis = Diagnosis::new("module_default", sureness, clause, Remedy::Cure(advice, code));
    Some(
        Diagnosis { may_ignore: false, stands_alone: is_bumped, ..diagnosis }
            .explained(explanation),
    )
}

/// The variable that is all that an argument reads.
fn copied_variable(argument: &Argument) -> Option<&str> {
    let expr = match &argument.expr.kind {
        Kind::Opaque(references) if references.len() == 1 => &references[0],
        _ => &argument.expr,
    };
    if let ["var", name] = expr.reference()[..] { Some(name) } else { None }
}
