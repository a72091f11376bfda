//! Reads the values of a saved plan, which are MessagePack without their schema.

use std::rc::Rc;

use compact_str::{CompactString, ToCompactString};
use rmp::{Marker, decode};

use super::wire::DAMAGED;
use crate::input::json::{MAX_DEPTH, declared_type, parse_value};
use crate::input::refusal::Refusal;
use crate::plan::{Member, Type, Value};

/// One whole value that is not decoded yet, and is shallow enough to be.
#[derive(Clone)]
pub struct RawValue {
    bytes: Box<[u8]>,
    /// Some string in it may be a number, which only its type can tell.
    pub has_numerals: bool,
}

impl RawValue {
    pub fn new(bytes: &[u8]) -> Result<Self, Refusal> {
        let (mut rest, mut has_numerals) = (bytes, false);
        check(&mut rest, 0, &mut has_numerals)?;
        rest.is_empty().then(|| Self { bytes: bytes.into(), has_numerals }).ok_or(DAMAGED)
    }

    /// `of` may be partial, or wrong about all but numbers.
    pub fn decode(&self, of: &Type) -> Value {
        value(&mut &self.bytes[..], of).expect("it was checked")
    }
}

/// As much of a value's type as tells numbers from strings.
pub fn type_like(example: &Value) -> Type {
    match example {
        Value::Number(_) => Type::Number,
        Value::List(items) => {
            let has_number = |item: &&Value| item.any(&|part| matches!(part, Value::Number(_)));
            Type::List(items.iter().find(has_number).map(type_like).unwrap_or_default().into())
        }
        Value::Object(members) => {
            let member = |of| Member { of: type_like(of), ..Member::default() };
            Type::Object(Rc::new(members.iter().map(|(it, of)| (it.into(), member(of))).collect()))
        }
        _ => Type::Any,
    }
}

enum Token<'a> {
    Null,
    Unknown,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(&'a str),
    List(u32),
    Object(u32),
    /// The type of the value that follows, as JSON, where the schema leaves it open.
    Typed(&'a str),
}

fn token<'a>(rest: &mut &'a [u8]) -> Option<Token<'a>> {
    use Marker::*;
    let text =
        |rest: &mut &'a [u8], length: u32| str::from_utf8(rest.split_off(..length as usize)?).ok();
    Some(match Marker::from_u8(*rest.first()?) {
        Null => decode::read_nil(rest).ok().map(|()| Token::Null)?,
        True | False => Token::Bool(decode::read_bool(rest).ok()?),
        FixPos(_) | FixNeg(_) | U8 | U16 | U32 | U64 | I8 | I16 | I32 | I64 => {
            Token::Integer(decode::read_int(rest).ok()?)
        }
        F32 => Token::Float(decode::read_f32(rest).ok()?.into()),
        F64 => Token::Float(decode::read_f64(rest).ok()?),
        FixStr(_) | Str8 | Str16 | Str32 => {
            let length = decode::read_str_len(rest).ok()?;
            Token::Text(text(rest, length)?)
        }
        FixArray(_) | Array16 | Array32 => {
            let length = decode::read_array_len(rest).ok()?;
            // Nothing but a type is binary.
            if length == 2 && matches!(Marker::from_u8(*rest.first()?), Bin8 | Bin16 | Bin32) {
                let length = decode::read_bin_len(rest).ok()?;
                Token::Typed(text(rest, length)?)
            } else {
                Token::List(length)
            }
        }
        FixMap(_) | Map16 | Map32 => Token::Object(decode::read_map_len(rest).ok()?),
        // What is known of an unknown value, such as its prefix, is left out of plan JSON too.
        FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16 | Ext8 | Ext16 | Ext32 => {
            let length = decode::read_ext_meta(rest).ok()?.size;
            rest.split_off(..length as usize).map(|_| Token::Unknown)?
        }
        Bin8 | Bin16 | Bin32 | Reserved => return None,
    })
}

fn check(rest: &mut &[u8], depth: usize, has_numerals: &mut bool) -> Result<(), Refusal> {
    let (count, has_names) = match token(rest).ok_or(DAMAGED)? {
        Token::List(count) => (count, false),
        Token::Object(count) => (count, true),
        Token::Typed(_) => (1, false),
        Token::Text(text) => {
            *has_numerals |= is_numeral(text);
            return Ok(());
        }
        _ => return Ok(()),
    };
    if depth == MAX_DEPTH {
        return Err(Refusal::TooDeep);
    }
    (0..count).try_for_each(|_| {
        if has_names {
            name(rest).ok_or(DAMAGED)?;
        }
        check(rest, depth + 1, has_numerals)
    })
}

fn name<'a>(rest: &mut &'a [u8]) -> Option<&'a str> {
    if let Token::Text(name) = token(rest)? { Some(name) } else { None }
}

/// A number that fits neither 64 bits nor a float exactly, such as 0.1, is written as a string.
fn is_numeral(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte))
        && text.parse::<i64>().is_err()
        && text.parse::<f64>().is_ok()
}

fn value(rest: &mut &[u8], of: &Type) -> Option<Value> {
    Some(match token(rest)? {
        Token::Null => Value::Null,
        Token::Unknown => Value::Unknown,
        Token::Bool(flag) => Value::Bool(flag),
        Token::Integer(number) => Value::Number(number.to_compact_string()),
        Token::Float(number) => Value::Number(number.to_string().into()),
        Token::Text(text) if *of == Type::Number && is_numeral(text) => {
            parse_value(text).unwrap_or_else(|| text.into())
        }
        Token::Text(text) => text.into(),
        Token::Typed(json) => value(rest, &declared_type(&parse_value(json).unwrap_or_default()))?,
        Token::List(count) => {
            let item = |position| value(rest, element_type(of, position));
            Value::List((0..count as usize).map(item).collect::<Option<_>>()?)
        }
        Token::Object(count) => {
            let member = |_| {
                let name = name(rest)?;
                Some((CompactString::from(name), value(rest, member_type(of, name))?))
            };
            Value::Object((0..count).map(member).collect::<Option<Vec<_>>>()?.into())
        }
    })
}

fn element_type(of: &Type, position: usize) -> &Type {
    match of {
        Type::List(element) | Type::Set(element) => element,
        Type::Tuple(items) => items.get(position).unwrap_or(&Type::Any),
        _ => &Type::Any,
    }
}

fn member_type<'t>(of: &'t Type, name: &str) -> &'t Type {
    match of {
        Type::Map(element) => element,
        Type::Object(members) => members.get(name).map_or(&Type::Any, |member| &member.of),
        _ => &Type::Any,
    }
}
