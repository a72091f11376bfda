//! The one answer that a reader gets, apart from the candidates that are folded behind it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Action, Cause, Consequence, InstanceId, OriginId, OriginRef, PlanReview, Reason, Root, RootRef,
};
use crate::secret::{Sentence, Shown, shown};

/// How far to trust a claim. Weakest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Confidence {
    #[default]
    Possible,
    /// Part of the best guess.
    Likely,
    Certain,
}

impl Confidence {
    fn new(certain: bool, likely: bool) -> Self {
        match (certain, likely) {
            (true, _) => Confidence::Certain,
            (false, true) => Confidence::Likely,
            (false, false) => Confidence::Possible,
        }
    }

    /// Certain, or the best guess.
    pub fn is_answer(self) -> bool {
        self != Confidence::Possible
    }

    /// The word that marks a claim that is not certain.
    pub fn doubt(self) -> Option<&'static str> {
        match self {
            Confidence::Possible => Some("possible"),
            Confidence::Likely => Some("probably"),
            Confidence::Certain => None,
        }
    }
}

macro_rules! confidence {
    ($($claim:ty),* => |$it:ident| $certain:expr) => {$(
        impl $claim {
            pub fn confidence(&self) -> Confidence {
                let $it = self;
                Confidence::new($certain, self.likely)
            }
        }
    )*};
}

confidence!(Root, RootRef, OriginRef, Consequence => |it| it.certain);
confidence!(Reason, Cause => |it| it.certainty.is_certain());

impl Reason {
    /// "stated", "deduced", "probably" or "possible".
    pub fn label(&self) -> &'static str {
        self.confidence().doubt().unwrap_or(self.certainty.label())
    }
}

/// For [`PlanReview::would_settle`], where it stands alone.
pub fn doubt_notice(would_settle: &Sentence) -> Sentence {
    Sentence::new("Not every cause is certain. ").then(would_settle.clone())
}

/// Splits claims into those to tell and those to fold. Without an answer, nothing is folded.
pub fn answer_and_rest<T>(
    claims: impl IntoIterator<Item = T>,
    confidence: impl Fn(&T) -> Confidence,
) -> (Vec<T>, Vec<T>) {
    let surest_first = claims.into_iter().sorted_by_key(|it| std::cmp::Reverse(confidence(it)));
    let (answer, rest): (Vec<_>, _) = surest_first.partition(|it| confidence(it).is_answer());
    if answer.is_empty() { (rest, answer) } else { (answer, rest) }
}

impl Root {
    /// Its tree without what only may follow from it. What hung beneath that moves up.
    pub fn tree(&self) -> impl Iterator<Item = Consequence> {
        let mut kept_above: Vec<usize> = Vec::new();
        self.consequences.iter().filter_map(move |&it| {
            kept_above.truncate(kept_above.partition_point(|&depth| depth < it.depth));
            kept_above.extend(it.confidence().is_answer().then_some(it.depth));
            it.confidence().is_answer().then_some(Consequence { depth: kept_above.len(), ..it })
        })
    }

    /// The same, each with the instance that it hangs from.
    pub fn steps(&self) -> impl Iterator<Item = (InstanceId, Consequence)> {
        let mut ancestors = vec![self.instance];
        self.tree().map(move |consequence| {
            ancestors.truncate(consequence.depth);
            let cause = ancestors[ancestors.len() - 1];
            ancestors.push(consequence.instance);
            (cause, consequence)
        })
    }
}

/// The changes that list one origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub origin: OriginId,
    /// Never empty. The surest first, and then the most serious.
    pub changes: Vec<(Confidence, Action, InstanceId)>,
}

impl Outcome {
    pub fn confidence(&self) -> Confidence {
        self.changes[0].0
    }

    /// What it certainly or probably causes or, if that is nothing, what it may cause.
    pub fn told(&self) -> &[(Confidence, Action, InstanceId)] {
        match self.changes.partition_point(|(confidence, ..)| confidence.is_answer()) {
            0 => &self.changes,
            answers => &self.changes[..answers],
        }
    }

    pub fn worst(&self) -> Action {
        self.told().iter().map(|&(_, action, _)| action).max().unwrap_or(Action::NoOp)
    }

    /// "Replaces 39, updates 2; probably replaces 1 more."
    pub fn words(&self) -> Shown {
        let mut said = Vec::new();
        let runs = self.told().chunk_by(|a, b| a.0 == b.0).enumerate().map(|(position, run)| {
            let counts = run.chunk_by(|a, b| a.1 == b.1).map(|alike| {
                let (confidence, action, _) = alike[0];
                let more = if said.contains(&action) { " more" } else { "" };
                said.push(action);
                let is_opening = said.len() == 1 && confidence == Confidence::Certain;
                let verb = verbs(action)
                    [if is_opening { 0 } else { 1 + usize::from(!confidence.is_answer()) }];
                shown!("{} {}{}", verb, alike.len(), more)
            });
            let doubt = match (run[0].0, position) {
                (Confidence::Certain, _) => "",
                (Confidence::Likely, 0) => "Probably ",
                (Confidence::Likely, _) => "probably ",
                (Confidence::Possible, _) => "May ",
            };
            shown!("{}{}", doubt, Shown::join(counts, ", "))
        });
        shown!("{}.", Shown::join(runs, "; "))
    }
}

/// To open a sentence, within one, and after "may".
fn verbs(action: Action) -> [&'static str; 3] {
    match action {
        Action::Replace => ["Replaces", "replaces", "replace"],
        Action::Delete => ["Destroys", "destroys", "destroy"],
        Action::Unfamiliar => ["Changes", "changes", "change"],
        Action::Forget => ["Forgets", "forgets", "forget"],
        Action::Update => ["Updates", "updates", "update"],
        Action::Create => ["Creates", "creates", "create"],
        Action::Read => ["Defers", "defers", "defer"],
        Action::NoOp => ["Moves or imports", "moves or imports", "move or import"],
    }
}

impl PlanReview {
    /// The roots that get a tree, with their positions.
    pub fn answering_roots(&self) -> impl Iterator<Item = (usize, &Root)> {
        self.roots.iter().enumerate().filter(|(_, root)| root.confidence().is_answer())
    }

    /// The surest reasons of `id` that point at `cause`.
    pub fn reasons_from(&self, id: InstanceId, cause: InstanceId) -> Vec<&Reason> {
        let reasons = self.instances[id].reasons.iter().map(|&reason| &self.reasons[reason]);
        let pointing = reasons.filter(|it| it.cause.is_some_and(|it| it.instance == cause));
        pointing.max_set_by_key(|reason| reason.confidence())
    }

    /// What else the replacements in the trees of these roots may have come from.
    pub fn other_possible_roots(&self, roots: &[&Root]) -> Vec<InstanceId> {
        let members =
            roots.iter().flat_map(|root| root.tree().map(|it| it.instance).chain([root.instance]));
        let mut listed: FxHashSet<_> = roots.iter().map(|root| root.instance).collect();
        let mut is_visited = vec![false; self.instances.len()];
        let members = members.filter(|&id| !std::mem::replace(&mut is_visited[id], true));
        let all = members.flat_map(|id| &self.instances[id].roots);
        let others = all.filter(|it| !it.confidence().is_answer()).map(|it| it.instance);
        others.filter(|&id| listed.insert(id)).collect()
    }

    /// For each instance, whether one of those trees has it.
    pub fn instances_in_trees(&self) -> Vec<bool> {
        let mut found = vec![false; self.instances.len()];
        for (_, root) in self.answering_roots() {
            found[root.instance] = true;
            root.tree().for_each(|consequence| found[consequence.instance] = true);
        }
        found
    }

    /// Of each origin that a change lists: answers before candidates, and what destroys first.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let mut changes = vec![Vec::new(); self.origins.len()];
        for (id, instance) in self.instances.iter().enumerate() {
            for it in &instance.origins {
                changes[it.origin].push((it.confidence(), instance.action, id));
            }
        }
        let listed = changes.into_iter().enumerate().filter(|(_, changes)| !changes.is_empty());
        let outcomes = listed.map(|(origin, changes)| {
            let in_order = changes.into_iter().sorted_by_key(|it| std::cmp::Reverse((it.0, it.1)));
            Outcome { origin, changes: in_order.collect_vec() }
        });
        let ranked =
            outcomes.map(|it| ((!it.confidence().is_answer(), it.worst() < Action::Delete), it));
        ranked.sorted_by_key(|(rank, _)| *rank).map(|(_, outcome)| outcome).collect()
    }
}
