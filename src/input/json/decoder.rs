//! Decodes the values of one plan. Objects of one type have the same names, which are stored and
//! sorted once.

use std::mem::take;

use compact_str::CompactString;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{MAX_SCANNED_DEPTH, Tokens};
use crate::plan::{MemberNames, Object, Value, parse_value};

/// Past this many, the rest are those of maps, which seldom recur.
const MAX_LAYOUTS: usize = 20_000;
/// No UTF-8 has this byte.
const NAME_END: u8 = 0xff;

#[derive(Default)]
pub struct Decoder {
    /// By the names as they are written, each with a [`NAME_END`].
    layouts: FxHashMap<Box<[u8]>, Layout>,
    sorted: FxHashSet<MemberNames>,
    /// The names and values so far of all that is open, outermost first.
    names: Vec<u8>,
    values: Vec<Value>,
}

struct Layout {
    names: MemberNames,
    /// For each name, the position at which it is written. `None` if that is its own.
    written_at: Option<Box<[usize]>>,
}

impl Decoder {
    /// As [`parse_value`]. An object also gets those of `more_names` that it lacks, as nulls.
    pub fn decode(&mut self, text: &str, more_names: &[&str]) -> Option<Value> {
        let mut tokens = Tokens::new(text);
        let value = match tokens.take(b'{') {
            true => self.object(&mut tokens, more_names, 0),
            false => self.value(&mut tokens, 0),
        };
        self.names.clear();
        self.values.clear();
        value.filter(|_| tokens.peek().is_none()).or_else(|| parse_value(text))
    }

    #[inline(always)]
    fn value(&mut self, tokens: &mut Tokens, depth: usize) -> Option<Value> {
        match tokens.peek()? {
            b'"' => Some(Value::String(tokens.string()?.into())),
            _ if depth == MAX_SCANNED_DEPTH => None,
            _ if tokens.take(b'{') => self.object(tokens, &[], depth),
            _ if tokens.take(b'[') => self.list(tokens, depth),
            _ => tokens.word_value(),
        }
    }

    fn list(&mut self, tokens: &mut Tokens, depth: usize) -> Option<Value> {
        let start = self.values.len();
        while tokens.has_more(self.values.len() == start, b']')? {
            let item = self.value(tokens, depth + 1)?;
            self.values.push(item);
        }
        Some(Value::List(self.values.split_off(start)))
    }

    fn object(&mut self, tokens: &mut Tokens, more: &[&str], depth: usize) -> Option<Value> {
        let (names_start, start) = (self.names.len(), self.values.len());
        more.iter().for_each(|name| self.push_member(name, Value::Null));
        while tokens.has_more(self.values.len() == start + more.len(), b'}')? {
            let name = tokens.string()?;
            let member = tokens.take(b':').then(|| self.value(tokens, depth + 1))??;
            self.push_member(&name, member);
        }
        if self.values.len() == start {
            return Some(Value::Object(Object::EMPTY));
        }
        let written = &self.names[names_start..];
        let object = match self.layouts.get(written) {
            Some(layout) => layout.filled(&mut self.values, start),
            None => {
                let mut layout = Layout::of(written);
                let has_room = self.layouts.len() < MAX_LAYOUTS;
                match self.sorted.get(&layout.names) {
                    Some(known) => layout.names = known.clone(),
                    None => self.sorted.extend(has_room.then(|| layout.names.clone())),
                }
                let object = layout.filled(&mut self.values, start);
                self.layouts.extend(has_room.then(|| (written.into(), layout)));
                object
            }
        };
        self.names.truncate(names_start);
        Some(Value::Object(object))
    }

    #[inline(always)]
    fn push_member(&mut self, name: &str, member: Value) {
        self.names.extend_from_slice(name.as_bytes());
        self.names.push(NAME_END);
        self.values.push(member);
    }
}

impl Layout {
    /// Of two members with one name, the later wins.
    fn of(written: &[u8]) -> Self {
        let names = written[..written.len() - 1].split(|byte| *byte == NAME_END).collect_vec();
        let mut order = (0..names.len()).rev().sorted_by_key(|&at| names[at]).collect_vec();
        order.dedup_by_key(|at| names[*at]);
        let sorted = order.iter().map(|&at| CompactString::from_utf8_lossy(names[at]));
        let is_in_order = order.iter().copied().eq(0..names.len());
        Self {
            names: MemberNames::from_sorted(sorted.collect()),
            written_at: (!is_in_order).then(|| order.into()),
        }
    }

    /// Takes the values from `start` on.
    fn filled(&self, values: &mut Vec<Value>, start: usize) -> Object {
        let own = match &self.written_at {
            Some(order) => order.iter().map(|at| take(&mut values[start + at])).collect(),
            None => values.split_off(start),
        };
        values.truncate(start);
        Object::new(self.names.clone(), own)
    }
}
