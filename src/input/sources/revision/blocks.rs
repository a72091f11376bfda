//! The edits within a block: an argument, or a nested block.

use std::collections::BTreeMap;

use compact_str::{CompactString, format_compact};
use itertools::Itertools;

use super::expressions::marked;
use super::merger::{Merger, aligned, joined, sides};
use crate::input::sources::syntax::SourceBlock;
use crate::plan::Key;
use crate::plan::config::{Argument, Body};
use crate::plan::expr::{Expr, Kind, SourceSpan};
use crate::plan::revision::{EditId, EditRole};

/// A block as the old and the new files have it.
pub type BlockPair = [Option<SourceBlock>; 2];

impl Merger<'_> {
    /// It has the new labels.
    pub fn contents(&mut self, old: &SourceBlock, new: &SourceBlock) -> SourceBlock {
        let [mut left, mut right] = [old, new].map(|block| block.arguments.clone());
        let mut arguments = Body::new();
        let is_top = matches!(new.kind.as_str(), "resource" | "data" | "module");
        if is_top && left.contains_key("count") != right.contains_key("count") {
            let names = ["count", "for_each"];
            let had = |body: &Body| names.into_iter().find(|name| body.contains_key(*name));
            let displaced = had(&left).filter(|_| had(&right).is_some());
            let role = displaced.map_or(EditRole::Plain, |name| EditRole::Displaces(name.into()));
            arguments.extend(self.as_one([&mut left, &mut right], names, role));
        }
        if new.kind == "module" {
            let names = ["source", "version"];
            arguments.extend(self.as_one([&mut left, &mut right], names, EditRole::ModuleSource));
        }
        arguments.extend(self.arguments(&left, &right));
        let entries = match arguments.get("replace_triggered_by").map(|list| &list.expr.kind) {
            Some(Kind::List(listed)) => &listed[..],
            _ => &[],
        };
        let entry =
            |expr: &Expr| new.entries.iter().chain(&old.entries).find(|it| it.expr == *expr);
        let own = self.either(old, new);
        SourceBlock {
            accepts: Default::default(),
            kind: new.kind.clone(),
            labels: new.labels.clone(),
            source: own.source.clone(),
            span: own.span,
            is_absent: false,
            entries: entries.iter().filter_map(entry).cloned().collect(),
            blocks: self.nested_blocks(&old.blocks, &new.blocks),
            arguments,
        }
    }

    pub fn arguments(&mut self, old: &Body, new: &Body) -> Body {
        let pairs = old.iter().merge_join_by(new, |a, b| a.0.cmp(b.0)).map(sides);
        let merged = pairs.filter_map(|pair| {
            let name = pair[0].or(pair[1])?.0;
            let pair = pair.map(|side| side.map(|(_, argument)| argument));
            Some((name.clone(), self.under(Some(Key::Name(name.clone())), |it| it.argument(pair))?))
        });
        merged.collect()
    }

    pub fn argument(&mut self, pair: [Option<&Argument>; 2]) -> Option<Argument> {
        self.enter(pair);
        let [Some(old), Some(new)] = pair else {
            let (id, chosen) = self.choose(pair, span_of);
            return chosen.map(|it| Argument { expr: marked(&it.expr, id), ..it.clone() });
        };
        let expr = self.expression(&old.expr, &new.expr);
        Some(Argument { expr, source: self.either(old, new).source.clone() })
    }

    /// An override may have put an argument in another file than its block's.
    fn enter(&mut self, pair: [Option<&Argument>; 2]) {
        for (file, side) in self.files.iter_mut().zip(pair) {
            if let Some(source) = side.and_then(|argument| argument.source.as_ref()) {
                file.clone_from(&source.file);
            }
        }
    }

    /// Takes out arguments that make sense only together, and makes one edit of their differences.
    fn as_one(&mut self, bodies: [&mut Body; 2], names: [&str; 2], role: EditRole) -> Body {
        let taken: [Body; 2] =
            bodies.map(|body| names.iter().filter_map(|name| body.remove_entry(*name)).collect());
        let edited = names.into_iter().filter(|name| taken[0].get(*name) != taken[1].get(*name));
        let edited = edited.collect_vec();
        let Some(&name) =
            edited.iter().find(|name| taken[1].contains_key(**name)).or(edited.first())
        else {
            return self.either(&taken[0], &taken[1]).clone();
        };
        let own =
            taken.each_ref().map(|body| edited.iter().filter_map(|it| body.get(*it)).collect_vec());
        self.enter(own.each_ref().map(|all| all.first().copied()));
        let is_one_value = edited.len() == 1 && own.iter().all(|all| all.len() == 1);
        let span = |it: &&Argument| if is_one_value { it.expr.span } else { span_of(it) };
        let spans = own.each_ref().map(|all| all.iter().map(span).reduce(joined));
        let (id, is_made) = self.under(Some(name.into()), |merger| merger.edit(spans, role));
        let mut chosen = taken[usize::from(is_made)].clone();
        chosen.values_mut().for_each(|argument| argument.expr.span.edit = Some(id as u32));
        chosen
    }

    fn nested_blocks(&mut self, old: &[SourceBlock], new: &[SourceBlock]) -> Vec<SourceBlock> {
        let mut by_type = BTreeMap::<&CompactString, [Vec<&SourceBlock>; 2]>::new();
        for (side, blocks) in [old, new].into_iter().enumerate() {
            blocks
                .iter()
                .for_each(|it| by_type.entry(it.nested_type()).or_default()[side].push(it));
        }
        let mut merged = Vec::new();
        for (name, [old, new]) in by_type {
            for [a, b] in aligned(&old, &new, &|a, b| shared_arguments(a, b)) {
                let pair = [a.map(|a| old[a]), b.map(|b| new[b])];
                let key = (name != "content").then(|| Key::Name(name.clone()));
                merged.extend(self.under(key, |merger| merger.nested_block(pair)));
            }
        }
        merged
    }

    fn nested_block(&mut self, pair: [Option<&SourceBlock>; 2]) -> Option<SourceBlock> {
        self.enter_blocks(pair);
        match pair {
            [Some(old), Some(new)] if (&old.kind, &old.labels) == (&new.kind, &new.labels) => {
                Some(self.contents(old, new))
            }
            _ => {
                let (id, chosen) = self.choose(pair, |block| block.span);
                let mut block = chosen?.clone();
                mark_all(&mut block, id);
                Some(block)
            }
        }
    }

    pub fn enter_blocks(&mut self, pair: [Option<&SourceBlock>; 2]) {
        for (file, side) in self.files.iter_mut().zip(pair) {
            side.into_iter().for_each(|block| file.clone_from(&block.source.file));
        }
    }
}

pub fn shared_arguments(old: &SourceBlock, new: &SourceBlock) -> usize {
    old.arguments.iter().filter(|(name, it)| new.arguments.get(*name) == Some(it)).count()
}

pub fn mark_all(block: &mut SourceBlock, edit: EditId) {
    block.arguments.values_mut().for_each(|it| it.expr.span.edit = Some(edit as u32));
    block.blocks.iter_mut().for_each(|nested| mark_all(nested, edit));
}

/// An expression may begin on a later line than its name.
fn span_of(argument: &Argument) -> SourceSpan {
    let span = argument.expr.span;
    SourceSpan {
        first_line: argument.source.as_ref().map_or(span.first_line, |it| it.line as u32),
        ..span
    }
}

/// What the configuration calls a block.
pub fn title(block: &SourceBlock) -> CompactString {
    let labels = block.labels.join(".");
    match block.kind.as_str() {
        "resource" => labels.into(),
        "variable" => format_compact!("var.{labels}"),
        "locals" => format_compact!("local.{labels}"),
        kind if labels.is_empty() => kind.into(),
        kind => format_compact!("{kind}.{labels}"),
    }
}
