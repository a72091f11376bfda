//! Hides the literals of a piece of HCL, and keeps its references. The piece need not parse.

use super::known::Known;
use super::names::{is_pair_name, is_pair_value, is_telling};
use super::spans;

const GAP: &str = "…";
/// Templates nested deeper than this are left out.
const MAX_NESTING: usize = 16;

pub fn redact(source: &str, hide_all: bool, known: &Known) -> String {
    let source = spans::hide_copies(source, known);
    let mut lexer =
        Lexer { rest: &source, shown: String::new(), known, nesting: 0, announced: false };
    while !lexer.rest.is_empty() {
        lexer.code(hide_all);
        lexer.keep(lexer.next_length());
    }
    lexer.shown
}

struct Lexer<'a> {
    rest: &'a str,
    shown: String,
    known: &'a Known,
    nesting: usize,
    /// The last `name = "…"` was a secret's name, so the next `value` is that secret.
    announced: bool,
}

impl<'a> Lexer<'a> {
    /// Reads up to a closing bracket that it did not open.
    fn code(&mut self, hide_all: bool) {
        // The bracket depth at which an expression with a telling name began.
        let (mut depth, mut secret_from, mut name) = (0_usize, None, "");
        while let Some(next) = self.rest.chars().next() {
            let hide = hide_all || secret_from.is_some();
            let word = match next {
                '"' => {
                    let content = self.string(hide);
                    if is_pair_name(name) {
                        self.announced = is_telling(content);
                    }
                    content
                }
                '<' if self.heredoc(hide) => continue,
                '#' | '/' if self.comment(hide) => continue,
                _ if next.is_alphanumeric() || next == '_' => self.word(hide),
                ')' | ']' | '}' if depth == 0 => return,
                _ => {
                    depth = depth + usize::from("([{".contains(next))
                        - usize::from(")]}".contains(next));
                    let ends = |from: &usize| {
                        depth < *from || depth == *from && matches!(next, '\n' | ',')
                    };
                    secret_from = secret_from.filter(|from| !ends(from));
                    self.keep(next.len_utf8());
                    continue;
                }
            };
            name = if self.at_assignment() { word } else { "" };
            let is_secret =
                is_telling(name) || is_pair_value(name) && self.announced || word == "sensitive";
            secret_from = secret_from.or(is_secret.then_some(depth));
        }
    }

    fn at_assignment(&self) -> bool {
        let after = self.rest.trim_start_matches(' ');
        after.starts_with('=') && !after.starts_with("==") || self.rest.starts_with(':')
    }

    fn word(&mut self, hide: bool) -> &'a str {
        let ends =
            |character: char| !character.is_alphanumeric() && !matches!(character, '_' | '-');
        let word = self.take(self.rest.find(ends).unwrap_or(self.rest.len()));
        let is_number = word.starts_with(|first: char| first.is_ascii_digit());
        self.shown += if hide && is_number && !self.in_index() { GAP } else { word };
        word
    }

    /// Returns the string's source, without its quotes.
    fn string(&mut self, hide: bool) -> &'a str {
        let (hide, start) = (hide && !self.in_index() && !self.in_block_header(), &self.rest[1..]);
        self.keep(1);
        self.template(hide, |rest| rest.starts_with(['"', '\n']));
        let content = &start[..start.len() - self.rest.len()];
        self.keep(usize::from(self.rest.starts_with('"')));
        content
    }

    /// Just after the bracket of `list[0]` or `map["key"]`.
    fn in_index(&self) -> bool {
        let before = self.shown.strip_suffix('[').unwrap_or_default();
        before.ends_with(|last: char| last.is_alphanumeric() || "_])".contains(last))
    }

    /// A block's labels are names. An excerpt that has a header starts with it.
    fn in_block_header(&self) -> bool {
        let keywords = ["resource ", "data ", "module ", "variable ", "output ", "dynamic "];
        keywords.iter().any(|keyword| self.shown.starts_with(keyword))
            && !self.shown.contains(['=', '{', '?'])
    }

    fn heredoc(&mut self, hide: bool) -> bool {
        let Some(header) = self.rest.strip_prefix("<<").and_then(|rest| rest.lines().next()) else {
            return false;
        };
        let delimiter = header.trim_start_matches('-').trim_end();
        self.keep(header.len() + 2);
        let is_last = |rest: &str| rest.lines().nth(1).is_some_and(|line| line.trim() == delimiter);
        self.template(hide, |rest| rest.starts_with('\n') && is_last(rest));
        true
    }

    fn template(&mut self, hide: bool, ends: impl Fn(&str) -> bool) {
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
            self.literal(literal, hide);
            if !opens(self.rest) {
                return;
            }
            if self.nesting == MAX_NESTING {
                self.rest = "";
                return self.shown += GAP;
            }
            self.keep(2);
            self.nesting += 1;
            self.code(hide);
            self.nesting -= 1;
            self.keep(self.next_length());
        }
    }

    fn comment(&mut self, hide: bool) -> bool {
        let length = if self.rest.starts_with("/*") {
            self.rest.find("*/").map(|end| end + 2)
        } else if self.rest.starts_with('#') || self.rest.starts_with("//") {
            self.rest.find('\n')
        } else {
            return false;
        };
        let comment = self.take(length.unwrap_or(self.rest.len()));
        self.literal(if hide { "" } else { comment }, false);
        true
    }

    fn literal(&mut self, text: &str, hide: bool) {
        if hide && !text.trim().is_empty() {
            let margin = if text.starts_with(['\n', '\r']) {
                text.len() - text.trim_start().len()
            } else {
                0
            };
            self.shown.extend([&text[..margin], GAP]);
        } else {
            self.shown += &spans::hide(text, self.known);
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
