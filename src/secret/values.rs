//! Hides the secrets of two versions of a value, and whatever stands in their place on the other side.

use std::mem::take;

use compact_str::{CompactString, format_compact};
use rustc_hash::FxHashMap;

use super::announced::of_element;
use super::context::Context;
use super::json::{document_text, embedded_json, may_be_document};
use super::known::Known;
use super::markers::marker;
use super::members::MemberContexts;
use super::names;
use super::{marks, spans, strings};
use crate::plan::{Matching, Object, Side, Value, identity, pair_elements};

pub struct Hider<'a> {
    pub known: &'a Known,
    pub members: &'a MemberContexts,
    pub show_values: bool,
}

impl Hider<'_> {
    /// False for most values, which then need no copy.
    pub fn has_work(&self, context: Context, before: &Value, after: &Value) -> bool {
        if !self.show_values {
            return true;
        }
        let (Value::Object(old), Value::Object(new)) = (before, after) else {
            return self.holds_secret(context, before)
                || after != before && self.holds_secret(context, after);
        };
        if spans::is_in_names(old, self.known) || spans::is_in_names(new, self.known) {
            return true;
        }
        let has_work = |context, before: &Value, after: &Value| {
            !(is_inert(before) && is_inert(after)) && self.has_work(context, before, after)
        };
        if old.has_names_of(new) {
            let mut both = self.members.each(context, old).zip(self.members.each(context, new));
            return both.any(|(old, new)| has_work(old.0.max(new.0), old.1, new.1));
        }
        old.zip(new).any(|(name, before, after)| {
            has_work(self.members.of(context, name, &[old, new]), before, after)
        })
    }

    pub fn hide_change(&self, context: Context, before: &mut Value, after: &mut Value) {
        marks::mark_mirrors(before, after);
        self.hide(context, before, after);
    }

    fn holds_secret(&self, context: Context, value: &Value) -> bool {
        match value {
            Value::Sensitive(_) => true,
            _ if context.hides(value) => true,
            Value::Number(digits) => self.known.contains(digits),
            Value::String(text) => {
                spans::has_any(text, self.known) || self.is_telling_document(text)
            }
            Value::List(items) => (items.iter().enumerate()).any(|(position, item)| {
                self.holds_secret(of_element(context, items, position), item)
            }),
            Value::Object(members) => {
                spans::is_in_names(members, self.known)
                    || self.members.each(context, members).any(|(context, member)| {
                        !is_inert(member) && self.holds_secret(context, member)
                    })
            }
            _ => false,
        }
    }

    fn is_telling_document(&self, text: &str) -> bool {
        telling_document(text).is_some_and(|document| self.holds_secret(Context::Plain, &document))
    }

    fn is_secret_key(&self, name: &str) -> bool {
        spans::has_any(name, self.known)
    }

    fn hide(&self, context: Context, before: &mut Value, after: &mut Value) {
        if !self.has_work(context, before, after) {
            return;
        }
        let is_secret = |side: &Value| {
            matches!(side, Value::Sensitive(_))
                || context.hides(side)
                || self.known.has_collection(side)
        };
        match (&mut *before, &mut *after) {
            (old, new) if is_secret(old) || is_secret(new) => withhold(old, new, true),
            (Value::Object(old), Value::Object(new)) => self.hide_members(context, old, new),
            (Value::List(old), Value::List(new)) => self.hide_elements(context, old, new),
            (Value::Object(only), Value::Null | Value::Unknown) => {
                self.hide_members(context, only, &mut Object::default());
            }
            (Value::Null, Value::Object(only)) => {
                self.hide_members(context, &mut Object::default(), only)
            }
            (Value::List(only), Value::Null | Value::Unknown) => {
                self.hide_elements(context, only, &mut [])
            }
            (Value::Null, Value::List(only)) => self.hide_elements(context, &mut [], only),
            _ if !self.show_values => {
                // What is said of a value depends on whether it is a secret, with or without values.
                Hider { show_values: true, ..*self }.hide(context, before, after);
                let is_secret =
                    [&*before, &*after].iter().any(|side| matches!(side, Value::Sensitive(_)));
                withhold(before, after, is_secret);
            }
            (Value::String(_) | Value::Null, Value::String(_) | Value::Null | Value::Unknown) => {
                self.hide_strings(before, after);
            }
            _ => withhold(before, after, true),
        }
    }

    fn hide_members(&self, context: Context, old: &mut Object, new: &mut Object) {
        let contexts: Vec<_> = (old.zip(new))
            .map(|(name, ..)| {
                (CompactString::from(name), self.members.of(context, name, &[old, new]))
            })
            .collect();
        let mut renamed = FxHashMap::default();
        for (name, context) in contexts {
            let (mut no_old, mut no_new) = (Value::Null, Value::Null);
            let before = if old.get(&name).is_some() { old.entry(&name) } else { &mut no_old };
            let after = if new.get(&name).is_some() { new.entry(&name) } else { &mut no_new };
            self.hide(context, before, after);
            if self.is_secret_key(&name) {
                renamed.insert(name, format_compact!("(sensitive key {})", renamed.len() + 1));
            }
        }
        if !renamed.is_empty() {
            self.rename_keys(old, new, renamed);
        }
    }

    /// A key on one side only may be the other version of a secret key on the other side.
    fn rename_keys(
        &self,
        old: &mut Object,
        new: &mut Object,
        mut renamed: FxHashMap<CompactString, CompactString>,
    ) {
        let is_lone = |name: &str| old.get(name).is_some() != new.get(name).is_some();
        let lone_secrets = |side: &Object| {
            side.iter().any(|(name, _)| is_lone(name) && renamed.contains_key(name))
        };
        for (side, is_suspect) in [(&*old, lone_secrets(new)), (&*new, lone_secrets(old))] {
            for (name, _) in side.iter().filter(|(name, _)| is_suspect && is_lone(name)) {
                let label = format_compact!("(sensitive key {})", renamed.len() + 1);
                renamed.entry(name.into()).or_insert(label);
            }
        }
        for side in [old, new] {
            let rename = |(name, member): (&str, &mut Value)| {
                (renamed.get(name).cloned().unwrap_or_else(|| name.into()), take(member))
            };
            *side = side.iter_mut().map(rename).collect();
        }
    }

    fn hide_elements(&self, context: Context, old: &mut [Value], new: &mut [Value]) {
        let contexts = |items: &[Value]| -> Vec<_> {
            (0..items.len()).map(|position| of_element(context, items, position)).collect()
        };
        let (old_contexts, new_contexts) = (contexts(old), contexts(new));
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for pair in pair_elements(old, new, Matching::Sure) {
            match (pair.before, pair.after) {
                (Some(left), Some(right)) => {
                    let context = old_contexts[left].max(new_contexts[right]);
                    self.hide(context, &mut old[left], &mut new[right]);
                }
                (left, right) => {
                    removed.extend(left);
                    added.extend(right);
                }
            }
        }
        // No removed element is known to be the old version of an added one, so any may be.
        let example = |items: &[Value], lone: &[usize], contexts: &[Context]| {
            let is_unannounced = |&&position: &&usize| {
                self.show_values
                    && identity(&items[position]).is_none_or(|name| self.is_secret_key(name))
                    && self.holds_secret(contexts[position], &items[position])
            };
            lone.iter()
                .find(is_unannounced)
                .map(|&position| items[position].clone())
                .unwrap_or_default()
        };
        let (old_example, new_example) =
            (example(old, &removed, &old_contexts), example(new, &added, &new_contexts));
        for position in removed {
            self.hide(old_contexts[position], &mut old[position], &mut new_example.clone());
        }
        for position in added {
            self.hide(new_contexts[position], &mut old_example.clone(), &mut new[position]);
        }
    }

    /// Each side is a string, null or unknown.
    fn hide_strings(&self, before: &mut Value, after: &mut Value) {
        let [old, new] = [&*before, &*after].map(|side| side.as_str().unwrap_or_default());
        let hidden = self.hide_documents(old, new).or_else(|| {
            let is_plain_text = !self.is_telling_document(old) && !self.is_telling_document(new);
            is_plain_text.then(|| strings::hide(old, new, self.known))?
        });
        let Some((old, new)) = hidden else { return withhold(before, after, true) };
        for (side, text) in [(before, old), (after, new)] {
            if let Value::String(content) = side {
                *content = text.into();
            }
        }
    }

    /// `None` unless both are JSON or empty, and no secret runs across the parts of either.
    fn hide_documents(&self, old: &str, new: &str) -> Option<(String, String)> {
        let parse = |text: &str| {
            let mut has_secret_part = false;
            self.known.find(text.as_bytes(), &mut |copy| {
                has_secret_part |= text.as_bytes()[copy].contains(&b'"')
            });
            if text.is_empty() {
                Some(Value::Null)
            } else {
                embedded_json(text).filter(|_| !has_secret_part)
            }
        };
        let (mut before, mut after) = (parse(old)?, parse(new)?);
        let written = |document: &Value| {
            if *document == Value::Null { String::new() } else { document_text(document) }
        };
        let is_one_sided = old.is_empty() || new.is_empty();
        self.hide(Context::Plain, &mut before, &mut after);
        let unsided = |text: String| {
            let sides = if is_one_sided { &[Side::Before, Side::After][..] } else { &[] };
            sides.iter().fold(text, |text, side| text.replace(marker(*side), marker(Side::Both)))
        };
        let (before, mut after) = (unsided(written(&before)), unsided(written(&after)));
        // Writing them anew must not hide that their formatting differs.
        after.push_str(if before == after && old != new { " " } else { "" });
        Some((before, after))
    }
}

/// Whether no name or content could make a value a secret. Most attributes are such.
pub fn is_inert(value: &Value) -> bool {
    match value {
        Value::Sensitive(_) => false,
        Value::Bool(_) | Value::Unknown | Value::Withheld(_) => true,
        _ => value.is_empty(),
    }
}

/// The JSON in a string, if it may have telling names.
pub fn telling_document(text: &str) -> Option<Value> {
    (may_be_document(text) && names::may_tell(text.as_bytes())).then(|| embedded_json(text))?
}

/// Leaves only whether each side is null or unknown, and whether they are equal.
pub fn withhold(before: &mut Value, after: &mut Value, is_sensitive: bool) {
    let is_same = before.same_as(after);
    for (value, side) in [(before, Side::Before), (after, Side::After)] {
        let hidden = match value.unmarked() {
            Value::Null => {
                *value = Value::Null;
                continue;
            }
            Value::Unknown => Value::Unknown,
            _ => Value::Withheld(if is_same { Side::Both } else { side }),
        };
        *value = if is_sensitive { Value::Sensitive(hidden.into()) } else { hidden };
    }
}
