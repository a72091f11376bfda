//! Strings, heredocs and template files. A directive becomes the expression that does the same.

use std::iter::Peekable;
use std::ops::Range;

use super::cursor::{Cursor, Fault, ParseExpression, Parsed, call, leading_name};
use super::text::{PieceKind, TemplateEnd, TemplatePiece, dedent};
use crate::plan::Value;
use crate::plan::expr::{Expr, For, Kind};

type Pieces = Peekable<std::vec::IntoIter<TemplatePiece>>;

impl Cursor<'_> {
    pub(super) fn quoted_template(&mut self, expression: ParseExpression) -> Parsed<Expr> {
        let start = self.at;
        self.at += 1;
        self.template(start, TemplateEnd::Quote, false, expression)
    }

    pub(super) fn heredoc(&mut self, expression: ParseExpression) -> Parsed<Expr> {
        let (start, is_indented) = (self.at, self.rest().starts_with("<<-"));
        self.at += 2 + usize::from(is_indented);
        let marker = leading_name(self.rest());
        self.at += marker.len();
        let line_break = ["\n", "\r\n"].into_iter().find(|it| self.rest().starts_with(it));
        let Some(line_break) = line_break.filter(|_| !marker.is_empty()) else {
            return self.unexpected();
        };
        self.at += line_break.len();
        self.template(start, TemplateEnd::Marker(marker), is_indented, expression)
    }

    pub(super) fn template_file(&mut self, expression: ParseExpression) -> Parsed<Expr> {
        self.template(self.at, TemplateEnd::File, false, expression)
    }

    fn template(
        &mut self,
        start: usize,
        end: TemplateEnd,
        is_indented: bool,
        expression: ParseExpression,
    ) -> Parsed<Expr> {
        let mut pieces = self.deeper(|inner| inner.pieces(end, expression))?;
        if is_indented {
            dedent(&mut pieces);
        }
        let is_lone = matches!(pieces[..], [TemplatePiece { kind: PieceKind::Inserted(_), .. }]);
        let mut pieces = pieces.into_iter().peekable();
        let mut parts = self.parts(&mut pieces)?;
        match pieces.next() {
            Some(stray) => Err(Fault::Unexpected(stray.bytes.start)),
            // A lone interpolation gives its value as it is.
            None if is_lone => Ok(parts.remove(0)),
            None => Ok(self.joined(parts, start..self.at)),
        }
    }

    fn joined(&self, mut parts: Vec<Expr>, bytes: Range<usize>) -> Expr {
        let kind = match &parts[..] {
            [] => Kind::Constant("".into()),
            [Expr { kind: Kind::Constant(Value::String(_)), .. }] => parts.remove(0).kind,
            _ => Kind::Template(parts),
        };
        self.expr(kind, bytes)
    }

    /// Up to the directive that ends or divides the one around.
    fn parts(&mut self, pieces: &mut Pieces) -> Parsed<Vec<Expr>> {
        let is_inner = |piece: &TemplatePiece| {
            !matches!(piece.kind, PieceKind::Else | PieceKind::EndIf | PieceKind::EndFor)
        };
        let mut parts = Vec::new();
        while let Some(TemplatePiece { kind, mut bytes }) = pieces.next_if(is_inner) {
            parts.push(match kind {
                PieceKind::Inserted(expr) => expr,
                PieceKind::Text(mut text) => {
                    while let Some(TemplatePiece { kind: PieceKind::Text(more), bytes: next }) =
                        pieces.peek()
                    {
                        text.push_str(more);
                        bytes.end = next.end;
                        pieces.next();
                    }
                    self.expr(Kind::Constant(text.as_str().into()), bytes)
                }
                opening => self.deeper(|inner| inner.directive(opening, bytes, pieces))?,
            });
        }
        Ok(parts)
    }

    fn directive(
        &mut self,
        opening: PieceKind,
        bytes: Range<usize>,
        pieces: &mut Pieces,
    ) -> Parsed<Expr> {
        let (body, closing) = self.branch(bytes.end, pieces)?;
        let nothing = |at: &Range<usize>| self.joined(Vec::new(), at.clone());
        let (kind, end) = match (opening, closing.kind) {
            (PieceKind::If(condition), PieceKind::EndIf) => (
                Kind::Conditional([condition, body, nothing(&closing.bytes)].into()),
                closing.bytes.end,
            ),
            (PieceKind::If(condition), PieceKind::Else) => {
                match self.branch(closing.bytes.end, pieces)? {
                    (otherwise, TemplatePiece { kind: PieceKind::EndIf, bytes }) => {
                        (Kind::Conditional([condition, body, otherwise].into()), bytes.end)
                    }
                    (_, stray) => return Err(Fault::Unexpected(stray.bytes.start)),
                }
            }
            (PieceKind::For(key_name, value_name, collection), PieceKind::EndFor) => {
                let (key, condition) = (None, None);
                let each = For {
                    key_name,
                    value_name,
                    collection,
                    key,
                    value: body,
                    grouped: false,
                    condition,
                };
                let each = self.expr(Kind::For(each.into()), bytes.start..closing.bytes.end);
                (call("join", vec![nothing(&bytes), each]), closing.bytes.end)
            }
            _ => return Err(Fault::Unexpected(closing.bytes.start)),
        };
        Ok(self.expr(kind, bytes.start..end))
    }

    /// The text within a directive, and the piece that ends it.
    fn branch(&mut self, start: usize, pieces: &mut Pieces) -> Parsed<(Expr, TemplatePiece)> {
        let parts = self.parts(pieces)?;
        let closing = pieces.next().ok_or(Fault::Unexpected(start))?;
        Ok((self.joined(parts, start..closing.bytes.start), closing))
    }
}
