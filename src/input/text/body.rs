//! Parses the diff inside a block. It follows brackets, since pastes often lose their indentation;
//! only heredocs need columns.

use compact_str::CompactString;

use super::landmark::{Landmark, landmark};
use super::line::{LineCursor, MASK, Sign, SignedLine};
use super::sides::{ElementSides, MemberSides, Sides};
use super::strings::{Heredoc, json_strings};
use crate::input::json::MAX_DEPTH;
use crate::input::refusal::Refusal;
use crate::plan::{Key, Value};

/// Each `jsonencode` within another doubles the backslashes, so it counts as this many levels.
const JSON_LEVELS: usize = 20;

/// A value, and what its last line has after it.
type Parsed<'a> = Result<(Sides, &'a str), Refusal>;

pub struct BodyReader<'a, 'scanner> {
    cursor: &'scanner mut LineCursor<'a>,
    /// How many more hidden elements may get a place of their own, however many the text claims.
    spare_places: &'scanner mut usize,
    depth: usize,
    /// It broke off, or had lines that make no sense.
    pub is_damaged: bool,
}

impl<'a, 'scanner> BodyReader<'a, 'scanner> {
    pub fn new(cursor: &'scanner mut LineCursor<'a>, spare_places: &'scanner mut usize) -> Self {
        Self { cursor, spare_places, depth: 0, is_damaged: false }
    }

    /// Reads `text`, the end of the line that was just taken, and any further lines of its value.
    pub fn value(&mut self, line: SignedLine<'a>, text: &'a str) -> Result<Sides, Refusal> {
        let (mut sides, mut rest) = self.operand(line, text)?;
        if let Some((remark, new)) = split_arrow(rest) {
            let (new, after_new) = self.operand(line, new)?;
            sides.after = new.after;
            sides.forcing.extend(new.forcing);
            if forces(remark) {
                sides.force();
            }
            rest = after_new;
        }
        if forces(rest) {
            sides.force();
        }
        Ok(sides.signed(line.sign))
    }

    /// Reads the block that the line which was just taken opens.
    pub fn block(&mut self, opening: SignedLine<'a>) -> Result<Sides, Refusal> {
        let text = opening.content.find('{').map_or("{", |brace| &opening.content[brace..]);
        self.value(SignedLine { sign: Sign::Change, ..opening }, text)
    }

    /// Reads attributes to the end of the lines, out of however many blocks they start in.
    pub fn fragment(&mut self) -> Result<Sides, Refusal> {
        let mut members = MemberSides::default();
        while self.cursor.peek_filled().is_some() {
            self.add_members(&mut members)?;
        }
        Ok(members.finish())
    }

    /// The bracket that a mask stands for, if the next line is inside it.
    fn masked_bracket(&mut self, line: SignedLine, text: &str) -> Option<char> {
        let remark = text.strip_prefix(MASK)?.trim_start();
        let is_last = remark.is_empty() || remark.starts_with('#');
        let first = is_last.then(|| self.cursor.peek_filled())??;
        let has_members = split_attribute(first.content).is_some()
            || split_block(first.content).is_some()
            || first.content.starts_with('#') && !first.content.contains(" element");
        // Only later lines tell a map that starts with hidden elements from such a list.
        let second = self
            .cursor
            .ahead()
            .nth(1)
            .map(SignedLine::new)
            .filter(|_| first.content.starts_with('#'));
        let has_keys = second
            .is_some_and(|it| it.column < first.column || split_attribute(it.content).is_some());
        (first.column > line.column).then_some(if has_members || has_keys { '{' } else { '[' })
    }

    fn operand(&mut self, line: SignedLine<'a>, text: &'a str) -> Parsed<'a> {
        let masked = self.masked_bracket(line, text);
        let opens = |opening: &str| {
            let opening =
                if masked.is_some_and(|it| opening.starts_with(it)) { MASK } else { opening };
            let rest = text.strip_prefix(opening)?.trim_start();
            (rest.is_empty() || rest.starts_with('#')).then_some(rest)
        };
        let (remark, (mut sides, rest)) = if let Some(remark) = opens("{") {
            (remark, self.nested(1, |body| body.members(line.sign))?)
        } else if let Some(remark) = opens("[") {
            (remark, self.nested(1, |body| body.elements(line, ']'))?)
        } else if let Some(remark) = opens("jsonencode(") {
            (remark, self.nested(JSON_LEVELS, |body| body.json(line, remark))?)
        } else if let Some(remark) = opens("<<-EOT").or_else(|| opens("<<~EOT")) {
            (remark, self.heredoc(line))
        } else {
            return Ok(literal(line.sign, text).unwrap_or_else(|| {
                self.is_damaged = true;
                (Sides::withheld(line.sign), text.rfind(" #").map_or("", |at| &text[at..]))
            }));
        };
        if forces(remark) {
            sides.force();
        }
        Ok((sides, rest))
    }

    fn nested(&mut self, levels: usize, read: impl FnOnce(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        self.depth += levels;
        if self.depth > MAX_DEPTH {
            return Err(Refusal::TooDeep);
        }
        let parsed = read(self);
        self.depth -= levels;
        parsed
    }

    /// `None` where the block breaks off, at the end of the text or at what follows blocks.
    fn peek(&mut self) -> Option<SignedLine<'a>> {
        let line = self.cursor.peek_filled();
        let line = line.filter(|_| !self.cursor.peek().is_some_and(ends_block));
        self.is_damaged |= line.is_none();
        line
    }

    fn members(&mut self, sign: Sign) -> Parsed<'a> {
        let mut members = MemberSides::default();
        let (is_sensitive, rest) = self.add_members(&mut members)?;
        Ok((if is_sensitive { Sides::sensitive(sign) } else { members.finish() }, rest))
    }

    /// Whether the block is sensitive, and what follows its closing brace.
    fn add_members(&mut self, members: &mut MemberSides) -> Result<(bool, &'a str), Refusal> {
        let (mut is_sensitive, mut next_is_unchanged, mut rest) = (false, false, "");
        while let Some(mut line) = self.peek() {
            self.cursor.advance();
            if let Some(after) = line.content.strip_prefix('}').or(line.content.strip_prefix(MASK))
            {
                rest = after;
                break;
            }
            if line.content.starts_with('#') {
                is_sensitive |= line.content.starts_with("# At least one attribute in this block");
                next_is_unchanged |= line.content.ends_with("The value is unchanged.");
                members.hidden_blocks += self.hidden(line.content, "block");
                continue;
            }
            if std::mem::take(&mut next_is_unchanged) {
                line.sign = Sign::None;
            }
            if let Some((name, text)) = split_attribute(line.content) {
                members.push(name, self.value(line, text)?);
            } else if let Some((name, label, text)) = split_block(line.content) {
                let text = if text == MASK { "{" } else { text };
                members.push_block(name, label, self.value(line, text)?);
            } else {
                self.is_damaged = true;
            }
        }
        Ok((is_sensitive, rest))
    }

    fn elements(&mut self, opening: SignedLine, closing: char) -> Parsed<'a> {
        let mut elements = ElementSides::default();
        while let Some(line) = self.peek() {
            // The list's end was left out, and this is its parent's.
            if line.content.starts_with('}') {
                self.is_damaged = true;
                break;
            }
            self.cursor.advance();
            let masked = line.content.strip_prefix(MASK).filter(|_| line.column <= opening.column);
            if let Some(rest) = line.content.strip_prefix(closing).or(masked) {
                return Ok((elements.finish(), rest));
            } else if line.content.starts_with('#') {
                elements.push_hidden(self.hidden(line.content, "element"));
            } else {
                elements.push(self.value(line, line.content)?);
            }
        }
        Ok((elements.finish(), ""))
    }

    fn json(&mut self, opening: SignedLine, remark: &str) -> Parsed<'a> {
        let (documents, rest) = self.elements(opening, ')')?;
        let document = documents.map(|list| match list {
            Value::List(mut items) => items.pop().unwrap_or_default(),
            other => other,
        });
        Ok((json_strings(document, remark.contains("whitespace changes")), rest))
    }

    /// Its lines may imitate anything, but are indented further than what really ends it.
    fn heredoc(&mut self, opening: SignedLine) -> (Sides, &'a str) {
        let mut heredoc = Heredoc::new(opening.sign, opening.column);
        while let Some(text) = self.cursor.peek() {
            let line = SignedLine::new(text);
            if line.column < opening.column && ends_block(text) {
                break;
            }
            self.cursor.advance();
            match line.content.strip_prefix("EOT") {
                Some(rest) if line.column <= opening.column => return (heredoc.finish(), rest),
                _ => heredoc.push(text),
            }
        }
        self.is_damaged = true;
        (heredoc.finish(), "")
    }

    /// The count in `# (3 unchanged elements hidden)`, if it is of this noun.
    fn hidden(&mut self, comment: &str, noun: &str) -> usize {
        let split = comment.strip_prefix("# (").and_then(|rest| rest.split_once(" unchanged "));
        let count = split.filter(|(_, rest)| rest.starts_with(noun));
        let count: usize = count.and_then(|(count, _)| count.parse().ok()).unwrap_or(0);
        let granted = count.min((*self.spare_places).max(1));
        *self.spare_places = self.spare_places.saturating_sub(granted);
        // The elements after them are no longer at their positions.
        self.is_damaged |= granted < count;
        granted
    }
}

pub fn ends_block(text: &str) -> bool {
    // Nearly every line is an attribute, which is quicker to rule out than to classify.
    (!text.contains(" = ") || text.trim_start().starts_with('#'))
        && !matches!(landmark(text), None | Some(Landmark::OldChange | Landmark::Project(_)))
}

pub fn forces(remark: &str) -> bool {
    remark.contains("forces replacement") || remark.contains("force replacement")
}

/// What stands before and after the arrow. Some versions put their remark before it.
fn split_arrow(rest: &str) -> Option<(&str, &str)> {
    let (remark, new) = rest.split_once('>')?;
    Some((remark.strip_suffix('-')?, new.trim_start()))
}

pub fn split_attribute(content: &str) -> Option<(CompactString, &str)> {
    let (name, rest) = Key::parse_quoted(content).or_else(|| {
        // Older versions leave even keys such as `aws:SourceArn` unquoted.
        let end = content.find('=')?;
        let name = content[..end].strip_suffix(' ').filter(|name| !name.contains('"'))?;
        Some((name.trim_end().into(), &content[end..]))
    })?;
    Some((name, rest.trim_start().strip_prefix('=')?.trim_start()))
}

/// `name {`, `name "label" {` or `name (known after apply)`.
pub fn split_block(content: &str) -> Option<(&str, Option<CompactString>, &str)> {
    let (name, rest) = content.split_once(' ')?;
    let (label, rest) = match Key::parse_quoted(rest) {
        Some((label, rest)) => (Some(label), rest.trim_start()),
        None => (None, rest),
    };
    let opens = ["{", MASK, "(known after"].iter().any(|start| rest.starts_with(start));
    opens.then_some((name, label, rest))
}

/// A value that fits on its line, and the text after it.
fn literal(sign: Sign, text: &str) -> Option<(Sides, &str)> {
    if let Some((string, rest)) = Key::parse_quoted(text) {
        return Some((Sides::same(Value::String(string)), rest));
    }
    if let Some(inside) = text.strip_prefix("jsonencode(") {
        let (document, rest) = inside.split_once(')')?;
        let document = Sides::same(word(document)?);
        return Some((json_strings(document, rest.contains("whitespace changes")), rest));
    }
    if let Some(inside) = text.strip_prefix('(') {
        let (note, rest) = inside.split_once(')')?;
        let sides = match note {
            "known after apply" => Sides::new(Value::Null, Value::Unknown),
            // Such a value is in no plan and no state.
            _ if note.contains("write-only") => Sides::same(Value::Null),
            _ if note.starts_with("sensitive") => Sides::sensitive(sign),
            _ => Sides::withheld(sign),
        };
        return Some((sides, rest));
    }
    if let Some(rest) = text.strip_prefix(MASK) {
        return Some((Sides::withheld(sign), rest.trim_start_matches('*')));
    }
    let (token, rest) = text.split_at(text.find([' ', ',']).unwrap_or(text.len()));
    Some((Sides::same(word(token)?), rest))
}

fn word(token: &str) -> Option<Value> {
    let is_number = token.ends_with(|last: char| last.is_ascii_digit())
        && token.chars().all(|c| c.is_ascii_digit() || "+-.eE".contains(c));
    Some(match token {
        "null" => Value::Null,
        "true" | "false" => Value::Bool(token == "true"),
        "[]" => Value::List(Vec::new()),
        "{}" => Value::Object(Default::default()),
        _ if is_number => Value::Number(token.into()),
        _ => return None,
    })
}
