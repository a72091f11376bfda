//! What the side list holds, in order, as plain data.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::layout::{ViewState, edits};
use crate::review::{Action, Confidence, InstanceId, ModuleId, PlanReview, Root};
use crate::ui::folds::{Fold, Folds};
use crate::ui::session::{Opened, Selection};
use crate::ui::text::module_of;

/// Root causes start unfolded until they have this many consequences between them.
const OPEN_CONSEQUENCES: usize = 60;
/// How much of a capped section shows at first.
const FIRST_ROWS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum ListRow {
    /// On a narrow screen, where it has no room above the panels.
    Answer,
    Heading {
        title: &'static str,
        count: usize,
        open: bool,
    },
    /// A heading that does not fold.
    Title {
        title: &'static str,
        count: usize,
    },
    Rest {
        title: &'static str,
        count: usize,
    },
    Plan(usize),
    Root {
        position: usize,
        open: bool,
    },
    Branch(Branch),
    Item(Selection),
    Remark(&'static str),
}

/// The instances of one resource that follow from a root.
#[derive(Clone, Copy, PartialEq)]
pub struct Branch {
    pub first: InstanceId,
    pub count: usize,
    pub depth: usize,
    pub confidence: Confidence,
    /// The module of the row that it hangs from.
    pub context: ModuleId,
}

impl ListRow {
    pub fn stands_for(self, plan: &PlanReview, selection: Selection) -> bool {
        match (self, selection) {
            (ListRow::Item(own), _) => own == selection,
            (ListRow::Root { position, .. }, Selection::Instance(id)) => {
                plan.roots[position].instance == id
            }
            (ListRow::Branch(Branch { first, count, .. }), Selection::Instance(id)) => {
                let resource = |id: InstanceId| plan.instances[id].resource;
                first == id || count > 1 && resource(first) == resource(id)
            }
            _ => false,
        }
    }
}

/// The closed fold that hides the row of `selection` in `rows`, the outermost of several.
pub fn fold_hiding(opened: &Opened, rows: &[ListRow], selection: Selection) -> Option<Fold> {
    let (plan, all) = (opened.plan(), summary(opened, None));
    let at = all.iter().position(|row| row.stands_for(plan, selection))?;
    let title = all[..at].iter().rev().find_map(|row| match row {
        ListRow::Heading { title, .. } => Some(*title),
        _ => None,
    })?;
    let root = all[..at].iter().rev().find_map(|row| match (row, all[at]) {
        (ListRow::Root { position, .. }, ListRow::Branch(_)) => Some(*position),
        _ => None,
    });
    rows.iter().find_map(|row| match *row {
        ListRow::Heading { title: own, open: false, .. } if own == title => {
            Some(Fold::section(title))
        }
        ListRow::Rest { title: own, .. } if own == title => Some(Fold::rest(title)),
        ListRow::Root { position, open: false } if Some(position) == root => {
            Some(Fold::Root(plan.roots[position].instance))
        }
        _ => None,
    })
}

struct Rows<'a> {
    rows: Vec<ListRow>,
    folds: Option<&'a Folds>,
}

impl Rows<'_> {
    fn is_open(&self, fold: Fold, at_first: bool) -> bool {
        self.folds.is_none_or(|folds| folds.get(&fold).copied().unwrap_or(at_first))
    }

    /// Returns whether the section's rows are to follow.
    fn heading(&mut self, title: &'static str, count: usize, at_first: bool) -> bool {
        let open = self.is_open(Fold::section(title), at_first);
        self.rows.extend((count > 0).then_some(ListRow::Heading { title, count, open }));
        open
    }

    fn section(&mut self, title: &'static str, at_first: bool, rows: Vec<ListRow>) {
        if self.heading(title, rows.len(), at_first) {
            self.rows.extend(rows);
        }
    }

    /// Leaves room for the sections beneath it.
    fn capped_section(&mut self, title: &'static str, mut rows: Vec<ListRow>) {
        if !self.heading(title, rows.len(), true) {
            return;
        }
        if rows.len() > FIRST_ROWS + 1 && !self.is_open(Fold::rest(title), false) {
            let count = rows.split_off(FIRST_ROWS).len();
            rows.push(ListRow::Rest { title, count });
        }
        self.rows.extend(rows);
    }

    /// The edits that cause something, all that comes from elsewhere, and the harmless edits.
    fn edits(&mut self, opened: &Opened) {
        let (blame, edits) = (&opened.index.blame, edits(opened.plan()));
        let origins = blame.ranked.iter().map(|&id| edits[id].origin);
        self.capped_section("Edits", items(origins, Selection::Origin));
        let title = blame.unrelated_title();
        let unrelated = items(blame.unrelated.iter().map(|it| it.origin), Selection::Origin);
        if unrelated.is_empty() {
            let open = self.is_open(Fold::section(title), true);
            self.rows.push(ListRow::Heading { title, count: 0, open });
            self.rows.extend(open.then(|| ListRow::Remark(opened.plan().nothing_unrelated())));
        } else {
            self.capped_section(title, unrelated);
        }
        let harmless = (0..edits.len()).filter(|&id| blame.is_harmless(id));
        let origins = harmless.map(|id| edits[id].origin);
        self.section(blame.harmless_title(), false, items(origins, Selection::Origin));
    }

    fn roots(&mut self, plan: &PlanReview) {
        let mut shown = 0;
        for (position, root) in plan.answering_roots() {
            let open = self.is_open(Fold::Root(root.instance), shown < OPEN_CONSEQUENCES);
            shown += root.tree().count();
            self.rows.push(ListRow::Root { position, open });
            if open {
                self.rows.extend(branches(plan, root).into_iter().map(ListRow::Branch));
            }
        }
    }
}

fn items(
    positions: impl Iterator<Item = usize>,
    selection: fn(usize) -> Selection,
) -> Vec<ListRow> {
    positions.map(selection).map(ListRow::Item).collect()
}

/// What a search or a filter finds. It takes the place of the summary, and does not fold.
pub fn found(
    plan: &PlanReview,
    filter: &ViewState,
    results: Option<&[InstanceId]>,
) -> Vec<ListRow> {
    let allowed = |id: &usize| filter.allows(plan.instances[*id].action);
    let lists: Vec<(_, Vec<_>)> = match results {
        Some([]) => return vec![ListRow::Remark("No address matches.")],
        Some(results) => {
            let (within, outside) = results.iter().copied().partition(allowed);
            vec![("Search results", within), ("Found outside the filter", outside)]
        }
        None => vec![("Matching the filter", (0..plan.instances.len()).filter(allowed).collect())],
    };
    let mut rows = Vec::new();
    for (title, ids) in lists {
        rows.extend((!ids.is_empty()).then_some(ListRow::Title { title, count: ids.len() }));
        rows.extend(items(ids.into_iter(), Selection::Instance));
    }
    rows
}

/// Without `folds`, everything is open.
pub fn summary(opened: &Opened, folds: Option<&Folds>) -> Vec<ListRow> {
    let (review, plan) = (&opened.review, opened.plan());
    let mut list = Rows { rows: Vec::new(), folds };
    list.section("Comparisons", true, items(0..review.comparisons.len(), Selection::Comparison));
    if review.plans.len() > 1 {
        list.section(
            "Plans",
            review.plans.len() <= 8,
            (0..review.plans.len()).map(ListRow::Plan).collect(),
        );
    }
    list.section("Errors and warnings", true, items(0..plan.problems.len(), Selection::Problem));
    // The answer has each of them, unless it is accepted.
    list.section(
        "Findings",
        !plan.acceptances.is_empty(),
        items(0..plan.findings.len(), Selection::Finding),
    );
    let origins = |are_answers| {
        let outcomes =
            opened.outcomes.iter().filter(|it| it.confidence().is_answer() == are_answers);
        let origins = outcomes.map(|outcome| outcome.origin);
        items(origins.filter(|&it| opened.index.blame.edit_of(it).is_none()), Selection::Origin)
    };
    match plan.edits {
        Some(_) => list.edits(opened),
        None => list.capped_section("Origins", origins(true)),
    }
    list.section("Possible origins", false, origins(false));
    if list.heading("Root causes", plan.answering_roots().count(), true) {
        list.roots(plan);
    }
    let [unexplained, deleted, mut others] = changes_without_a_root(plan);
    others.sort_by_key(|&id| Reverse(plan.instances[id].action));
    let others_title =
        if plan.summary.replace + plan.summary.delete > 0 { "Other changes" } else { "Changes" };
    for (title, ids) in [
        ("Replaced, cause not settled", unexplained),
        ("Destroyed", deleted),
        (others_title, others),
    ] {
        list.section(title, true, items(ids.into_iter(), Selection::Instance));
    }
    let drift = |noise| {
        items(
            (0..plan.drift.len()).filter(|&at| plan.drift[at].is_noise == noise),
            Selection::Drift,
        )
    };
    list.section("Changed outside Terraform", true, drift(false));
    list.section("Outputs", true, items(0..plan.outputs.len(), Selection::Output));
    list.section("Refresh noise", false, drift(true));
    let emptiness = match () {
        _ if plan.alarm().is_some() => "The plan's changes are not here.",
        _ if !plan.invocations.is_empty() => "This plan only invokes actions.",
        _ => "This plan changes nothing.",
    };
    list.rows.extend(list.rows.is_empty().then_some(ListRow::Remark(emptiness)));
    list.rows
}

/// The replacements, the deletes and the other changes that no root's tree holds.
fn changes_without_a_root(plan: &PlanReview) -> [Vec<InstanceId>; 3] {
    let listed = plan.instances_in_trees();
    let mut lists = [const { Vec::new() }; 3];
    for (id, instance) in plan.instances.iter().enumerate() {
        match instance.action {
            Action::Delete => lists[1].push(id),
            _ if listed[id] || !instance.is_changed() => {}
            Action::Replace => lists[0].push(id),
            _ => lists[2].push(id),
        }
    }
    lists
}

/// A root's tree of instances, with those of one resource folded into the first to appear.
fn branches(plan: &PlanReview, root: &Root) -> Vec<Branch> {
    let top = Branch {
        first: root.instance,
        count: 1,
        depth: 0,
        confidence: root.confidence(),
        context: 0,
    };
    let (mut branches, mut children) = (vec![top], vec![Vec::new()]);
    let (mut known, mut trail) = (FxHashMap::default(), vec![0]);
    for consequence in root.tree() {
        trail.truncate(consequence.depth.max(1));
        let (parent, instance) = (trail[trail.len() - 1], &plan.instances[consequence.instance]);
        let at = *known
            .entry((instance.resource, instance.action, consequence.confidence()))
            .or_insert_with(|| {
                let Branch { first, depth, .. } = branches[parent];
                children[parent].push(branches.len());
                children.push(Vec::new());
                branches.push(Branch {
                    first: consequence.instance,
                    count: 0,
                    depth: depth + 1,
                    confidence: consequence.confidence(),
                    context: module_of(plan, first),
                });
                branches.len() - 1
            });
        branches[at].count += 1;
        trail.push(at);
    }
    let (mut ordered, mut pending) = (Vec::new(), vec![0]);
    while let Some(at) = pending.pop() {
        ordered.extend((at > 0).then_some(branches[at]));
        pending.extend(children[at].iter().rev());
    }
    ordered
}
