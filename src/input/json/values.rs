//! Turns JSON values, and the masks that plans keep beside them, into marked values.

use super::reader::{Flaw, Reader, Result};
use crate::plan::{LazyValue, Side, Value};

/// The value of a JSON text, such as a string attribute that holds a policy.
pub fn parse_value(text: &str) -> Option<Value> {
    let mut reader = Reader::new(text);
    value(&mut reader).ok().filter(|_| reader.peek() == Err(Flaw::EndsEarly))
}

pub fn value(reader: &mut Reader) -> Result<Value> {
    Ok(match reader.peek()? {
        b'"' => Value::String(reader.string()?.unwrap_or_default().into()),
        b'[' => Value::List(reader.list(value)?),
        b'{' => {
            let mut members = Vec::new();
            reader.members(&mut |reader, name| {
                value(reader).map(|member| members.push((name.into(), member)))
            })?;
            Value::Object(members.into())
        }
        _ => match reader.raw()? {
            "null" => Value::Null,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            // A tool that passed the plan on may have written 1 as 1.0.
            number => Value::Number(number.strip_suffix(".0").unwrap_or(number).into()),
        },
    })
}

pub fn lazy_value(
    value: Option<&str>,
    unknown: Option<&str>,
    sensitive: Option<&str>,
) -> LazyValue {
    let marking =
        |mask: Option<&str>| mask.filter(|mask| mask.contains("true")).map(Box::<str>::from);
    let text = value.map(Box::<str>::from);
    let (unknown, sensitive) = (marking(unknown), marking(sensitive));
    LazyValue::new(sensitive.is_some(), move || {
        // Only a lone surrogate fails here.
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
    use crate::input::json::MAX_DEPTH;
    use crate::plan::Key;

    fn marked(value: &str, unknown: &str, sensitive: &str) -> Value {
        lazy_value(Some(value), Some(unknown), Some(sensitive)).get().clone()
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
        assert!(Reader::new(&nested(MAX_DEPTH + 1)).skip() == Err(Flaw::TooDeep));
    }
}
