//! A scene as SVG: a picture that stands alone, or the markup that the page puts on its canvas.

mod edges;
mod nodes;
mod speech;

use std::fmt::Write;

pub use edges::legend;

use super::escape::markup;
use crate::layout::metrics::{NAME, SMALL};
use crate::layout::{Highlight, Index, Rect, Scene, ViewState};
use crate::review::PlanReview;

const THEME: &str = include_str!("../../../style/theme.css");
const STYLE: &str = include_str!("../../../style/graph.css");

const MARGIN: i32 = 20;
const TITLE_HEIGHT: i32 = 34;
const LEGEND_ROW: i32 = 20;

/// What to draw of a scene.
#[derive(Clone, Copy)]
pub struct Painter<'a> {
    pub plan: &'a PlanReview,
    pub scene: &'a Scene,
    pub highlight: Option<&'a Highlight>,
    /// Whatever lies wholly outside is left out.
    pub window: Rect,
    /// False when zoomed out so far that no text could be read.
    pub with_text: bool,
    /// The node that the keyboard is on.
    pub cursor: Option<usize>,
    /// By node: holds a search result. May be empty.
    pub found: &'a [bool],
}

impl<'a> Painter<'a> {
    pub fn whole(plan: &'a PlanReview, scene: &'a Scene) -> Self {
        let window = scene.bounds().grown(MARGIN);
        Self { plan, scene, highlight: None, window, with_text: true, cursor: None, found: &[] }
    }

    /// The elements alone, in the scene's coordinates.
    pub fn elements(&self) -> String {
        let mut out = String::from(r#"<g aria-hidden="true">"#);
        nodes::boxes(&mut out, self);
        edges::all(&mut out, self);
        out.push_str("</g>");
        nodes::labelled(&mut out, self);
        out
    }
}

/// The view that the page opens on.
pub fn render(plan: &PlanReview) -> String {
    picture(plan, &Scene::new(plan, &Index::new(plan), &ViewState::opening(plan))).svg
}

pub struct Picture {
    pub svg: String,
    pub width: i32,
    pub height: i32,
}

/// The whole scene with a title and a legend, in the light theme.
pub fn picture(plan: &PlanReview, scene: &Scene) -> Picture {
    let (bounds, legend) = (scene.bounds(), legend(scene));
    let legend_width = legend.iter().map(|(_, text)| SMALL.width(text) + 40).max().unwrap_or(0);
    let width = bounds.width().max(NAME.width(&plan.verdict)).max(legend_width) + 2 * MARGIN;
    let legend_top = MARGIN + TITLE_HEIGHT + bounds.height() + 10;
    let height = legend_top + LEGEND_ROW * legend.len() as i32 + MARGIN / 2;
    let (title, style) = (markup(&plan.verdict), portable_style());
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"scene\" role=\"img\" width=\"{width}\" \
         height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n<title>{title}</title>\n\
         <style>{style}</style>\n<rect class=\"paper\" width=\"{width}\" height=\"{height}\"/>\n\
         <text class=\"name\" x=\"{MARGIN}\" y=\"{}\">{title}</text>\n\
         <g transform=\"translate({MARGIN} {})\">{}</g>\n",
        MARGIN + 12,
        MARGIN + TITLE_HEIGHT,
        Painter::whole(plan, scene).elements(),
    );
    for (row, (sample, text)) in (0..).zip(legend) {
        let _ = writeln!(
            svg,
            r#"<g transform="translate({MARGIN} {})">{sample}<text class="small" x="38" y="10">{text}</text></g>"#,
            legend_top + row * LEGEND_ROW,
        );
    }
    Picture { svg: svg + "</svg>\n", width, height }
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
