//! Orders the contents of each box to avoid crossings, and gives everything its height on the page.

use rustc_hash::FxHashMap;

use super::columns::Layers;
use super::model::{ColumnRange, Figure, HEADING_HEIGHT, Wire, ancestors};

const NODE_MARGIN: i32 = 6;
const LANE_MARGIN: i32 = 4;
const BOX_FOOT: i32 = 4;
/// Odd, so that the last sweep goes left to right.
const SWEEPS: usize = 5;

/// A block, or a lane: the room that a trunk takes in a column that it only passes through.
pub(super) struct Cell {
    parent: usize,
    is_box: bool,
    margin: i32,
    /// Siblings that share a column stand in this order.
    order: usize,
    pub span: ColumnRange,
    pub top: i32,
    pub height: i32,
    sources: Vec<usize>,
    targets: Vec<usize>,
}

pub(super) struct Grid {
    /// The blocks, then the lanes.
    pub cells: Vec<Cell>,
    /// For each link, the cell that it takes in each column.
    pub paths: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
    /// For each box, the node that is visited first, by which it lines up with its neighbours.
    entries: Vec<usize>,
}

impl Cell {
    pub fn middle(&self) -> i32 {
        self.top + self.height / 2
    }

    fn outer_height(&self) -> i32 {
        self.height + 2 * self.margin
    }
}

pub(super) fn place(blocks: &[Figure], layers: &Layers) -> Grid {
    let mut grid = Grid::new(blocks, layers);
    let columns = grid.siblings_by_column();
    for sweep in 0..SWEEPS {
        grid.pack();
        if sweep % 2 == 0 {
            columns.iter().for_each(|siblings| grid.untangle(siblings, |cell| &cell.sources));
        } else {
            columns.iter().rev().for_each(|siblings| grid.untangle(siblings, |cell| &cell.targets));
        }
    }
    // Each packing lines cells up with where the last one left their neighbours.
    (0..3).for_each(|_| grid.pack());
    grid
}

impl Grid {
    fn new(blocks: &[Figure], layers: &Layers) -> Self {
        let cell = |(at, block): (usize, &Figure)| Cell {
            parent: block.parent,
            is_box: block.is_box,
            margin: NODE_MARGIN,
            order: if block.is_box { usize::MAX } else { layers.visits[at] },
            span: layers.spans[at],
            top: 0,
            height: block.size.height,
            sources: Vec::new(),
            targets: Vec::new(),
        };
        let mut grid = Self {
            cells: blocks.iter().enumerate().map(cell).collect(),
            paths: Vec::new(),
            children: vec![Vec::new(); blocks.len()],
            entries: (0..blocks.len()).collect(),
        };
        for (at, block) in blocks.iter().enumerate().skip(1).rev() {
            if grid.cells[at].order < grid.cells[block.parent].order {
                grid.cells[block.parent].order = grid.cells[at].order;
                grid.entries[block.parent] = grid.entries[at];
            }
        }
        let mut lanes = FxHashMap::default();
        grid.paths =
            layers.links.iter().map(|link| grid.thread(blocks, link, &mut lanes)).collect();
        for (at, cell) in grid.cells.iter().enumerate().skip(1) {
            grid.children[cell.parent].push(at);
        }
        // Lanes and nodes trade orders, which must be distinct for that to move them.
        let mut ranked: Vec<_> = (0..grid.cells.len()).collect();
        ranked.sort_by_key(|&at| grid.cells[at].order);
        ranked.into_iter().enumerate().for_each(|(order, at)| grid.cells[at].order = order);
        grid
    }

    /// Gives a link a lane in each column between its ends, within a box around one of them.
    fn thread(
        &mut self,
        blocks: &[Figure],
        link: &Wire,
        lanes: &mut FxHashMap<(usize, u8, usize, usize), usize>,
    ) -> Vec<usize> {
        let mut path = vec![link.from];
        for column in self.cells[link.from].span.first + 1..self.cells[link.to].span.first {
            let spans = |&at: &usize| self.cells[at].span.columns().contains(&column);
            let around = |end| ancestors(blocks, end).find(spans).unwrap_or(0);
            let (near, far) = (around(link.from), around(link.to));
            let parent = if ancestors(blocks, near).any(|at| at == far) { near } else { far };
            path.push(*lanes.entry((link.from, link.bundle, column, parent)).or_insert_with(
                || {
                    self.cells.push(Cell {
                        parent,
                        is_box: false,
                        margin: LANE_MARGIN,
                        order: self.cells[link.to].order,
                        span: ColumnRange::single(column),
                        top: 0,
                        height: 0,
                        sources: Vec::new(),
                        targets: Vec::new(),
                    });
                    self.cells.len() - 1
                },
            ));
        }
        path.push(link.to);
        for step in path.windows(2) {
            self.cells[step[0]].targets.push(step[1]);
            self.cells[step[1]].sources.push(step[0]);
        }
        path
    }

    /// The nodes and lanes that share a box and a column, leftmost first.
    fn siblings_by_column(&self) -> Vec<Vec<usize>> {
        let place = |&at: &usize| (self.cells[at].span.first, self.cells[at].parent);
        let mut cells: Vec<_> =
            (0..self.cells.len()).filter(|&at| !self.cells[at].is_box).collect();
        cells.sort_by_key(place);
        cells.chunk_by(|a, b| place(a) == place(b)).map(<[usize]>::to_vec).collect()
    }

    /// Has siblings trade places, so that each is nearer the mean of its neighbours.
    fn untangle(&mut self, siblings: &[usize], neighbours: fn(&Cell) -> &Vec<usize>) {
        let pull = |cell: &Cell| match neighbours(cell) {
            none if none.is_empty() => i64::from(cell.middle()),
            some => {
                let sum: i64 = some.iter().map(|&at| i64::from(self.cells[at].middle())).sum();
                sum / some.len() as i64
            }
        };
        let cells = || siblings.iter().map(|&at| (&self.cells[at], at));
        let mut places: Vec<_> = cells().map(|(cell, _)| (cell.order, cell.middle())).collect();
        let mut wishes: Vec<_> = cells().map(|(cell, at)| (pull(cell), cell.order, at)).collect();
        places.sort();
        wishes.sort();
        for ((order, middle), (.., at)) in places.into_iter().zip(wishes) {
            let cell = &mut self.cells[at];
            (cell.order, cell.top) = (order, middle - cell.height / 2);
        }
    }

    /// Makes every box as short as the order of its contents allows, then uses the slack that is
    /// left in it to straighten links.
    fn pack(&mut self) {
        let mut below = vec![0; self.cells.len()];
        for container in (0..self.children.len()).rev() {
            if self.cells[container].is_box {
                self.sort_children(container);
                self.measure(container, &mut below);
            }
        }
        let offset = |at: usize| self.cells[self.entries[at]].middle() - self.cells[at].top;
        let entry_offsets: Vec<_> = (0..self.entries.len()).map(offset).collect();
        for container in 0..self.children.len() {
            if self.cells[container].is_box {
                self.settle(container, &below, &entry_offsets);
            }
        }
    }

    /// Between two boxes, cells go column by column, so that each can line up with its source.
    fn sort_children(&mut self, container: usize) {
        let (children, cells) = (&mut self.children[container], &self.cells);
        children.sort_by_key(|&at| cells[at].order);
        for run in children.split_mut(|&at| cells[at].is_box) {
            run.sort_by_key(|&at| cells[at].span.first);
        }
    }

    /// Finds the box's height, and how much room each child needs from its own top downwards.
    fn measure(&mut self, container: usize, below: &mut [i32]) {
        let mut skyline = Skyline::new(self.cells[container].span, 0);
        for &at in self.children[container].iter().rev() {
            let covered = skyline.under(self.cells[at].span);
            below[at] = highest(covered) + self.cells[at].outer_height();
            covered.fill(below[at]);
        }
        let (head, foot) = padding(container);
        self.cells[container].height = head + highest(&skyline.levels) + foot;
    }

    fn settle(&mut self, container: usize, below: &[i32], entry_offsets: &[i32]) {
        let (Cell { span, top, height, .. }, (head, foot)) =
            (&self.cells[container], padding(container));
        let (mut skyline, floor) = (Skyline::new(*span, top + head), top + height - foot);
        for &at in &self.children[container] {
            let cell = &self.cells[at];
            let wish = match cell.is_box {
                true => self.level_of_sources(self.entries[at]).map(|y| y - entry_offsets[at]),
                false => self.wished_middle(at).map(|y| y - cell.height / 2),
            };
            let covered = skyline.under(cell.span);
            let outer_top = wish.map_or(0, |top| top - cell.margin).min(floor - below[at]);
            let outer_top = outer_top.max(highest(covered));
            covered.fill(outer_top + cell.outer_height());
            self.cells[at].top = outer_top + cell.margin;
        }
    }

    fn level_of_sources(&self, at: usize) -> Option<i32> {
        let mut levels: Vec<_> =
            self.cells[at].sources.iter().map(|&at| self.cells[at].middle()).collect();
        levels.sort();
        levels.get(levels.len().saturating_sub(1) / 2).copied()
    }

    fn wished_middle(&self, at: usize) -> Option<i32> {
        let first_target =
            || self.cells[at].targets.iter().map(|&at| self.cells[at].middle()).min();
        self.level_of_sources(at).or_else(first_target)
    }
}

fn padding(container: usize) -> (i32, i32) {
    if container == 0 { (0, 0) } else { (HEADING_HEIGHT, BOX_FOOT) }
}

fn highest(levels: &[i32]) -> i32 {
    levels.iter().copied().max().unwrap_or(0)
}

/// How far each column of a box is filled.
struct Skyline {
    first: usize,
    levels: Vec<i32>,
}

impl Skyline {
    fn new(span: ColumnRange, level: i32) -> Self {
        Self { first: span.first, levels: vec![level; span.columns().count()] }
    }

    fn under(&mut self, span: ColumnRange) -> &mut [i32] {
        &mut self.levels[span.first - self.first..=span.last - self.first]
    }
}
