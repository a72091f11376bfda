//! Values that differ only in how they are written.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::model::{Diagnosis, Remedy, Sureness};
use super::notation;
use super::symptom::{Symptom, Symptoms};
use crate::plan::{Matching, Node, Tolerance, Value, contains_all};
use crate::secret::{Sentence, decoded_text, embedded_json};

const KIND: &str = "cosmetic_change";

/// The ways in which two values differ, in words.
type Ways = BTreeSet<&'static str>;

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let mut ways = Ways::new();
    if !is_cosmetic(symptom.before, symptom.after, &mut ways)
        || ways.is_empty()
        || symptoms.is_secret(symptom)
    {
        return None;
    }
    let remedy =
        Remedy::OldValue("If the difference is not meant, write the value as the state has it.");
    let diagnosis =
        Diagnosis::new(KIND, Sureness::Certain, "for a value that differs only in ", remedy);
    Some(Diagnosis { details: ways.into_iter().map(Sentence::new).collect(), ..diagnosis })
}

/// Two values that only the platform could tell to be one.
pub fn suspect(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let (sureness, explanation) = match has_changed_places(symptoms, symptom) {
        true => (
            Sureness::Probably,
            "The same value leaves one argument and enters another. Unless that was edited, the provider reads it back under the other name.",
        ),
        false => {
            let (old, new) = lone_change(symptom.before, symptom.after)
                .filter(|_| !symptoms.is_secret(symptom))?;
            notation::kinship(old, new)?
        }
    };
    let remedy = Remedy::OldValue("If both mean the same, write the value as the state has it.");
    let diagnosis = Diagnosis::new(KIND, sureness, "for the same value in another form", remedy);
    Some(diagnosis.explained(Sentence::marked(explanation)))
}

/// The texts of two scalars, or of the one element that differs between two lists.
fn lone_change<'a>(before: &'a Value, after: &'a Value) -> Option<(&'a str, &'a str)> {
    let mut changes = Vec::new();
    match before.as_list().zip(after.as_list()) {
        Some((old, new)) if old.len() == new.len() => {
            changes.extend(old.iter().zip(new).filter(|(a, b)| a != b))
        }
        _ => changes.push((before, after)),
    }
    let [(old, new)] = changes[..] else { return None };
    old.scalar_text().zip(new.scalar_text()).filter(|(old, new)| !old.is_empty() && !new.is_empty())
}

fn has_changed_places(symptoms: &Symptoms, symptom: &Symptom) -> bool {
    let start = symptoms.all.partition_point(|other| other.id < symptom.id);
    let mut own = symptoms.all[start..].iter().take_while(|other| other.id == symptom.id);
    let passes = |from: &Symptom, to: &Symptom| {
        from.is_lost()
            && to.is_gained()
            && from.before.as_str().is_some()
            && from.before.same_as(to.after)
    };
    own.any(|other| {
        (passes(symptom, other) || passes(other, symptom)) && !symptoms.is_secret(other)
    }) && !symptoms.is_secret(symptom)
}

fn is_cosmetic(before: &Value, after: &Value, ways: &mut Ways) -> bool {
    let node = Node::new(before, after);
    let way = match (before.unmarked(), after.unmarked()) {
        _ if node.is_same(Tolerance::Exact) => return true,
        _ if node.is_noise(Tolerance::Empties) => "null against empty",
        (Value::List(_), _) if after.has_unknown() => return false,
        (Value::List(old), Value::List(new))
            if old.len() == new.len() && contains_all(new, old) =>
        {
            "order"
        }
        (Value::String(old), Value::String(new)) => return is_cosmetic_text(old, new, ways),
        _ => {
            return node.children(Matching::ByPosition).is_some_and(|mut children| {
                children.all(|(_, child)| is_cosmetic(child.before, child.after, ways))
            });
        }
    };
    ways.insert(way);
    true
}

fn is_cosmetic_text(old: &str, new: &str, ways: &mut Ways) -> bool {
    let sorted = |text| str::split(text, ',').map(str::trim).sorted();
    let way = if old.replace('\r', "") == new.replace('\r', "") {
        "line endings"
    } else if let Some((old, new)) =
        embedded_json(old).and_then(|old| Some((old, embedded_json(new)?)))
    {
        if old != new {
            return is_cosmetic(&old, &new, ways);
        }
        "JSON formatting"
    } else if layout(old).eq(layout(new)) {
        "whitespace"
    } else if let Some(way) = notation::way(old, new) {
        way
    } else if let Some((old, new)) = decoded_text(old).zip(decoded_text(new)) {
        return old != new && is_cosmetic_text(&old, &new, ways);
    } else if old.eq_ignore_ascii_case(new) && !notation::is_milli_against_mega(old, new) {
        "case"
    } else if !old.contains('\n') && sorted(old).eq(sorted(new)) {
        if old.replace(' ', "") == new.replace(' ', "") { "whitespace" } else { "order" }
    } else {
        return false;
    };
    ways.insert(way);
    true
}

/// The indentation and the words of each line that has any. A lone line has no indentation to speak of.
fn layout(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let lines = text.trim().lines().filter(|line| !line.trim().is_empty());
    lines.map(|line| (line.len() - line.trim_start().len(), line.split_whitespace().collect()))
}
