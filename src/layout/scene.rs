//! Boxes, nodes and edges, ready to draw.

use super::layered::{self, Figure};
use super::links::{Arrow, HUB_EDGES, links};
use super::outline::Outline;
use super::{EdgeKind, Label, NodeKey, NodeTally, Point, Rect, SceneIndex, Size, ViewState};
use crate::review::{Confidence, EditId, InstanceId, PlanReview};

#[derive(Clone, Debug, PartialEq)]
pub struct SceneNode {
    pub key: NodeKey,
    pub parent: usize,
    /// 1 for what lies directly in the root module.
    pub depth: usize,
    /// A box with other nodes inside it.
    pub open: bool,
    pub frame: Rect,
    /// The first that it lies in.
    pub column: usize,
    pub label: Label,
    pub tally: NodeTally,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
    pub confidence: Confidence,
    /// The corners of its path. Empty for an edge that is drawn only while one end is selected.
    pub route: Vec<Point>,
}

#[derive(Debug, Default)]
pub struct Scene {
    /// Parents first. The first is the root module, which is not drawn.
    pub nodes: Vec<SceneNode>,
    pub edges: Vec<Edge>,
    /// With another instance revealed, or none, it might be another scene.
    pub depends_on_revealed: bool,
    homes: Vec<Option<usize>>,
    edit_homes: Vec<Option<usize>>,
}

impl Scene {
    pub fn new(plan: &PlanReview, index: &SceneIndex, state: &ViewState) -> Self {
        let outline = Outline::new(plan, index, state);
        let links = links(plan, index, &outline, state);
        let mut nodes = unplaced_nodes(plan, index, &outline);
        note_hubs(&mut nodes, &links);
        let stand_ins = stand_ins(&nodes);
        let routed = links.iter().filter(|link| !link.waits).map(|link| layered::Wire {
            from: stand_ins[link.from],
            to: stand_ins[link.to],
            bundle: link.kind as u8 * 3 + link.confidence as u8,
        });
        let blocks: Vec<_> = nodes.iter().map(block).collect();
        let drawing = layered::arrange(&blocks, &routed.collect::<Vec<_>>());
        for ((node, frame), column) in nodes.iter_mut().zip(drawing.frames).zip(drawing.columns) {
            (node.frame, node.column) = (frame, column);
        }
        let mut routes = drawing.routes.into_iter();
        let edge = |Arrow { from, to, kind, confidence, waits }| {
            let mut route = if waits { Vec::new() } else { routes.next().unwrap_or_default() };
            for end in [to, from] {
                if nodes[end].open {
                    stop_at(&mut route, nodes[end].frame);
                }
                route.reverse();
            }
            Edge { from, to, kind, confidence, route }
        };
        let edges = links.into_iter().map(edge).collect();
        let Outline { depends_on_revealed, homes, edit_homes, .. } = outline;
        Self { nodes, edges, depends_on_revealed, homes, edit_homes }
    }

    pub fn bounds(&self) -> Rect {
        self.nodes.first().map_or(Rect::default(), |root| root.frame)
    }

    /// The node that stands for an instance, if it is in view.
    pub fn home(&self, id: InstanceId) -> Option<usize> {
        self.homes.get(id).copied().flatten()
    }

    /// Whether a node speaks for `id`, and no module or group hides its way to its root.
    pub fn shows_chain(&self, plan: &PlanReview, index: &SceneIndex, id: InstanceId) -> bool {
        self.home(id).is_some_and(|home| self.nodes[home].tally.lead == id)
            && self.way_to_root(plan, index, id).all(|node| node.key.is_resource())
    }

    /// The nodes from that of `id` back to its root, as far as they are in view.
    pub fn way_to_root(
        &self,
        plan: &PlanReview,
        index: &SceneIndex,
        id: InstanceId,
    ) -> impl Iterator<Item = &SceneNode> {
        index.way_to_root(plan, id).into_iter().filter_map(|id| Some(&self.nodes[self.home(id)?]))
    }

    /// Whether some module that has something in view is not open.
    pub fn has_closed_modules(&self, plan: &PlanReview) -> bool {
        let mut is_open = vec![false; plan.modules.len()];
        for node in &self.nodes {
            if let NodeKey::Module(id) = node.key {
                is_open[id] = node.open;
            }
        }
        let mut in_view = plan.instances.iter().zip(&self.homes).filter(|(_, home)| home.is_some());
        in_view.any(|(instance, _)| !is_open[plan.resources[instance.resource].module])
    }

    /// The node that stands for an edit, if it reaches something in view.
    pub fn edit_home(&self, id: EditId) -> Option<usize> {
        self.edit_homes.get(id).copied().flatten()
    }

    /// The card that is there, or the box whose heading is.
    pub fn node_at(&self, point: Point) -> Option<&SceneNode> {
        self.nodes.iter().skip(1).find(|SceneNode { frame, open, .. }| {
            frame.nearest(point) == point
                && (!open || point.y < frame.top + layered::HEADING_HEIGHT)
        })
    }

    pub fn find(&self, key: NodeKey) -> Option<usize> {
        self.nodes.iter().position(|node| node.key == key)
    }
}

impl Edge {
    pub fn touches(&self, node: usize) -> bool {
        self.from == node || self.to == node
    }
}

fn unplaced_nodes(plan: &PlanReview, index: &SceneIndex, outline: &Outline) -> Vec<SceneNode> {
    let mut nodes: Vec<SceneNode> = Vec::with_capacity(outline.items.len());
    for item in &outline.items {
        let parent = nodes.get(item.parent);
        nodes.push(SceneNode {
            key: item.unit.key,
            parent: item.parent,
            depth: parent.map_or(0, |parent| parent.depth + 1),
            open: item.open,
            frame: Rect::default(),
            column: 0,
            label: parent
                .map(|parent| Label::new(plan, index, outline, item, parent.key))
                .unwrap_or_default(),
            tally: item.unit.tally,
        });
    }
    nodes
}

/// A hub whose edges wait for selection must not look as if it had none.
fn note_hubs(nodes: &mut [SceneNode], links: &[Arrow]) {
    let mut waiting = vec![0; nodes.len()];
    for link in links.iter().filter(|link| link.waits) {
        waiting[link.from] += 1;
        waiting[link.to] += 1;
    }
    for (node, count) in nodes.iter_mut().zip(waiting).filter(|(_, count)| *count > HUB_EDGES) {
        node.label.notes.push(format!("{count} links not drawn"));
    }
}

fn block(node: &SceneNode) -> Figure {
    let heading = Size { width: node.label.heading_width(), height: 0 };
    let size = if node.open { heading } else { node.label.card_size() };
    Figure { parent: node.parent, is_box: node.open, size }
}

/// An edge to an open box is laid out as if it went to the first node inside.
fn stand_ins(nodes: &[SceneNode]) -> Vec<usize> {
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
