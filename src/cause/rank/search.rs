//! Finds the changes that a value resembles, anywhere in a plan.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::resemblance::{Resemblance, edit, parts, resemblance};
use super::rewording::Rewording;
use crate::cause::old_values::{Changed, OldValues};
use crate::plan::{Difference, Index, ResourceId};

/// Past these, a value is too common to point at anything in particular.
const MAX_MATCHES: usize = 8;
/// Changes that one difference is compared with.
const MAX_WEIGHED: usize = 64;

pub struct Search<'r, 'p> {
    index: &'p Index<'p>,
    old_values: &'r OldValues<'p>,
    by_edit: OnceCell<FxHashMap<(&'p str, &'p str), Vec<&'r Changed<'p>>>>,
    by_changed_word: OnceCell<FxHashMap<String, Vec<&'r Changed<'p>>>>,
}

impl<'r, 'p> Search<'r, 'p> {
    pub fn new(index: &'p Index<'p>, old_values: &'r OldValues<'p>) -> Self {
        Self { index, old_values, by_edit: OnceCell::new(), by_changed_word: OnceCell::new() }
    }

    /// The changes in admitted resources that `effect` resembles. Stronger resemblance ends the search.
    pub fn resembling(
        &self,
        effect: &Difference<'p>,
        admits: &dyn Fn(ResourceId) -> bool,
    ) -> Vec<(Resemblance, &'r Changed<'p>)> {
        let weight = |change: &Changed| resemblance(effect, &change.difference);
        let equal = self.weigh(&mut self.old_values.from(effect.old_text()), &weight, admits);
        if equal.iter().any(|(resemblance, _)| *resemblance == Resemblance::Equal) {
            return equal;
        }
        let within = parts(effect.old_text()).flat_map(|part| self.old_values.from(part));
        let same_edit = (!effect.is_unknown()).then(|| self.by_edit().get(&edit(effect))).flatten();
        let found = self.weigh(
            &mut within.chain(same_edit.into_iter().flatten().copied()),
            &weight,
            admits,
        );
        if found.is_empty() && !effect.is_unknown() { self.faintly(effect, admits) } else { found }
    }

    /// The known changes whose faint traces make up all of `effect`.
    fn faintly(
        &self,
        effect: &Difference<'p>,
        admits: &dyn Fn(ResourceId) -> bool,
    ) -> Vec<(Resemblance, &'r Changed<'p>)> {
        let by_changed_word = self
            .by_changed_word
            .get_or_init(|| self.known_by(|change| Some(Rewording::of(change).key()?.to_owned())));
        let rewording = Rewording::of(effect);
        let weight = |change: &Changed| {
            rewording.shows(&Rewording::of(&change.difference)).then_some(Resemblance::Faint)
        };
        let mut candidates =
            rewording.pieces().filter_map(|piece| by_changed_word.get(piece)).flatten().copied();
        let found = self.weigh(&mut candidates, &weight, admits);
        let sources: Vec<_> =
            found.iter().map(|(_, change)| Rewording::of(&change.difference)).collect();
        if rewording.is_made_of(&sources) { found } else { Vec::new() }
    }

    fn by_edit(&self) -> &FxHashMap<(&'p str, &'p str), Vec<&'r Changed<'p>>> {
        self.by_edit.get_or_init(|| self.known_by(|change| Some(edit(change))))
    }

    fn known_by<K: Eq + std::hash::Hash>(
        &self,
        key: impl Fn(&Difference<'p>) -> Option<K>,
    ) -> FxHashMap<K, Vec<&'r Changed<'p>>> {
        let mut changes = FxHashMap::<_, Vec<_>>::default();
        for change in self.old_values.all().iter().filter(|change| !change.difference.is_unknown())
        {
            if let Some(key) = key(&change.difference) {
                changes.entry(key).or_default().push(change);
            }
        }
        changes
    }

    fn weigh(
        &self,
        candidates: &mut dyn Iterator<Item = &'r Changed<'p>>,
        weight: &dyn Fn(&Changed) -> Option<Resemblance>,
        admits: &dyn Fn(ResourceId) -> bool,
    ) -> Vec<(Resemblance, &'r Changed<'p>)> {
        let resembled =
            candidates.take(MAX_WEIGHED).filter_map(|change| Some((weight(change)?, change)));
        resembled
            .filter(|(_, change)| admits(self.index.resource_id(change.instance)))
            .take(MAX_MATCHES)
            .collect()
    }
}
