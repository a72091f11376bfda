//! What a report shows until the viewer starts, and instead of it where scripts are blocked.

use std::fmt::Write;

use itertools::Itertools;

use crate::render::diff_text;
use crate::render::escape::markup;
use crate::render::outline::{self, Chapter, Limits, Row, RowContent, and_more};
use crate::review::{PlanReview, Review};
use crate::secret::{Sentence, Span};

pub const STYLE: &str = "\
.fallback{box-sizing:border-box;height:100vh;max-width:none;margin:0;overflow:auto;\
padding:1rem max(1rem,50vw - 32rem);font:15px/1.5 system-ui,sans-serif;overflow-wrap:anywhere}\
.fallback h1{font-size:1.5em;margin:1em 0 .2em}.fallback h2{font-size:1.15em;margin:1.4em 0 .2em}\
.fallback p,.fallback pre{margin:0 0 0 calc(var(--depth,0)*1.5em)}\
.fallback .item{margin-top:.6em;font-weight:600}.fallback pre{overflow:auto;max-height:13em;padding:.5em}\
.fallback code,.fallback pre{font-size:.9em;background:#8882;border-radius:3px}";

const SCRIPTS_BLOCKED: &str = "<noscript><p>Scripts are blocked here, so this is only a summary. \
    Save the file and open it in a browser for the graph and the diffs.</p></noscript>\n";

pub fn of(review: &Review) -> String {
    let mut out = String::from(SCRIPTS_BLOCKED);
    outline::parts(review, Limits::BRIEF).iter().for_each(|part| push_part(&mut out, part));
    out
}

fn push_part(out: &mut String, part: &Chapter) {
    let name = part.name.map(|name| markup(name) + ": ").unwrap_or_default();
    let tally = part.tally.iter().map(|(_, words)| words).join(", ");
    let _ = writeln!(out, "<h1>{name}{}</h1>\n<p>{tally}</p>", markup(&part.verdict));
    let findings = Some(outline::findings(part.plan, Limits::BRIEF));
    for section in part
        .sections
        .iter()
        .chain(&findings.filter(|it| !part.is_overview && !it.entries.is_empty()))
    {
        if let Some(title) = section.topic.title() {
            let _ = writeln!(out, "<h2>{title}</h2>");
        }
        let rows = section.entries.iter().flat_map(|entry| &entry.rows);
        out.extend(rows.map(|it| row(part.plan, it)));
        if section.left_out > 0 {
            let _ = writeln!(out, "<p>{}</p>", and_more(section.left_out, section.topic.noun()));
        }
    }
}

fn row(plan: &PlanReview, row: &Row) -> String {
    let place = row.place.map(|it| format!(" <small>{}:{}</small>", markup(&it.file), it.line));
    let (depth, inner, place) = (row.depth, row.depth + 1, place.unwrap_or_default());
    let block = |lines: String| format!("<pre style=\"--depth:{inner}\">{lines}</pre>\n");
    match &row.content {
        RowContent::Item(marker, text) => {
            let (symbol, text) = (markup(marker.symbol()), sentence(plan, text));
            format!("<p class=\"item\" style=\"--depth:{depth}\">{symbol} {text}{place}</p>\n")
        }
        RowContent::Point(_, label, text) => {
            format!("<p><b>{}</b> {}</p>\n", markup(label), sentence(plan, text))
        }
        RowContent::Text(text) | RowContent::Aside(text) => {
            format!("<p style=\"--depth:{inner}\">{}{place}</p>\n", sentence(plan, text))
        }
        RowContent::Code(code) | RowContent::Tucked(code) => {
            block(code.lines.iter().map(|line| markup(line)).join("\n"))
        }
        RowContent::Diff(lines) => {
            block(lines.iter().map(|it| markup(&diff_text::whole(it))).join("\n"))
        }
    }
}

pub fn sentence(plan: &PlanReview, sentence: &Sentence) -> String {
    let code = |text: &str| format!("<code>{}</code>", markup(text));
    let spans = sentence.0.iter().map(|span| match span {
        Span::Words(text) => markup(text),
        Span::Code(text) => code(text),
        Span::Instance(id) => code(&plan.instances[*id as usize].address),
    });
    spans.collect()
}
