//! The order of a set's elements, which shows wherever a set is iterated or becomes a list.

use std::collections::BTreeMap;

use super::budget::Budget;
use super::limits::descend;
use super::number::Number;
use super::stop::{OrStop, Stop, require};
use super::value::{Data, MapKind, SequenceKind, Traced};

/// The elements of a set have one type, so only null meets another variant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum SortKey {
    Number(Number),
    Text(String),
    Null,
}

/// Sorted, each once. Opaque if that depends on something that is not known.
pub fn arrange<'p>(items: Vec<Traced<'p>>, budget: &Budget) -> OrStop<Vec<Traced<'p>>> {
    if items.len() < 2 {
        return Ok(items);
    }
    let mut sorted = BTreeMap::new();
    for item in items {
        sorted.entry(rank(&item, budget)?).or_insert(item);
    }
    Ok(sorted.into_values().collect())
}

/// Whether making a set of them surely moves or drops one, surely does not, or may.
pub fn are_arranged(items: &[Traced], budget: &Budget) -> OrStop<bool> {
    if items.len() < 2 {
        return Ok(true);
    }
    let ranks: Vec<_> = items.iter().map(|item| rank(item, budget)).collect::<OrStop<_>>()?;
    Ok(ranks.is_sorted_by(|a, b| a < b))
}

pub fn rank(value: &Traced, budget: &Budget) -> OrStop<SortKey> {
    value.known().or(Err(Stop::Opaque))?;
    Ok(match value.present()? {
        Data::Null => SortKey::Null,
        Data::Number(number) => SortKey::Number(number.clone()),
        Data::Sequence(..) | Data::Map(..) => {
            let mut out = String::new();
            spell(value, &mut out, budget)?;
            SortKey::Text(out)
        }
        _ => {
            budget.spend(value.weight())?;
            SortKey::Text(value.to_text()?.to_string())
        }
    })
}

/// Terraform sorts collections by the text from which it makes their hash.
fn spell(value: &Traced, out: &mut String, budget: &Budget) -> OrStop<()> {
    budget.spend(1)?;
    let part =
        |part, out: &mut String| descend(|| spell(part, out, budget)).map(|()| out.push(';'));
    match value.present()? {
        Data::Bool(flag) => out.push(if *flag { 'T' } else { 'F' }),
        Data::Number(number) => {
            // With more digits it is rounded, or has an exponent.
            let (whole, fraction) = number.halves();
            require(
                whole.len() + fraction.len() <= 10 && !fraction.starts_with("0000"),
                Stop::Opaque,
            )?;
            out.push_str(number.as_str());
        }
        Data::String(text) => quote(text, out, budget)?,
        Data::Sequence(SequenceKind::Unstated, _) | Data::Map(MapKind::Unstated, _) => {
            return Err(Stop::Opaque);
        }
        Data::Sequence(kind, all) => {
            let is_tuple = matches!(kind, SequenceKind::Tuple | SequenceKind::Counted);
            out.push(if is_tuple { '<' } else { '[' });
            all.items.iter().try_for_each(|item| part(item, out))?;
            out.push(if is_tuple { '>' } else { ']' });
        }
        Data::Map(kind, map) => {
            let is_object = *kind == MapKind::Object;
            out.push(if is_object { '<' } else { '{' });
            for (name, member) in map.listing()? {
                if !is_object {
                    quote(name, out, budget)?;
                    out.push(':');
                }
                part(member, out)?;
            }
            out.push(if is_object { '>' } else { '}' });
        }
        _ => out.push('~'),
    }
    Ok(())
}

/// Go's `%q`, for the characters whose treatment is sure.
fn quote(text: &str, out: &mut String, budget: &Budget) -> OrStop<()> {
    budget.spend_on_text(text.len())?;
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(character.escape_default()),
            ' '..='~' => out.push(character),
            _ if character.is_alphanumeric() => out.push(character),
            _ => return Err(Stop::Opaque),
        }
    }
    out.push('"');
    Ok(())
}
