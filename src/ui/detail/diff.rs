//! An attribute diff. What merely follows from a replacement is folded away.

use std::sync::Arc;

use leptos::prelude::*;

use crate::render::diff_text;
use crate::review::{Content, Diff, DiffLine, Mark, Role};
use crate::ui::text::plain;
use crate::ui::widgets::{
    block, disclosure, first_few, inline, nothing, preformatted, section, span,
};

const FIRST_LINES: usize = 80;

pub fn diff(title: &str, diff: &Diff) -> AnyView {
    if diff.0.is_empty() {
        return nothing();
    }
    let attributes = diff.0.chunk_by(|_, next| next.depth > 0 || is_closing(next));
    let (effects, rest): (Vec<_>, Vec<_>) =
        attributes.partition(|lines| lines[0].role == Role::Effect);
    let (context, changes): (Vec<_>, Vec<_>) =
        rest.into_iter().partition(|lines| lines[0].role == Role::Context);
    let label =
        format!("{} set anew as a result", crate::prose::counted(effects.len(), "attribute"));
    let effects = match Arc::<[_]>::from(effects.concat()) {
        none if none.is_empty() => nothing(),
        some => disclosure("fold", vec![span("", label)], move || lines(some.clone())),
    };
    section(
        title,
        vec![block(
            "diff",
            vec![lines(changes.concat().into()), effects, lines(context.concat().into())],
        )],
    )
}

fn is_closing(line: &DiffLine) -> bool {
    let closes = |text: &str| text.starts_with(['}', ']', ')']) || text.starts_with("EOT");
    line.key.is_empty() && matches!(&line.content, Content::Bracket(text) if closes(text))
}

fn lines(lines: Arc<[DiffLine]>) -> AnyView {
    first_few(lines.len(), FIRST_LINES, move |at| line(&lines[at]))
}

fn line(line: &DiffLine) -> AnyView {
    let mut parts = Vec::new();
    if !line.key.is_empty() {
        parts.extend([plain("key", &line.key), span("hint", " = ")]);
    }
    match &line.content {
        Content::Value(value) => parts.push(plain("value", value)),
        Content::Bracket(bracket) => parts.push(plain("hint", bracket)),
        Content::Change { before, after } => {
            parts.extend([plain("before", before), span("hint", " → "), plain("after", after)]);
        }
        Content::Folded { label, lines } if lines.is_empty() => parts.push(plain("hint", label)),
        Content::Folded { label, lines } => {
            let lines = lines.clone();
            parts.push(disclosure("fold", vec![plain("", label)], move || preformatted(&lines)));
        }
    }
    if line.role == Role::Forces {
        parts.push(span("tag forces", "forces replacement"));
    }
    let mark = match line.mark {
        Mark::Same => "same",
        Mark::Added => "added",
        Mark::Removed => "removed",
        Mark::Changed => "changed",
    };
    let forcing = if line.role <= Role::Forcing { " forcing" } else { "" };
    let content = vec![span("mark", diff_text::symbol(line.mark)), inline("text", parts)];
    view! { <div class=format!("line {mark}{forcing}") style=format!("--depth: {}", line.depth)>{content}</div> }.into_any()
}
