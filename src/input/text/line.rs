//! One line of a diff, and the cursor that the parsers of plan text share.

/// GitHub Actions hides each line of a secret wherever it occurs, and for JSON those are brackets.
pub const MASK: &str = "***";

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
pub struct SignedLine<'a> {
    pub sign: Sign,
    /// Where the content starts. Atlantis moves signs to the left edge, but leaves this as it was.
    pub column: usize,
    pub content: &'a str,
}

impl<'a> SignedLine<'a> {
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

#[derive(Clone)]
pub struct LineCursor<'a> {
    lines: &'a [&'a str],
}

impl<'a> LineCursor<'a> {
    pub fn new(lines: &'a [&'a str]) -> Self {
        Self { lines }
    }

    /// The lines from the current one on.
    pub fn ahead(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.lines.iter().copied()
    }

    /// Moves past this many lines, and gives a cursor over them alone.
    pub fn split_off(&mut self, count: usize) -> Self {
        let (taken, rest) = self.lines.split_at(count.min(self.lines.len()));
        self.lines = rest;
        Self::new(taken)
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.ahead().next()
    }

    pub fn advance(&mut self) {
        self.lines = self.lines.get(1..).unwrap_or_default();
    }

    /// The next line that is not blank, which becomes the current one.
    pub fn peek_filled(&mut self) -> Option<SignedLine<'a>> {
        while self.peek()?.trim_start().is_empty() {
            self.advance();
        }
        self.peek().map(SignedLine::new)
    }
}
