//! A position in HCL text, and how deeply it is nested.

use std::ops::Range;

use crate::plan::expr::{Expr, Kind, SourceSpan};

/// Far above any written configuration, and within a browser's stack.
pub const MAX_BRACKETS: usize = 40;
/// Operators within one expression, which nest too.
pub const MAX_OPERATORS: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// At this byte.
    Unexpected(usize),
    TooDeep,
}

pub type Parsed<T> = Result<T, Fault>;

/// Parses an expression. Templates hold them, and are held by them.
pub type ParseExpression = fn(&mut Cursor) -> Parsed<Expr>;

pub struct Cursor<'a> {
    text: &'a str,
    place: &'a dyn Fn(Range<usize>) -> SourceSpan,
    pub at: usize,
    brackets: usize,
    level: Level,
}

/// The inside of one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    /// A line break ends an expression only in a body or an object.
    ignores_lines: bool,
    /// Those that the current expression may lie within, or be built upon.
    operators: usize,
    operators_outside: usize,
    most_operators: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, place: &'a dyn Fn(Range<usize>) -> SourceSpan) -> Self {
        let at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        Self { text, place, at, brackets: 0, level: Level::default() }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn unexpected<T>(&self) -> Parsed<T> {
        Err(Fault::Unexpected(self.at))
    }

    pub fn expr(&self, kind: Kind, bytes: Range<usize>) -> Expr {
        Expr { kind, span: (self.place)(bytes) }
    }

    /// From `start` to here.
    pub fn since(&self, start: usize, kind: Kind) -> Expr {
        self.expr(kind, start..self.at)
    }

    /// What comes after blanks and comments.
    pub fn peek(&self) -> &'a str {
        after_blanks(self.rest(), self.level.ignores_lines)
    }

    /// Moves past blanks and comments, and says where that is.
    pub fn skip_blanks(&mut self) -> usize {
        self.at = self.text.len() - self.peek().len();
        self.at
    }

    pub fn skip_lines(&mut self) -> usize {
        self.at = self.text.len() - after_blanks(self.rest(), true).len();
        self.at
    }

    pub fn is_at_line_end(&self) -> bool {
        self.peek().is_empty() || self.peek().starts_with('\n')
    }

    /// Moves only if it is there.
    pub fn take(&mut self, token: &str) -> bool {
        let rest = self.peek().strip_prefix(token);
        self.at = rest.map_or(self.at, |rest| self.text.len() - rest.len());
        rest.is_some()
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        self.skip_blanks();
        if self.take(token) { Ok(()) } else { self.unexpected() }
    }

    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        leading_name(self.peek()) == keyword && self.take(keyword)
    }

    pub fn name(&mut self) -> Parsed<&'a str> {
        self.skip_blanks();
        let name = leading_name(self.rest());
        self.at += name.len();
        if name.is_empty() { self.unexpected() } else { Ok(name) }
    }

    pub fn digits(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take_while(u8::is_ascii_digit).count();
        self.at += length;
        &rest[..length]
    }

    /// Parses what nests without brackets.
    pub fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nested(self.level.ignores_lines, parse)
    }

    /// Parses what stands within brackets.
    pub fn nested<T>(
        &mut self,
        ignores_lines: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        if self.brackets == MAX_BRACKETS {
            return Err(Fault::TooDeep);
        }
        let outer = self.level;
        self.level =
            Level { ignores_lines, operators_outside: outer.operators, most_operators: 0, ..outer };
        self.brackets += 1;
        let parsed = parse(self);
        self.brackets -= 1;
        self.level =
            Level { operators: self.level.operators.max(self.level.most_operators), ..outer };
        parsed
    }

    /// What follows stands beside what came before, and not within it.
    pub fn next_sibling(&mut self) {
        self.level.most_operators = self.level.most_operators.max(self.level.operators);
        self.level.operators = self.level.operators_outside;
    }

    pub fn count_operator(&mut self) -> Parsed<()> {
        self.level.operators += 1;
        if self.level.operators > MAX_OPERATORS { Err(Fault::TooDeep) } else { Ok(()) }
    }
}

/// Empty if the text does not start with a name.
pub fn leading_name(text: &str) -> &str {
    if !text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
        return "";
    }
    let end = text.find(|next| next != '-' && !unicode_ident::is_xid_continue(next));
    &text[..end.unwrap_or(text.len())]
}

pub fn after_blanks(mut text: &str, crosses_lines: bool) -> &str {
    loop {
        text = match text.as_bytes() {
            [b' ' | b'\t', ..] | [b'\r', b'\n', ..] => &text[1..],
            [b'\n', ..] if crosses_lines => &text[1..],
            [b'#', ..] | [b'/', b'/', ..] => &text[text.find('\n').unwrap_or(text.len())..],
            [b'/', b'*', ..] => match text[2..].split_once("*/") {
                Some((_, after)) => after,
                None => return text,
            },
            _ => return text,
        };
    }
}

pub fn call(name: &str, arguments: Vec<Expr>) -> Kind {
    Kind::Call { name: name.into(), arguments, expand_last: false }
}
