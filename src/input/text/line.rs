//! One line of a diff, and the cursor that the parsers of plan text share.

use crate::input::log::Margin;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    None,
    Add,
    Remove,
    Change,
    DestroyThenCreate,
    CreateThenDestroy,
    CreateAndForget,
    Read,
    Forget,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub sign: Sign,
    /// Where the content starts. Atlantis moves signs to the left edge, but leaves this as it was.
    pub column: usize,
    pub content: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(text: &'a str) -> Self {
        let start = text.trim_start();
        let (symbol, rest) = start.split_once(' ').unwrap_or((start, ""));
        let sign = match symbol {
            "+" => Sign::Add,
            "-" => Sign::Remove,
            // Comment bots write `!`, which GitHub colours in a diff.
            "~" | "!" | "!~" => Sign::Change,
            "-/+" => Sign::DestroyThenCreate,
            "+/-" => Sign::CreateThenDestroy,
            "+/." | "./+" => Sign::CreateAndForget,
            "<=" => Sign::Read,
            "." => Sign::Forget,
            _ => Sign::None,
        };
        let content = if sign == Sign::None { start } else { rest.trim_start() };
        Self { sign, column: text.len() - content.len(), content }
    }
}

pub struct Cursor<'a> {
    lines: &'a [&'a str],
    pub margin: Margin<'a>,
}

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a [&'a str]) -> Self {
        Self { lines, margin: Margin::default() }
    }

    /// The current line with its margin.
    pub fn whole(&self) -> Option<&'a str> {
        self.lines.first().copied()
    }

    /// The lines from the current one on, without their margin.
    pub fn ahead(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let margin = self.margin;
        self.lines.iter().map(move |line| margin.strip(line).unwrap_or(line))
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.ahead().next()
    }

    pub fn advance(&mut self) {
        self.lines = self.lines.get(1..).unwrap_or_default();
    }

    /// The next line that is not blank, which becomes the current one.
    pub fn peek_filled(&mut self) -> Option<Line<'a>> {
        while self.peek()?.trim_start().is_empty() {
            self.advance();
        }
        self.peek().map(Line::new)
    }
}
