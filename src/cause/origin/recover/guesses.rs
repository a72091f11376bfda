//! Old values that an input might have had. Each is only tried, by running the expression on it.

use itertools::Itertools;

use crate::cause::old_values::differing_words;
use crate::plan::{Value, differences, parse_value};

/// How far into the old text the end of an old value is looked for, in occurrences of what follows it.
const MAX_GUESSED_ENDS: usize = 3;

/// The first two texts that differ between an old result and what the expression gives now.
pub fn differing_texts(old: &Value, now: &Value) -> Option<[String; 2]> {
    let all = differences(old, now, &[]);
    let first = all
        .iter()
        .find(|one| one.before.scalar_text().is_some() && one.after.scalar_text().is_some())?;
    let texts = [first.old_text(), first.new_text()];
    match texts.map(|text| text.starts_with(['{', '[']).then(|| parse_value(text)).flatten()) {
        [Some(old), Some(now)] => differing_texts(&old, &now),
        _ => Some(texts.map(String::from)),
    }
}

/// What an input that is `value` now may have been, if it is why a text changes from `old` to `new`.
pub fn old_values(value: &Value, texts: Option<&[String; 2]>) -> Vec<Value> {
    let (text, [old, new]) = match (value.unmarked(), value.scalar_text().zip(texts)) {
        (Value::Bool(flag), _) => return vec![Value::Bool(!flag)],
        (_, Some(known)) => known,
        _ => return Vec::new(),
    };
    let (gone, come) = differing_words(old, new);
    let reworded = (!come.is_empty() && text.contains(come)).then(|| text.replacen(come, gone, 1));
    let guesses = in_its_place(text, old, new)
        .into_iter()
        .chain(reworded)
        .filter(|guess| guess != text)
        .unique();
    let typed = |guess: String| match value.unmarked() {
        Value::Number(_) => guess.parse::<f64>().is_ok().then(|| Value::Number(guess.into())),
        _ => Some(Value::String(guess.into())),
    };
    guesses.filter_map(typed).collect()
}

/// What `old` has where `new` has `text`, at the first place where the two differ.
fn in_its_place(text: &str, old: &str, new: &str) -> Vec<String> {
    let shared = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let (lower, wanted) = (new.to_ascii_lowercase(), text.to_ascii_lowercase());
    let starts =
        lower.match_indices(&wanted).map(|(start, _)| start).take_while(|&start| start <= shared);
    let Some(start) =
        starts.filter(|start| !text.is_empty() && start + text.len() >= shared).last()
    else {
        return Vec::new();
    };
    let (shown, after) = new[start..].split_at(text.len());
    let rest = &old[start..];
    let ends = after
        .chars()
        .next()
        .into_iter()
        .flat_map(|next| rest.match_indices(next))
        .take(MAX_GUESSED_ENDS);
    let found = rest.strip_suffix(after).into_iter().chain(ends.map(|(end, _)| &rest[..end]));
    let is_lower = text == wanted;
    found
        .map(
            |guess| {
                if shown != text && is_lower {
                    guess.to_ascii_lowercase()
                } else {
                    guess.to_owned()
                }
            },
        )
        .collect()
}

/// A provider may have made a string of a number, or the reverse.
pub fn as_type_of(model: &Value, value: &Value) -> Value {
    match (model.unmarked(), value.scalar_text()) {
        (Value::String(_), Some(text)) => text.into(),
        (Value::Number(_), Some(text)) if text.parse::<f64>().is_ok() => Value::Number(text.into()),
        (Value::Bool(_), Some(text @ ("true" | "false"))) => Value::Bool(text == "true"),
        _ => value.unmarked().clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(value: &str, old: &str, new: &str) -> Option<Value> {
        old_values(&value.into(), Some(&[old.into(), new.into()])).into_iter().next()
    }

    #[test]
    fn an_input_is_looked_for_where_the_texts_part() {
        assert_eq!(first("ordering", "acme-orders-é", "acme-ordering-é"), Some("orders".into()));
        assert_eq!(first("south", "NORTH-1", "SOUTH-1"), Some("north".into()));
        assert_eq!(
            first("10.40.0.0/16", "10.20.3.0/24", "10.40.3.0/24"),
            Some("10.20.0.0/16".into())
        );
        assert_eq!(first("acme", "acme-orders", "acme-ordering"), None);
    }
}
