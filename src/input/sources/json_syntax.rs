//! Parses `.tf.json` and `.tofu.json` files.

use std::collections::BTreeMap;
use std::ops::Range;

use compact_str::CompactString;
use serde_json::value::RawValue;

use super::excerpts::Excerpts;
use super::hcl::Cursor;
use super::syntax::{SourceBlock, SyntaxError};
use crate::input::json::parse_value;
use crate::plan::Value;
use crate::plan::config::{Argument, Body};
use crate::plan::expr::{Expr, Kind, SourceSpan};

pub fn parse(excerpts: &Excerpts) -> Result<Vec<SourceBlock>, SyntaxError> {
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

/// The assignments of a `.tfvars.json` file, whose strings are no templates.
pub fn parse_values(excerpts: &Excerpts) -> Result<Body, SyntaxError> {
    let text = excerpts.text();
    serde_json::from_str::<Value>(text).map_err(|error| SyntaxError::AtLine(error.line()))?;
    Ok(block("variable values", Vec::new(), text, excerpts).arguments)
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
    blocks: &mut Vec<SourceBlock>,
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
fn block(kind: &str, labels: Vec<CompactString>, json: &str, excerpts: &Excerpts) -> SourceBlock {
    let source = excerpts.at(span(json, excerpts));
    let mut block = SourceBlock {
        accepts: Default::default(),
        kind: kind.into(),
        labels,
        source,
        span: excerpts.span(span(json, excerpts)),
        is_absent: false,
        arguments: Default::default(),
        blocks: Vec::new(),
        entries: Vec::new(),
    };
    for (name, member) in members(json) {
        let argument = |json: &str, read: fn(&str, SourceSpan) -> Expr| Argument {
            expr: expression(json, read, excerpts),
            source: Some(excerpts.at(span(json, excerpts))),
        };
        let as_text = |text: &str, span| Expr { kind: Kind::Constant(text.into()), span };
        let read = match (kind, name.as_str()) {
            ("variable values", _) => as_text,
            ("resource" | "data" | "module", "lifecycle")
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
            ("variable", _) => as_text,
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

/// The parts of a string have its span, and a key has that of its value.
fn expression(json: &str, read: fn(&str, SourceSpan) -> Expr, excerpts: &Excerpts) -> Expr {
    let (part, span) =
        (|it: &RawValue| expression(it.get(), read, excerpts), excerpts.span(span(json, excerpts)));
    let kind = match json.as_bytes().first() {
        Some(b'[') => Kind::List(elements(json).into_iter().flatten().map(part).collect()),
        Some(b'{') => {
            let members: BTreeMap<CompactString, &RawValue> =
                serde_json::from_str(json).unwrap_or_default();
            let parts = members.into_iter().map(|(name, member)| (name, part(member)));
            Kind::Object(parts.map(|(name, value)| (read(&name, value.span), value)).collect())
        }
        _ => match parse_value(json).unwrap_or_default() {
            Value::String(text) => return read(&text, span),
            other => Kind::Constant(other),
        },
    };
    Expr { kind, span }
}

fn as_template(text: &str, span: SourceSpan) -> Expr {
    // A name that resolves to nothing, so that whatever uses it falls back to deduction.
    let unreadable = || Expr { kind: Kind::Name(CompactString::default()), span };
    Cursor::new(text, &|_| span).lone_template().unwrap_or_else(|_| unreadable())
}

fn as_expression(text: &str, span: SourceSpan) -> Expr {
    Cursor::new(text, &|_| span).lone_expression().unwrap_or_else(|_| as_template(text, span))
}
