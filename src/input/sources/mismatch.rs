//! Checks sources against the outline in plan JSON: the files may have changed since the plan was made.

use std::collections::BTreeSet;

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
        || repeater(source.1) != repeater(outline.1)
}

/// What a block's `count` or `for_each` names. The outline omits one that names nothing.
fn repeater(meta: &Meta) -> BTreeSet<Vec<&str>> {
    meta.count
        .iter()
        .chain(&meta.for_each)
        .flat_map(|argument| objects_named(&argument.expr))
        .collect()
}

pub fn expression_differs(source: &Expr, outline: &Expr) -> bool {
    match (&source.kind, &outline.kind) {
        // Numbers, and the line ends of heredocs, have several spellings.
        (Kind::Constant(source), Kind::Constant(outline)) => {
            source.as_str().zip(outline.as_str()).is_some_and(|(a, b)| a != b && !a.contains('\n'))
        }
        (_, Kind::Blocks(_)) | (Kind::Blocks(_), _) => {
            !objects_named(outline).is_subset(&objects_named(source))
        }
        _ => objects_named(source) != objects_named(outline),
    }
}

/// The variables, locals, modules and resources that an expression names.
fn objects_named(expr: &Expr) -> BTreeSet<Vec<&str>> {
    let (mut named, mut bound) =
        (BTreeSet::new(), vec!["path", "terraform", "tofu", "self", "each", "count"]);
    expr.walk(&mut |part| match &part.kind {
        Kind::For(each) => {
            bound.extend(each.key_name.as_deref().into_iter().chain([each.value_name.as_str()]))
        }
        Kind::Blocks(blocks) => bound.extend(blocks.iter().filter_map(|block| match block {
            Block::Dynamic { iterator, .. } => Some(iterator.as_str()),
            Block::Static(_) => None,
        })),
        _ => {
            let mut names = part.reference();
            names.truncate(if names.first() == Some(&"data") { 3 } else { 2 });
            named.extend((names.len() > 1).then_some(names));
        }
    });
    named.retain(|names| !bound.contains(&names[0]));
    named
}
