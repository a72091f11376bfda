//! Reads a type from JSON: of a variable in OpenTofu's plan JSON, or of a value in a saved plan.

use std::rc::Rc;

use crate::plan::expr::Kind;
use crate::plan::{Member, Type, Value};

pub fn declared_type(json: &Value) -> Type {
    let parts = json.as_list().unwrap_or(std::slice::from_ref(json));
    let Some((name, inner)) = parts.split_first() else { return Type::Any };
    match (name.as_str().unwrap_or_default(), inner) {
        ("bool", _) => Type::Bool,
        ("number", _) => Type::Number,
        ("string", _) => Type::String,
        ("list", [element]) => Type::List(declared_type(element).into()),
        ("set", [element]) => Type::Set(declared_type(element).into()),
        ("map", [element]) => Type::Map(declared_type(element).into()),
        ("tuple", [Value::List(items)]) => Type::Tuple(items.iter().map(declared_type).collect()),
        ("object", [Value::Object(members), optional @ ..]) => {
            let optional = optional.first().and_then(Value::as_list).unwrap_or_default();
            let members = members.iter().map(|(name, of)| {
                let is_optional = optional.iter().any(|one| one.as_str() == Some(name));
                // The plan does not say whether there is a default, nor which.
                let default = is_optional.then(|| Kind::Opaque(Vec::new()).into());
                (name.into(), Member { of: declared_type(of), is_optional, default })
            });
            Type::Object(Rc::new(members.collect()))
        }
        _ => Type::Any,
    }
}
