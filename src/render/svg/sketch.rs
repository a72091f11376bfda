//! A scene from so far that no text could be read. Like shapes share one path, since thousands of
//! elements would stall a zoom.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::painter::Painter;
use super::{edges, nodes};
use crate::layout::{Point, Rect};

/// The order of drawing, with the classes of a group and of its path.
type Layer = (usize, String, &'static str);

pub(super) fn draw(out: &mut String, painter: &Painter) {
    const EDGES: usize = 1000;
    const CARDS: usize = 2000;
    let mut layers = BTreeMap::<Layer, String>::new();
    for (at, node) in nodes::in_sight(painter) {
        let Rect { left, top, right, bottom } = node.frame;
        let frame = format!("M{left} {top}H{right}V{bottom}H{left}z");
        let layer = match node.open {
            true => (node.depth, String::new(), nodes::box_classes(node)),
            false => (CARDS, nodes::classes(painter, at), "card"),
        };
        *layers.entry(layer).or_default() += &frame;
        if painter.is_found(at) {
            *layers.entry((CARDS + 1, String::new(), "ring")).or_default() += &frame;
        }
    }
    for edge in painter.scene.edges.iter().filter(|edge| edges::is_in_sight(edge, painter)) {
        let order = EDGES + usize::from(edges::is_lit(edge, painter));
        let classes = edges::classes(edge, edges::emphasis(edge, painter));
        let path = layers.entry((order, classes, "line")).or_default();
        for (at, Point { x, y }) in edge.route.iter().enumerate() {
            let _ = write!(path, "{}{x} {y}", if at == 0 { 'M' } else { 'L' });
        }
    }
    for ((_, group, class), path) in layers {
        let _ = write!(out, r#"<g class="{group}"><path class="{class}" d="{path}"/></g>"#);
    }
}
