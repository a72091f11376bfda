//! What a plan still destroys once a fix takes some of its causes away.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cause::{Fact, FactId, Link};
use crate::finding::situation::Situation;
use crate::finding::wording::{instance, listed};
use crate::plan::{Detail, InstanceId, Path};
use crate::secret::Sentence;

/// With more that is still destroyed, it is only probable: each finding would have to check it all.
const MAX_CHECKED: usize = 200;

/// What a fix does to the instances that it is made for.
#[derive(Clone, Copy)]
pub enum Cure<'a> {
    /// They no longer change, or are no longer destroyed or created.
    Whole,
    /// The values at these paths no longer change.
    Values(&'a [Path]),
    /// These reasons no longer hold.
    Links(&'a dyn Fn(InstanceId, &Link) -> bool),
}

impl Cure<'_> {
    fn ends(self, fact: &Fact) -> bool {
        match (self, fact) {
            (Cure::Whole, _) => true,
            (Cure::Values(paths), Fact::Part(_, own) | Fact::Argument(_, own)) => {
                paths.iter().any(|path| own.starts_with(path))
            }
            _ => false,
        }
    }

    fn breaks(self, fact: &Fact, link: &Link) -> bool {
        match self {
            Cure::Whole => false,
            Cure::Values(paths) => {
                link.why.path().is_some_and(|own| paths.iter().any(|path| own.starts_with(path)))
            }
            Cure::Links(test) => fact.instance().is_some_and(|id| test(id, link)),
        }
    }
}

pub struct Aftermath {
    /// No longer destroyed, by the likeliest causes.
    spared: FxHashSet<InstanceId>,
    /// The same are spared whichever candidates are the true causes.
    is_certain: bool,
    instead: Vec<InstanceId>,
}

impl Aftermath {
    pub fn of(situation: &Situation, ids: &[InstanceId], cure: Cure) -> Self {
        let [surely, spared] = [false, true].map(|only_likely| {
            let facts = ended(situation, ids, cure, only_likely).into_iter();
            let replaced = facts.filter_map(|fact| match situation.causes.facts[fact].0 {
                Fact::Replaced(id) => Some(id),
                _ => None,
            });
            let whole = ids.iter().copied().filter(|_| matches!(cure, Cure::Whole));
            let spared =
                replaced.chain(whole).filter(|&id| situation.instance(id).action().destroys());
            spared.collect::<FxHashSet<_>>()
        });
        let ids: FxHashSet<_> = ids.iter().copied().collect();
        let is_cured = |id: &InstanceId| spared.contains(id) || ids.contains(id);
        let has_another_root = |&id: &InstanceId| {
            let roots = situation.causes.roots(id);
            !situation.instance(id).action().is_replace()
                || ids.contains(&id)
                || roots.iter().any(|root| root.certain && !is_cured(&root.id))
                || situation.plan.config().is_some() && roots.iter().all(|root| !is_cured(&root.id))
        };
        let mut left = situation.reasons().destroyed.iter().filter(|id| !spared.contains(id));
        let is_certain = surely == spared
            && left.by_ref().take(MAX_CHECKED).all(has_another_root)
            && left.next().is_none();
        Self { is_certain, spared, instead: Vec::new() }
    }

    /// These go instead, whatever the plan does with them now.
    pub fn destroying(mut self, situation: &Situation, gone: &[InstanceId]) -> Self {
        self.instead.extend(gone.iter().filter(|&&id| !situation.instance(id).action().destroys()));
        gone.iter().for_each(|id| _ = self.spared.remove(id));
        self
    }

    pub fn doubted(self, is_doubted: bool) -> Self {
        Self { is_certain: self.is_certain && !is_doubted, ..self }
    }

    /// "Then nothing is destroyed.", or what still is.
    pub fn sentence(&self, situation: &Situation) -> Sentence {
        let destroyed = &situation.reasons().destroyed;
        let count = destroyed.len() - self.spared.len() + self.instead.len();
        let is_certain = self.is_certain && situation.plan.detail != Detail::ActionsOnly;
        let start = Sentence::new(if is_certain { "Then " } else { "Then, probably, " });
        let is_partial =
            situation.plan.excerpt || situation.plan.errored || situation.plan.incomplete;
        if count == 0 {
            return start.words(match is_partial {
                true => "nothing that this part of the plan shows is destroyed.",
                false => "nothing is destroyed.",
            });
        }
        let left = destroyed.iter().filter(|id| !self.spared.contains(id)).chain(&self.instead);
        start.then(listed(count, left.map(|&id| instance(id)))).words(if count == 1 {
            " is still destroyed."
        } else {
            " are still destroyed."
        })
    }
}

/// The facts that no longer hold: those that the cure ends, and those that have no reason left.
fn ended(
    situation: &Situation,
    ids: &[InstanceId],
    cure: Cure,
    only_likely: bool,
) -> FxHashSet<FactId> {
    let (facts, reasons) = (&situation.causes.facts, situation.reasons());
    let counts = |link: &&Link| link.is_likely || !only_likely;
    let links = |fact: FactId| facts[fact].1.iter().flat_map(|group| group.links()).filter(counts);
    let own: FxHashSet<_> =
        ids.iter().filter_map(|id| reasons.about.get(id)).flatten().copied().collect();
    let standing =
        |fact: FactId| links(fact).filter(move |link| !cure.breaks(&facts[fact].0, link));
    let is_ended = |&fact: &FactId| {
        cure.ends(&facts[fact].0) || links(fact).next().is_some() && standing(fact).next().is_none()
    };
    let mut pending = own.iter().copied().filter(is_ended).collect_vec();
    let (mut ended, mut left) = (FxHashSet::from_iter(pending.clone()), FxHashMap::default());
    while let Some(fact) = pending.pop() {
        let readers = reasons.readers[fact].iter().filter(|&&(_, likely)| likely || !only_likely);
        for &(reader, _) in readers {
            let is_over = if own.contains(&reader) {
                standing(reader).all(|link| link.to.is_some_and(|to| ended.contains(&to)))
            } else {
                let left = left.entry(reader).or_insert_with(|| links(reader).count());
                *left -= 1;
                *left == 0
            };
            if is_over && ended.insert(reader) {
                pending.push(reader);
            }
        }
    }
    ended
}
