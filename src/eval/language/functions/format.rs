//! `format` and `formatlist`.

use itertools::Itertools;

use super::call::{FunctionCall, list};
use super::strings::graphemes;
use crate::eval::Cutoff;
use crate::eval::language::budget::Budget;
use crate::eval::language::collection::wholes;
use crate::eval::language::json;
use crate::eval::language::number::Number;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::Trace;

/// Padding is made before it is paid for.
const MAX_WIDTH: usize = 10_000;

pub fn format<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    formatted(&call.text(0)?, &call.arguments[1..], call.budget())
}

/// Each result reads only the elements that went into it.
pub fn formatlist<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Traced<'p>> {
    let (pattern, values) = (call.text(0)?, &call.arguments[1..]);
    // Whether it is a list decides how many results there are.
    require(values.iter().all(|it| it.present().is_ok() && !is_bare_null(it)), Stop::Opaque)?;
    let lengths =
        values.iter().filter_map(|value| value.items().ok()).map(<[_]>::len).collect_vec();
    require(lengths.iter().all_equal(), Stop::Error)?;
    let mut results = Vec::new();
    for position in 0..lengths.first().copied().unwrap_or(1) {
        let row = values.iter().map(|value| match &value.data {
            Data::Sequence(_, all) => value.take(all, &all.items[position]),
            _ => value.clone(),
        });
        let row = row.collect_vec();
        let reads = wholes(row.iter().chain(&call.arguments[..1]));
        results.push(match formatted(&pattern, &row, call.budget()) {
            Ok(text) => Traced::new(text, reads),
            Err(stop @ (Stop::Unknown | Stop::Opaque))
                if row.iter().any(|it| it.present().is_err() || it.known().is_err()) =>
            {
                Traced::stopped(stop, reads).typed(Ty::String)
            }
            Err(stop) => return Err(stop),
        });
    }
    let lists = values.iter().filter(|value| value.items().is_ok());
    Ok(list(results, Trace::computed(lists.map(|it| it.trace.clone())), || Ty::String))
}

/// In older versions it makes the result unknown.
fn is_bare_null(value: &Traced) -> bool {
    value.is_null() && matches!(value.type_of(), Ty::Dynamic | Ty::Unsure)
}

fn formatted<'p>(pattern: &str, values: &[Traced], budget: &Budget) -> OrStop<Data<'p>> {
    budget.spend(values.len() + 1)?;
    budget.spend_on_text(pattern.len())?;
    values.iter().try_for_each(Traced::known)?;
    require(!values.iter().any(is_bare_null), Stop::Opaque)?;
    let (mut out, mut rest, mut next, mut used) = (String::new(), pattern, 0, 0);
    while let Some((text, after)) = rest.split_once('%') {
        out.push_str(text);
        if let Some(after) = after.strip_prefix('%') {
            out.push('%');
            rest = after;
            continue;
        }
        let verb;
        (verb, rest) = Verb::parse(after)?;
        let position = verb.position.unwrap_or(next);
        let piece = verb.apply(values.get(position).ok_or(Stop::Error)?, budget)?;
        budget.spend(1)?;
        budget.spend_on_text(piece.len())?;
        out.push_str(&piece);
        (next, used) = (position + 1, used.max(position + 1));
    }
    require(used == values.len(), Stop::Error)?;
    Ok(Data::string(&(out + rest)))
}

struct Verb<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    /// Of the value, if it is given: `%[2]s`.
    position: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// From after the `%`. Returns the text that follows too.
    fn parse(text: &'a str) -> OrStop<(Self, &'a str)> {
        let end = text.find(|it: char| it.is_ascii_alphabetic()).ok_or(Stop::Error)?;
        let (head, letter) = (&text[..end], text.as_bytes()[end].into());
        let (flags, head) =
            head.split_at(head.len() - head.trim_start_matches(['0', '#', '-', '+', ' ']).len());
        let number = |digits: &str| {
            let parsed =
                digits.parse().ok().filter(|&number| Cutoff::FormatWidth.admits(number, MAX_WIDTH));
            parsed.filter(|_| !digits.starts_with('+')).ok_or(Stop::Opaque)
        };
        let (head, position) = match head.strip_suffix(']').and_then(|head| head.split_once('[')) {
            Some((head, at)) if !at.starts_with('0') => (head, Some(number(at)? - 1)),
            _ => (head, None),
        };
        let (width, precision) = head.split_once('.').map_or((head, None), |(a, b)| (a, Some(b)));
        let width = if width.is_empty() { 0 } else { number(width)? };
        let precision = precision.map(number).transpose()?;
        Ok((Self { flags, width, precision, position, letter }, &text[end + 1..]))
    }

    fn apply(&self, value: &Traced, budget: &Budget) -> OrStop<String> {
        match (self.letter, &value.data) {
            ('v', Data::String(text)) if !self.flags.contains('#') => self.padded(text),
            ('v', Data::Number(number)) if !self.flags.contains('#') => {
                // Beyond these it has an exponent.
                let (whole, fraction) = number.halves();
                require(whole.len() <= 6 && !fraction.starts_with("0000"), Stop::Opaque)?;
                self.padded(number.as_str())
            }
            ('v', _) => self.padded(&json::encode(value, budget)?),
            ('t', _) => Ok(value.to_bool()?.to_string()),
            ('s', _) => self.padded(&self.cut(&value.to_text()?)?),
            ('q', _) => {
                let mut quoted = String::new();
                json::quote(&self.cut(&value.to_text()?)?, &mut quoted, budget)?;
                self.padded(&quoted)
            }
            ('d' | 'b' | 'o' | 'x' | 'X', _) => self.integer(value.to_number()?.integer()?),
            ('f', _) => self.fixed(&value.to_number()?),
            ('e' | 'E' | 'g' | 'G', _) => value.to_number().and(Err(Stop::Opaque)),
            _ => Err(Stop::Error),
        }
    }

    fn cut(&self, text: &str) -> OrStop<String> {
        match self.precision {
            Some(length @ 1..) => Ok(graphemes(text)?.into_iter().take(length).collect()),
            _ => Ok(text.into()),
        }
    }

    fn padded(&self, text: &str) -> OrStop<String> {
        let length = if self.width > 0 { graphemes(text)?.len() } else { 0 };
        let filler = if self.flags.contains('0') { "0" } else { " " };
        let padding = filler.repeat(self.width.saturating_sub(length));
        Ok(if self.flags.contains('-') { format!("{text}{padding}") } else { padding + text })
    }

    fn integer(&self, integer: i64) -> OrStop<String> {
        require(self.precision.is_none(), Stop::Opaque)?;
        let size = integer.unsigned_abs();
        let digits = match self.letter {
            'b' => format!("{size:b}"),
            'o' => format!("{size:o}"),
            'x' => format!("{size:x}"),
            'X' => format!("{size:X}"),
            _ => size.to_string(),
        };
        self.signed(integer < 0, &digits)
    }

    fn fixed(&self, number: &Number) -> OrStop<String> {
        let ((whole, fraction), places) = (number.halves(), self.precision.unwrap_or(6));
        let (kept, dropped) = fraction.split_at(places.min(fraction.len()));
        // A tie, and any digit past the fifteenth, depend on the float behind the number.
        require(dropped != "5" && whole.len() + places.max(fraction.len()) <= 15, Stop::Opaque)?;
        let scaled = format!("{whole}{kept:0<places$}").parse::<u64>().or(Err(Stop::Opaque))?;
        let mut digits = format!("{:01$}", scaled + u64::from(dropped > "5"), places + 1);
        if places > 0 {
            digits.insert(digits.len() - places, '.');
        }
        self.signed(number.is_negative(), &digits)
    }

    fn signed(&self, is_negative: bool, digits: &str) -> OrStop<String> {
        let has = |flag| self.flags.contains(flag);
        require(!(has('#') || has('0') && has('-')), Stop::Opaque)?;
        let signs = [(is_negative, "-"), (has('+'), "+"), (has(' '), " ")];
        let sign = signs.iter().find(|(applies, _)| *applies).map_or("", |(_, sign)| sign);
        let width = if has('0') { self.width.saturating_sub(sign.len()) } else { 0 };
        self.padded(&format!("{sign}{digits:0>width$}"))
    }
}
