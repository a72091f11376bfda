//! Undoes the escapes and line folds under which a secret may travel, and remembers the way back.

use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Escaping {
    /// As in JSON, YAML and shells, with their continued lines.
    Backslash,
    /// As in URLs.
    Percent,
    /// As in XML.
    Entity,
    /// YAML breaks a long line at a space.
    Fold,
}

pub struct Unescaped {
    pub bytes: Vec<u8>,
    /// Where each byte came from, and then the end of the text.
    origins: Vec<usize>,
}

impl Unescaped {
    pub fn origin(&self, range: Range<usize>) -> Range<usize> {
        self.origins[range.start]..self.origins[range.end]
    }
}

const ENTITIES: [(&str, char); 5] =
    [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\'')];
const MAX_ENTITY: usize = "&#x10FFFF;".len();

impl Escaping {
    pub const OF_CHARACTERS: [Self; 3] = [Self::Backslash, Self::Percent, Self::Entity];

    /// `None` if the text has no such escape.
    pub fn undo(self, text: &[u8]) -> Option<Unescaped> {
        let lead = match self {
            Self::Backslash => b'\\',
            Self::Percent => b'%',
            Self::Entity => b'&',
            Self::Fold => b'\n',
        };
        memchr::memchr_iter(lead, text).find_map(|at| self.first(&text[at..]))?;
        let (mut bytes, mut origins, mut at) = (Vec::new(), Vec::new(), 0);
        while at < text.len() {
            let found = (text[at] == lead).then(|| self.first(&text[at..])).flatten();
            match (self, found) {
                (Self::Percent, Some((Some(byte), _))) => bytes.push(byte as u8),
                (_, Some((Some(one), _))) => bytes.extend(one.encode_utf8(&mut [0; 4]).bytes()),
                (_, Some((None, _))) => {}
                (_, None) => bytes.push(text[at]),
            }
            origins.resize(bytes.len(), at);
            at += found.map_or(1, |(_, length)| length);
        }
        origins.push(text.len());
        Some(Unescaped { bytes, origins })
    }

    /// What the escape at the start of `text` stands for, if for anything, and its length.
    fn first(self, text: &[u8]) -> Option<(Option<char>, usize)> {
        let code = |digits: Range<usize>, radix| {
            let number = u32::from_str_radix(str::from_utf8(text.get(digits)?).ok()?, radix);
            char::from_u32(number.ok()?)
        };
        let indented = || text.len() - text[1..].trim_ascii_start().len();
        let (character, length) = match (self, text) {
            (Self::Percent, _) => (code(1..3, 16)?, 3),
            (Self::Fold, _) => (' ', indented()),
            (Self::Backslash, [_, b'\n' | b'\r', ..]) => return Some((None, indented())),
            (Self::Backslash, [_, b'u', ..]) => (code(2..6, 16)?, 6),
            (Self::Backslash, [_, b'n', ..]) => ('\n', 2),
            (Self::Backslash, [_, b'r', ..]) => ('\r', 2),
            (Self::Backslash, [_, b't', ..]) => ('\t', 2),
            (Self::Backslash, [_, own, ..]) if own.is_ascii_punctuation() || *own == b' ' => {
                (char::from(*own), 2)
            }
            (Self::Backslash, _) => return None,
            (Self::Entity, _) => {
                let end = text.iter().take(MAX_ENTITY).position(|byte| *byte == b';')?;
                let character = match &text[1..end] {
                    [b'#', b'x', ..] => code(3..end, 16)?,
                    [b'#', ..] => code(2..end, 10)?,
                    name => ENTITIES.iter().find(|(known, _)| known.as_bytes() == name)?.1,
                };
                (character, end + 1)
            }
        };
        Some((Some(character), length))
    }
}

/// How YAML, SQL, PowerShell, shells and Compose write a sign that would mean something to them.
const QUOTINGS: [(&str, &str); 5] =
    [("'", "''"), ("'", r"'\''"), ("'", r#"'"'"'"#), ("\"", "\"\""), ("$", "$$")];

pub fn quoted_forms(secret: &str) -> impl Iterator<Item = String> {
    let applies = QUOTINGS.into_iter().filter(|(sign, _)| secret.contains(sign));
    applies.map(|(sign, form)| secret.replace(sign, form))
}

/// What `text` may have been before it was escaped or quoted, up to twice.
pub fn plain_forms(text: &str) -> Vec<String> {
    let once = |text: &str| -> Vec<String> {
        let undone =
            Escaping::OF_CHARACTERS.into_iter().filter_map(|one| one.undo(text.as_bytes()));
        let applies = QUOTINGS.into_iter().filter(|(_, form)| text.contains(form));
        (undone.map(|plain| String::from_utf8_lossy(&plain.bytes).into()))
            .chain(applies.map(|(sign, form)| text.replace(form, sign)))
            .collect()
    };
    once(text).into_iter().flat_map(|form| once(&form).into_iter().chain([form])).collect()
}
