//! `csvdecode`, for text whose quotes are all in order.

use itertools::Itertools;

use super::call::{FunctionCall, list};
use super::encodings::member_name;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::{Ty, TypeForm};
use crate::eval::language::value::{Data, MapKind, MemberMap, Traced};
use crate::eval::trace::Trace;

pub fn decode<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let text = call.text(0)?.replace("\r\n", "\n");
    require(!text.contains('\r'), Stop::Opaque)?;
    call.budget().spend(text.matches([',', '\n']).count())?;
    let rows = rows(&text)?;
    let (header, rows) = rows.split_first().ok_or(Stop::Error)?;
    let names: Vec<_> = header.iter().map(|name| member_name(name)).try_collect()?;
    let sorted = names.iter().cloned().sorted().dedup().collect_vec();
    require(
        sorted.len() == names.len() && rows.iter().all(|row| row.len() == names.len()),
        Stop::Error,
    )?;
    let objects = rows.iter().map(|row| {
        let fields = row.iter().map(|field| Data::string(field).into());
        let members: MemberMap = names.iter().cloned().zip(fields).collect();
        Traced::map(MapKind::Object, members, Trace::default())
    });
    let element = || Ty::compound(TypeForm::Object, sorted, vec![Ty::String; names.len()]);
    Ok(list(objects.collect(), Trace::default(), element).data)
}

fn rows(text: &str) -> OrStop<Vec<Vec<String>>> {
    let (mut rows, mut row, mut rest) = (Vec::new(), Vec::new(), text.trim_start_matches('\n'));
    while !rest.is_empty() || !row.is_empty() {
        let (field, after) = field(rest)?;
        row.push(field);
        rest = after.strip_prefix(',').unwrap_or_else(|| {
            rows.push(std::mem::take(&mut row));
            after.trim_start_matches('\n')
        });
    }
    Ok(rows)
}

/// Returns what follows too, from the comma or line break on.
fn field(text: &str) -> OrStop<(String, &str)> {
    let (mut pieces, mut rest) = (Vec::new(), text);
    while let Some(inside) = rest.strip_prefix('"') {
        let piece;
        (piece, rest) = inside.split_once('"').ok_or(Stop::Opaque)?;
        pieces.push(piece);
    }
    let (bare, rest) = rest.split_at(rest.find([',', '\n']).unwrap_or(rest.len()));
    require(bare.is_empty() || pieces.is_empty() && !bare.contains('"'), Stop::Opaque)?;
    Ok((pieces.join("\"") + bare, rest))
}
