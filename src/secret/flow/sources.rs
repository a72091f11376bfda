//! Turns the secret literals of expressions into what their excerpts may show.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::{self, Scopes};
use super::walk::Secret;
use crate::plan::config::{Argument, Source};
use crate::plan::expr::{Block, Expr, Kind};
use crate::secret::excerpt::Veil;

pub fn veil(scopes: &Scopes, secret: &Secret, veils: &mut FxHashMap<Source, Veil>) {
    for &module in &scopes.modules {
        // A block's first line may be all of it, with parts that are never read, such as `connection`.
        let headers = scopes::blocks(module).filter_map(|(meta, _)| meta.source.as_deref());
        for header in headers.filter(|header| header.text.contains(['=', ':'])) {
            veils.insert(header.clone(), Veil::default());
        }
        let mut pending: Vec<_> =
            scopes::arguments(module).filter(|_| !secret.is_empty()).collect();
        while let Some(argument) = pending.pop() {
            if let Some(source) = argument.source.as_deref()
                && let Some(veil) = of(&argument.expr, secret)
            {
                veils.insert(source.clone(), veil);
                pending.extend(nested(&argument.expr));
            }
        }
    }
}

fn nested(expr: &Expr) -> impl Iterator<Item = &Argument> {
    let blocks = if let Kind::Blocks(blocks) = &expr.kind { &blocks[..] } else { &[] };
    blocks.iter().flat_map(|block| match block {
        Block::Static(body) => body.values().chain(None),
        Block::Dynamic { for_each, content, .. } => content.values().chain(Some(for_each)),
    })
}

fn of(expr: &Expr, secret: &Secret) -> Option<Veil> {
    let (mut veil, mut hidden, mut has_secret) = (Veil::default(), FxHashSet::default(), false);
    expr.walk(&mut |part| {
        let is_secret = secret.contains(&(part as *const _));
        has_secret |= is_secret;
        match &part.kind {
            Kind::Constant(value) => {
                let lines = value.scalar_text().unwrap_or_default().lines().map(str::trim);
                if is_secret {
                    hidden.extend(lines);
                } else {
                    veil.open_lines.extend(lines.map(Into::into));
                }
            }
            Kind::Object(members) => {
                let keys = members.iter().map(|(key, _)| key);
                for key in keys.filter(|key| secret.contains(&(*key as *const _))) {
                    if let Kind::Constant(name) = &key.kind {
                        veil.secret_keys.extend(name.as_str().map(Into::into));
                    }
                }
                veil.hides_sizes |= is_secret;
            }
            Kind::List(_) => veil.hides_sizes |= is_secret,
            _ => {}
        }
    });
    veil.open_lines.retain(|line| !hidden.contains(line.as_str()));
    has_secret.then_some(veil)
}
