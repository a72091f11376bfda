//! Keys and paths into values, written as Terraform writes them.

use std::fmt::{self, Write};

use compact_str::CompactString;

/// An instance key, or one step into a value. Attribute names and map keys are not told apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key {
    Index(usize),
    Name(CompactString),
}

pub type Path = Vec<Key>;

impl Key {
    pub fn name(&self) -> Option<&str> {
        match self {
            Key::Name(name) => Some(name),
            Key::Index(_) => None,
        }
    }

    /// Reads a leading `[0]` or `["a"]`, and returns the text after it.
    pub fn parse_bracketed(text: &str) -> Option<(Key, &str)> {
        let inside = text.strip_prefix('[')?;
        if inside.starts_with('"') {
            let (name, rest) = Key::parse_quoted(inside)?;
            Some((Key::Name(name), rest.strip_prefix(']')?))
        } else {
            let (digits, rest) = inside.split_once(']')?;
            Some((Key::Index(digits.parse().ok()?), rest))
        }
    }

    /// Reads a leading string in HCL's or Go's quoting, and returns the text after it.
    pub fn parse_quoted(text: &str) -> Option<(CompactString, &str)> {
        let mut characters = text.strip_prefix('"')?.chars();
        let mut content = CompactString::default();
        loop {
            content.push(match characters.next()? {
                '"' => return Some((content, characters.as_str())),
                '\\' => unescape(&mut characters)?,
                other => other,
            });
        }
    }
}

fn unescape(characters: &mut std::str::Chars) -> Option<char> {
    let digits = match characters.next()? {
        'a' => return Some('\x07'),
        'b' => return Some('\x08'),
        'f' => return Some('\x0c'),
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'v' => return Some('\x0b'),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        other => return Some(other),
    };
    let code: CompactString = characters.take(digits).collect();
    char::from_u32(u32::from_str_radix(&code, 16).ok()?)
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Key::Name(name.into())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Key::Index(index) => write!(out, "[{index}]"),
            Key::Name(name) => write!(out, "[{}]", quoted(name)),
        }
    }
}

/// A string literal on one line, without control characters.
pub fn quoted(text: &str) -> CompactString {
    let mut literal = String::with_capacity(text.len() + 2);
    push_quoted(&mut literal, text);
    literal.into()
}

pub fn push_quoted(literal: &mut String, text: &str) {
    literal.push('"');
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')) {
        literal.push_str(text);
    } else {
        for character in text.chars() {
            match character {
                '"' | '\\' => literal.extend(['\\', character]),
                '\n' => literal.push_str("\\n"),
                '\r' => literal.push_str("\\r"),
                '\t' => literal.push_str("\\t"),
                control if control.is_control() => {
                    let _ = write!(literal, "\\u{:04x}", control as u32);
                }
                other => literal.push(other),
            }
        }
    }
    literal.push('"');
}

/// `tags.Name`, `ingress[0].port`, `labels["app/name"]`.
pub fn path_text(path: &[Key]) -> CompactString {
    let is_identifier = |name: &str| {
        name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && name.chars().all(|other| other.is_alphanumeric() || matches!(other, '_' | '-'))
    };
    let mut text = CompactString::default();
    for key in path {
        match key {
            Key::Name(name) if is_identifier(name) => {
                if !text.is_empty() {
                    text.push('.');
                }
                text.push_str(name);
            }
            other => {
                let _ = write!(text, "{other}");
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_survive_writing_and_reading() {
        for key in [Key::Index(12), "a.b c".into(), "say \"]\"\\\n\u{1b}é".into()] {
            assert_eq!(Key::parse_bracketed(&format!("{key}.id")), Some((key, ".id")));
        }
    }

    #[test]
    fn paths_quote_only_what_needs_it() {
        let path = ["rule".into(), Key::Index(0), "tags".into(), "app/name".into()];
        assert_eq!(path_text(&path), r#"rule[0].tags["app/name"]"#);
    }
}
