//! Checks sources against the outline in plan JSON: the files may have changed since the plan was made.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use crate::plan::config::{Argument, Body, Meta};
use crate::plan::expr::{Block, Expr, Kind};

pub fn block_differs(source: (&Body, &Meta), outline: (&Body, &Meta)) -> bool {
    let differs = |source: Option<&Argument>, outline: Option<&Argument>| match (source, outline) {
        (Some(source), Some(outline)) => expression_differs(&source.expr, &outline.expr),
        // The outline omits `dynamic` blocks, and nested blocks written as attributes or in JSON.
        (Some(source), None) => {
            !matches!(source.expr.kind, Kind::Blocks(_) | Kind::List(_) | Kind::Object(_))
        }
        (None, outline) => outline.is_some(),
    };
    let names = source.0.keys().chain(outline.0.keys());
    names.into_iter().any(|name| differs(source.0.get(name), outline.0.get(name)))
        || repeaters_differ(source.1, outline.1)
}

/// The outline omits a `count` or `for_each` that names nothing.
fn repeaters_differ(source: &Meta, outline: &Meta) -> bool {
    let [source, outline] = [source, outline].map(|it| it.count.as_ref().or(it.for_each.as_ref()));
    let [source, outline] = objects_named([source, outline].map(|it| it.map(|it| &it.expr)));
    source != outline
}

/// Only where that is sure, since one difference sets all the sources aside.
pub fn expression_differs(source: &Expr, outline: &Expr) -> bool {
    if let (Kind::Constant(source), Kind::Constant(outline)) = (&source.kind, &outline.kind) {
        // Numbers, the line ends of heredocs and the escapes of JSON syntax have several spellings.
        let is_plain = |text: &&str| !text.contains(['\n', '{']);
        let texts = source.as_str().filter(is_plain).zip(outline.as_str().filter(is_plain));
        return texts.is_some_and(|(source, outline)| !source.nfc().eq(outline.nfc()));
    }
    let has_blocks = [source, outline].iter().any(|it| matches!(it.kind, Kind::Blocks(_)));
    let [source, outline] = objects_named([Some(source), Some(outline)]);
    if has_blocks { !outline.is_subset(&source) } else { source != outline }
}

/// The variables, locals, modules and resources that each expression names. A name that a `for`
/// binds in either may mean anything.
fn objects_named(exprs: [Option<&Expr>; 2]) -> [BTreeSet<Vec<&str>>; 2] {
    let mut bound = vec!["path", "terraform", "tofu", "self", "each", "count"];
    let named = exprs.map(|expr| {
        let mut named = BTreeSet::new();
        expr.into_iter().for_each(|expr| {
            expr.walk(&mut |part| match &part.kind {
                Kind::For(each) => bound
                    .extend(each.key_name.as_deref().into_iter().chain([each.value_name.as_str()])),
                Kind::Blocks(blocks) => {
                    bound.extend(blocks.iter().filter_map(|block| match block {
                        Block::Dynamic { iterator, .. } => Some(iterator.as_str()),
                        Block::Static(_) => None,
                    }))
                }
                _ => named.extend(object_named(part)),
            })
        });
        named
    });
    named.map(|named| {
        let free = named.into_iter().filter(|names| !bound.contains(&names[0]));
        free.map(|names| names.strip_prefix(&["resource"]).unwrap_or(&names).into()).collect()
    })
}

fn object_named(expr: &Expr) -> Option<Vec<&str>> {
    let mut names = expr.reference();
    names.truncate(if matches!(names[..], ["data" | "ephemeral" | "resource", ..]) {
        3
    } else {
        2
    });
    (names.len() > 1).then_some(names)
}
