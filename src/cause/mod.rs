//! Why each instance changes: links, roots and origins. It knows no wording.
//!
//! Each [`Fact`] is explained by groups of links to other facts. A group is one sufficient reason,
//! and its links are the candidates for it. `proof/` makes the groups and alone says what is
//! certain; `rank/` marks the best guess within them; `origin/` says where each chain starts, or
//! `blame/` does if there is a base.

mod arguments;
mod blame;
mod changing;
mod difference;
mod fit;
mod flatten;
mod level;
mod link;
mod old_values;
mod origin;
mod proof;
mod rank;
mod runs;
mod solve;

pub use arguments::{forces, forcing_paths, is_configured, is_ignored, is_respelled};
pub use blame::{Blame, Blamed};
pub use level::Level;
pub use link::{Certainty, Deferrer, Fact, FactId, Link, OriginId, OriginLink, OwnChange, Why};
pub use origin::{InputChange, Origin, Slot, Support};
pub use proof::{Group, fires};
pub use solve::{ChainEnd, MAX_ENDS};

use crate::eval::{Cutoff, Cutoffs, Shortfall};
use crate::graph::{Dependencies, Graph};
use crate::plan::{Action, Index, InstanceId};
use flatten::Flattener;
use proof::{Explained, Prover};
use rank::Ranker;
use runs::Runs;

pub struct Causes<'p> {
    pub facts: Explained<'p>,
    /// The first are the edits, each under its own number.
    pub origins: Vec<Origin<'p>>,
    /// `None` without a base.
    pub blame: Option<Blame<'p>>,
    /// The limits that were hit, and that may have left a doubt.
    pub cutoffs: Cutoffs,
    index: &'p Index<'p>,
    questions: Vec<Questions>,
    roots: Vec<solve::ChainEnds>,
    starts: Vec<solve::ChainEnds>,
}

/// The facts about one instance that are asked for their own sake.
#[derive(Clone, Default)]
struct Questions {
    action: Option<FactId>,
    /// Of a replacement: the arguments that turn unknown and force nothing.
    bystanders: Vec<FactId>,
}

impl<'p> Causes<'p> {
    pub fn new(graph: &'p Graph<'p>) -> Self {
        let (causes, mut cutoffs) = Cutoff::record(|| Self::found(graph));
        // A later step, such as the blame of edits, may have settled what a limit left open.
        let is_sure =
            |id| causes.origins_of(id).into_iter().chain(causes.roots(id)).all(|end| end.certain);
        if !cutoffs.is_empty() && (0..causes.questions.len()).all(is_sure) {
            cutoffs.retain(|cutoff, _| cutoff.shortfall() != Shortfall::Doubt);
        }
        Self { cutoffs, ..causes }
    }

    fn found(graph: &'p Graph<'p>) -> Self {
        let index = &graph.index;
        let runs = Runs::new(index);
        let (recovered, hit_in_recovery) = Cutoff::record(|| origin::recover(&runs));
        let runs = runs.with_old_inputs(recovered.old_inputs(), recovered.guessed());
        let (mut causes, hit) = Cutoff::record(|| Self::explained(&runs, &graph.dependencies));
        let has_second_look = index.plan.config().is_none() && causes.has_doubts();
        Cutoff::pass_on(hit, !has_second_look);
        if has_second_look {
            // What follows from an instance cannot be its cause, which rules candidates out.
            causes = Self::explained(&runs, &graph.dependencies.with(causes.certain_edges()));
        }
        let mut origins = origin::Origins::new(index);
        causes.blame = Blame::new(&runs, &graph.dependencies, &mut origins);
        match &causes.blame {
            Some(blame) => blame.attach(&mut causes.facts, &mut origins),
            None => origin::attach(&mut causes.facts, &runs, &recovered, &mut origins),
        }
        causes.origins = origins.list;
        let is_in_doubt = |ends: &[Vec<solve::ChainEnds>; 2]| {
            let mut asked = causes.questions.iter().filter_map(|it| it.action);
            asked.any(|fact| ends.iter().any(|all| all[fact].is_in_doubt()))
        };
        [causes.roots, causes.starts] =
            Cutoff::if_in_doubt(|| solve::roots_and_origins(&causes.facts), is_in_doubt);
        if !hit_in_recovery.is_empty() {
            let mut ends = (0..causes.questions.len()).flat_map(|id| causes.origins_of(id));
            Cutoff::pass_on(hit_in_recovery, ends.any(|end| !end.certain));
        }
        causes
    }

    fn explained(runs: &Runs<'p>, dependencies: &Dependencies) -> Self {
        let index = runs.index;
        let old_values = old_values::OldValues::new(index);
        let mut prover = Prover::new(runs, dependencies, &old_values);
        let ranker = Ranker::new(index, dependencies, &old_values);
        let questions = (0..index.plan.instances.len()).map(|id| {
            let instance = index.instance(id);
            let action = match instance.action() {
                Action::Replace(_) => Some(Fact::Replaced(id)),
                Action::Read => Some(Fact::ReadLate(id)),
                Action::NoOp | Action::Open
                    if instance.moved_from.is_none() && instance.importing.is_none() =>
                {
                    None
                }
                _ => Some(Fact::Changed(id)),
            };
            let bystanders = arguments::unknown_bystanders(index, id).into_iter();
            Questions {
                action: action.map(|fact| prover.facts.ask(fact)),
                bystanders: bystanders.map(|path| prover.facts.ask(Fact::Part(id, path))).collect(),
            }
        });
        let questions = questions.collect();
        let mut facts = Explained::new();
        while let Some(fact) = prover.facts.get(facts.len()).cloned() {
            let (groups, hit) = Cutoff::record(|| {
                let mut groups = prover.explain(&fact);
                groups.iter_mut().for_each(|group| ranker.rank(&fact, group, &mut prover.facts));
                groups
            });
            if !hit.is_empty() {
                let hit = without_secret_sizes(hit, index, &fact, &groups);
                Cutoff::pass_on(hit, groups.iter().any(Group::is_in_doubt));
            }
            facts.push((fact, groups));
        }
        let (origins, cutoffs, roots, starts) = Default::default();
        Self { facts, origins, blame: None, cutoffs, index, questions, roots, starts }
    }

    fn has_doubts(&self) -> bool {
        self.facts.iter().flat_map(|(_, groups)| groups).any(|group| group.links().len() > 1)
    }

    fn certain_edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let resource = |id| self.index.resource_id(id);
        self.facts.iter().flat_map(move |(fact, groups)| {
            let certain = groups.iter().filter(|group| group.certainty().is_certain());
            certain.filter_map(move |group| {
                Some((resource(fact.instance()?), resource(group.links()[0].why.source()?)))
            })
        })
    }

    /// The fact that an instance is replaced, or read during apply.
    pub fn fact_of(&self, instance: InstanceId) -> Option<FactId> {
        let action = self.questions[instance].action;
        action.filter(|&fact| matches!(self.facts[fact].0, Fact::Replaced(_) | Fact::ReadLate(_)))
    }

    /// The instances where an instance's replacement or late read began, surest first.
    pub fn roots(&self, instance: InstanceId) -> Vec<ChainEnd> {
        self.fact_of(instance).map_or_else(Vec::new, |fact| self.roots[fact].ranked())
    }

    /// The origins of whatever the plan does with an instance, surest first.
    pub fn origins_of(&self, instance: InstanceId) -> Vec<ChainEnd> {
        match (&self.blame, self.questions[instance].action) {
            (_, None) => Vec::new(),
            (Some(blame), _) => blame.origins_of(instance),
            (None, Some(fact)) => self.starts[fact].ranked(),
        }
    }

    /// The links from an instance's replacement or late read to other instances, or to its own edits.
    pub fn links(&self, instance: InstanceId) -> Vec<(&Link<'p>, Certainty)> {
        self.fact_of(instance).map_or_else(Vec::new, |fact| self.links_of(&[fact]))
    }

    /// The links of whichever of these facts is the true one, the first being the likeliest.
    pub fn links_of(&self, facts: &[FactId]) -> Vec<(&Link<'p>, Certainty)> {
        Flattener { facts: &self.facts }.links_of(facts)
    }

    /// What an instance's arguments certainly read, where they turn unknown and force nothing.
    pub fn knock_ons(&self, id: InstanceId) -> Vec<(&Link<'p>, Certainty)> {
        let (Questions { action, bystanders }, instance) =
            (&self.questions[id], self.index.instance(id));
        let update = action
            .filter(|_| *instance.action() == Action::Update && instance.after().has_unknown());
        let facts = update.iter().chain(bystanders);
        let mut links: Vec<_> = facts.flat_map(|&fact| self.links_of_each_edit(fact)).collect();
        links.retain(|(link, certainty)| {
            certainty.is_certain()
                && matches!(&link.why, Why::Reads { path, .. } if instance.after().at(path).has_unknown())
        });
        links
    }

    /// Without the configuration, it is open which edits make an update, but not what each reads.
    fn links_of_each_edit(&self, fact: FactId) -> Vec<(&Link<'p>, Certainty)> {
        let (Fact::Changed(_), groups) = &self.facts[fact] else { return self.links_of(&[fact]) };
        let links = groups.iter().flat_map(Group::links);
        let edits = links.filter(|link| matches!(link.why, Why::Within)).filter_map(|link| link.to);
        edits.flat_map(|edit| self.links_of(&[edit])).collect()
    }
}

/// Of a marked value, be it the instance's own or one that it reads, a review says only that it changes.
fn without_secret_sizes(mut hit: Cutoffs, index: &Index, fact: &Fact, groups: &[Group]) -> Cutoffs {
    let read = groups.iter().flat_map(Group::links).filter_map(|link| link.why.source());
    if read.chain(fact.instance()).any(|id| index.instance(id).change.may_be_sensitive()) {
        hit.retain(|cutoff, _| !cutoff.tells_a_size());
    }
    hit
}
