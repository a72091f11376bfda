//! Gives each node a column, so that every link runs left to right.

use rustc_hash::FxHashMap;

use super::model::{ColumnRange, Figure, Wire};
use super::wrap;

/// A box's column holds this many nodes before its dead ends spill into the next.
const COMFORTABLE_ROWS: usize = 12;

pub(super) struct Layers {
    /// The given links, those that close a cycle turned around.
    pub links: Vec<Wire>,
    pub spans: Vec<ColumnRange>,
    /// When a depth-first walk reaches each node: a first order in which trees have no crossings.
    pub visits: Vec<usize>,
}

pub(super) fn assign(blocks: &[Figure], links: &[Wire]) -> Layers {
    let (visits, finishes) = walk(blocks.len(), links);
    let forward = |&link: &Wire| match finishes[link.from] > finishes[link.to] {
        true => link,
        false => Wire { from: link.to, to: link.from, ..link },
    };
    let links: Vec<_> = links.iter().map(forward).collect();
    let mut order = vec![0; blocks.len()];
    finishes
        .iter()
        .enumerate()
        .for_each(|(block, &finish)| order[blocks.len() - 1 - finish] = block);
    let targets = targets(blocks.len(), &links);
    let mut columns = longest_paths(&order, &targets);
    spill(blocks, &targets, &mut columns);
    Layers { spans: wrap::spans(blocks, &links, &columns), links, visits }
}

fn targets(count: usize, links: &[Wire]) -> Vec<Vec<usize>> {
    let mut targets = vec![Vec::new(); count];
    links.iter().for_each(|link| targets[link.from].push(link.to));
    targets
}

/// When each block is first reached and when it is finished, starting from the sources.
fn walk(count: usize, links: &[Wire]) -> (Vec<usize>, Vec<usize>) {
    let targets = targets(count, links);
    let mut entered = vec![false; count];
    links.iter().for_each(|link| entered[link.to] = true);
    let mut starts: Vec<_> = (0..count).collect();
    starts.sort_by_key(|&block| (targets[block].is_empty(), entered[block]));
    let (mut visits, mut finishes) = (vec![usize::MAX; count], vec![0; count]);
    let (mut visited, mut finished) = (0, 0);
    let mut pending: Vec<_> = starts.into_iter().rev().map(|block| (block, false)).collect();
    while let Some((block, done)) = pending.pop() {
        if done {
            finishes[block] = finished;
            finished += 1;
        } else if visits[block] == usize::MAX {
            visits[block] = visited;
            visited += 1;
            pending.push((block, true));
            pending.extend(targets[block].iter().rev().map(|&target| (target, false)));
        }
    }
    (visits, finishes)
}

/// Each node goes as far left as it can, then back to the right if that shortens its links.
fn longest_paths(order: &[usize], targets: &[Vec<usize>]) -> Vec<usize> {
    let (mut columns, mut sources) = (vec![0; order.len()], vec![0; order.len()]);
    for &block in order {
        for &target in &targets[block] {
            columns[target] = columns[target].max(columns[block] + 1);
            sources[target] += 1;
        }
    }
    for &block in order.iter().rev().filter(|&&block| targets[block].len() > sources[block]) {
        let nearest = targets[block].iter().map(|&target| columns[target]).min();
        columns[block] = nearest.map_or(columns[block], |column| column - 1);
    }
    columns
}

/// Turns a tall fan of dead ends into a block of several columns.
fn spill(blocks: &[Figure], targets: &[Vec<usize>], columns: &mut [usize]) {
    let mut fans: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (at, block) in blocks.iter().enumerate() {
        if columns[at] > 0 && targets[at].is_empty() {
            fans.entry((block.parent, columns[at])).or_default().push(at);
        }
    }
    for fan in fans.values() {
        let width = fan.len().div_ceil(COMFORTABLE_ROWS.max((fan.len() * 4).isqrt()));
        let rows = fan.len().div_ceil(width);
        fan.iter().enumerate().for_each(|(position, &at)| columns[at] += position / rows);
    }
}
