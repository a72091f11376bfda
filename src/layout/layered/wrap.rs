//! Moves parts that no link ties down to where there is room, so that they fill a page and not one
//! tall column.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::model::{ColumnRange, Figure, HEADING_HEIGHT, Wire};

/// Typical gaps, for judging proportions before anything is placed.
const COLUMN_GAP: i32 = 40;
const ROW_GAP: i32 = 12;

/// Siblings that links join, and which therefore move together.
struct Cluster {
    members: Vec<usize>,
    span: ColumnRange,
    /// A link leads out of the box that they are in.
    tied: bool,
}

struct Extents {
    spans: Vec<ColumnRange>,
    heights: Vec<i32>,
    /// How far each block moves, with all that is in it.
    shifts: Vec<isize>,
    /// Of a typical node, with its gap.
    column_width: usize,
}

pub(super) fn spans(blocks: &[Figure], links: &[Wire], columns: &[usize]) -> Vec<ColumnRange> {
    let widths: i32 = blocks.iter().map(|block| block.size.width + COLUMN_GAP).sum();
    let mut extents = Extents {
        column_width: widths as usize / blocks.len(),
        spans: columns.iter().map(|&column| ColumnRange::single(column)).collect(),
        heights: blocks.iter().map(|block| block.size.height + ROW_GAP).collect(),
        shifts: vec![0; blocks.len()],
    };
    for (container, clusters) in clusters(blocks, links).into_iter().enumerate().rev() {
        if !clusters.is_empty() {
            extents.fill(container, clusters);
        }
    }
    let Extents { mut spans, mut shifts, .. } = extents;
    let mut inherited = vec![0; blocks.len()];
    shifts[0] = -(spans[0].first as isize);
    for (at, block) in blocks.iter().enumerate() {
        inherited[at] = inherited[block.parent] + shifts[at];
        spans[at] = shifted(spans[at], inherited[at]);
    }
    spans
}

fn shifted(span: ColumnRange, by: isize) -> ColumnRange {
    ColumnRange {
        first: span.first.wrapping_add_signed(by),
        last: span.last.wrapping_add_signed(by),
    }
}

/// The clusters within each block.
fn clusters(blocks: &[Figure], links: &[Wire]) -> Vec<Vec<Cluster>> {
    let mut joined = UnionFind::new(blocks.len());
    let mut tied = vec![false; blocks.len()];
    for link in links {
        let (mut a, mut b) = (link.from, link.to);
        // Parents come first, so the later parent is never an ancestor of the other end.
        while blocks[a].parent != blocks[b].parent {
            let inner = if blocks[a].parent > blocks[b].parent { &mut a } else { &mut b };
            tied[*inner] = true;
            *inner = blocks[*inner].parent;
        }
        joined.union(a, b);
    }
    let mut clusters: Vec<Vec<Cluster>> = blocks.iter().map(|_| Vec::new()).collect();
    let mut positions = FxHashMap::default();
    for (at, block) in blocks.iter().enumerate().skip(1) {
        let siblings = &mut clusters[block.parent];
        let position = *positions.entry(joined.find_mut(at)).or_insert_with(|| {
            siblings.push(Cluster { members: Vec::new(), span: ColumnRange::EMPTY, tied: false });
            siblings.len() - 1
        });
        siblings[position].members.push(at);
        siblings[position].tied |= tied[at];
    }
    clusters
}

impl Extents {
    fn fill(&mut self, container: usize, mut clusters: Vec<Cluster>) {
        for cluster in &mut clusters {
            cluster.span = cluster
                .members
                .iter()
                .fold(ColumnRange::EMPTY, |all, &at| all.join(self.spans[at]));
        }
        let (tied, free): (Vec<_>, Vec<_>) = clusters.iter().partition(|cluster| cluster.tied);
        let mut whole = tied.iter().fold(ColumnRange::EMPTY, |all, cluster| all.join(cluster.span));
        let left = if tied.is_empty() { 0 } else { whole.first };
        let width = self.width_for(&clusters).max(whole.columns().count());
        let mut skyline = vec![0; width];
        for cluster in tied {
            self.stack(cluster, &mut skyline[cluster.span.first - left..]);
        }
        for cluster in free {
            let windows = skyline.windows(cluster.span.columns().count()).enumerate();
            // Chains read best from the left edge, so a cluster moves only to gain a good deal.
            let reluctance = (cluster.span.last - cluster.span.first) as i32 * COLUMN_GAP;
            let cost = |(at, window): &(usize, &[i32])| {
                window.iter().max().map(|level| level + *at as i32 * reluctance)
            };
            let lowest = windows.min_by_key(cost).map_or(0, |(at, _)| at);
            self.stack(cluster, &mut skyline[lowest..]);
            let shift = (left + lowest) as isize - cluster.span.first as isize;
            cluster.members.iter().for_each(|&at| self.shifts[at] = shift);
            whole = whole.join(shifted(cluster.span, shift));
        }
        self.spans[container] = whole;
        self.heights[container] = skyline.iter().max().unwrap_or(&0) + HEADING_HEIGHT + ROW_GAP;
    }

    /// How many columns make the clusters about square.
    fn width_for(&self, clusters: &[Cluster]) -> usize {
        let members = clusters.iter().flat_map(|cluster| &cluster.members);
        let area: usize =
            members.map(|&at| self.spans[at].columns().count() * self.heights[at] as usize).sum();
        let widest = clusters.iter().map(|cluster| cluster.span.columns().count()).max();
        (4 * area / self.column_width).isqrt().div_ceil(2).max(widest.unwrap_or(1))
    }

    /// `skyline` starts at the cluster's first column.
    fn stack(&self, cluster: &Cluster, skyline: &mut [i32]) {
        for &at in &cluster.members {
            let span = shifted(self.spans[at], -(cluster.span.first as isize));
            let covered = &mut skyline[span.columns()];
            covered.fill(covered.iter().max().unwrap_or(&0) + self.heights[at]);
        }
    }
}
