//! JSON, Base64, URL escapes and hashes.

use std::collections::BTreeMap;
use std::fmt::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use compact_str::CompactString;
use serde_json::value::RawValue;
use sha2::Digest;

use super::call::FunctionCall;
use super::files::FromBytes;
use crate::eval::language::json;
use crate::eval::language::limits::descend;
use crate::eval::language::number::Number;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, MapKind, MemberMap, SequenceKind, Traced};
use crate::eval::trace::Trace;

/// Applies to a string what the file functions apply to a file.
pub fn of_text<'p>(call: &FunctionCall, encode: FromBytes) -> OrStop<Data<'p>> {
    Ok(Data::string(&encode(call.text(0)?.as_bytes())?))
}

pub fn base64(bytes: &[u8]) -> OrStop<String> {
    Ok(BASE64_STANDARD.encode(bytes))
}

pub fn base64decode<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let bytes =
        BASE64_STANDARD.decode(call.text(0)?.replace(['\r', '\n'], "")).map_err(|error| {
            // Go does not mind bits that are left over.
            let is_lax = matches!(error, base64::DecodeError::InvalidLastSymbol { .. });
            if is_lax { Stop::Opaque } else { Stop::Error }
        })?;
    Ok(Data::string(str::from_utf8(&bytes).or(Err(Stop::Error))?))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut out, byte| {
        _ = write!(out, "{byte:02x}");
        out
    })
}

pub fn hex_digest<Hash: Digest>(bytes: &[u8]) -> OrStop<String> {
    Ok(hex(&Hash::digest(bytes)))
}

pub fn base64_digest<Hash: Digest>(bytes: &[u8]) -> OrStop<String> {
    base64(&Hash::digest(bytes))
}

pub fn urlencode<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let mut out = String::new();
    for byte in call.text(0)?.bytes() {
        match byte {
            b' ' => out.push('+'),
            _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => out.push(byte.into()),
            _ => _ = write!(out, "%{byte:02X}"),
        }
    }
    Ok(Data::string(&out))
}

pub fn jsonencode<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    Ok(Data::string(&json::encode(&call.arguments[0], call.budget())?))
}

pub fn jsondecode<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let text = call.text(0)?;
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<&RawValue>();
    let first = values.next().ok_or(Stop::Error)?.or(Err(Stop::Error))?;
    // Go overlooks a closing bracket after the value.
    let rest = text[values.byte_offset()..].trim_start_matches([' ', '\t', '\r', '\n']);
    require(
        rest.is_empty(),
        if rest.starts_with([']', '}']) { Stop::Opaque } else { Stop::Error },
    )?;
    Ok(decoded(first.get(), call)?.data)
}

/// Goes level by level, which keeps every digit of a number.
fn decoded<'p>(json: &str, call: &FunctionCall) -> OrStop<Traced<'p>> {
    call.budget().spend(1)?;
    call.budget().spend_on_text(json.len())?;
    let part = |part: &RawValue| descend(|| decoded(part.get(), call));
    Ok(match json.as_bytes().first() {
        Some(b'[') => {
            let items: Vec<&RawValue> = serde_json::from_str(json).or(Err(Stop::Opaque))?;
            let items = items.into_iter().map(part).collect::<OrStop<_>>()?;
            Traced::sequence(SequenceKind::Tuple, items, Trace::default(), None)
        }
        Some(b'{') => {
            let members: BTreeMap<CompactString, &RawValue> =
                serde_json::from_str(json).or(Err(Stop::Opaque))?;
            // Anything left over is a repeated name, which some versions refuse.
            let outside_values = json.matches(':').count()
                - members.values().map(|it| it.get().matches(':').count()).sum::<usize>();
            let in_names: usize = members.keys().map(|name| name.matches(':').count()).sum();
            require(outside_values == members.len() + in_names, Stop::Opaque)?;
            let members =
                members.into_iter().map(|(name, member)| Ok((member_name(&name)?, part(member)?)));
            Traced::map(MapKind::Object, members.collect::<OrStop<MemberMap>>()?, Trace::default())
        }
        Some(b'"') => {
            Data::string(&serde_json::from_str::<CompactString>(json).or(Err(Stop::Opaque))?).into()
        }
        Some(b'n') => Traced::from(Data::Null).typed(Ty::Dynamic),
        Some(b't' | b'f') => Data::Bool(json == "true").into(),
        _ => Data::Number(Number::parse(json).ok_or(Stop::Opaque)?).into(),
    })
}

/// Opaque if normalising would change it, since two names might then become one.
pub fn member_name(name: &str) -> OrStop<CompactString> {
    require(unicode_normalization::is_nfc(name), Stop::Opaque).map(|()| name.into())
}
