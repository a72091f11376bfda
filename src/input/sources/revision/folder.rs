//! The edits between two folders. A block is found by its name, whichever file has it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use compact_str::CompactString;
use itertools::Itertools;

use super::blocks::{BlockPair, mark_all, title};
use super::merger::{Choices, Merger, sides};
use super::renames;
use crate::input::sources::declarations;
use crate::input::sources::syntax::SourceBlock;
use crate::plan::Key;
use crate::plan::config::{Body, Module};
use crate::plan::expr::SourceSpan;
use crate::plan::revision::{Edit, EditId, EditRole};

pub struct FolderEdits {
    /// The blocks without edits, as the old and the new files have them.
    unedited: [Rc<Module>; 2],
    /// Each with its first edit.
    edited: Vec<(BlockPair, EditId)>,
    pub ids: Range<EditId>,
    pub has_untried_renames: bool,
}

impl FolderEdits {
    pub fn none(blocks: Vec<SourceBlock>) -> Self {
        let module = Rc::new(declarations::module(blocks));
        Self {
            unedited: [module.clone(), module],
            edited: Vec::new(),
            ids: 0..0,
            has_untried_renames: false,
        }
    }

    /// Adds what it finds to `edits`.
    pub fn new(old: Vec<SourceBlock>, new: Vec<SourceBlock>, edits: &mut Vec<Edit>) -> Self {
        let (start, mut edited) = (edits.len(), Vec::new());
        let mut unedited = [Vec::new(), Vec::new()];
        let (pairs, has_untried_renames) = renames::joined(namesakes(old, new));
        for pair in pairs {
            let (_, mut found) = merged(&pair, Choices::SURVEY, edits.len());
            if found.is_empty() {
                unedited.iter_mut().zip(pair).for_each(|(all, block)| all.extend(block));
                continue;
            }
            found.iter_mut().for_each(|edit| give_role(edit, &pair));
            edited.push((pair, edits.len()));
            edits.extend(found);
        }
        let unedited = unedited.map(|blocks| Rc::new(declarations::module(blocks)));
        Self { unedited, edited, ids: start..edits.len(), has_untried_renames }
    }

    /// Its calls have no modules yet.
    pub fn module(&self, choices: Choices) -> Module {
        let blocks = self.edited.iter().flat_map(|(pair, first)| merged(pair, choices, *first).0);
        let unedited = Module::clone(&self.unedited[usize::from(!choices.is_base)]);
        declarations::extended(unedited, blocks.collect())
    }
}

/// A block that comes, goes or is renamed is there under each of its names, but may be absent.
fn merged(pair: &BlockPair, choices: Choices, first: EditId) -> (Vec<SourceBlock>, Vec<Edit>) {
    let [old, new] = pair.each_ref().map(Option::as_ref);
    let own = new.or(old).expect("a pair has a side");
    let mut merger = Merger::new(choices, first, title(own));
    merger.enter_blocks([old, new]);
    let present = |block: &SourceBlock, id: EditId, is_there: bool| SourceBlock {
        span: SourceSpan { edit: Some(id as u32), ..block.span },
        is_absent: !is_there,
        ..block.clone()
    };
    let blocks = match (old, new) {
        (Some(old), Some(new)) => {
            let header =
                |it: &SourceBlock| Some(SourceSpan { last_line: it.span.first_line, ..it.span });
            let renaming = (old.labels != new.labels)
                .then(|| merger.edit([header(old), header(new)], EditRole::Renames(title(old))));
            let block = match own.kind.as_str() {
                "locals" => {
                    let value = merger.argument([old, new].map(|it| it.arguments.values().next()));
                    let names = [old, new].into_iter().flat_map(|it| it.labels.iter().cloned());
                    let arguments = names.cartesian_product(value).collect();
                    SourceBlock { arguments, ..new.clone() }
                }
                _ => merger.contents(old, new),
            };
            let earlier =
                |block: &SourceBlock| SourceBlock { labels: old.labels.clone(), ..block.clone() };
            match (renaming, own.kind.as_str()) {
                (None, _) | (_, "locals") => vec![block],
                (_, "variable") => vec![earlier(&block), block],
                (Some((id, is_made)), _) => {
                    vec![present(&earlier(&block), id, !is_made), present(&block, id, is_made)]
                }
            }
        }
        _ => {
            let (id, is_made) =
                merger.edit([old, new].map(|it| Some(it?.span)), EditRole::Declares);
            let mut block = present(own, id, is_made == new.is_some());
            if !matches!(block.kind.as_str(), "resource" | "data" | "module") {
                mark_all(&mut block, id);
            }
            Vec::from_iter((!block.is_absent || block.kind != "provider").then_some(block))
        }
    };
    (blocks, merger.found)
}

fn give_role(edit: &mut Edit, pair: &BlockPair) {
    match (edit.block.as_str(), &edit.path[..]) {
        ("moved" | "import" | "removed", _) => {
            let blocks = pair.iter().flatten();
            let addresses = blocks.flat_map(|block| ["from", "to"].map(|it| block.written(it)));
            edit.role = EditRole::Statement(addresses.flatten().unique().collect());
        }
        ("terraform", [Key::Name(first), Key::Name(name), ..]) if first == "required_providers" => {
            edit.role = EditRole::ProviderVersion(name.clone());
        }
        _ => {}
    }
}

fn namesakes(old: Vec<SourceBlock>, new: Vec<SourceBlock>) -> Vec<BlockPair> {
    let pairs = by_name(old).into_iter().merge_join_by(by_name(new), |a, b| a.0.cmp(&b.0));
    pairs.map(|pair| sides(pair).map(|side| side.map(|it| it.1))).collect()
}

/// Each local counts as a block of its own. Namesakes are told apart by their order.
fn by_name(blocks: Vec<SourceBlock>) -> BTreeMap<(CompactString, usize), SourceBlock> {
    let (mut named, mut counts) = (BTreeMap::new(), BTreeMap::new());
    for block in blocks.into_iter().flat_map(one_local_each) {
        let telling = ["alias", "from", "to"].into_iter().find_map(|name| block.written(name));
        let is_told = matches!(block.kind.as_str(), "provider" | "moved" | "import" | "removed");
        let name = title(&block) + &telling.filter(|_| is_told).unwrap_or_default();
        let count = counts.entry(name.clone()).or_insert(0);
        // Of two locals with one name, the later is an override.
        *count += usize::from(block.kind != "locals");
        named.insert((name, *count), block);
    }
    named
}

fn one_local_each(mut block: SourceBlock) -> Vec<SourceBlock> {
    if block.kind != "locals" {
        return vec![block];
    }
    let locals = std::mem::take(&mut block.arguments).into_iter();
    let own = locals.map(|(name, argument)| {
        let source = argument.source.clone().unwrap_or_else(|| block.source.clone());
        let span = SourceSpan { first_line: source.line as u32, ..argument.expr.span };
        let (labels, arguments) = (vec![name.clone()], Body::from([(name, argument)]));
        SourceBlock { labels, source, span, arguments, ..block.clone() }
    });
    own.collect()
}
