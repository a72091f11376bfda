//! Parses `.tf` and `.tofu` files.

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use hcl_edit::structure::{self, Body};

use super::expression::{template, translate};
use super::nesting::is_too_deep;
use super::syntax::{Block, Excerpts, SyntaxError};
use crate::plan::config::{self, Argument};
use crate::plan::expr::Expr;

pub fn parse(excerpts: &Excerpts) -> Result<Vec<Block>, SyntaxError> {
    Ok(blocks(&parse_body(excerpts)?, excerpts))
}

/// The assignments of a `.tfvars` file.
pub fn parse_values(excerpts: &Excerpts) -> Result<config::Body, SyntaxError> {
    let assignment = |attribute: &structure::Attribute| {
        let expr = translate(&attribute.value, &|bytes| excerpts.span(bytes));
        let source = Some(excerpts.at(attribute.span().unwrap_or_default()));
        (attribute.key.as_str().into(), Argument { expr, source })
    };
    Ok(parse_body(excerpts)?.attributes().map(assignment).collect())
}

fn parse_body(excerpts: &Excerpts) -> Result<Body, SyntaxError> {
    if is_too_deep(excerpts.text(), false) {
        return Err(SyntaxError::TooDeep);
    }
    hcl_edit::parser::parse_body(excerpts.text())
        .map_err(|error| SyntaxError::AtLine(error.location().line()))
}

/// The text of a file that `templatefile` runs. `None` if it is no template, or nests too deep.
pub fn parse_template(text: &str) -> Option<Expr> {
    let parsed =
        (!is_too_deep(text, true)).then(|| hcl_edit::parser::parse_template(text).ok())??;
    let excerpts = Excerpts::new("", text);
    Some(template(&parsed, &|bytes| excerpts.span(bytes)))
}

fn blocks(body: &Body, excerpts: &Excerpts) -> Vec<Block> {
    body.blocks().map(|nested| block(nested, excerpts)).collect()
}

fn block(parsed: &structure::Block, excerpts: &Excerpts) -> Block {
    let mut block = Block {
        kind: parsed.ident.as_str().into(),
        labels: parsed.labels.iter().map(|label| label.as_str().into()).collect(),
        source: excerpts.at(parsed.span().unwrap_or_default()),
        span: excerpts.span(parsed.span().unwrap_or_default()),
        arguments: Default::default(),
        blocks: blocks(&parsed.body, excerpts),
        entries: Vec::new(),
    };
    let argument = |value, span: Option<_>| Argument {
        expr: translate(value, &|bytes| excerpts.span(bytes)),
        source: Some(excerpts.at(span.unwrap_or_default())),
    };
    for attribute in parsed.body.attributes() {
        block
            .arguments
            .insert(attribute.key.as_str().into(), argument(&attribute.value, attribute.span()));
        if let ("replace_triggered_by", Expression::Array(entries)) =
            (attribute.key.as_str(), &attribute.value)
        {
            block.entries = entries.iter().map(|entry| argument(entry, entry.span())).collect();
        }
    }
    block
}
