//! With a base: each edit with all that it causes, what comes from elsewhere, and the other edits.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::model::{Entry, Limits, Marker, Row, Section, Topic};
use super::tree::{Tree, TreeNode};
use super::{names, origins};
use crate::prose::counted;
use crate::review::{Action, Edit, Edits, InstanceId, Origin, OriginId, Outcome, PlanReview};
use crate::secret::{Sentence, Shown, shown};

/// Deeper rows are not indented further.
const MAX_INDENT: usize = 5;

/// The edits that some change lists as its origin, the worst first.
pub fn causing(plan: &PlanReview) -> Vec<(&Edit, Outcome)> {
    let Some(edits) = &plan.edits else { return Vec::new() };
    let by_origin: FxHashMap<_, _> = edits.list.iter().map(|edit| (edit.origin, edit)).collect();
    let outcomes = plan.outcomes().into_iter();
    outcomes.filter_map(|outcome| Some((*by_origin.get(&outcome.origin)?, outcome))).collect()
}

/// Those that only change a value in something that changes for another reason.
pub fn beside(edits: &Edits) -> impl Iterator<Item = &Edit> {
    let reaching = edits.list.iter().filter(|edit| !edit.effects.is_empty());
    reaching.filter(|edit| edit.effects.iter().all(|effect| effect.is_beside))
}

pub fn unrelated_topic(edits: &Edits) -> Topic {
    if edits.is_guess { Topic::UnmatchedChanges } else { Topic::Unrelated }
}

pub fn sections<'a>(plan: &'a PlanReview, edits: &'a Edits) -> [Section<'a>; 2] {
    let (caused, others) = plan.outcomes_by_side();
    let destroys = |outcomes: &[Outcome]| {
        outcomes.iter().any(|it| it.confidence().is_answer() && it.worst() >= Action::Delete)
    };
    let mut unrelated = others
        .iter()
        .map(|outcome| {
            let destroyed =
                outcome.told().iter().filter(|(_, action, _)| *action >= Action::Delete);
            let destroyed =
                destroyed.map(|&(.., id)| instance_row(plan, 1, id, Sentence::default()));
            [origins::row(plan, outcome)].into_iter().chain(destroyed).collect()
        })
        .collect_vec();
    if unrelated.is_empty() && !caused.is_empty() {
        unrelated.push(vec![Row::item(0, Marker::Plain, Sentence::new(plan.nothing_unrelated()))]);
    }
    let causing = causing(plan).into_iter().map(|(edit, outcome)| (edit, Some(outcome)));
    let reaching = causing.chain(beside(edits).map(|edit| (edit, None)));
    let reaching = reaching.map(|(edit, outcome)| edit_rows(plan, edit, outcome));
    let mut sections =
        [Section::whole(Topic::Edits, reaching), Section::whole(unrelated_topic(edits), unrelated)];
    if destroys(&others) && !destroys(&caused) {
        sections.reverse();
    }
    sections
}

/// The edits that reach no change.
pub fn idle<'a>(plan: &'a PlanReview, edits: &'a Edits, limits: Limits) -> Section<'a> {
    let topic = if edits.proves_harmless() { Topic::Harmless } else { Topic::UnmatchedEdits };
    let idle = edits.list.iter().filter(|edit| edit.effects.is_empty());
    let mut section = Section::listing(topic, idle, limits, |edit| {
        let origin = &plan.origins[edit.origin];
        vec![Row::item(0, Marker::Plain, origin.text.clone()).at(&origin.place)]
    });
    if edits.unread_files > 0 {
        let files = counted(edits.unread_files, "other file");
        let text = Sentence::new(shown!("{} that this configuration does not name.", files));
        section.entries.push(Entry { rows: vec![Row::item(0, Marker::Plain, text)], count: 1 });
    }
    section
}

/// What differs between two versions of a module.
pub fn inside_rows<'a>(edit: &Edit, limits: Limits) -> impl Iterator<Item = Row<'a>> {
    let inside = edit.inside.iter().take(limits.details);
    let rows = inside.map(|note| Row::text(0, Sentence::new("Inside: ").then(note.text.clone())));
    rows.chain(Row::more(0, edit.inside.len().saturating_sub(limits.details), "difference"))
}

fn instance_row<'a>(plan: &PlanReview, depth: usize, id: InstanceId, remark: Sentence) -> Row<'a> {
    let text = names::group(plan, &[id], Limits::NONE).then(remark);
    Row::item(depth, Marker::of(&plan.instances[id]), text)
}

fn edit_rows<'a>(plan: &'a PlanReview, edit: &'a Edit, outcome: Option<Outcome>) -> Vec<Row<'a>> {
    let origin = &plan.origins[edit.origin];
    let text = origin.text.clone().words(" ").words(plan.consequences_of(edit, outcome.as_slice()));
    let marker = outcome.map_or(Marker::Plain, |outcome| Marker::action(outcome.worst()));
    let mut rows = vec![Row::item(0, marker, text).at(&origin.place)];
    rows.extend(inside_rows(edit, Limits::NONE));
    rows.extend(Tree::of_edit(plan, edit, Limits::NONE).iter().map(|node| {
        instance_row(plan, (node.depth + 1).min(MAX_INDENT), node.members[0], way(plan, edit, node))
    }));
    let beside = edit.effects.iter().filter(|effect| effect.is_beside).map(|it| it.instance);
    let replaced = beside.filter(|&id| plan.instances[id].action == Action::Replace);
    rows.extend(
        replaced
            .map(|id| instance_row(plan, 1, id, Sentence::new(": replaced for another reason"))),
    );
    rows
}

/// ", through `port`, together with `main.tf:3` (probably)".
fn way(plan: &PlanReview, edit: &Edit, node: &TreeNode) -> Sentence {
    let mut text = Sentence::default();
    if let Some(&through) = node.link.through.first() {
        text = text.words(", through ").code(through);
    }
    if node.link.needs_others {
        text = text.words(", ").then(together(plan, edit.origin, node.members[0]));
    }
    text.words(
        node.link.confidence.doubt().map_or(Shown::default(), |doubt| shown!(" ({})", doubt)),
    )
}

/// "together with `main.tf:3`", of a change that `origin` does not cause alone.
pub fn together(plan: &PlanReview, origin: OriginId, id: InstanceId) -> Sentence {
    let others = plan.instances[id].origins.iter().filter(|it| it.origin != origin && it.likely);
    let name = |other: &Origin| match &other.place {
        Some(place) if !other.kind.is_unrelated() => {
            Sentence::default().code(place.file_and_line())
        }
        _ => Sentence::new("a change from elsewhere"),
    };
    let names = others.map(|it| name(&plan.origins[it.origin])).dedup().collect_vec();
    let unnamed = names.is_empty().then(|| Sentence::new("another change"));
    Sentence::new("together with ")
        .list_some(names.into_iter(), names::MAX_NAMED)
        .then(unnamed.unwrap_or_default())
}
