//! Finds the blocks that only go and come because they get another name, by their `moved` blocks or
//! their likeness.

use std::cmp::Reverse;

use compact_str::{CompactString, format_compact};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::blocks::{BlockPair, shared_arguments, title};
use crate::input::sources::syntax::SourceBlock;
use crate::plan::without_keys;
use crate::prose::Draft;

/// Of the blocks that go, and of those that come, so many are tried as each other's renaming.
const MAX_RENAMED: usize = 500;
/// A renamed local shows what is renamed within it, and so on.
const MAX_ROUNDS: usize = 8;

/// Says too whether a limit left some untried.
pub fn joined(mut pairs: Vec<BlockPair>) -> (Vec<BlockPair>, bool) {
    let has_untried_declarations = join_declarations(&mut pairs);
    let mut renamed = renamed_values(&pairs);
    for _ in 0..MAX_ROUNDS {
        if renamed.is_empty() {
            break;
        }
        renamed.into_iter().for_each(|(from, to)| pairs[to][0] = pairs[from][0].take());
        renamed = renamed_values(&pairs);
    }
    pairs.retain(|pair| pair.iter().any(Option::is_some));
    (pairs, has_untried_declarations || !renamed.is_empty())
}

pub fn notice() -> Draft {
    Draft::new(format!(
        "Renames are looked for up to a limit of {MAX_RENAMED} blocks in a module, and of \
         {MAX_ROUNDS} locals within locals. Past it, a renamed block is shown as one that is \
         removed and one that is added."
    ))
}

/// The blocks that only one side has, with their positions.
fn alone(pairs: &[BlockPair], side: usize) -> impl Iterator<Item = (usize, &SourceBlock)> {
    let lone = pairs.iter().enumerate().filter(move |(_, pair)| pair[1 - side].is_none());
    lone.filter_map(move |(at, pair)| Some((at, pair[side].as_ref()?)))
}

/// Resources and module calls. True if a limit left some untried.
fn join_declarations(pairs: &mut [BlockPair]) -> bool {
    let moves = pairs.iter().flat_map(|pair| &pair[1]).filter(|block| block.kind == "moved");
    let moves = moves.filter_map(SourceBlock::ends);
    let plain = |address: String| without_keys(&address).into_owned();
    let moves = moves.map(|[from, to]| (plain(from), plain(to))).collect_vec();
    let [gone, come] =
        [0, 1].map(|it| alone(pairs, it).map(|it| it.0).take(MAX_RENAMED).collect_vec());
    let counts = [0, 1].map(|side| alone(pairs, side).count());
    for from in gone {
        let likeness = |&to: &usize| {
            let (old, [None, Some(new)]) = (pairs[from][0].as_ref()?, &pairs[to]) else {
                return None;
            };
            Some((as_renamed(old, new, &moves)?, Reverse(to)))
        };
        if let Some((_, Reverse(to))) = come.iter().filter_map(likeness).max() {
            pairs[to][0] = pairs[from][0].take();
        }
    }
    !counts.contains(&0) && counts.iter().any(|&count| count > MAX_RENAMED)
}

/// How well one block passes for another under a new name.
fn as_renamed(old: &SourceBlock, new: &SourceBlock, moves: &[(String, String)]) -> Option<usize> {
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

/// The variables and locals that go, each with the one that all its readers read instead.
fn renamed_values(pairs: &[BlockPair]) -> Vec<(usize, usize)> {
    let [gone, come]: [FxHashMap<_, _>; 2] = [0, 1].map(|side| {
        let values = alone(pairs, side).filter(|it| matches!(&*it.1.kind, "variable" | "locals"));
        values.map(|(at, block)| (title(block), at)).collect()
    });
    if gone.is_empty() || come.is_empty() {
        return Vec::new();
    }
    let rewritten = pairs.iter().filter_map(|[old, new]| {
        let (old, new) = (read_by(old.as_ref()?, &gone), read_by(new.as_ref()?, &come));
        (old.len() == new.len()).then(|| old.into_iter().zip(new))
    });
    let rewritten = rewritten.flatten().unique().collect_vec();
    let (from, to) = (rewritten.iter().counts_by(|it| it.0), rewritten.iter().counts_by(|it| it.1));
    let sort = |block: &Option<SourceBlock>| {
        block.as_ref().map(|it| (it.kind.clone(), it.arguments.contains_key("default")))
    };
    let is_renamed = |&(old, new): &(usize, usize)| {
        from[&old] == 1 && to[&new] == 1 && sort(&pairs[old][0]) == sort(&pairs[new][1])
    };
    rewritten.into_iter().filter(is_renamed).collect()
}

/// The positions of those `names` that a block reads, in order.
fn read_by(block: &SourceBlock, names: &FxHashMap<CompactString, usize>) -> Vec<usize> {
    let mut found = Vec::new();
    for argument in block.arguments.values() {
        argument.expr.walk(&mut |expr| {
            if let [root, name, ..] = expr.reference()[..] {
                found.extend(names.get(&format_compact!("{root}.{name}")));
            }
        });
    }
    found.extend(block.blocks.iter().flat_map(|nested| read_by(nested, names)));
    found
}
