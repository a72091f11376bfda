//! Turns JSON values, and the masks that plans keep beside them, into marked values.

use serde::Deserialize;
use serde::de::{Deserializer, Error};
use serde_json::value::RawValue;

use crate::plan::{LazyValue, Side, Value, parse_value};

/// How deep JSON may nest: the limit of `serde_json`.
pub const MAX_DEPTH: usize = 127;

/// Valid JSON that is not decoded yet, and is shallow enough to be.
#[derive(Clone, Copy)]
pub struct RawJson<'a>(&'a str);

impl<'de: 'a, 'a> Deserialize<'de> for RawJson<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(deserializer)?.get();
        let may_be_too_deep = text.len() > 2 * MAX_DEPTH
            && memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(MAX_DEPTH).is_some();
        if may_be_too_deep {
            serde_json::from_str::<Value>(text).map_err(D::Error::custom)?;
        }
        Ok(Self(text))
    }
}

impl<'a> RawJson<'a> {
    pub fn text(self) -> &'a str {
        self.0
    }
}

impl PartialEq for RawJson<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

pub fn lazy_value(
    value: Option<RawJson>,
    unknown: Option<RawJson>,
    sensitive: Option<RawJson>,
) -> LazyValue {
    let marking = |mask: Option<RawJson>| {
        mask.filter(|mask| mask.0.contains("true")).map(|mask| Box::<str>::from(mask.0))
    };
    let text = value.map(|value| Box::<str>::from(value.0));
    let (unknown, sensitive) = (marking(unknown), marking(sensitive));
    LazyValue::new(sensitive.is_some(), move || {
        // Only a lone surrogate or a number past 1e308 fails here.
        let decode = |text: Box<str>| parse_value(&text).unwrap_or(Value::Withheld(Side::Both));
        let mut value = text.map(decode).unwrap_or_default();
        if let Some(mask) = unknown {
            mark_unknown(&mut value, &decode(mask));
        }
        if let Some(mask) = sensitive {
            mark_sensitive(&mut value, &decode(mask));
        }
        value
    })
}

fn marks_anything(mask: &Value) -> bool {
    mask.any(&|part| matches!(part, Value::Bool(true) | Value::Withheld(_)))
}

/// Unknown parts are missing from the value, so this adds them.
fn mark_unknown(value: &mut Value, mask: &Value) {
    match (&mut *value, mask) {
        _ if !marks_anything(mask) => {}
        (Value::Object(members), Value::Object(masks)) => {
            let marked = masks.iter().filter(|(_, mask)| marks_anything(mask));
            marked.for_each(|(name, mask)| mark_unknown(members.entry(name), mask));
        }
        (Value::List(items), Value::List(masks)) => {
            items.resize(items.len().max(masks.len()), Value::Null);
            items.iter_mut().zip(masks).for_each(|(item, mask)| mark_unknown(item, mask));
        }
        (Value::Null, Value::Object(_)) => {
            *value = Value::Object(Default::default());
            mark_unknown(value, mask);
        }
        _ => *value = Value::Unknown,
    }
}

/// A mask that does not fit the value's shape marks all of it.
fn mark_sensitive(value: &mut Value, mask: &Value) {
    match (&mut *value, mask) {
        _ if !marks_anything(mask) => {}
        (Value::Null, _) => {}
        (Value::Object(members), Value::Object(_)) => {
            members
                .iter_mut()
                .for_each(|(name, member)| mark_sensitive(member, mask.attribute(name)));
        }
        (Value::List(items), Value::List(masks)) if items.len() == masks.len() => {
            items.iter_mut().zip(masks).for_each(|(item, mask)| mark_sensitive(item, mask));
        }
        _ => *value = Value::Sensitive(std::mem::take(value).into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Key;

    fn marked(value: &str, unknown: &str, sensitive: &str) -> Value {
        lazy_value(Some(RawJson(value)), Some(RawJson(unknown)), Some(RawJson(sensitive)))
            .get()
            .clone()
    }

    #[test]
    fn unknown_parts_are_put_back() {
        let value =
            marked(r#"{"list":[1,null]}"#, r#"{"id":true,"list":[false,true],"tags":{}}"#, "{}");
        assert_eq!(value.attribute("id"), &Value::Unknown);
        assert_eq!(value.attribute("list").get(&Key::Index(1)), &Value::Unknown);
        assert_eq!(value.as_object().unwrap().get("tags"), None);
    }

    #[test]
    fn a_mask_of_another_shape_hides_the_whole_value() {
        let value = marked(r#"{"a":["x","y"],"b":"z"}"#, "{}", r#"{"a":[true]}"#);
        assert!(matches!(value.attribute("a"), Value::Sensitive(_)));
        assert_eq!(value.attribute("b"), &Value::from("z"));
    }

    #[test]
    fn nesting_past_the_limit_is_refused_before_it_is_needed() {
        let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
        assert!(parse_value(&nested(MAX_DEPTH)).is_some());
        assert!(serde_json::from_str::<RawJson>(&nested(MAX_DEPTH + 1)).is_err());
    }
}
