//! Regular expressions, as far as Go's and this library's are sure to agree.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::call::{FunctionCall, list};
use crate::eval::Cutoff;
use crate::eval::language::limits::{BYTES_PER_STEP, require_short};
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, MapKind, SequenceKind, Traced};
use crate::eval::trace::Trace;

/// A short pattern can compile to a huge one.
const MAX_COMPILED_BYTES: usize = 1 << 17;
/// Go's own limit, on nested counts multiplied.
const MAX_REPETITIONS: usize = 1000;

pub fn regex<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let text = call.text(1)?;
    let pattern = Pattern::new(&call.text(0)?, &text, call)?;
    Ok(pattern.groups(Some(&pattern.regex.captures(&text).ok_or(Stop::Error)?))?.data)
}

pub fn regexall<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let text = call.text(1)?;
    let pattern = Pattern::new(&call.text(0)?, &text, call)?;
    let element = pattern.groups(None)?.type_of();
    let matches = pattern.regex.captures_iter(&text).map(|found| {
        pattern.pay_for(&found, &text, call)?;
        pattern.groups(Some(&found))
    });
    Ok(list(matches.collect::<OrStop<_>>()?, Trace::default(), || element).data)
}

pub fn replace<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (text, wanted, new) = (call.text(0)?, call.text(1)?, call.text(2)?);
    let Some(source) = wanted.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        call.budget().spend_on_text(text.matches(&*wanted).count().saturating_mul(new.len()))?;
        return Ok(Data::string(&text.replace(&*wanted, &new)));
    };
    let pattern = Pattern::new(source, &text, call)?;
    require(new.split('$').skip(1).all(is_plain_group), Stop::Opaque)?;
    let (mut out, mut end, insertions) = (String::new(), 0, new.matches('$').count());
    for found in pattern.regex.captures_iter(&text) {
        pattern.pay_for(&found, &text, call)?;
        let whole = found.get(0).ok_or(Stop::Opaque)?;
        call.budget()
            .spend_on_text(insertions.saturating_mul(whole.len()).saturating_add(new.len()))?;
        require_short(out.len())?;
        out.push_str(&text[end..whole.start()]);
        found.expand(&new, &mut out);
        end = whole.end();
    }
    Ok(Data::string(&(out + &text[end..])))
}

/// What follows a `$` in a replacement.
fn is_plain_group(after: &str) -> bool {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let braced = after.strip_prefix('{');
    let inner = braced.unwrap_or(after);
    let (name, rest) = inner.split_at(inner.find(|it| !is_word(it)).unwrap_or(inner.len()));
    let is_closed = braced.is_none() || !name.is_empty() && rest.starts_with('}');
    is_closed && name.is_ascii() && !(name.len() > 1 && name.starts_with('0'))
}

struct Pattern {
    regex: Regex,
    /// About how many states a search keeps for each byte.
    size: usize,
}

impl Pattern {
    fn new(source: &str, text: &str, call: &FunctionCall) -> OrStop<Self> {
        let size = source.len().saturating_add(repetitions(source).ok_or(Stop::Opaque)?);
        // Only one of the two takes a vertical tab for a space, or folds the case beyond ASCII.
        let may_fold = source.contains("(?") && source.contains('i');
        require(
            !text.contains('\u{b}') && (!may_fold || text.is_ascii() && source.is_ascii()),
            Stop::Opaque,
        )?;
        call.budget().spend(size.saturating_mul(1 + text.len() / BYTES_PER_STEP))?;
        let regex = RegexBuilder::new(source).size_limit(MAX_COMPILED_BYTES).build();
        if regex.as_ref().is_err_and(|error| error.to_string().contains("size limit")) {
            Cutoff::PatternBytes.note(MAX_COMPILED_BYTES);
        }
        Ok(Self { regex: regex.or(Err(Stop::Opaque))?, size })
    }

    /// The search for each match may have gone on to the end of the text.
    fn pay_for(&self, found: &Captures, text: &str, call: &FunctionCall) -> OrStop<()> {
        let rest = text.len() - found.get(0).map_or(0, |whole| whole.end());
        call.budget().spend(found.len() + self.size.saturating_mul(rest) / (32 * BYTES_PER_STEP))
    }

    /// The whole match, a tuple of its groups, or an object of its named groups.
    fn groups<'p>(&self, found: Option<&Captures>) -> OrStop<Traced<'p>> {
        let group = |at| match found.and_then(|found| found.get(at)) {
            Some(group) => Data::string(group.as_str()).into(),
            None => Traced::from(Data::Null).typed(Ty::String),
        };
        let groups = (1..self.regex.captures_len()).map(group);
        let names: Vec<_> = self.regex.capture_names().flatten().map(Into::into).collect();
        match (groups.len(), names.len()) {
            (0, _) => Ok(group(0)),
            (_, 0) => {
                Ok(Traced::sequence(SequenceKind::Tuple, groups.collect(), Trace::default(), None))
            }
            (all, named) if all == named => Ok(Traced::map(
                MapKind::Object,
                names.into_iter().zip(groups).collect(),
                Trace::default(),
            )),
            _ => Err(Stop::Error),
        }
    }
}

/// How much counted repetition multiplies a pattern. `None` if it has syntax that the two may
/// read differently.
fn repetitions(mut rest: &str) -> Option<usize> {
    let (mut total, mut largest, mut previous) = (0_usize, 1, '(');
    while let Some(character) = rest.chars().next() {
        rest = &rest[character.len_utf8()..];
        let repeats = |it| matches!(it, '*' | '+' | '?' | '{');
        match character {
            _ if repeats(character) && repeats(previous) => return None,
            '\\' => rest = after_escape(rest)?,
            '[' => rest = after_class(rest)?,
            '(' => rest = after_flags(rest)?,
            // They disagree on a repeated group that can match nothing.
            ')' if matches!(previous, '*' | '?' | '|' | '(')
                && rest.starts_with(['*', '+', '{']) =>
            {
                return None;
            }
            '|' if matches!(previous, '(' | '|') => return None,
            '{' => {
                let counts;
                (counts, rest) = rest.split_once('}')?;
                let count = most_repetitions(counts)?.checked_mul(if previous == ')' {
                    largest
                } else {
                    1
                });
                let count = count.filter(|&count| count <= MAX_REPETITIONS)?;
                (total, largest) = (total.saturating_add(count), largest.max(count));
            }
            _ => {}
        }
        if repeats(character) {
            rest = rest.strip_prefix('?').unwrap_or(rest);
        }
        previous = character;
    }
    Some(total)
}

/// `2`, `2,` or `2,5`
fn most_repetitions(counts: &str) -> Option<usize> {
    let count = |text: &str| text.parse::<usize>().ok().filter(|count| count.to_string() == text);
    match counts.split_once(',').unwrap_or((counts, "")) {
        (least, "") => count(least),
        (least, most) => count(least).and(count(most)),
    }
}

fn after_escape(text: &str) -> Option<&str> {
    let escaped = text.chars().next()?;
    let is_mark = escaped.is_ascii_punctuation() && !matches!(escaped, '<' | '>');
    (is_mark || "dDwWsSbBAznrtf".contains(escaped) && !text.starts_with("b{")).then(|| &text[1..])
}

fn after_class(text: &str) -> Option<&str> {
    let mut rest = text.strip_prefix('^').unwrap_or(text);
    rest = rest.strip_prefix(']').filter(|rest| !rest.starts_with('-')).unwrap_or(rest);
    let start = rest.len();
    loop {
        rest = match rest.as_bytes() {
            [b']', b'-', ..] if rest.len() == start => return None,
            [b']', ..] => return Some(&rest[1..]),
            [b'\\', ..] => after_escape(&rest[1..])?,
            [b'[', b':', ..] => rest.split_once(":]")?.1,
            [b'[', ..] | [b'&', b'&', ..] | [b'-', b'-', ..] | [b'~', b'~', ..] => return None,
            _ => &rest[rest.chars().next()?.len_utf8()..],
        };
    }
}

fn after_flags(text: &str) -> Option<&str> {
    let Some(flags) = text.strip_prefix('?') else { return Some(text) };
    if let Some(named) = flags.strip_prefix("P<") {
        let (name, rest) = named.split_once('>')?;
        return name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_').then_some(rest);
    }
    let rest = flags.trim_start_matches(['i', 'm', 's', 'U']);
    rest.strip_prefix(':').or(rest.starts_with(')').then_some(rest))
}
