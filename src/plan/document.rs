//! Reads a value from JSON, which attributes hold as well as files.

use std::fmt;

use compact_str::{CompactString, ToCompactString};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Value;

/// The value of a JSON text, such as a string attribute that holds a policy.
pub fn parse_value(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok()
}

/// As [`parse_value`], for a state file. Where a schema leaves the type open, that has
/// `{"value": …, "type": …}`: the only object whose names are not in order.
pub fn parse_state_value(text: &str) -> Option<Value> {
    AnyValue { drops_types: true }.deserialize(&mut serde_json::Deserializer::from_str(text)).ok()
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AnyValue { drops_types: false }.deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct AnyValue {
    drops_types: bool,
}

impl<'de> DeserializeSeed<'de> for AnyValue {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number.to_compact_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number.to_compact_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number.to_string().into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sequence: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = sequence.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Vec::<(CompactString, Value)>::new();
        while let Some(name) = map.next_key()? {
            members.push((name, map.next_value_seed(self)?));
        }
        if self.drops_types && members.iter().map(|(name, _)| name).eq(["value", "type"]) {
            return Ok(members.swap_remove(0).1);
        }
        Ok(Value::Object(members.into()))
    }
}
