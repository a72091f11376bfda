//! YAML, without tags, dates or folded output.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::call::FunctionCall;
use crate::eval::language::budget::Budget;
use crate::eval::language::limits::{descend, require_short};
use crate::eval::language::number::Number;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, MapKind, MemberMap, SequenceKind, Traced};
use crate::eval::trace::Trace;

const MERGE_KEY: &str = "<<";

/// Terraform folds a quoted string at a space beyond this column.
const LINE_WIDTH: usize = 80;

pub fn decode<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let text = call.text(0)?;
    // YAML 1.1, which Terraform reads, has more line breaks than 1.2.
    require(text.chars().all(|it| is_printable(it) || matches!(it, '\n' | '\r')), Stop::Opaque)?;
    // They differ too on a block of text that ends without a line break.
    let may_end_in_block = !text.ends_with('\n') && text.contains(['|', '>']);
    let mut reader = Reader {
        events: Parser::new_from_str(&text),
        anchored: FxHashMap::default(),
        budget: call.budget(),
        may_end_in_block,
    };
    let starts =
        matches!((reader.next()?, reader.next()?), (Event::StreamStart, Event::DocumentStart(_)));
    require(starts, Stop::Opaque)?;
    let value = reader.value()?.ok_or(Stop::Opaque)?;
    let ends = matches!((reader.next()?, reader.next()?), (Event::DocumentEnd, Event::StreamEnd));
    require(ends, Stop::Opaque).map(|()| value.data)
}

fn is_printable(character: char) -> bool {
    matches!(character, ' '..='~' | '\u{a0}'..='\u{2027}' | '\u{202a}'..='\u{d7ff}')
}

struct Reader<'a, 'p> {
    events: Parser<'a, StrInput<'a>>,
    anchored: FxHashMap<usize, Traced<'p>>,
    budget: &'a Budget,
    may_end_in_block: bool,
}

impl<'a, 'p> Reader<'a, 'p> {
    fn next(&mut self) -> OrStop<Event<'a>> {
        self.budget.spend(1)?;
        Ok(self.events.next().and_then(Result::ok).ok_or(Stop::Opaque)?.0)
    }

    /// `None` at the end of a collection.
    fn value(&mut self) -> OrStop<Option<Traced<'p>>> {
        let event = self.next()?;
        self.begun_by(event)
    }

    fn begun_by(&mut self, event: Event) -> OrStop<Option<Traced<'p>>> {
        let (anchor, value) = match event {
            Event::SequenceEnd | Event::MappingEnd => return Ok(None),
            Event::Alias(anchor) => (0, self.anchored.get(&anchor).ok_or(Stop::Opaque)?.clone()),
            Event::Scalar(text, ScalarStyle::Plain, anchor, None) => (anchor, plain(&text)?),
            Event::Scalar(text, style, anchor, None) => {
                let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
                require(
                    !is_block || !self.may_end_in_block && !text.trim().is_empty(),
                    Stop::Opaque,
                )?;
                (anchor, Data::string(&text).into())
            }
            Event::SequenceStart(anchor, None) => (anchor, descend(|| self.sequence())?),
            Event::MappingStart(anchor, None) => (anchor, descend(|| self.mapping())?),
            _ => return Err(Stop::Opaque),
        };
        self.anchored.insert(anchor, value.clone());
        Ok(Some(value))
    }

    fn sequence(&mut self) -> OrStop<Traced<'p>> {
        let items = std::iter::from_fn(|| self.value().transpose()).collect::<OrStop<_>>()?;
        Ok(Traced::sequence(SequenceKind::Tuple, items, Trace::default(), None))
    }

    fn mapping(&mut self) -> OrStop<Traced<'p>> {
        let mut members = MemberMap::new();
        loop {
            let event = self.next()?;
            // Unlike YAML's own rule, what is merged overrides the members before it.
            if matches!(&event, Event::Scalar(text, _, 0, None) if text == MERGE_KEY) {
                let merged = self.value()?.ok_or(Stop::Opaque)?;
                let Data::Map(_, map) = &merged.data else { return Err(Stop::Opaque) };
                self.budget.spend(map.listing()?.len())?;
                members.extend(map.listing()?.clone());
                continue;
            }
            let Some(key) = self.begun_by(event)? else { break };
            let name = key.text().ok_or(Stop::Opaque)?;
            members.insert((*name).into(), self.value()?.ok_or(Stop::Opaque)?);
        }
        Ok(Traced::map(MapKind::Object, members, Trace::default()))
    }
}

fn plain<'p>(text: &str) -> OrStop<Traced<'p>> {
    let is_one_of = |words: &str| words.split(' ').any(|word| word == text);
    if text.is_empty() || is_one_of("~ null Null NULL") {
        return Ok(Traced::from(Data::Null).typed(Ty::Dynamic));
    }
    let is_true = is_one_of("y Y yes Yes YES true True TRUE on On ON");
    if is_true || is_one_of("n N no No NO false False FALSE off Off OFF") {
        return Ok(Data::Bool(is_true).into());
    }
    require(!is_disputed(text), Stop::Opaque)?;
    Ok(Number::parse(text).map_or_else(|| Data::string(text), Data::Number).into())
}

/// A date, a merge key, or a number in a spelling on which versions differ.
fn is_disputed(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['+', '-']).to_ascii_lowercase();
    let is_date = text.find('-') == Some(4) && text.bytes().take(4).all(|it| it.is_ascii_digit());
    let has_zero = matches!(unsigned.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let is_odd_number = match Number::read(&text.replace('_', "")) {
        Ok(_) => has_zero || text.contains('_'),
        Err(stop) => stop != Stop::Error,
    };
    is_date
        || is_odd_number
        || ["0x", "0o", ".inf", ".nan", MERGE_KEY].iter().any(|it| unsigned.starts_with(it))
}

pub fn encode<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let value = &call.arguments[0];
    // A bare null makes the result unknown.
    require(!value.is_null(), Stop::Opaque)?;
    value.known()?;
    let mut writer = Writer { out: String::new(), budget: call.budget() };
    writer.value(value, 0)?;
    let is_open_ended = matches!(value.data, Data::Bool(_) | Data::Number(_));
    Ok(Data::string(&(writer.out + if is_open_ended { "...\n" } else { "" })))
}

struct Writer<'a> {
    out: String,
    budget: &'a Budget,
}

impl Writer<'_> {
    /// Starts where the line is, and ends its last line.
    fn value(&mut self, value: &Traced, indent: usize) -> OrStop<()> {
        self.budget.spend(if value.summary().is_some() { 1 } else { value.weight() })?;
        require_short(self.out.len())?;
        match value.present()? {
            Data::Sequence(_, all) if !all.items.is_empty() => {
                return all.items.iter().try_for_each(|item| {
                    self.indent(indent);
                    self.out.push_str("- ");
                    descend(|| self.value(item, indent + 2))
                });
            }
            Data::Map(_, map) if value.len()? > 0 => {
                let mut members = map.listing()?.iter();
                return members
                    .try_for_each(|(name, it)| descend(|| self.member(name, it, indent)));
            }
            Data::String(text) if text.contains('\n') => return self.block(text, indent.max(2)),
            Data::String(text) => self.quoted(text)?,
            Data::Sequence(..) => self.out.push_str("[]"),
            Data::Map(..) => self.out.push_str("{}"),
            Data::Null => self.out.push_str("null"),
            _ => self.out.push_str(&value.to_text()?),
        }
        self.out.push('\n');
        Ok(())
    }

    fn member(&mut self, name: &str, value: &Traced, indent: usize) -> OrStop<()> {
        require(name.len() <= LINE_WIDTH, Stop::Opaque)?;
        self.indent(indent);
        self.quoted(name)?;
        let has_lines = value.len().is_ok_and(|length| length > 0);
        self.out.push_str(if has_lines { ":\n" } else { ": " });
        self.value(value, if value.items().is_ok() { indent } else { indent + 2 })
    }

    fn indent(&mut self, indent: usize) {
        if self.out.ends_with('\n') {
            self.out.extend(std::iter::repeat_n(' ', indent));
        }
    }

    fn quoted(&mut self, text: &str) -> OrStop<()> {
        require(text.chars().all(is_printable), Stop::Opaque)?;
        self.out.extend(["\"", &text.replace('\\', "\\\\").replace('"', "\\\""), "\""]);
        let line = self.out.rsplit('\n').next().unwrap_or_default();
        require(line.len() <= LINE_WIDTH || !text.contains(' '), Stop::Opaque)
    }

    fn block(&mut self, text: &str, indent: usize) -> OrStop<()> {
        let has_loose_ends =
            text.starts_with([' ', '\n']) || text.ends_with(' ') || text.ends_with("\n\n");
        let is_plain =
            text.chars().all(|it| is_printable(it) || it == '\n') && !text.contains(" \n");
        require(is_plain && !has_loose_ends, Stop::Opaque)?;
        self.budget.spend_on_text(indent.saturating_mul(text.lines().count()))?;
        self.out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
        for line in text.lines() {
            self.indent(if line.is_empty() { 0 } else { indent });
            self.out.extend([line, "\n"]);
        }
        Ok(())
    }
}
