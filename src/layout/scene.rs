//! Boxes, nodes and edges, ready to draw.

use super::layered::{self, Block};
use super::links::{HUB_EDGES, Link, links};
use super::outline::Outline;
use super::{EdgeKind, Index, Key, Label, Point, Rect, Size, Tally, ViewState};
use crate::review::{InstanceId, PlanReview};

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub key: Key,
    pub parent: usize,
    /// 1 for what lies directly in the root module.
    pub depth: usize,
    /// A box with other nodes inside it.
    pub open: bool,
    pub frame: Rect,
    /// The first that it lies in.
    pub column: usize,
    pub label: Label,
    pub tally: Tally,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub certain: bool,
    /// The corners of its path. Empty for an edge that is drawn only while one end is selected.
    pub route: Vec<Point>,
}

#[derive(Debug, Default)]
pub struct Scene {
    /// Parents first. The first is the root module, which is not drawn.
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    homes: Vec<Option<usize>>,
}

/// What a selection lights up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Highlight {
    pub selected: usize,
    /// By node: on a chain that leads to the selection, or follows from it.
    pub on_chain: Vec<bool>,
    /// By node: on the chain, or one edge from the selection.
    pub lit: Vec<bool>,
}

impl Scene {
    pub fn new(plan: &PlanReview, index: &Index, state: &ViewState) -> Self {
        let outline = Outline::new(plan, index, state);
        let links = links(plan, index, &outline, state.view);
        let mut nodes = unplaced_nodes(plan, index, &outline);
        note_hubs(&mut nodes, &links);
        let stand_ins = stand_ins(&nodes);
        let routed = links.iter().filter(|link| !link.waits).map(|link| layered::Link {
            from: stand_ins[link.from],
            to: stand_ins[link.to],
            bundle: link.kind as u8 * 2 + u8::from(link.certain),
        });
        let blocks: Vec<_> = nodes.iter().map(block).collect();
        let drawing = layered::arrange(&blocks, &routed.collect::<Vec<_>>());
        for ((node, frame), column) in nodes.iter_mut().zip(drawing.frames).zip(drawing.columns) {
            (node.frame, node.column) = (frame, column);
        }
        let mut routes = drawing.routes.into_iter();
        let edge = |Link { from, to, kind, certain, waits }| {
            let mut route = if waits { Vec::new() } else { routes.next().unwrap_or_default() };
            for end in [to, from] {
                if nodes[end].open {
                    stop_at(&mut route, nodes[end].frame);
                }
                route.reverse();
            }
            Edge { from, to, kind, certain, route }
        };
        let edges = links.into_iter().map(edge).collect();
        Self { nodes, edges, homes: outline.homes }
    }

    pub fn bounds(&self) -> Rect {
        self.nodes.first().map_or(Rect::default(), |root| root.frame)
    }

    /// The node that stands for an instance, if it is in view.
    pub fn home(&self, id: InstanceId) -> Option<usize> {
        self.homes.get(id).copied().flatten()
    }

    pub fn find(&self, key: Key) -> Option<usize> {
        self.nodes.iter().position(|node| node.key == key)
    }

    pub fn highlight(&self, plan: &PlanReview, index: &Index, id: InstanceId) -> Option<Highlight> {
        let selected = self.home(id)?;
        let mut on_chain = vec![false; self.nodes.len()];
        let starts = match self.nodes[selected].key {
            Key::Resource(resource) => plan.resources[resource].instances.clone(),
            _ => vec![id],
        };
        let count = plan.instances.len();
        let before = reach(&starts, count, |id, next| {
            next.extend(plan.instances[id].causes.iter().map(|cause| cause.instance));
        });
        let after = reach(&starts, count, |id, next| next.extend(&index.effects[id]));
        let attached = index.attachments.iter().filter(|(parent, _)| after[*parent]);
        let reached = (0..count).filter(|&id| before[id] || after[id]);
        for home in reached.chain(attached.map(|(_, child)| *child)).filter_map(|id| self.home(id))
        {
            on_chain[home] = true;
        }
        let mut lit = on_chain.clone();
        for edge in self.edges.iter().filter(|edge| edge.touches(selected)) {
            (lit[edge.from], lit[edge.to]) = (true, true);
        }
        Some(Highlight { selected, on_chain, lit })
    }
}

impl Edge {
    pub fn touches(&self, node: usize) -> bool {
        self.from == node || self.to == node
    }
}

impl Highlight {
    pub fn lights(&self, edge: &Edge) -> bool {
        let is_cause = edge.kind != EdgeKind::Dependency;
        edge.touches(self.selected)
            || is_cause && self.on_chain[edge.from] && self.on_chain[edge.to]
    }
}

fn reach(starts: &[usize], count: usize, follow: impl Fn(usize, &mut Vec<usize>)) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; count], starts.to_vec());
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut reached[id], true) {
            follow(id, &mut pending);
        }
    }
    reached
}

fn unplaced_nodes(plan: &PlanReview, index: &Index, outline: &Outline) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::with_capacity(outline.items.len());
    for item in &outline.items {
        let parent = nodes.get(item.parent);
        nodes.push(Node {
            key: item.unit.key,
            parent: item.parent,
            depth: parent.map_or(0, |parent| parent.depth + 1),
            open: item.open,
            frame: Rect::default(),
            column: 0,
            label: parent
                .map(|parent| Label::new(plan, index, item, parent.key))
                .unwrap_or_default(),
            tally: item.unit.tally,
        });
    }
    nodes
}

/// A hub whose edges wait for selection must not look as if it had none.
fn note_hubs(nodes: &mut [Node], links: &[Link]) {
    let mut waiting = vec![0; nodes.len()];
    for link in links.iter().filter(|link| link.waits) {
        waiting[link.from] += 1;
        waiting[link.to] += 1;
    }
    for (node, count) in nodes.iter_mut().zip(waiting).filter(|(_, count)| *count > HUB_EDGES) {
        node.label.notes.push(format!("{count} links not drawn"));
    }
}

fn block(node: &Node) -> Block {
    let heading = Size { width: node.label.heading_width(), height: 0 };
    let size = if node.open { heading } else { node.label.card_size() };
    Block { parent: node.parent, is_box: node.open, size }
}

/// An edge to an open box is laid out as if it went to the first node inside.
fn stand_ins(nodes: &[Node]) -> Vec<usize> {
    let mut stand_ins: Vec<_> = (0..nodes.len()).collect();
    for (at, node) in nodes.iter().enumerate().skip(1).rev() {
        stand_ins[node.parent] = stand_ins[at];
    }
    stand_ins
}

/// Cuts a route short where it first meets `frame`.
fn stop_at(route: &mut Vec<Point>, frame: Rect) {
    let meets = |leg: &[Point]| Rect::spanning(leg[0], leg[1]).overlaps(frame);
    if let Some(leg) = route.windows(2).position(meets) {
        route.truncate(leg + 1);
        route.push(frame.nearest(route[leg]));
    }
}
