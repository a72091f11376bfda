//! Cuts a string, a heredoc or a template file into text, interpolations and directives.

use std::ops::Range;

use compact_str::CompactString;

use super::cursor::{Cursor, ParseExpression, Parsed};
use crate::plan::expr::Expr;

/// What ends a template.
#[derive(Clone, Copy, PartialEq)]
pub enum TemplateEnd<'a> {
    Quote,
    /// A line with only this on it.
    Marker(&'a str),
    File,
}

pub struct TemplatePiece {
    pub kind: PieceKind,
    pub bytes: Range<usize>,
}

pub enum PieceKind {
    /// Outside quotes, one line at most: `~` strips no further.
    Text(String),
    Inserted(Expr),
    If(Expr),
    Else,
    EndIf,
    For(Option<CompactString>, CompactString, Expr),
    EndFor,
}

impl Cursor<'_> {
    /// Moves past the end too.
    pub(super) fn pieces(
        &mut self,
        end: TemplateEnd,
        expression: ParseExpression,
    ) -> Parsed<Vec<TemplatePiece>> {
        let (mut pieces, mut strips_next, mut is_line_start) =
            (Vec::<TemplatePiece>::new(), false, true);
        while !self.take_end(end, is_line_start)? {
            let start = self.at;
            let kind = if let [opening @ (b'$' | b'%'), b'{', rest @ ..] = self.rest().as_bytes() {
                let strips = rest.first() == Some(&b'~');
                if strips
                    && let Some(TemplatePiece { kind: PieceKind::Text(text), .. }) =
                        pieces.last_mut()
                {
                    text.truncate(text.trim_end().len());
                }
                self.at += 2 + usize::from(strips);
                self.next_sibling();
                let kind;
                (kind, strips_next) =
                    self.nested(true, |inner| inner.braced(*opening == b'%', expression))?;
                is_line_start = false;
                kind
            } else {
                let text = self.text(end)?;
                is_line_start = text.ends_with('\n');
                PieceKind::Text(if std::mem::take(&mut strips_next) {
                    text.trim_start().into()
                } else {
                    text
                })
            };
            pieces.push(TemplatePiece { kind, bytes: start..self.at });
        }
        Ok(pieces)
    }

    fn take_end(&mut self, end: TemplateEnd, is_line_start: bool) -> Parsed<bool> {
        let rest = self.rest();
        let ending = match end {
            TemplateEnd::File => return Ok(rest.is_empty()),
            _ if rest.is_empty() => return self.unexpected(),
            TemplateEnd::Quote => rest.starts_with('"').then_some(1),
            TemplateEnd::Marker(marker) if is_line_start => {
                rest.lines().next().filter(|line| line.trim() == marker).map(str::len)
            }
            TemplateEnd::Marker(_) => None,
        };
        self.at += ending.unwrap_or(0);
        Ok(ending.is_some())
    }

    /// From after `${` or `%{`. Says too whether it strips what follows.
    fn braced(
        &mut self,
        is_directive: bool,
        expression: ParseExpression,
    ) -> Parsed<(PieceKind, bool)> {
        let kind = match is_directive.then(|| self.name()).transpose()? {
            None => PieceKind::Inserted(expression(self)?),
            Some("if") => PieceKind::If(expression(self)?),
            Some("else") => PieceKind::Else,
            Some("endif") => PieceKind::EndIf,
            Some("for") => self
                .for_head(expression)
                .map(|(key, value, all)| PieceKind::For(key, value, all))?,
            Some("endfor") => PieceKind::EndFor,
            Some(_) => return self.unexpected(),
        };
        let strips = self.take("~}");
        if strips { Ok((kind, true)) } else { self.expect("}").map(|()| (kind, false)) }
    }

    /// From after `for`: the names of the key and the value, and the collection.
    pub(super) fn for_head(
        &mut self,
        expression: ParseExpression,
    ) -> Parsed<(Option<CompactString>, CompactString, Expr)> {
        let first = self.name()?.into();
        let (key, value) =
            if self.take(",") { (Some(first), self.name()?.into()) } else { (None, first) };
        if self.take_keyword("in") {
            Ok((key, value, expression(self)?))
        } else {
            self.unexpected()
        }
    }

    fn text(&mut self, end: TemplateEnd) -> Parsed<String> {
        let mut text = String::new();
        while let Some(character) = self.rest().chars().next() {
            match (self.rest().as_bytes(), end == TemplateEnd::Quote) {
                ([b'$' | b'%', b'{', ..], _) | ([b'"', ..], true) => break,
                ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => {
                    text.extend([character, '{']);
                    self.at += 3;
                }
                // Terraform's scanner ends a piece of text here, which stops a later `~`.
                ([b'$' | b'%', blank @ (b' ' | b'\t' | b'\r'), b'\n' | b'\r', ..], false) => {
                    text.extend([character, char::from(*blank)]);
                    self.at += 2;
                    break;
                }
                ([b'\n' | b'\r', ..], true) => return self.unexpected(),
                ([b'\\', ..], true) => text.push(self.escape()?),
                _ => {
                    text.push(character);
                    self.at += character.len_utf8();
                    if character == '\n' {
                        break;
                    }
                }
            }
        }
        Ok(text)
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = self.rest();
        let coded = |length: usize| {
            let digits = rest.get(2..length).filter(|digits| !digits.starts_with('+'))?;
            Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length))
        };
        let escaped = match rest.as_bytes().get(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(&mark @ (b'"' | b'\\')) => Some((mark.into(), 2)),
            Some(b'u') => coded(6),
            Some(b'U') => coded(10),
            _ => None,
        };
        let Some((character, length)) = escaped else { return self.unexpected() };
        self.at += length;
        Ok(character)
    }
}

/// Takes away the indentation that all lines of a `<<-` heredoc share. Blank lines stay as they
/// are, and a line whose break was stripped runs on.
pub fn dedent(pieces: &mut [TemplatePiece]) {
    let (mut least, mut is_line_start, mut lines) = (usize::MAX, true, Vec::new());
    for piece in pieces {
        let PieceKind::Text(text) = &mut piece.kind else {
            least = if std::mem::take(&mut is_line_start) { 0 } else { least };
            continue;
        };
        let ends_line = text.ends_with('\n');
        if is_line_start && !(ends_line && text.trim().is_empty()) {
            least = least.min(text.chars().take_while(|it| it.is_whitespace()).count());
            lines.push(text);
        }
        is_line_start = ends_line;
    }
    for line in lines {
        line.drain(..line.chars().take(least).map(char::len_utf8).sum::<usize>());
    }
}
