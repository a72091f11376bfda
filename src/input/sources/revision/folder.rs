//! The edits between two folders. A block is found by its name, whichever file has it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use compact_str::{CompactString, format_compact};
use itertools::Itertools;

use super::blocks::{mark_all, shared_arguments};
use super::merger::{Choices, Merger, sides};
use crate::input::sources::declarations;
use crate::input::sources::syntax::Block;
use crate::plan::config::{Body, Module};
use crate::plan::expr::Span;
use crate::plan::revision::{Edit, EditId, Role};
use crate::plan::{Key, without_keys};

type Pair = [Option<Block>; 2];

pub struct FolderEdits {
    /// The blocks without edits, as the old and the new files have them.
    unedited: [Rc<Module>; 2],
    /// Each with its first edit.
    edited: Vec<(Pair, EditId)>,
    pub ids: Range<EditId>,
}

impl FolderEdits {
    pub fn none(blocks: Vec<Block>) -> Self {
        let module = Rc::new(declarations::module(blocks));
        Self { unedited: [module.clone(), module], edited: Vec::new(), ids: 0..0 }
    }

    /// Adds what it finds to `edits`.
    pub fn new(old: Vec<Block>, new: Vec<Block>, edits: &mut Vec<Edit>) -> Self {
        let (start, mut edited) = (edits.len(), Vec::new());
        let mut unedited = [Vec::new(), Vec::new()];
        for pair in pairs(old, new) {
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
        Self { unedited, edited, ids: start..edits.len() }
    }

    /// Its calls have no modules yet.
    pub fn module(&self, choices: Choices) -> Module {
        let blocks = self.edited.iter().flat_map(|(pair, first)| merged(pair, choices, *first).0);
        let unedited = Module::clone(&self.unedited[usize::from(!choices.is_base)]);
        declarations::extended(unedited, blocks.collect())
    }
}

/// A block that comes, goes or is renamed is there under each of its names, but may be absent.
fn merged(pair: &Pair, choices: Choices, first: EditId) -> (Vec<Block>, Vec<Edit>) {
    let [old, new] = pair.each_ref().map(Option::as_ref);
    let own = new.or(old).expect("a pair has a side");
    let mut merger = Merger::new(choices, first, title(own));
    merger.enter_blocks([old, new]);
    let present = |block: &Block, id: EditId, is_there: bool| Block {
        span: Span { edit: Some(id as u32), ..block.span },
        is_absent: !is_there,
        ..block.clone()
    };
    let blocks = match (old, new) {
        (Some(old), Some(new)) if own.kind == "locals" => {
            let argument = merger.argument([old, new].map(|it| it.arguments.values().next()));
            let arguments = new.arguments.keys().cloned().zip(argument).collect();
            vec![Block { arguments, ..new.clone() }]
        }
        (Some(old), Some(new)) if old.labels == new.labels => vec![merger.contents(old, new)],
        (Some(old), Some(new)) => {
            let header = |it: &Block| Some(Span { last_line: it.span.first_line, ..it.span });
            let (id, is_made) = merger.edit([header(old), header(new)], Role::Renames(title(old)));
            let block = merger.contents(old, new);
            let earlier = Block { labels: old.labels.clone(), ..present(&block, id, !is_made) };
            vec![earlier, present(&block, id, is_made)]
        }
        _ => {
            let (id, is_made) = merger.edit([old, new].map(|it| Some(it?.span)), Role::Declares);
            let mut block = present(own, id, is_made == new.is_some());
            if !matches!(block.kind.as_str(), "resource" | "data" | "module") {
                mark_all(&mut block, id);
            }
            Vec::from_iter((!block.is_absent || block.kind != "provider").then_some(block))
        }
    };
    (blocks, merger.found)
}

/// What the configuration calls a block.
fn title(block: &Block) -> CompactString {
    let labels = block.labels.join(".");
    match block.kind.as_str() {
        "resource" => labels.into(),
        "variable" => format_compact!("var.{labels}"),
        "locals" => format_compact!("local.{labels}"),
        kind if labels.is_empty() => kind.into(),
        kind => format_compact!("{kind}.{labels}"),
    }
}

fn give_role(edit: &mut Edit, pair: &Pair) {
    match (edit.block.as_str(), &edit.path[..]) {
        ("moved" | "import" | "removed", _) => {
            let blocks = pair.iter().flatten();
            let addresses = blocks.flat_map(|block| ["from", "to"].map(|it| written(block, it)));
            edit.role = Role::Statement(addresses.flatten().unique().collect());
        }
        ("terraform", [Key::Name(first), Key::Name(name), ..]) if first == "required_providers" => {
            edit.role = Role::ProviderVersion(name.clone());
        }
        _ => {}
    }
}

/// An argument's expression as it is written.
fn written(block: &Block, name: &str) -> Option<String> {
    let text = &block.arguments.get(name)?.source.as_ref()?.text;
    Some(text.split_once('=').map_or(text.as_str(), |(_, value)| value).trim().into())
}

fn pairs(old: Vec<Block>, new: Vec<Block>) -> Vec<Pair> {
    let moves = new.iter().filter(|block| block.kind == "moved");
    let moves = moves.filter_map(|block| written(block, "from").zip(written(block, "to")));
    let plain = |address: String| without_keys(&address).into_owned();
    let moves = moves.map(|(from, to)| (plain(from), plain(to))).collect_vec();
    let pairs = by_name(old).into_iter().merge_join_by(by_name(new), |a, b| a.0.cmp(&b.0));
    let mut pairs = pairs.map(|pair| sides(pair).map(|side| side.map(|it| it.1))).collect_vec();
    let alone = |side: usize| pairs.iter().positions(|pair| pair[1 - side].is_none()).collect_vec();
    let (gone, come) = (alone(0), alone(1));
    for from in gone.iter().copied().take(MAX_RENAMED) {
        let likeness = |&to: &usize| {
            let (old, [None, Some(new)]) = (pairs[from][0].as_ref()?, &pairs[to]) else {
                return None;
            };
            Some((as_renamed(old, new, &moves)?, std::cmp::Reverse(to)))
        };
        if let Some((_, to)) = come.iter().take(MAX_RENAMED).filter_map(likeness).max() {
            pairs[to.0][0] = pairs[from][0].take();
        }
    }
    pairs.retain(|pair| pair.iter().any(Option::is_some));
    pairs
}

/// Of the blocks that go, and of those that come, so many are tried as each other's renaming.
const MAX_RENAMED: usize = 500;

/// How well one block passes for another under a new name.
fn as_renamed(old: &Block, new: &Block, moves: &[(String, String)]) -> Option<usize> {
    let is_same_type = old.kind == new.kind
        && matches!(new.kind.as_str(), "resource" | "module")
        && old.labels.split_last()?.1 == new.labels.split_last()?.1;
    let (from, to) = is_same_type.then(|| (title(old), title(new)))?;
    if moves.iter().any(|(a, b)| from == a && to == b) {
        return Some(usize::MAX);
    }
    let (shared, most) = (shared_arguments(old, new), old.arguments.len().max(new.arguments.len()));
    let is_same_module = old.arguments.get("source") == new.arguments.get("source");
    (old.source.file == new.source.file && is_same_module && 2 * shared > most).then_some(shared)
}

/// Each local counts as a block of its own. Namesakes are told apart by their order.
fn by_name(blocks: Vec<Block>) -> BTreeMap<(CompactString, usize), Block> {
    let (mut named, mut counts) = (BTreeMap::new(), BTreeMap::new());
    for block in blocks.into_iter().flat_map(one_local_each) {
        let telling = ["alias", "from", "to"].into_iter().find_map(|name| written(&block, name));
        let is_told = matches!(block.kind.as_str(), "provider" | "moved" | "import" | "removed");
        let name = title(&block) + &telling.filter(|_| is_told).unwrap_or_default();
        let count = counts.entry(name.clone()).or_insert(0);
        // Of two locals with one name, the later is an override.
        *count += usize::from(block.kind != "locals");
        named.insert((name, *count), block);
    }
    named
}

fn one_local_each(mut block: Block) -> Vec<Block> {
    if block.kind != "locals" {
        return vec![block];
    }
    let locals = std::mem::take(&mut block.arguments).into_iter();
    let own = locals.map(|(name, argument)| {
        let source = argument.source.clone().unwrap_or_else(|| block.source.clone());
        let span = Span { first_line: source.line as u32, ..argument.expr.span };
        let (labels, arguments) = (vec![name.clone()], Body::from([(name, argument)]));
        Block { labels, source, span, arguments, ..block.clone() }
    });
    own.collect()
}
