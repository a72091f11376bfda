//! In brief: the way from each edit or root to what it destroys, one line for each step.

use itertools::Itertools;

use super::changes::{Told, circumstance_rows};
use super::model::{Entry, Folding, Limits, Marker, Row, Section, Topic};
use super::tree::{Tree, TreeNode};
use super::{fold, names, pull_request, values};
use crate::review::{Action, Edit, InstanceId, PlanReview, Root};
use crate::secret::{Sentence, Shown, shown};

/// Deeper rows are not indented further.
const MAX_INDENT: usize = 6;

/// The trees of the edits, then those of the roots that no edit accounts for.
pub fn sections<'a>(plan: &'a PlanReview, told: &mut Told, limits: Limits) -> [Section<'a>; 2] {
    let mut cascade = Cascade { plan, told, limits, room: limits.entries.saturating_mul(4) };
    [cascade.edits(), cascade.roots()]
}

struct Cascade<'a, 't> {
    plan: &'a PlanReview,
    told: &'t mut Told,
    limits: Limits,
    /// How many rows the trees may still have. One tree gets up to half.
    room: usize,
}

impl<'a> Cascade<'a, '_> {
    fn edits(&mut self) -> Section<'a> {
        let plan = self.plan;
        let mut section = Section::whole(Topic::Edits, []);
        for (edit, outcome) in pull_request::causing(plan) {
            if outcome.worst() < Action::Delete || !outcome.confidence().is_answer() {
                continue;
            }
            let mut nodes = Tree::of_edit(plan, edit, self.limits);
            if nodes.len() > self.limits.entries * 2 {
                nodes = Tree::of_edit(
                    plan,
                    edit,
                    Limits { folding: Folding::AcrossModules, ..self.limits },
                );
            }
            self.add(&mut section, &nodes, Some(edit), &[]);
        }
        section
    }

    /// The lead has the sentence of the first few edits.
    fn heading(&self, edit: &'a Edit) -> Vec<Row<'a>> {
        let origin = &self.plan.origins[edit.origin];
        let text = match &origin.place {
            Some(place) if *place.file == *edit.label => Sentence::default(),
            _ if self.told.in_the_lead[edit.origin] => Sentence::default().code(&edit.label),
            _ => origin.text.clone(),
        };
        let place = origin.place.as_ref().map(|it| Sentence::default().code(it.file_and_line()));
        let parts = place.into_iter().chain((!text.is_empty()).then_some(text));
        let text = parts.reduce(|place, text| place.words(": ").then(text)).unwrap_or_default();
        let mut rows = vec![Row::item(0, Marker::Plain, text)];
        rows.extend(pull_request::inside_rows(edit, self.limits));
        rows
    }

    fn roots(&mut self) -> Section<'a> {
        let plan = self.plan;
        let roots = plan.answering_roots().map(|(_, root)| root).collect_vec();
        let (groups, limits) = fold::groups(&roots, self.limits, |root, limits| {
            fold::likeness(plan, root.instance, [(&root.change, root.confidence())], limits)
        });
        let mut section = Section::whole(Topic::Roots, []);
        for roots in groups {
            self.add(&mut section, &Tree::of_roots(plan, &roots, limits), None, &roots);
        }
        section
    }

    /// What begins at these roots, unless the lead says so, and how many others are possible.
    fn root_remarks(&self, roots: &[&'a Root]) -> Vec<Row<'a>> {
        let members = roots.iter().map(|root| root.instance).collect_vec();
        let mut rows = Vec::new();
        if !members.iter().all(|&id| self.told.has_origin_of(&self.plan.instances[id])) {
            let is_shared = roots.iter().map(|root| &root.change).all_equal();
            rows.extend(names::only_the_first(&members, 0).filter(|_| !is_shared));
            rows.push(
                Row::text(0, roots[0].change.clone()).at(&self.plan.instances[members[0]].place),
            );
        }
        rows.extend(Row::folded(
            0,
            self.plan.other_possible_roots(roots).len(),
            "other possible root",
        ));
        rows
    }

    /// Adds the tree of an edit or of roots, unless all that it destroys is in those above.
    fn add(
        &mut self,
        section: &mut Section<'a>,
        nodes: &[TreeNode<'a>],
        edit: Option<&'a Edit>,
        roots: &[&'a Root],
    ) {
        let (kept, count) = (self.worth_showing(nodes), roots.len().max(1));
        if kept.is_empty() {
            return;
        }
        if section.entries.len() < self.limits.entries && self.room > 0 {
            let (shown, rest) =
                kept.split_at(kept.len().min(self.room).min(self.limits.entries * 2));
            self.room -= shown.len();
            let mut rows = edit.map(|edit| self.heading(edit)).unwrap_or_default();
            rows.extend(self.rows(shown[0], edit));
            rows.extend(self.root_remarks(roots));
            rows.extend(shown[1..].iter().flat_map(|node| self.rows(node, edit)));
            let hidden = rest.iter().flat_map(|node| &node.members).filter(|&&id| self.is_new(id));
            rows.extend(Row::more(1, hidden.count(), "destroyed resource").map(Row::into_item));
            section.entries.push(Entry { rows, count });
        } else {
            section.left_out += count;
        }
        kept.iter().flat_map(|node| &node.members).for_each(|&id| self.told.in_a_tree[id] = true);
    }

    fn is_new(&self, id: InstanceId) -> bool {
        self.plan.instances[id].action >= Action::Delete && !self.told.in_a_tree[id]
    }

    /// What is destroyed and not yet shown, the way there, and the next step on from it.
    fn worth_showing<'n>(&self, nodes: &'n [TreeNode<'a>]) -> Vec<&'n TreeNode<'a>> {
        let is_new =
            nodes.iter().map(|it| it.members.iter().any(|&id| self.is_new(id))).collect_vec();
        let mut is_kept = is_new.clone();
        for (position, node) in nodes.iter().enumerate().rev() {
            let Some(parent) = node.parent else { continue };
            is_kept[position] |=
                is_new[parent] && self.plan.instances[node.members[0]].action >= Action::Delete;
            is_kept[parent] |= is_kept[position];
        }
        nodes.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept).map(|(node, _)| node).collect()
    }

    fn rows(&self, node: &TreeNode<'a>, edit: Option<&Edit>) -> Vec<Row<'a>> {
        let (plan, depth) = (self.plan, (node.depth + usize::from(edit.is_some())).min(MAX_INDENT));
        let first = &plan.instances[node.members[0]];
        // An update at the top comes through nothing: its changes are where the tree begins.
        let is_told = |path: &Shown| match first.action {
            Action::Update if depth == 0 => true,
            Action::Delete => false,
            _ => values::is_spelled_out(&first.diff, attribute(path)),
        };
        let (told, named): (Vec<&Shown>, Vec<_>) =
            node.link.through.iter().partition(|it| is_told(it));
        let is_chosen = |name: &str| told.iter().any(|path| attribute(path) == name);
        let (shared, each) = values::of_group(plan, &node.members, &is_chosen, depth, self.limits);
        let mut text = names::group(plan, &node.members, self.limits);
        let mut doubt = node.link.confidence.doubt();
        if !named.is_empty() {
            let named = named.into_iter().map(|path| Sentence::default().code(path));
            let opening = if doubt.take_if(|_| depth > 0).is_some() {
                ", probably through "
            } else {
                ", through "
            };
            text = text.words(opening).list_some(named, self.limits.details);
        }
        text = values::beside(text, shared);
        if let Some(doubt) = doubt {
            text = text.words(shown!(
                " ({} {})",
                doubt,
                if depth == 0 { "the root" } else { "from this" }
            ));
        }
        if let Some(edit) = edit.filter(|_| node.link.needs_others) {
            text = text
                .words(" (only ")
                .then(pull_request::together(plan, edit.origin, node.members[0]))
                .words(")");
        }
        let mut rows = vec![Row::item(depth, Marker::of(first), text)];
        rows.extend(each);
        rows.extend(circumstance_rows(plan, &node.members, depth));
        rows
    }
}

/// `charm` of `charm[0].base`.
fn attribute(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or(path)
}
