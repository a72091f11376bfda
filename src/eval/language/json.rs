//! Writes values as `jsonencode` does.

use std::fmt::Write;

use super::budget::Budget;
use super::limits::{descend, require_short};
use super::stop::{OrStop, Stop};
use super::value::{Data, Traced};

pub fn encode(value: &Traced, budget: &Budget) -> OrStop<String> {
    value.known()?;
    let mut out = String::new();
    write(value, &mut out, budget).map(|()| out)
}

fn write(value: &Traced, out: &mut String, budget: &Budget) -> OrStop<()> {
    budget.spend(1)?;
    require_short(out.len())?;
    match value.present()? {
        Data::Null => out.push_str("null"),
        Data::String(text) => quote(text, out, budget)?,
        Data::Sequence(_, all) => {
            out.push('[');
            for (position, item) in all.items.iter().enumerate() {
                out.push_str(if position > 0 { "," } else { "" });
                descend(|| write(item, out, budget))?;
            }
            out.push(']');
        }
        Data::Map(_, map) => {
            out.push('{');
            for (position, (name, member)) in map.listing()?.iter().enumerate() {
                out.push_str(if position > 0 { "," } else { "" });
                quote(name, out, budget)?;
                out.push(':');
                descend(|| write(member, out, budget))?;
            }
            out.push('}');
        }
        _ => out.push_str(&value.to_text()?),
    }
    Ok(())
}

pub fn quote(text: &str, out: &mut String, budget: &Budget) -> OrStop<()> {
    budget.spend_on_text(text.len())?;
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            // Go has changed how it writes these two.
            '\u{8}' | '\u{c}' => return Err(Stop::Opaque),
            ..' ' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}' => {
                _ = write!(out, "\\u{:04x}", u32::from(character));
            }
            _ => out.push(character),
        }
    }
    out.push('"');
    Ok(())
}
