//! Runs trunks down the gaps between columns, which settles every width.

use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{Drawing, Figure, Wire};
use super::rows::Grid;
use crate::layout::{Point, Rect};

/// How far a box reaches beyond its contents, on each side.
const BOX_INSET: i32 = 8;
const LEAD_OUT: i32 = 9;
/// Leaves room for an arrowhead.
const LEAD_IN: i32 = 15;
const TRACK_GAP: i32 = 6;
/// Tracks move closer together, and in the end overlap, to stay within this.
const WIDEST_TRACKS: i32 = 150;
const PORT_GAP: i32 = 8;

/// A cell, and a bundle that leaves it.
type TrunkId = (usize, u8);

/// The vertical part that links from one cell share.
struct Trunk {
    start: i32,
    top: i32,
    bottom: i32,
    track: i32,
}

#[derive(Clone, Default)]
struct Column {
    left: i32,
    width: i32,
    /// Room for the borders of the boxes that begin and end here.
    before: i32,
    after: i32,
    /// How many tracks the gap to its right has.
    tracks: i32,
}

impl Column {
    fn track_x(&self, track: i32) -> i32 {
        let spread = (self.tracks * TRACK_GAP).min(WIDEST_TRACKS);
        self.left + self.width + self.after + LEAD_OUT + track * spread / self.tracks.max(1)
    }
}

pub(super) fn draw(blocks: &[Figure], links: &[Wire], grid: &Grid) -> Drawing {
    let mut columns = vec![Column::default(); grid.cells[0].span.last + 1];
    let ports = ports(links, grid);
    let trunks = trunks(&ports, grid, &mut columns);
    let frames = frames(blocks, grid, &mut columns);
    let route = |(link, path): (&Wire, &Vec<usize>)| {
        let mut at = Point { x: frames[link.from].right, y: grid.cells[link.from].middle() };
        let mut corners = vec![at];
        for step in path.windows(2) {
            let trunk = (step[0], link.bundle);
            let y = ports[&(trunk, step[1])];
            if y != at.y {
                let x = columns[grid.cells[step[0]].span.first].track_x(trunks[&trunk].track);
                corners.extend([Point { x, y: at.y }, Point { x, y }]);
                at = Point { x, y };
            }
        }
        corners.push(Point { x: frames[link.to].left, y: at.y });
        corners
    };
    let routes = links.iter().zip(&grid.paths).map(route).collect();
    let columns = grid.cells[..blocks.len()].iter().map(|cell| cell.span.first).collect();
    Drawing { routes, frames, columns }
}

/// The height at which each trunk enters each of its targets. Trunks enter a node apart from each
/// other, and off the line of any link that leaves the column before, lest two read as one.
fn ports(links: &[Wire], grid: &Grid) -> FxHashMap<(TrunkId, usize), i32> {
    let mut arrivals = Vec::new();
    let mut departures = FxHashSet::default();
    for (link, path) in links.iter().zip(&grid.paths) {
        for step in path.windows(2) {
            let source = &grid.cells[step[0]];
            arrivals.push((step[1], source.middle(), (step[0], link.bundle)));
            departures.insert((source.span.first + 1, source.middle()));
        }
    }
    arrivals.sort();
    arrivals.dedup();
    let mut ports = FxHashMap::default();
    for arrivals in arrivals.chunk_by(|a, b| a.0 == b.0) {
        let target = &grid.cells[arrivals[0].0];
        let (middle, reach) = (target.middle(), (target.height / 2 - 6).max(0));
        let level = reach.min(PORT_GAP - 1);
        let above = arrivals.partition_point(|(_, y, _)| *y < middle - level) as i32;
        let below = arrivals.partition_point(|(_, y, _)| *y <= middle + level) as i32;
        let gap = PORT_GAP.min(reach / above.max(arrivals.len() as i32 - below).max(1));
        let alone = arrivals.len() == 1 && !departures.contains(&(target.span.first, middle));
        for (position, &(cell, y, trunk)) in (0..).zip(arrivals) {
            let port = match position {
                _ if (above..below).contains(&position) => y,
                _ if alone => middle,
                _ if position < above => middle - (above - position) * gap,
                _ => middle + (position - below + 1) * gap,
            };
            ports.insert((trunk, cell), port);
        }
    }
    ports
}

/// Gives trunks that overlap different tracks, in the order that crosses least.
fn trunks(
    ports: &FxHashMap<(TrunkId, usize), i32>,
    grid: &Grid,
    columns: &mut [Column],
) -> FxHashMap<TrunkId, Trunk> {
    let mut trunks = FxHashMap::default();
    for (&(id, _), &y) in ports {
        let start = grid.cells[id.0].middle();
        let trunk =
            trunks.entry(id).or_insert(Trunk { start, top: start, bottom: start, track: 0 });
        (trunk.top, trunk.bottom) = (trunk.top.min(y), trunk.bottom.max(y));
    }
    let column = |id: &TrunkId| grid.cells[id.0].span.first;
    let mut bent: Vec<_> =
        trunks.into_iter().filter(|(_, trunk)| trunk.top < trunk.bottom).collect();
    bent.sort_by_key(|(id, trunk)| {
        let descends = trunk.bottom - trunk.start > trunk.start - trunk.top;
        (column(id), descends, if descends { -trunk.start } else { trunk.start }, *id)
    });
    for gap in bent.chunk_by_mut(|a, b| column(&a.0) == column(&b.0)) {
        for next in 0..gap.len() {
            let (top, bottom) = (gap[next].1.top - TRACK_GAP, gap[next].1.bottom + TRACK_GAP);
            let met =
                gap[..next].iter().filter(|(_, other)| other.top < bottom && top < other.bottom);
            gap[next].1.track = met.map(|(_, other)| other.track + 1).max().unwrap_or(0);
            let tracks = &mut columns[column(&gap[next].0)].tracks;
            *tracks = (*tracks).max(gap[next].1.track + 1);
        }
    }
    bent.into_iter().collect()
}

fn frames(blocks: &[Figure], grid: &Grid, columns: &mut [Column]) -> Vec<Rect> {
    let insets = size_columns(blocks, grid, columns);
    let mut x = 0;
    for column in columns.iter_mut() {
        column.left = x + column.before;
        x = column.track_x((column.tracks - 1).max(0)) + LEAD_IN;
    }
    let frame = |(cell, (before, after)): (&super::rows::Cell, (i32, i32))| Rect {
        left: columns[cell.span.first].left - before,
        right: columns[cell.span.last].left + columns[cell.span.last].width + after,
        top: cell.top,
        bottom: cell.top + cell.height,
    };
    grid.cells.iter().zip(insets).map(frame).collect()
}

/// Returns how far each block reaches beyond its first and its last column.
fn size_columns(blocks: &[Figure], grid: &Grid, columns: &mut [Column]) -> Vec<(i32, i32)> {
    let mut insets = vec![(0, 0); blocks.len()];
    for (at, block) in blocks.iter().enumerate().skip(1).rev() {
        let (span, outer) = (grid.cells[at].span, grid.cells[block.parent].span);
        if block.is_box {
            insets[at] = (insets[at].0 + BOX_INSET, insets[at].1 + BOX_INSET);
        }
        let (before, after) = insets[at];
        let width: i32 = columns[span.columns()].iter().map(|column| column.width).sum();
        columns[span.last].width += (block.size.width - width).max(0);
        columns[span.first].before = columns[span.first].before.max(before);
        columns[span.last].after = columns[span.last].after.max(after);
        if span.first == outer.first {
            insets[block.parent].0 = insets[block.parent].0.max(before);
        }
        if span.last == outer.last {
            insets[block.parent].1 = insets[block.parent].1.max(after);
        }
    }
    insets
}
