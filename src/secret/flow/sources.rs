//! Turns the secret literals of expressions into what their excerpts may show, and notes
//! which pieces of source a secret passes through.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Ingredients;
use super::declared::of_variable;
use super::files::named_by;
use super::inputs::{InputTaints, Taint};
use super::scopes::Scopes;
use super::walk::{Passed, Secret};
use crate::plan::config::{Argument, Source};
use crate::plan::expr::{Block, Expr, Kind};
use crate::secret::excerpt::Veil;

pub fn veil(scopes: &Scopes, secret: &Secret, veils: &mut FxHashMap<Source, Veil>) {
    for &module in &scopes.modules {
        // A block's first line may be all of it, with parts that are never read, such as `connection`.
        let headers = module.blocks().filter_map(|(meta, _)| meta.source.as_deref());
        let places = module.variables.values().filter_map(|one| one.place.as_deref());
        for header in headers.chain(places).filter(|header| header.text.contains(['=', ':'])) {
            veils.insert(header.clone(), Veil::default());
        }
        let mut pending: Vec<_> = module.arguments().filter(|_| !secret.is_empty()).collect();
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

pub fn note_followed(scopes: &Scopes, flow: &mut Ingredients) {
    let mut pending: Vec<_> = scopes.modules.iter().flat_map(|module| module.arguments()).collect();
    while let Some(argument) = pending.pop() {
        flow.followed.extend(argument.source.clone());
        pending.extend(nested(&argument.expr));
        argument.expr.walk(&mut |expr| {
            if let Kind::Call { name, arguments, .. } = &expr.kind
                && let ("file" | "templatefile", [path, ..]) = (name.as_str(), &arguments[..])
            {
                flow.followed_files
                    .extend(named_by(scopes.files, path).map(|file| file.path.clone()));
            }
        });
    }
}

pub fn taint(scopes: &Scopes, found: &Passed, inputs: &mut InputTaints) {
    for &module in &scopes.modules {
        for name in module.variables.keys() {
            let reached = found.variables.get(&(module as *const _, name.clone()));
            let declared = Taint::new(of_variable(module, name), true);
            let taint = reached.map_or(declared, |reached| reached.and(declared));
            if !taint.is_none() {
                inputs.add_variable(module, std::ptr::eq(module, scopes.root), name, taint);
            }
        }
        let mut pending: Vec<_> = module.arguments().collect();
        while let Some(argument) = pending.pop() {
            match (&argument.expr.kind, &argument.source) {
                (Kind::Blocks(_), _) => pending.extend(nested(&argument.expr)),
                (_, Some(source)) => taint_argument(&argument.expr, source, found, inputs),
                (_, None) => {}
            }
        }
    }
    for (file, taint) in found.files.values() {
        inputs.add_place(&file.path, 0..=usize::MAX, *taint, FxHashSet::default());
    }
}

fn taint_argument(expr: &Expr, source: &Source, found: &Passed, inputs: &mut InputTaints) {
    let own =
        |part: &Expr| found.expressions.get(&(part as *const _)).copied().unwrap_or(Taint::NONE);
    let mut taint = own(expr);
    expr.walk(&mut |part| {
        if !std::ptr::eq(part, expr) {
            taint = taint.and(own(part).of_a_part());
        }
    });
    if taint.is_none() {
        return;
    }
    let (mut open, mut closed) = (FxHashSet::default(), FxHashSet::default());
    expr.walk(&mut |part| {
        if let Kind::Constant(value) = &part.kind {
            let side = if own(part).of_a_part().has_secret_part { &mut closed } else { &mut open };
            side.extend(value.scalar_text().map(CompactString::from));
        }
    });
    let lines = source.line..=source.line + source.text.matches('\n').count();
    inputs.add_place(&source.file, lines, taint, &open - &closed);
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
