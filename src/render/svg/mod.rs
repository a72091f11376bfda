//! A scene as SVG: a picture that stands alone, or the markup that the page puts on its canvas.

mod edges;
mod legend;
mod nodes;
mod painter;
mod sketch;
mod speech;

use std::fmt::Write;

pub use legend::{LegendEntry, legend};
pub use painter::Painter;

use super::escape::markup;
use crate::layout::metrics::{NAME, SMALL};
use crate::layout::{Highlight, Scene, SceneIndex, ViewState};
use crate::review::PlanReview;

const THEME: &str = include_str!("../../../style/theme.css");
const STYLE: &str = include_str!("../../../style/graph.css");

const MARGIN: i32 = 20;
const TITLE_HEIGHT: i32 = 34;
const LEGEND_ROW: i32 = 20;
/// A narrower picture would have a legend of one entry a row.
const NARROWEST: i32 = 420;

/// The elements alone, in the scene's coordinates.
pub fn elements(painter: &Painter) -> String {
    let mut out = String::from(r#"<g aria-hidden="true">"#);
    if painter.is_sketch {
        sketch::draw(&mut out, painter);
    } else {
        nodes::boxes(&mut out, painter);
        edges::all(&mut out, painter);
    }
    out.push_str("</g>");
    nodes::labelled(&mut out, painter);
    out
}

/// The view that the page opens on.
pub fn render(plan: &PlanReview) -> String {
    picture(plan, &Scene::new(plan, &SceneIndex::new(plan), &ViewState::opening(plan)), None).svg
}

pub struct Picture {
    pub svg: String,
    pub width: i32,
    pub height: i32,
}

/// The whole scene with a title and a legend, in the light theme.
pub fn picture(plan: &PlanReview, scene: &Scene, highlight: Option<&Highlight>) -> Picture {
    let bounds = scene.bounds();
    let inner_width = bounds.width().max(NAME.width(&plan.verdict)).max(NARROWEST);
    let legend_top = MARGIN + TITLE_HEIGHT + bounds.height() + 10;
    let entries = legend::whole_legend(scene, highlight.is_some());
    let (legend, legend_height) = in_rows(&entries, inner_width);
    let (width, height) = (inner_width + 2 * MARGIN, legend_top + legend_height + MARGIN / 2);
    let (title, style) = (markup(&plan.verdict), portable_style());
    let svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"scene\" role=\"img\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n<title>{title}</title>\n\
         <style>{style}</style>\n<rect class=\"paper\" width=\"{width}\" height=\"{height}\"/>\n\
         <text class=\"name\" x=\"{MARGIN}\" y=\"{}\">{title}</text>\n\
         <g transform=\"translate({MARGIN} {})\">{}</g>\n\
         <g class=\"legend\" transform=\"translate({MARGIN} {legend_top})\">{legend}</g>\n</svg>\n",
        MARGIN + 12,
        MARGIN + TITLE_HEIGHT,
        elements(&Painter { highlight, ..Painter::whole(plan, scene) }),
    );
    Picture { svg, width, height }
}

/// The entries side by side, in as many rows as they need, and the height of those.
fn in_rows(entries: &[LegendEntry], room: i32) -> (String, i32) {
    const GAP: i32 = 6;
    let (mut out, mut x, mut y) = (String::new(), 0, 0);
    for LegendEntry { sample, width, meaning } in entries {
        let whole = width + GAP + SMALL.width(meaning);
        if x + whole > room {
            (x, y) = (0, y + LEGEND_ROW);
        }
        let _ = writeln!(
            out,
            r#"<g transform="translate({x} {y})">{sample}<text class="small" x="{}" y="10">{meaning}</text></g>"#,
            width + GAP,
        );
        x += whole + 3 * GAP;
    }
    (out, y + LEGEND_ROW)
}

/// The graph's style with the light theme's values in place of variables, which only browsers know.
fn portable_style() -> String {
    let variables =
        THEME.lines().filter_map(|line| line.trim().strip_prefix("--")?.split_once(": "));
    variables.fold(STYLE.into(), |style: String, (name, value)| {
        let light = value.strip_prefix("light-dark(").and_then(|pair| pair.split(',').next());
        style.replace(&format!("var(--{name})"), light.unwrap_or(value.trim_end_matches(';')))
    })
}
