//! What each edit does, worked out once for the diff, the graphs and the details.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::review::{
    Action, Confidence, Edit, EditId, Effect, InstanceId, OriginId, OriginRef, Outcome, PlanReview,
    answer_and_rest,
};
use crate::secret::Shown;

/// Empty without a base.
#[derive(Default)]
pub struct EditIndex {
    /// The edits that reach a change, the worst first.
    pub ranked: Vec<EditId>,
    /// The other origins of certain or probable changes, the worst first.
    pub unrelated: Vec<Outcome>,
    by_edit: Vec<Option<Impact>>,
    by_origin: FxHashMap<OriginId, EditId>,
    is_guess: bool,
    proves_harmless: bool,
}

struct Impact {
    /// A position in [`EditIndex::ranked`].
    rank: usize,
    /// `None` if it only changes values of what is replaced for another reason.
    outcome: Option<Outcome>,
    /// By effect. `None` for one that the edit does not cause.
    confidences: Vec<Option<Confidence>>,
}

/// A link in the chain of an edit.
#[derive(Clone, Copy)]
pub struct EditStep<'a> {
    pub effect: &'a Effect,
    /// The nearest step that it follows from. `None` for the edit itself.
    pub after: Option<InstanceId>,
    pub confidence: Confidence,
}

/// Alike effects on the instances of one resource, in the tree of an edit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Twig {
    /// The first of them, by its position in [`Edit::effects`].
    pub effect: usize,
    pub count: usize,
    /// 0 for what the edit reaches directly.
    pub depth: usize,
    /// `None` if the edit only changes a value of what is replaced for another reason.
    pub confidence: Option<Confidence>,
}

/// None without a base.
pub fn edits(plan: &PlanReview) -> &[Edit] {
    plan.edits.as_ref().map_or(&[], |edits| &edits.list)
}

/// "app.tf:76".
pub fn edit_place(plan: &PlanReview, id: EditId) -> String {
    let lines = edits(plan)[id].lines();
    let path = plan.edits.as_ref().map_or("", |edits| &edits.files[lines.file].path);
    format!("{path}:{}", lines.first)
}

impl EditIndex {
    pub fn new(plan: &PlanReview) -> Self {
        let Some(edits) = &plan.edits else { return Self::default() };
        let (of_edits, mut unrelated) = plan.outcomes_by_side();
        unrelated.retain(|it| {
            it.confidence().is_answer() && it.told().iter().any(|change| change.1 != Action::Read)
        });
        let mut blame = Self {
            ranked: Vec::new(),
            unrelated,
            by_edit: edits.list.iter().map(|_| None).collect(),
            by_origin: edits.list.iter().enumerate().map(|(id, it)| (it.origin, id)).collect(),
            is_guess: edits.is_guess,
            proves_harmless: edits.proves_harmless(),
        };
        for outcome in of_edits {
            let Some(id) = blame.edit_of(outcome.origin) else { continue };
            blame.add(id, &edits.list[id], Some(outcome));
        }
        for (id, edit) in edits.list.iter().enumerate() {
            if blame.is_harmless(id) && !edit.effects.is_empty() {
                blame.add(id, edit, None);
            }
        }
        blame
    }

    fn add(&mut self, id: EditId, edit: &Edit, outcome: Option<Outcome>) {
        let changes = outcome.iter().flat_map(|outcome| &outcome.changes);
        let listed: FxHashMap<_, _> = changes.map(|it| (it.2, it.0)).collect();
        let confidences = edit.effects.iter().map(|it| listed.get(&it.instance).copied()).collect();
        self.by_edit[id] = Some(Impact { rank: self.ranked.len(), outcome, confidences });
        self.ranked.push(id);
    }

    pub fn edit_of(&self, origin: OriginId) -> Option<EditId> {
        self.by_origin.get(&origin).copied()
    }

    /// Whether it reaches no change, as far as is known.
    pub fn is_harmless(&self, id: EditId) -> bool {
        self.by_edit[id].is_none()
    }

    /// `None` if it causes no change.
    pub fn outcome(&self, id: EditId) -> Option<&Outcome> {
        self.by_edit[id].as_ref()?.outcome.as_ref()
    }

    /// Lower is worse. The edits that reach no change share the last.
    pub fn rank(&self, id: EditId) -> usize {
        self.by_edit[id].as_ref().map_or(self.ranked.len(), |impact| impact.rank)
    }

    /// "Replaces 5, updates 2".
    pub fn words(&self, plan: &PlanReview, id: EditId) -> String {
        let otherwise = || plan.consequences_of(&edits(plan)[id], &[]);
        self.outcome(id).map_or_else(otherwise, Outcome::words).trim_end_matches('.').into()
    }

    /// What [`Self::words`] leaves out: that it changes what is replaced for another reason.
    pub fn afterword(&self, plan: &PlanReview, id: EditId) -> Option<Shown> {
        let edit = &edits(plan)[id];
        let has_both = self.outcome(id).is_some() && edit.effects.iter().any(|it| it.is_beside);
        has_both.then(|| plan.consequences_of(edit, &[]))
    }

    pub fn harmless_title(&self) -> &'static str {
        if self.proves_harmless { "Changes no resource" } else { "Not matched to a change" }
    }

    /// A diff without its sources shows no change to come from elsewhere.
    pub fn unrelated_title(&self) -> &'static str {
        if self.is_guess { "Not matched to the diff" } else { "Not from this pull request" }
    }

    /// The edits that a change has for its answer or, without one, for its candidates.
    pub fn behind(&self, plan: &PlanReview, id: InstanceId) -> Vec<EditId> {
        let origins = plan.instances[id].origins.iter().copied();
        let (told, _) = answer_and_rest(origins, OriginRef::confidence);
        told.iter().filter_map(|it| self.edit_of(it.origin)).collect()
    }

    /// The effects that [`Self::words`] counts, each after the one that it follows from.
    pub fn told<'a>(&self, plan: &'a PlanReview, id: EditId) -> Vec<EditStep<'a>> {
        let Some(Impact { outcome: Some(outcome), confidences, .. }) = &self.by_edit[id] else {
            return Vec::new();
        };
        let least = outcome.confidence().min(Confidence::Likely);
        let (mut steps, mut skipped) = (Vec::new(), FxHashMap::default());
        for (effect, confidence) in edits(plan)[id].effects.iter().zip(confidences) {
            let after = effect.after.and_then(|it| skipped.get(&it).copied().unwrap_or(Some(it)));
            match confidence.filter(|it| *it >= least) {
                Some(confidence) => steps.push(EditStep { effect, after, confidence }),
                None => _ = skipped.insert(effect.instance, after),
            }
        }
        steps
    }

    /// The other edits without which it would not cause these effects.
    pub fn partners(&self, plan: &PlanReview, id: EditId, effects: &[&Effect]) -> Vec<EditId> {
        let joint = effects.iter().filter(|effect| effect.needs_others);
        let all = joint.flat_map(|effect| self.behind(plan, effect.instance));
        all.filter(|&other| other != id).unique().collect()
    }

    /// All its effects, in reading order.
    pub fn tree(&self, plan: &PlanReview, id: EditId) -> Vec<Twig> {
        let Some(impact) = &self.by_edit[id] else { return Vec::new() };
        let (mut twigs, mut tops) = (Vec::<Twig>::new(), Vec::new());
        let mut children: Vec<Vec<usize>> = Vec::new();
        let (mut homes, mut alike) = (FxHashMap::default(), FxHashMap::default());
        for (at, effect) in edits(plan)[id].effects.iter().enumerate() {
            let (instance, confidence) = (&plan.instances[effect.instance], impact.confidences[at]);
            let parent: Option<usize> = effect.after.and_then(|after| homes.get(&after).copied());
            let manner = (effect.through.as_str(), effect.needs_others, confidence);
            let key = (parent, instance.resource, instance.action, manner);
            let home = *alike.entry(key).or_insert_with(|| {
                let depth = parent.map_or(0, |parent| twigs[parent].depth + 1);
                parent.map_or(&mut tops, |parent| &mut children[parent]).push(twigs.len());
                children.push(Vec::new());
                twigs.push(Twig { effect: at, count: 0, depth, confidence });
                twigs.len() - 1
            });
            twigs[home].count += 1;
            homes.insert(effect.instance, home);
        }
        tops.reverse();
        let (mut ordered, mut pending) = (Vec::new(), tops);
        while let Some(at) = pending.pop() {
            ordered.push(twigs[at]);
            pending.extend(children[at].iter().rev());
        }
        ordered
    }
}
