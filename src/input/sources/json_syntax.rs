//! Parses `.tf.json` and `.tofu.json` files.

use std::collections::BTreeMap;
use std::ops::Range;

use compact_str::CompactString;
use serde_json::value::RawValue;

use super::expression::{template, translate};
use super::nesting::is_too_deep;
use super::syntax::{Block, Excerpts, SyntaxError};
use crate::input::json::parse_value;
use crate::plan::Value;
use crate::plan::config::Argument;
use crate::plan::expr::Expr;

pub fn parse(excerpts: &Excerpts) -> Result<Vec<Block>, SyntaxError> {
    let text = excerpts.text();
    serde_json::from_str::<Value>(text).map_err(|error| SyntaxError::AtLine(error.line()))?;
    let mut blocks = Vec::new();
    for (kind, content) in members(text) {
        let labels = match kind.as_str() {
            "resource" | "data" => 2,
            "module" | "variable" | "output" => 1,
            "locals" => 0,
            _ => continue,
        };
        collect(&kind, Vec::new(), labels, content.get(), excerpts, &mut blocks);
    }
    Ok(blocks)
}

fn members(json: &str) -> impl Iterator<Item = (CompactString, &RawValue)> {
    let members: BTreeMap<CompactString, &RawValue> =
        serde_json::from_str(json).unwrap_or_default();
    members.into_iter().filter(|(name, _)| name != "//")
}

fn elements(json: &str) -> Option<Vec<&RawValue>> {
    serde_json::from_str(json).ok()
}

/// Where a piece that was borrowed from the file lies in it.
fn span(piece: &str, excerpts: &Excerpts) -> Range<usize> {
    let start = piece.as_ptr().addr() - excerpts.text().as_ptr().addr();
    start..start + piece.len()
}

/// Each label is a level of object, and any level may be a list of several.
fn collect(
    kind: &str,
    labels: Vec<CompactString>,
    wanted: usize,
    json: &str,
    excerpts: &Excerpts,
    blocks: &mut Vec<Block>,
) {
    if let Some(several) = elements(json) {
        several
            .into_iter()
            .for_each(|one| collect(kind, labels.clone(), wanted, one.get(), excerpts, blocks));
    } else if labels.len() < wanted {
        for (label, inner) in members(json) {
            collect(kind, [&labels[..], &[label]].concat(), wanted, inner.get(), excerpts, blocks);
        }
    } else {
        blocks.push(block(kind, labels, json, excerpts));
    }
}

/// Only a provider's schema tells its nested blocks from objects, so they are read as objects.
fn block(kind: &str, labels: Vec<CompactString>, json: &str, excerpts: &Excerpts) -> Block {
    let source = excerpts.at(span(json, excerpts));
    let mut block = Block {
        kind: kind.into(),
        labels,
        source,
        arguments: Default::default(),
        blocks: Vec::new(),
        entries: Vec::new(),
    };
    for (name, member) in members(json) {
        let argument = |json: &str, read: fn(&str) -> Expr| Argument {
            expr: expression(&parse_value(json).unwrap_or_default(), read),
            source: Some(excerpts.at(span(json, excerpts))),
        };
        let read = match (kind, name.as_str()) {
            ("resource" | "data", "lifecycle")
            | ("dynamic", "content")
            | ("resource" | "data" | "content", "dynamic") => {
                collect(
                    &name,
                    Vec::new(),
                    usize::from(name == "dynamic"),
                    member.get(),
                    excerpts,
                    &mut block.blocks,
                );
                continue;
            }
            ("lifecycle", _)
            | (_, "depends_on")
            | ("variable", "type")
            | ("dynamic", "iterator") => as_expression,
            ("variable", _) => |text: &str| Expr::Constant(text.into()),
            _ => as_template,
        };
        if name == "replace_triggered_by" {
            block.entries = elements(member.get())
                .into_iter()
                .flatten()
                .map(|entry| argument(entry.get(), read))
                .collect();
        }
        block.arguments.insert(name, argument(member.get(), read));
    }
    block
}

fn expression(json: &Value, read: fn(&str) -> Expr) -> Expr {
    match json {
        Value::String(text) => read(text),
        Value::List(items) => Expr::List(items.iter().map(|item| expression(item, read)).collect()),
        Value::Object(members) => Expr::Object(
            members.iter().map(|(name, member)| (read(name), expression(member, read))).collect(),
        ),
        other => Expr::Constant(other.clone()),
    }
}

/// A name that resolves to nothing, so that whatever uses it falls back to deduction.
fn unreadable() -> Expr {
    Expr::Name(CompactString::default())
}

fn as_template(text: &str) -> Expr {
    let parsed = (!is_too_deep(text, true)).then(|| hcl_edit::parser::parse_template(text).ok());
    parsed.flatten().map_or_else(unreadable, |parsed| template(&parsed))
}

fn as_expression(text: &str) -> Expr {
    let parsed = (!is_too_deep(text, false)).then(|| hcl_edit::parser::parse_expr(text).ok());
    parsed.flatten().map_or_else(|| as_template(text), |parsed| translate(&parsed))
}
