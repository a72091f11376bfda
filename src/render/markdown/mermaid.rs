//! A small flowchart of the certain and the probable causes, from the edits on if there are any, with
//! one node for all the instances of a block.

use std::collections::BTreeMap;
use std::fmt::Write;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::layout::{EditIndex, EditStep, edit_place, edits};
use crate::prose::counted;
use crate::render::escape::shortened;
use crate::render::outline::{BlockId, block};
use crate::review::{Action, CauseKind, Confidence, EditId, InstanceId, PlanReview};

/// More would be too small to read in a comment.
const MAX_NODES: usize = 24;
const MAX_EDGES: usize = 60;
const MAX_EDITS: usize = 6;

const OPENING: &str = r#"```mermaid
%%{init: {"flowchart": {"wrappingWidth": 320, "nodeSpacing": 20, "rankSpacing": 30}}}%%
flowchart LR
"#;

const CLASSES: &str = "  classDef replaced fill:#fbe9f7,stroke:#a3218e,color:#1f2328
  classDef changed fill:#fff8c5,stroke:#9a6700,color:#1f2328
  classDef lost fill:#ffebe9,stroke:#cf222e,color:#1f2328,stroke-dasharray:4
  classDef root stroke-width:3px
";

const EDIT_CLASS: &str = "  classDef edit fill:#ddf4ff,stroke:#0969da,color:#1f2328\n";

/// Weakest first. Two nodes are joined by the strongest link between their instances.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    LeftBehind,
    Probable,
    Deferral,
    Value,
    Trigger,
}

impl Link {
    fn of_effect(confidence: Confidence) -> Self {
        if confidence == Confidence::Certain { Link::Value } else { Link::Probable }
    }

    fn arrow(self) -> &'static str {
        match self {
            Link::LeftBehind => "-. takes with it .-x",
            Link::Probable => "-. probably .->",
            Link::Deferral => "-- defers -->",
            Link::Value => "-->",
            Link::Trigger => "== triggers ==>",
        }
    }
}

struct Chart<'a> {
    plan: &'a PlanReview,
    blame: EditIndex,
    /// Those that certainly or probably cause a change, the worst first.
    edits: Vec<EditId>,
    nodes: Vec<Vec<InstanceId>>,
    by_block: FxHashMap<(BlockId, Action), usize>,
    by_instance: FxHashMap<InstanceId, usize>,
    left_out: FxHashSet<InstanceId>,
}

/// A fenced block, or nothing if no edit or change causes another.
pub fn graph(plan: &PlanReview) -> Option<String> {
    let chart = Chart::of(plan);
    let (starts, links) = (chart.starts(), chart.links());
    if starts.is_empty() && links.is_empty() {
        return None;
    }
    let roots = plan.roots.iter().filter(|root| root.certain);
    let roots: FxHashSet<_> = roots.filter_map(|it| chart.by_instance.get(&it.instance)).collect();
    let mut out = String::from(OPENING);
    let drawn: Vec<_> = starts.keys().map(|&(edit, _)| edit).dedup().collect();
    for &edit in &drawn {
        let _ = writeln!(out, "  e{edit}([\"{}\"]):::edit", chart.edit_label(chart.edits[edit]));
    }
    for (node, members) in chart.nodes.iter().enumerate() {
        let is_root = roots.contains(&node);
        let _ = writeln!(
            out,
            "  n{node}[\"{}\"]:::{}",
            chart.label(members, is_root),
            chart.class(members)
        );
        if is_root {
            let _ = writeln!(out, "  class n{node} root");
        }
    }
    // An edit that reaches everything must leave room for the chains.
    let from_edits = starts.len().min(MAX_EDGES - links.len().min(MAX_EDGES / 2));
    let between = links.len().min(MAX_EDGES - from_edits);
    for (prefix, links, count) in [('e', &starts, from_edits), ('n', &links, between)] {
        for ((from, to), link) in links.iter().take(count) {
            let _ = writeln!(out, "  {prefix}{from} {} n{to}", link.arrow());
        }
    }
    out.extend([CLASSES, if drawn.is_empty() { "" } else { EDIT_CLASS }, "```\n"]);
    for (count, noun) in [
        (chart.edits.len() - drawn.len(), "edit"),
        (chart.left_out.len(), "resource"),
        (starts.len() + links.len() - from_edits - between, "link"),
    ] {
        if count > 0 {
            let _ = writeln!(out, "The graph leaves out {}.", counted(count, noun));
        }
    }
    Some(out)
}

impl<'a> Chart<'a> {
    fn of(plan: &'a PlanReview) -> Self {
        let (by_block, by_instance, left_out) = Default::default();
        let blame = EditIndex::new(plan);
        let mut edits = blame.ranked.clone();
        edits.retain(|&id| blame.outcome(id).is_some_and(|it| it.confidence().is_answer()));
        let nodes = Vec::new();
        let mut chart = Self { plan, blame, edits, nodes, by_block, by_instance, left_out };
        for (_, root) in plan.answering_roots() {
            chart.add(root.instance);
            root.tree().for_each(|consequence| chart.add(consequence.instance));
        }
        for (_, step) in chart.steps() {
            chart.add(step.effect.instance);
        }
        for (parent, child) in attachments(plan) {
            if chart.by_instance.contains_key(&parent) {
                chart.add(child);
            }
        }
        chart
    }

    fn add(&mut self, id: InstanceId) {
        if self.by_instance.contains_key(&id) || self.left_out.contains(&id) {
            return;
        }
        let key = (block(self.plan, id), self.plan.instances[id].action);
        if self.nodes.len() < MAX_NODES && !self.by_block.contains_key(&key) {
            self.by_block.insert(key, self.nodes.len());
            self.nodes.push(Vec::new());
        }
        if let Some(&node) = self.by_block.get(&key) {
            self.nodes[node].push(id);
            self.by_instance.insert(id, node);
        } else {
            self.left_out.insert(id);
        }
    }

    /// Of the edits that are drawn, each with its edit's position in `self.edits`.
    fn steps(&self) -> Vec<(usize, EditStep<'a>)> {
        let mut steps = Vec::new();
        for (at, &id) in self.edits.iter().take(MAX_EDITS).enumerate() {
            steps.extend(self.blame.told(self.plan, id).into_iter().map(|step| (at, step)));
        }
        steps
    }

    /// From the edits to the nodes that they reach directly.
    fn starts(&self) -> BTreeMap<(usize, usize), Link> {
        let mut starts = BTreeMap::new();
        for (edit, EditStep { effect, after, confidence }) in self.steps() {
            if let (None, Some(&to)) = (after, self.by_instance.get(&effect.instance)) {
                let strongest = starts.entry((edit, to)).or_insert(Link::Probable);
                *strongest = Link::of_effect(confidence).max(*strongest);
            }
        }
        starts
    }

    fn links(&self) -> BTreeMap<(usize, usize), Link> {
        let behind = self.plan.reasons_behind(self.by_instance.keys().copied());
        let answers = behind.iter().filter(|(_, confidence)| confidence.is_answer());
        let caused = answers.map(|(&id, _)| &self.plan.reasons[id]).filter_map(|reason| {
            let link = match reason.cause?.kind {
                _ if !reason.certainty.is_certain() => Link::Probable,
                CauseKind::Trigger => Link::Trigger,
                CauseKind::Value => Link::Value,
                CauseKind::Deferral => Link::Deferral,
            };
            Some((reason.cause?.instance, reason.instance, link))
        });
        let lost = attachments(self.plan).map(|(parent, child)| (parent, child, Link::LeftBehind));
        let mut links = BTreeMap::new();
        for (from, to, link) in caused.chain(lost) {
            if let Some((&from, &to)) = self.by_instance.get(&from).zip(self.by_instance.get(&to)) {
                let strongest = links.entry((from, to)).or_insert(link);
                *strongest = link.max(*strongest);
            }
        }
        for (_, EditStep { effect, after, confidence }) in self.steps() {
            let node = |id| self.by_instance.get(&id).copied();
            if let Some(ends) = after.and_then(node).zip(node(effect.instance)) {
                links.entry(ends).or_insert(Link::of_effect(confidence));
            }
        }
        links
    }

    fn edit_label(&self, id: EditId) -> String {
        let (place, label) = (edit_place(self.plan, id), &edits(self.plan)[id].label);
        format!("{}<br/><b>{}</b>", text(&place), text(label))
    }

    fn label(&self, members: &[InstanceId], is_root: bool) -> String {
        let instance = &self.plan.instances[members[0]];
        let only = (members.len() == 1).then_some(members[0]);
        let block = || self.plan.short_block(instance.resource);
        let name = only.map_or_else(block, |id| self.plan.short_local(id));
        let mut lines = vec![format!("<b>{}</b>", text(&name))];
        lines.extend(only.and_then(|id| self.plan.telling_real_name(id)).map(|name| text(name)));
        let module = self.plan.short_module(instance.resource);
        if !module.is_empty() {
            let is_one = members.iter().map(|&id| self.plan.instances[id].resource).all_equal();
            lines.push(format!("in {}{}", text(&module), if is_one { "" } else { " and others" }));
        }
        let count = if members.len() > 1 { format!("{} ", members.len()) } else { String::new() };
        let role = if is_root { ", root cause" } else { "" };
        lines.push(format!("{count}{}{role}", outcome(instance.action)));
        lines.join("<br/>")
    }

    fn class(&self, members: &[InstanceId]) -> &'static str {
        match self.plan.instances[members[0]].action {
            Action::Replace => "replaced",
            Action::NoOp | Action::Delete => "lost",
            _ => "changed",
        }
    }
}

fn attachments(plan: &PlanReview) -> impl Iterator<Item = (InstanceId, InstanceId)> {
    plan.findings.iter().flat_map(|finding| finding.attachments.iter().copied())
}

fn outcome(action: Action) -> &'static str {
    match action {
        Action::Replace => "replaced",
        Action::Delete => "destroyed",
        Action::Update => "updated",
        Action::Create => "created",
        Action::Read => "read during apply",
        Action::Forget => "forgotten",
        Action::Unfamiliar => "changed",
        Action::NoOp => "planned as no change",
    }
}

/// Mermaid's entity codes stand for everything but the characters of a plain name.
fn text(raw: &str) -> String {
    let raw = shortened(raw, 80);
    let mut text = String::new();
    for character in crate::render::escape::visible(&raw).chars() {
        if character.is_alphanumeric() || "._-".contains(character) {
            text.push(character);
        } else {
            let _ = write!(text, "#{};", character as u32);
        }
    }
    text
}
