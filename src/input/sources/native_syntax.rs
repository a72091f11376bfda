//! Parses `.tf` and `.tofu` files.

use std::ops::Range;

use compact_str::CompactString;

use super::accepts::Accepts;
use super::excerpts::Excerpts;
use super::hcl::{Cursor, Fault, Parsed};
use super::syntax::{SourceBlock, SyntaxError};
use crate::plan::Value;
use crate::plan::config::{Argument, Body};
use crate::plan::expr::{Expr, Kind};

pub fn parse(excerpts: &Excerpts) -> Result<Vec<SourceBlock>, SyntaxError> {
    file(excerpts).map(|(_, blocks)| blocks)
}

/// The assignments of a `.tfvars` file.
pub fn parse_values(excerpts: &Excerpts) -> Result<Body, SyntaxError> {
    file(excerpts).map(|(arguments, _)| arguments)
}

/// The text of a file that `templatefile` runs. `None` if it is no template, or nests too deep.
pub fn parse_template(text: &str) -> Option<Expr> {
    let excerpts = Excerpts::new("", text);
    Cursor::new(text, &|bytes| excerpts.span(bytes)).lone_template().ok()
}

/// Its arguments and its blocks.
pub fn file(excerpts: &Excerpts) -> Result<(Body, Vec<SourceBlock>), SyntaxError> {
    let place = |bytes| excerpts.span(bytes);
    let mut cursor = Cursor::new(excerpts.text(), &place);
    let parsed = body(&mut cursor, excerpts, None)
        .and_then(|body| if cursor.rest().is_empty() { Ok(body) } else { cursor.unexpected() });
    parsed.map_err(|fault| match fault {
        Fault::Unexpected(at) => SyntaxError::AtLine(excerpts.span(at..at).first_line as usize),
        Fault::TooDeep => SyntaxError::TooDeep,
    })
}

/// Up to a closing brace, or the end. Comments are those of `outer`, the block that it is in.
/// At the top of a file, they are of the block that ends on their line, or else of the next.
fn body(
    cursor: &mut Cursor,
    excerpts: &Excerpts,
    mut outer: Option<&mut Accepts>,
) -> Parsed<(Body, Vec<SourceBlock>)> {
    let (mut arguments, mut blocks) = (Body::new(), Vec::<SourceBlock>::new());
    let mut gap = cursor.at;
    loop {
        let start = cursor.skip_lines();
        let mut accepts = Accepts::within(gap..start, excerpts);
        match (&mut outer, blocks.last_mut()) {
            (Some(outer), _) => outer.take_from(&mut accepts, |_| true),
            (None, Some(last)) => {
                last.accepts.take_from(&mut accepts, |it| it.line == last.span.last_line as usize)
            }
            (None, None) => {}
        }
        if cursor.rest().is_empty() || cursor.rest().starts_with('}') {
            if let Some(last) = blocks.last_mut() {
                last.accepts.stray.extend(accepts.all());
            }
            return Ok((arguments, blocks));
        }
        cursor.next_sibling();
        let name = cursor.name()?;
        if cursor.take("=") {
            let argument = argument(cursor.expression()?, start..cursor.at, excerpts);
            if arguments.insert(name.into(), argument).is_some() {
                return Err(Fault::Unexpected(start));
            }
        } else {
            let mut block = block(name, start, cursor, excerpts, accepts)?;
            outer.iter_mut().for_each(|outer| outer.take_from(&mut block.accepts, |_| true));
            blocks.push(block);
        }
        gap = cursor.at;
        if !cursor.is_at_line_end() && !cursor.peek().starts_with('}') {
            return cursor.unexpected();
        }
    }
}

fn argument(expr: Expr, bytes: Range<usize>, excerpts: &Excerpts) -> Argument {
    Argument { expr, source: Some(excerpts.at(bytes)) }
}

fn block(
    kind: &str,
    start: usize,
    cursor: &mut Cursor,
    excerpts: &Excerpts,
    mut accepts: Accepts,
) -> Parsed<SourceBlock> {
    let mut labels = Vec::new();
    while !cursor.take("{") {
        labels.push(label(cursor)?);
    }
    let (arguments, blocks) =
        cursor.nested(false, |inner| body(inner, excerpts, Some(&mut accepts)))?;
    cursor.expect("}")?;
    let entries = match arguments.get("replace_triggered_by").map(|list| &list.expr.kind) {
        Some(Kind::List(entries)) => &entries[..],
        _ => &[],
    };
    let entry =
        |it: &Expr| argument(it.clone(), it.span.start as usize..it.span.end as usize, excerpts);
    Ok(SourceBlock {
        kind: kind.into(),
        labels,
        source: excerpts.at(start..cursor.at),
        span: excerpts.span(start..cursor.at),
        is_absent: false,
        entries: entries.iter().map(entry).collect(),
        arguments,
        blocks,
        accepts,
    })
}

fn label(cursor: &mut Cursor) -> Parsed<CompactString> {
    cursor.skip_blanks();
    if !cursor.rest().starts_with('"') {
        return cursor.name().map(Into::into);
    }
    match cursor.quoted()?.kind {
        Kind::Constant(Value::String(label)) => Ok(label),
        _ => cursor.unexpected(),
    }
}
