//! Boxes, their headings, and cards. Each is drawn about its own top left corner.

use std::fmt::Write;

use super::painter::Painter;
use super::speech;
use crate::layout::layered::HEADING_HEIGHT;
use crate::layout::metrics::{CARD_HEIGHT, LINE_HEIGHT, PADDING, symbol_width, toggle_width};
use crate::layout::{NodeKey, SceneNode, action_name};
use crate::render::escape::markup;
use crate::review::Severity;

pub(super) const ALERT_WIDTH: i32 = 16;
pub(super) const ROOT_WIDTH: i32 = 38;

/// The cursor's node is always there, for a screen reader to find.
pub(super) fn in_sight<'a>(painter: &'a Painter) -> impl Iterator<Item = (usize, &'a SceneNode)> {
    let nodes = painter.scene.nodes.iter().enumerate().skip(1);
    nodes.filter(|(at, node)| node.frame.overlaps(painter.window) || painter.cursor == Some(*at))
}

pub(super) fn boxes(out: &mut String, painter: &Painter) {
    for (_, node) in in_sight(painter).filter(|(_, node)| node.open) {
        let (classes, frame) = (box_classes(node), node.frame);
        let _ = write!(
            out,
            r#"<rect class="{classes}" x="{}" y="{}" width="{}" height="{}" rx="9"/>"#,
            frame.left,
            frame.top,
            frame.width(),
            frame.height(),
        );
    }
}

pub(super) fn box_classes(node: &SceneNode) -> &'static str {
    match (node.key, node.depth % 2) {
        (NodeKey::Module(_), 0) => "box module inner",
        (NodeKey::Module(_), _) => "box module",
        (_, 0) => "box unfolded inner",
        _ => "box unfolded",
    }
}

/// Every card, and the heading of every box. A sketch has only those that the user is on.
pub(super) fn labelled(out: &mut String, painter: &Painter) {
    let speeches = speech::Speeches::new(painter.plan, painter.scene);
    for (at, node) in in_sight(painter) {
        let selected = painter.highlight.is_some_and(|highlight| highlight.selected == at);
        let is_current = selected || painter.cursor == Some(at);
        if painter.is_sketch && !is_current {
            continue;
        }
        let title = markup(&node.label.title);
        let _ = write!(
            out,
            r#"<g id="node-{at}" class="{}" role="option" aria-selected="{selected}" aria-label="{}" data-node="{at}" data-address="{title}" transform="translate({} {})"><title>{title}</title>"#,
            classes(painter, at),
            markup(&speeches.of(at)),
            node.frame.left,
            node.frame.top,
        );
        if node.open {
            heading(out, node);
        } else {
            card(out, node, is_current || painter.is_found(at));
            words(out, node);
            badges(out, node);
        }
        out.push_str("</g>\n");
    }
}

pub(super) fn is_left_behind(node: &SceneNode) -> bool {
    node.tally.left_behind > 0 && node.key.is_resource()
}

pub(super) fn classes(painter: &Painter, at: usize) -> String {
    let node = &painter.scene.nodes[at];
    let dim = painter.highlight.is_some_and(|highlight| !highlight.lit[at]);
    let flags = [
        (true, if node.open { "heading" } else { "node" }),
        (!node.open, if node.key.is_edit() { "edit" } else { action_name(node.tally.worst()) }),
        (is_left_behind(node), "left-behind"),
        (dim && !node.open && !painter.is_found(at), "dim"),
        (painter.is_found(at), "found"),
        (painter.cursor == Some(at), "cursor"),
    ];
    flags.iter().filter(|(holds, _)| *holds).map(|(_, class)| *class).collect::<Vec<_>>().join(" ")
}

fn heading(out: &mut String, node: &SceneNode) {
    let (width, height) = (node.frame.width() - 6, HEADING_HEIGHT - 5);
    let _ =
        write!(out, r#"<rect class="grip" x="3" y="3" width="{width}" height="{height}" rx="6"/>"#);
    let _ = write!(
        out,
        r#"<path class="chevron" d="M9 12l3.5 3.5l3.5 -3.5"/><text x="22" y="18"><tspan class="small">{} </tspan><tspan class="name">{}</tspan></text>"#,
        markup(&node.label.kind),
        markup(&node.label.name),
    );
}

fn card(out: &mut String, node: &SceneNode, ringed: bool) {
    let (width, height) = (node.frame.width(), node.frame.height());
    if node.label.toggle.is_some() {
        let _ = write!(
            out,
            r#"<rect class="pile" x="4" y="4" width="{}" height="{}" rx="6"/>"#,
            width - 8,
            height - 1
        );
    }
    // An edit's square corners tell it from a resource without colour.
    let corner = if node.key.is_edit() { 1 } else { 6 };
    let _ = write!(out, r#"<rect class="card" width="{width}" height="{height}" rx="{corner}"/>"#);
    if ringed {
        let _ = write!(
            out,
            r#"<rect class="ring" x="-2.5" y="-2.5" width="{}" height="{}" rx="{}.5"/>"#,
            width + 5,
            height + 5,
            corner + 2
        );
    }
}

fn words(out: &mut String, SceneNode { label, frame, .. }: &SceneNode) {
    let mut text = |class: &str, x: i32, y: i32, text: &str| {
        if !text.is_empty() {
            let _ = write!(out, r#"<text class="{class}" x="{x}" y="{y}">{}</text>"#, markup(text));
        }
    };
    text("symbol", PADDING, 16, label.symbol);
    text("small", PADDING + symbol_width(label.symbol), 16, &label.kind);
    text("name", PADDING, 32, &label.name);
    for (line, note) in (0..).zip(&label.notes) {
        text("small note", PADDING, CARD_HEIGHT + 6 + line * LINE_HEIGHT, note);
    }
    if let Some(count) = &label.toggle {
        let width = toggle_width(count) - 3;
        let _ = write!(
            out,
            r#"<g class="toggle" data-toggle="" transform="translate({} 20)"><rect width="{width}" height="16" rx="4"/><text class="small" x="4" y="12">{count}</text><path class="chevron" d="M{} 4.5l3.5 3.5l-3.5 3.5"/></g>"#,
            frame.width() - width - 5,
            width - 9,
        );
    }
}

fn badges(out: &mut String, node: &SceneNode) {
    let mut right = node.frame.width() - 5;
    if let Some(severity) = alert_of(node) {
        right -= ALERT_WIDTH;
        out.push_str(&alert(severity, right, -8));
        right -= 3;
    }
    if is_root(node) {
        out.push_str(&root_badge(right - ROOT_WIDTH, -7));
    }
}

pub(super) fn is_root(node: &SceneNode) -> bool {
    node.tally.has_root && node.key.is_resource() && !node.open
}

/// A node that is left behind says so itself.
pub(super) fn alert_of(node: &SceneNode) -> Option<Severity> {
    let severity = node.tally.severity.filter(|severity| *severity > Severity::Note);
    severity.filter(|_| !node.open && !is_left_behind(node))
}

pub(super) fn alert(severity: Severity, x: i32, y: i32) -> String {
    let (class, shape) = match severity {
        Severity::Danger => ("danger", "M4.5 0h6l4.5 4.5v6l-4.5 4.5h-6l-4.5 -4.5v-6z"),
        _ => ("warning", "M7.5 -0.5l8.5 14.5h-17z"),
    };
    format!(
        r#"<g class="alert {class}" transform="translate({x} {y})"><path class="sign" d="{shape}"/><path class="mark" d="M7.5 4.5v3.5m0 3v0.1"/></g>"#
    )
}

pub(super) fn root_badge(x: i32, y: i32) -> String {
    format!(
        r#"<g class="root" transform="translate({x} {y})"><rect width="{ROOT_WIDTH}" height="13" rx="6.5"/><text x="19" y="9.7">ROOT</text></g>"#
    )
}
