//! Edges. Each kind has a shape of its own as well as a colour.

use std::fmt::Write;

use super::painter::Painter;
use crate::layout::{Edge, EdgeKind, Point, Rect, Scene};
use crate::review::Confidence;

const CORNER: i32 = 7;

pub(super) fn all(out: &mut String, painter: &Painter) {
    // Loud edges come first in a scene, and must be drawn last where they share a trunk.
    for lit in [false, true] {
        for edge in painter.scene.edges.iter().rev().filter(|edge| is_lit(edge, painter) == lit) {
            if is_in_sight(edge, painter) {
                draw(out, edge, &rounded(&edge.route), &edge.route, emphasis(edge, painter));
            } else if edge.route.is_empty() && lit && painter.highlight.is_some() {
                sweep(out, edge, painter.scene);
            }
        }
    }
}

pub(super) fn is_in_sight(edge: &Edge, painter: &Painter) -> bool {
    edge.route.windows(2).any(|leg| Rect::spanning(leg[0], leg[1]).overlaps(painter.window))
}

pub(super) fn is_lit(edge: &Edge, painter: &Painter) -> bool {
    painter.highlight.is_none_or(|highlight| highlight.lights(edge))
}

pub(super) fn emphasis(edge: &Edge, painter: &Painter) -> &'static str {
    match painter.highlight {
        Some(_) if is_lit(edge, painter) => " lit",
        Some(_) => " dim",
        None => "",
    }
}

pub(super) fn classes(edge: &Edge, emphasis: &str) -> String {
    let kind = match edge.kind {
        EdgeKind::Dependency => "dependency",
        EdgeKind::Attachment => "attachment",
        EdgeKind::Deferral => "deferral",
        EdgeKind::Value => "value",
        EdgeKind::Edit => "edit",
        EdgeKind::Trigger => "trigger",
    };
    let doubt = match edge.confidence {
        Confidence::Certain => "",
        Confidence::Likely => " probable",
        Confidence::Possible => " possible",
    };
    format!("edge {kind}{doubt}{emphasis}")
}

/// An edge without a route goes straight to its end, in a curve.
fn sweep(out: &mut String, edge: &Edge, scene: &Scene) {
    let (from, to) = (scene.nodes[edge.from].frame, scene.nodes[edge.to].frame);
    let start = Point { x: from.right, y: from.centre().y };
    let end = Point { x: to.left, y: to.centre().y };
    let before_end = Point { x: end.x - 60, ..end };
    let path = format!(
        "M{} {}C{} {1} {} {} {} {4}",
        start.x,
        start.y,
        start.x + 60,
        before_end.x,
        end.y,
        end.x - 5
    );
    draw(out, edge, &path, &[before_end, end], "");
}

fn draw(out: &mut String, edge: &Edge, path: &str, route: &[Point], emphasis: &str) {
    let [.., from, Point { x, y }] = *route else { return };
    let head = match edge.kind {
        EdgeKind::Dependency => "M0 0l-6 -3v6z",
        EdgeKind::Attachment => "M0 0a3 3 0 0 0 -6 0a3 3 0 0 0 6 0z",
        EdgeKind::Deferral => "M0 0l-4.5 -4l-4.5 4l4.5 4z",
        EdgeKind::Value => "M0 0l-7 -3.5v7z",
        EdgeKind::Edit => "M0 0l-8 -4l2.5 4l-2.5 4z",
        EdgeKind::Trigger => "M0 0l-7 -4.5v9zM-6 0l-7 -4.5v9z",
    };
    let angle = match ((x - from.x).signum(), (y - from.y).signum()) {
        (0, turn) => 90 * turn,
        (direction, _) => 90 - 90 * direction,
    };
    let classes = classes(edge, emphasis);
    let _ = write!(
        out,
        r#"<g class="{classes}"><path class="line" d="{path}"/><path class="head" transform="translate({x} {y}) rotate({angle})" d="{head}"/></g>"#
    );
}

/// A path with its corners rounded off. It stops short, within its arrowhead.
fn rounded(route: &[Point]) -> String {
    let length = |a: Point, b: Point| (a.x - b.x).abs() + (a.y - b.y).abs();
    let towards = |from: Point, to: Point, by: i32| {
        let (x, y) =
            (from.x + by * (to.x - from.x).signum(), from.y + by * (to.y - from.y).signum());
        format!("{x} {y}")
    };
    let mut path = format!("M{} {}", route[0].x, route[0].y);
    for legs in route.windows(3) {
        let (before, corner, after) = (legs[0], legs[1], legs[2]);
        let radius = CORNER.min(length(before, corner) / 2).min(length(corner, after) / 2);
        let (entry, exit) = (towards(corner, before, radius), towards(corner, after, radius));
        let _ = write!(path, "L{entry}Q{} {} {exit}", corner.x, corner.y);
    }
    path + "L" + &towards(route[route.len() - 1], route[route.len() - 2], 4)
}

pub(super) fn meaning(kind: EdgeKind) -> &'static str {
    match kind {
        EdgeKind::Edit => "an edit",
        EdgeKind::Trigger => "replace_triggered_by",
        EdgeKind::Value => "a changing value",
        EdgeKind::Deferral => "delays a read",
        EdgeKind::Attachment => "removed with it",
        EdgeKind::Dependency => "dependency",
    }
}

/// A short edge, for a legend.
pub(super) fn sample(kind: EdgeKind, confidence: Confidence, length: i32) -> String {
    let route = vec![Point { x: 0, y: 6 }, Point { x: length - 1, y: 6 }];
    let (edge, mut out) = (Edge { from: 0, to: 0, kind, confidence, route }, String::new());
    draw(&mut out, &edge, &rounded(&edge.route), &edge.route, "");
    out
}
