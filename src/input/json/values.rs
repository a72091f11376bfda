//! Turns JSON values, and the masks that plans keep beside them, into marked values.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;

use super::decoder::Decoder;
use super::raw::RawJson;
use crate::plan::{LazyValue, Side, Value};

/// Makes the values of one plan, which share a decoder.
#[derive(Default)]
pub struct LazyValues(Rc<RefCell<Decoder>>);

impl LazyValues {
    pub fn lazy(
        &self,
        value: Option<RawJson>,
        unknown: Option<RawJson>,
        sensitive: Option<RawJson>,
    ) -> LazyValue {
        let copy = |json: RawJson| Box::<str>::from(json.text());
        let marking = |mask: Option<RawJson>| mask.filter(|it| has_true(it.text())).map(copy);
        let (text, unknown, sensitive) = (value.map(copy), marking(unknown), marking(sensitive));
        let decoder = self.0.clone();
        LazyValue::new(sensitive.is_some(), move || {
            // Only a lone surrogate or a number past 1e308 fails here.
            let decode = |text: Box<str>, more_names: &[&str]| {
                decoder
                    .borrow_mut()
                    .decode(&text, more_names)
                    .unwrap_or(Value::Withheld(Side::Both))
            };
            let unknown = unknown.map(|mask| decode(mask, &[])).unwrap_or_default();
            // With the names of its unknown members, it shares those of the old value.
            let masks = unknown.as_object().into_iter().flat_map(|masks| masks.iter());
            let names = masks.filter(|(_, mask)| marks_anything(mask)).map(|(name, _)| name);
            let mut value = text.map(|text| decode(text, &names.collect_vec())).unwrap_or_default();
            mark_unknown(&mut value, &unknown);
            if let Some(mask) = sensitive {
                mark_sensitive(&mut value, &decode(mask, &[]));
            }
            value
        })
    }
}

/// Masks are too short to repay the set-up of a search.
fn has_true(mask: &str) -> bool {
    mask.as_bytes().windows(4).any(|word| word == b"true")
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
    use crate::input::json::raw::Raw;
    use crate::plan::Key;

    fn marked(value: &str, unknown: &str, sensitive: &str) -> Value {
        LazyValues::default()
            .lazy(Some(Raw(value)), Some(Raw(unknown)), Some(Raw(sensitive)))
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
}
