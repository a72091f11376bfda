//! `--format markdown`: a pull-request comment, which drops the least important parts to fit.

mod budget;
mod mermaid;
mod syntax;

use itertools::Itertools;

use super::outline::{self, Chapter, Limits, Section, Topic, and_more};
use crate::review::Review;
use crate::stored::PRIVACY_NOTE;
use budget::{Comment, Rank};

/// GitHub allows 65,536 characters. We count bytes, of which there are never fewer.
pub const LIMIT: usize = 60_000;

const LIMITS: Limits = Limits { entries: 25, ..Limits::BRIEF };

/// `link` opens the review in a viewer.
pub fn comment(review: &Review, link: Option<&str>) -> String {
    let mut draft = Comment::default();
    for (position, part) in outline::parts(review, LIMITS).iter().enumerate() {
        draft.add(Rank::Verdict, 1, heading(part));
        if let Some(link) = link.filter(|_| position == 0) {
            let text =
                format!("\n[Open the interactive review](<{link}>) <sub>{PRIVACY_NOTE}</sub>\n");
            draft.add(Rank::Link, 1, text);
        }
        let is_tree = |it: &Section| matches!(it.topic, Topic::Edits | Topic::Roots);
        let last_tree = part.sections.iter().rposition(is_tree);
        for (position, section) in part.sections.iter().enumerate() {
            add_section(&mut draft, part, section);
            if Some(position) == last_tree {
                let graph = mermaid::graph(part.plan);
                graph.into_iter().for_each(|graph| draft.add(Rank::Graph, 1, format!("\n{graph}")));
            }
        }
        if !part.is_overview {
            add_findings(&mut draft, part);
            add_diffs(&mut draft, part);
        }
    }
    draft.within(LIMIT)
}

fn heading(part: &Chapter) -> String {
    let name = part.name.map(|name| syntax::code(name) + ": ").unwrap_or_default();
    let mut text = format!("\n## {name}{}\n", syntax::words(&part.verdict));
    if !part.tally.is_empty() {
        let counts = part.tally.iter().map(|(marker, words)| syntax::marker(*marker) + words);
        let own = part
            .own_counts
            .as_ref()
            .map(|it| format!(" <sub>(the plan's {it})</sub>"))
            .unwrap_or_default();
        text += &format!("\n{}{own}\n", counts.format(" · "));
    }
    text
}

fn add_section(draft: &mut Comment, part: &Chapter, section: &Section) {
    let rank = Rank::of(section.topic);
    draft.title(section.topic.title().map_or("\n".into(), |title| format!("\n### {title}\n\n")));
    for entry in &section.entries {
        draft.add(rank, entry.count, syntax::list(part.plan, &entry.rows));
    }
    if section.left_out > 0 {
        let text = format!("- {}\n", and_more(section.left_out, section.topic.noun()));
        draft.add(rank, section.left_out, text);
    }
}

fn add_findings(draft: &mut Comment, part: &Chapter) {
    let (section, rank) = (outline::findings(part.plan, LIMITS), Rank::of(Topic::Findings));
    draft.title("\n### Each finding, with its evidence and fixes\n\n".into());
    section.entries.iter().for_each(|it| draft.add(rank, 1, syntax::folded(part.plan, it)));
    if section.left_out > 0 {
        draft.add(rank, section.left_out, format!("\n{}\n", and_more(section.left_out, "finding")));
    }
}

fn add_diffs(draft: &mut Comment, part: &Chapter) {
    draft.title("\n### Each change in detail\n\n".into());
    let mut remaining = part.plan.instances.iter().filter(|instance| instance.is_changed()).count();
    for entry in outline::details(part.plan, LIMITS).take(2 * LIMITS.entries) {
        remaining -= entry.count;
        draft.add(Rank::Diff, entry.count, syntax::folded(part.plan, &entry));
    }
    if remaining > 0 {
        draft.add(Rank::Diff, remaining, format!("\n{}\n", and_more(remaining, "change")));
    }
}
