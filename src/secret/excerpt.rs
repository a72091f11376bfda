//! Hides the literals of a piece of HCL, and keeps its references. The piece need not parse.

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use super::known::Known;
use super::spans;

pub const GAP: &str = "…";
/// Brackets and templates nested deeper than this are left out.
const MAX_NESTING: usize = 32;

/// What may be shown of a piece of source that has a secret literal. The default is no literal.
#[derive(Clone, Default)]
pub struct Veil {
    /// The lines of its other literals. One that is spelled differently in the source stays hidden.
    pub open_lines: FxHashSet<CompactString>,
    pub secret_keys: FxHashSet<CompactString>,
    /// It has a list or a map that is secret as a whole.
    pub hides_sizes: bool,
}

/// Without a veil, only what is a secret anywhere is hidden.
pub fn redact(source: &str, veil: Option<&Veil>, known: &Known) -> String {
    let source = spans::hide_copies(source, known);
    let mut lexer = Lexer { rest: &source, shown: String::new(), known, veil, nesting: 0, kept: 0 };
    while !lexer.rest.is_empty() {
        lexer.code();
        lexer.keep(lexer.next_length());
    }
    lexer.shown
}

struct Lexer<'a> {
    rest: &'a str,
    shown: String,
    known: &'a Known,
    veil: Option<&'a Veil>,
    nesting: usize,
    /// How many words and literals have been shown.
    kept: usize,
}

impl<'a> Lexer<'a> {
    /// Reads up to a closing bracket that it did not open. True if it passed a secret key.
    fn code(&mut self) -> bool {
        if self.nesting == MAX_NESTING {
            self.rest = "";
            self.shown += GAP;
        }
        self.nesting += 1;
        let mut has_secret_key = false;
        while let Some(next) = self.rest.chars().next() {
            let word = match next {
                '"' => self.string(),
                _ if next.is_alphanumeric() || next == '_' => self.word(),
                ')' | ']' | '}' => break,
                _ => {
                    self.punctuation(next);
                    continue;
                }
            };
            has_secret_key |= self.is_secret_key(word);
        }
        self.nesting -= 1;
        has_secret_key
    }

    fn punctuation(&mut self, next: char) {
        match next {
            '<' if self.heredoc() => {}
            '#' | '/' if self.comment() => {}
            '(' | '[' | '{' => self.brackets(next != '('),
            _ => self.keep(next.len_utf8()),
        }
    }

    fn brackets(&mut self, is_collection: bool) {
        self.keep(1);
        let (start, kept) = (self.shown.len(), self.kept);
        let has_secret_key = self.code();
        let is_all_hidden = self.kept == kept && self.shown[start..].contains(GAP);
        let hides_sizes = self.veil.is_some_and(|veil| veil.hides_sizes);
        if has_secret_key || is_collection && is_all_hidden && hides_sizes {
            self.shown.replace_range(start.., GAP);
            self.kept = kept;
        }
        self.keep(self.next_length());
    }

    fn is_secret_key(&self, word: &str) -> bool {
        let after = self.rest.trim_start();
        self.veil.is_some_and(|veil| veil.secret_keys.contains(word))
            && (after.starts_with(['=', ':']) && !after.starts_with("=="))
    }

    fn word(&mut self) -> &'a str {
        let is_number = self.rest.starts_with(|first: char| first.is_ascii_digit());
        let is_step = self.shown.ends_with('.');
        let belongs = |character: char| {
            character.is_alphanumeric()
                || if is_number {
                    character == '.' && !is_step
                } else {
                    matches!(character, '_' | '-')
                }
        };
        let word = self.take(self.rest.find(|next| !belongs(next)).unwrap_or(self.rest.len()));
        let is_literal = (is_number || matches!(word, "true" | "false")) && !is_step;
        self.literal(word, is_literal && !self.in_index());
        word
    }

    /// Returns the string's source, without its quotes.
    fn string(&mut self) -> &'a str {
        let (is_value, start) = (!self.in_index() && !self.in_block_header(), &self.rest[1..]);
        self.keep(1);
        self.template(is_value, |rest| rest.starts_with(['"', '\n']));
        let content = &start[..start.len() - self.rest.len()];
        self.keep(usize::from(self.rest.starts_with('"')));
        content
    }

    /// A key in `var.names["a"]` is part of a reference. The brackets after `in` or `if` make a list.
    fn in_index(&self) -> bool {
        self.shown.strip_suffix('[').is_some_and(|before| {
            before.ends_with(|last: char| last.is_alphanumeric() || "_])".contains(last))
                && !before.ends_with(" in")
                && !before.ends_with(" if")
        })
    }

    /// A block's labels are names. An excerpt that has a header starts with it.
    fn in_block_header(&self) -> bool {
        let keywords = ["resource ", "data ", "module ", "variable ", "output "];
        let starts_line = |before: &str| {
            let before = before.trim_end_matches(|it: char| it != '\n' && it.is_whitespace());
            before.is_empty() || before.ends_with('\n')
        };
        keywords.iter().any(|keyword| self.shown.starts_with(keyword))
            && !self.shown.contains(['=', '{', '?'])
            || self.shown.strip_suffix("dynamic ").is_some_and(starts_line)
    }

    fn heredoc(&mut self) -> bool {
        let Some(header) = self.rest.strip_prefix("<<").and_then(|rest| rest.lines().next()) else {
            return false;
        };
        let delimiter = header.trim_start_matches('-').trim_end();
        self.keep(header.len() + 2);
        let is_last = |rest: &str| rest.lines().nth(1).is_some_and(|line| line.trim() == delimiter);
        self.template(true, |rest| rest.starts_with('\n') && is_last(rest));
        true
    }

    fn template(&mut self, is_value: bool, ends: impl Fn(&str) -> bool) {
        loop {
            let mut length = 0;
            let opens = |rest: &str| rest.starts_with("${") || rest.starts_with("%{");
            while let Some(rest) = self
                .rest
                .get(length..)
                .filter(|rest| !rest.is_empty() && !ends(rest) && !opens(rest))
            {
                let escapes = ["\\\"", "\\\\", "$${", "%%{"];
                let escape = escapes.iter().find(|escape| rest.starts_with(**escape));
                length += escape.map_or(first_length(rest), |escape| escape.len());
            }
            let literal = self.take(length);
            self.literal(literal, is_value);
            if !opens(self.rest) {
                return;
            }
            self.keep(2);
            self.code();
            self.keep(self.next_length());
        }
    }

    fn comment(&mut self) -> bool {
        let length = if self.rest.starts_with("/*") {
            self.rest.find("*/").map(|end| end + 2)
        } else if self.rest.starts_with('#') || self.rest.starts_with("//") {
            self.rest.find('\n')
        } else {
            return false;
        };
        let comment = self.take(length.unwrap_or(self.rest.len()));
        if self.veil.is_none() {
            self.literal(comment, false);
        }
        true
    }

    fn literal(&mut self, text: &str, is_value: bool) {
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let veil = self.veil.filter(|_| is_value);
        if veil.is_some_and(|veil| lines.any(|line| !veil.open_lines.contains(line))) {
            let is_indented = text.starts_with(['\n', '\r']);
            let margin = if is_indented { text.len() - text.trim_start().len() } else { 0 };
            self.shown.extend([&text[..margin], GAP]);
        } else {
            self.shown += &spans::hide(text, self.known);
            self.kept += usize::from(!text.is_empty());
        }
    }

    fn next_length(&self) -> usize {
        first_length(self.rest)
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    fn keep(&mut self, length: usize) {
        let taken = self.take(length);
        self.shown += taken;
    }
}

fn first_length(text: &str) -> usize {
    text.chars().next().map_or(0, char::len_utf8)
}
