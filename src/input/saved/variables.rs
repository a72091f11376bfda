//! The root module's variables. A saved plan has their defaults and marks only in its sources.

use std::collections::{BTreeMap, BTreeSet};

use super::msgpack::RawValue;
use super::wire;
use crate::input::refusal::Refusal;
use crate::input::sources::{Texts, blocks_of};
use crate::plan::{Type, Value};

/// `root` has the files of the root module.
pub fn read(given: Vec<wire::Variable>, root: &Texts) -> Result<BTreeMap<String, Value>, Refusal> {
    let mut values = BTreeMap::new();
    for wire::Variable { name, value } in given {
        if let Some(value) = value.filter(|value| !value.msgpack.is_empty()) {
            values.insert(name, RawValue::new(&value.msgpack)?.decode(&Type::Any));
        }
    }
    let declaring = root.iter().filter(|(_, text)| text.contains("variable"));
    let (blocks, parsed) =
        blocks_of(&declaring.map(|(name, text)| (*name, *text)).collect(), "", true);
    let unparsed: Vec<_> = parsed.errors.iter().filter_map(|(name, _)| root.get(&**name)).collect();
    // What a file that does not parse says of a variable is open, even if another declares it.
    let may_say = |name: &str, argument: &str| {
        unparsed.iter().any(|text| text.contains(name) && text.contains(argument))
    };
    let mut sensitive = BTreeSet::new();
    for block in blocks.iter().filter(|block| block.kind == "variable") {
        let Some(name) = block.labels.first() else { continue };
        let may_be = |flag| block.arguments.contains_key(flag) && block.flag(flag) != Some(false);
        if may_be("sensitive") {
            sensitive.insert(name.as_str());
        }
        // The value of an ephemeral variable is not stored, so it may have had any.
        if let Some(default) = block.arguments.get("default").and_then(|it| it.expr.constant())
            && !may_be("ephemeral")
            && !may_say(name, "default")
        {
            values.entry(name.to_string()).or_insert(default);
        }
    }
    for (name, value) in &mut values {
        if sensitive.contains(name.as_str()) || may_say(name, "sensitive") {
            *value = Value::Sensitive(std::mem::take(value).into());
        }
    }
    Ok(values)
}
