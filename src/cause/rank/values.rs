//! Which change a value most likely follows, or whether it was edited.

use itertools::Itertools;

use super::Ranker;
use super::resemblance::{Resemblance, gains_digest, resemblance};
use crate::cause::arguments::{is_built_in, is_identity};
use crate::cause::link::{Fact, Facts, Link, Why};
use crate::cause::proof::Group;
use crate::eval::{Cutoff, Route};
use crate::plan::{
    Action, ActionReason, Difference, Instance, InstanceId, Key, Path, exact_differences,
};

/// Bounds the differences of a value, and the candidates, that are compared.
const MAX_COMPARED: usize = 32;
/// Differences of a value for which the whole plan is searched.
const MAX_SEARCHED: usize = 4;

/// A candidate, and how much the value resembles it.
struct Weighed<'p> {
    /// In the group. `None` if it is only among the others.
    position: Option<usize>,
    source: InstanceId,
    resemblance: Option<Resemblance>,
    /// The change that the value resembles.
    resembles: Option<Difference<'p>>,
    is_named: bool,
}

impl<'p> Ranker<'_, 'p> {
    pub(super) fn rank_values(
        &self,
        id: InstanceId,
        path: &Path,
        group: &mut Group<'p>,
        facts: &mut Facts,
    ) {
        let instance = self.index.instance(id);
        let compare = || {
            let effects =
                Cutoff::Resemblances.first(MAX_COMPARED, self.all_differences_at(id, path));
            let weighed = self.weigh(id, &effects, group.links());
            (effects, weighed)
        };
        // Only a guess that found nothing to go by might have been another.
        let (effects, weighed) =
            Cutoff::if_in_doubt(compare, |(_, all)| all.iter().all(|it| it.resemblance.is_none()));
        let position_of =
            |test: fn(&Why) -> bool| group.links().iter().position(|link| test(&link.why));
        let own = position_of(|why| matches!(why, Why::Edited { .. }));
        let mut guesses = self.resembled(id, path, &weighed);
        let mut positions = Vec::new();
        if !group.holds().is_certain() {
            let is_hashed = effects.iter().any(gains_digest);
            guesses
                .retain(|guess| guess.is_named && guess.resemblance >= Some(Resemblance::Within));
            guesses.extend(weighed.iter().filter(|it| is_hashed && it.is_named));
        } else if !guesses.is_empty() {
            positions.extend(own.filter(|_| leaves_words_over(&effects, &guesses)));
        } else if instance.after().at(path).has_unknown() {
            guesses = self.unresembled_unknown(id, path, &weighed);
            let impure = position_of(|why| matches!(why, Why::Volatile { .. } | Why::Unseen));
            if !guesses.iter().any(|guess| guess.is_named) && impure.is_some() {
                (guesses, positions) = (Vec::new(), Vec::from_iter(impure));
            }
        } else {
            guesses = self.unresembled_known(id, path, &weighed);
            positions.extend(own.filter(|_| guesses.is_empty()));
        }
        let mut further = Vec::new();
        for guess in guesses {
            let is_precise = |&at: &usize| matches!(&group.links()[at].why, Why::Reads { source_path, .. } if !source_path.is_empty());
            match guess.resembles.as_ref().filter(|_| !guess.position.iter().any(is_precise)) {
                Some(change) if !change.path.is_empty() => {
                    further.push(link_to(path, guess.source, &change.path[..1], facts))
                }
                _ => positions.extend(guess.position),
            }
        }
        group.prefer(&positions, further);
    }

    fn all_differences_at(&self, id: InstanceId, path: &[Key]) -> Vec<Difference<'p>> {
        let instance = self.index.instance(id);
        exact_differences(instance.before().at(path), instance.after().at(path), path)
    }

    fn differences_at(&self, id: InstanceId, path: &[Key]) -> Vec<Difference<'p>> {
        self.all_differences_at(id, path).into_iter().take(MAX_COMPARED).collect()
    }

    fn weigh(
        &self,
        id: InstanceId,
        effects: &[Difference<'p>],
        links: &[Link<'p>],
    ) -> Vec<Weighed<'p>> {
        let resource = self.index.resource_id(id);
        let declared = self.dependencies.declared(resource);
        let is_named = |source| {
            self.index.plan.config().is_some() && declared.contains(&self.index.resource_id(source))
        };
        let listed = Cutoff::Resemblances
            .first(MAX_COMPARED, links)
            .into_iter()
            .enumerate()
            .filter_map(|(position, link)| {
                let Why::Reads { source, source_path, .. } = &link.why else { return None };
                let mut changes = self.all_differences_at(*source, source_path);
                // A replacement often has more, which matter only if one of them is resembled.
                let rest = changes.split_off(changes.len().min(MAX_COMPARED));
                if effects.iter().cartesian_product(&rest).any(|(a, b)| resemblance(a, b).is_some())
                {
                    Cutoff::Resemblances.note(MAX_COMPARED);
                }
                let pairs = changes.into_iter().cartesian_product(effects);
                let best = pairs
                    .filter_map(|(change, effect)| Some((resemblance(effect, &change)?, change)))
                    .max_by_key(|(it, change)| (*it, is_identity(&change.path)));
                let (resemblance, resembles) = best.unzip();
                let is_named = !source_path.is_empty() || is_named(*source);
                Some(Weighed {
                    position: Some(position),
                    source: *source,
                    resemblance,
                    resembles,
                    is_named,
                })
            });
        let mut weighed = listed.collect_vec();
        let has_others = links.iter().any(|link| matches!(link.why, Why::Others));
        if has_others || self.index.plan.config().is_none() {
            let has_state = self.index.instance(id).prior_dependencies.is_some();
            let admits = |other| {
                if has_state {
                    self.dependencies.reaches(resource, other)
                } else {
                    self.dependencies.allows(resource, other)
                }
            };
            for (resemblance, change) in Cutoff::Resemblances
                .first(MAX_SEARCHED, effects)
                .into_iter()
                .flat_map(|effect| self.search.resembling(effect, &admits))
            {
                let (source, resembles) = (change.instance, Some(change.difference.clone()));
                weighed.push(Weighed {
                    position: None,
                    source,
                    resemblance: Some(resemblance),
                    resembles,
                    is_named: is_named(source),
                });
            }
        }
        weighed
    }

    /// The candidates that the value resembles, one for each of its changing pieces.
    fn resembled<'w>(
        &self,
        id: InstanceId,
        path: &[Key],
        weighed: &'w [Weighed<'p>],
    ) -> Vec<&'w Weighed<'p>> {
        // Two copies of one unknown more likely share a late read than follow each other.
        let has_late_read =
            weighed.iter().any(|it| *self.index.instance(it.source).action() == Action::Read);
        let is_fellow_copy = |it: &Weighed| {
            let is_alike = |change: &Difference| change.is_unknown() && change.path == path;
            has_late_read && !it.is_named && it.resembles.as_ref().is_some_and(is_alike)
        };
        let plausible =
            weighed.iter().filter(|it| self.could_read(id, path, it) && !is_fellow_copy(it));
        let best = plausible.max_set_by_key(|it| (it.is_named, it.resemblance));
        let by_piece = best
            .into_iter()
            .into_group_map_by(|it| it.resembles.as_ref().map(Difference::old_text));
        let nearest = |same: Vec<&'w Weighed<'p>>| {
            let is_near =
                |other| self.index.resource_of(other).module == self.index.resource_of(id).module;
            let weight = |it: &&Weighed| {
                let names_itself =
                    it.resembles.as_ref().is_some_and(|change| is_identity(&change.path));
                (
                    self.share_a_key(id, it.source),
                    names_itself,
                    self.is_direct_dependency(id, it.source),
                    is_near(it.source),
                )
            };
            same.into_iter().rev().max_by_key(weight)
        };
        by_piece
            .into_iter()
            .sorted_by_key(|(piece, _)| *piece)
            .map(|(_, same)| same)
            .filter_map(nearest)
            .sorted_by_key(|it| it.source)
            .collect()
    }

    /// Where nothing says that it depends on the other, one variable more likely feeds both.
    fn could_read(&self, id: InstanceId, path: &[Key], candidate: &Weighed) -> bool {
        let Some(change) = &candidate.resembles else { return false };
        let (own, source) = (self.index.instance(id), self.index.instance(candidate.source));
        let is_id_of = |instance: &Instance| {
            !change.before.is_null() && instance.before().attribute("id").same_as(change.before)
        };
        let refers_by_name = is_id_of(source)
            && (!is_id_of(own) || change.path == [Key::from("name")] && path != change.path);
        let is_upstream = || {
            let resources = [id, candidate.source].map(|id| self.index.resource_id(id));
            self.dependencies.reaches(resources[0], resources[1])
        };
        let is_fellow_trigger = source.action().is_replace()
            && is_trigger_argument(&change.path)
            && change.path.first() == path.first();
        let is_watched = is_trigger_argument(path)
            && !is_fellow_trigger
            && !self.only_relabels(candidate.source);
        candidate.is_named
            || change.is_unknown()
            || refers_by_name
            || is_upstream()
            || is_watched
            || is_signal(source) && !is_built_in(own)
    }

    /// A new instance or a late read has no old value to resemble.
    fn unresembled_unknown<'w>(
        &self,
        id: InstanceId,
        path: &[Key],
        weighed: &'w [Weighed<'p>],
    ) -> Vec<&'w Weighed<'p>> {
        let named = self.named(id, weighed);
        if !named.is_empty() {
            return named;
        }
        let old = self.index.instance(id).before().at(path);
        let weight = |it: &&Weighed| {
            let source = self.index.instance(it.source);
            let lacks_past = matches!(source.action(), Action::Read | Action::Create);
            // As when a block is renamed without `moved`.
            let takes_its_place =
                lacks_past && !old.is_empty() && source.after().any(&|value| value.same_as(old));
            let begins_a_chain = source.reason != Some(ActionReason::Triggered)
                && source.replace_paths.iter().all(|path| !source.after().at(path).has_unknown());
            (
                takes_its_place,
                lacks_past,
                self.is_direct_dependency(id, it.source),
                begins_a_chain,
                self.index.resource_of(it.source).module == self.index.resource_of(id).module,
            )
        };
        weighed.iter().rev().max_by_key(weight).into_iter().collect()
    }

    /// What is named counts as a rule, unless another member of the argument is where it shows.
    fn unresembled_known<'w>(
        &self,
        id: InstanceId,
        path: &[Key],
        weighed: &'w [Weighed<'p>],
    ) -> Vec<&'w Weighed<'p>> {
        let beside = if path.len() > 1 { self.differences_at(id, &path[..1]) } else { Vec::new() };
        let shows_elsewhere = |it: &&Weighed| {
            let changes = self.differences_at(it.source, &[]);
            beside
                .iter()
                .cartesian_product(&changes)
                .any(|(effect, change)| resemblance(effect, change) >= Some(Resemblance::Within))
        };
        let mut guesses = self.named(id, weighed);
        // A new tag is passed on as it is, so it would be resembled.
        guesses.retain(|it| is_trigger_argument(path) || !self.only_relabels(it.source));
        if guesses.is_empty() && is_trigger_argument(path) {
            let is_about_the_same = |it: &&Weighed| {
                let changes = self.differences_at(it.source, &[Key::from("input")]);
                changes.iter().any(|change| match (change.path.get(1), path.get(1)) {
                    (Some(Key::Name(theirs)), Some(Key::Name(own))) => theirs == own,
                    _ => true,
                })
            };
            let mut signals = weighed.iter().filter(|it| is_signal(self.index.instance(it.source)));
            guesses.extend(signals.find(is_about_the_same));
        }
        guesses.retain(|it| !shows_elsewhere(it));
        guesses
    }

    /// Of a resource's instances, the one with its own key if there is one.
    fn named<'w>(&self, id: InstanceId, weighed: &'w [Weighed<'p>]) -> Vec<&'w Weighed<'p>> {
        let named = || weighed.iter().filter(|it| it.is_named && it.position.is_some());
        let resource = |it: &Weighed| self.index.resource_id(it.source);
        let has_partner = |it: &Weighed| {
            named()
                .any(|other| resource(other) == resource(it) && self.share_a_key(id, other.source))
        };
        named().filter(|it| self.share_a_key(id, it.source) || !has_partner(it)).collect()
    }
}

/// `terraform_data` that is only updated is there to be followed.
fn is_signal(instance: &Instance) -> bool {
    is_built_in(instance) && *instance.action() == Action::Update
}

fn is_trigger_argument(path: &[Key]) -> bool {
    path.first().and_then(Key::name).is_some_and(crate::provider::is_trigger_argument)
}

/// Whether the guesses' changes leave a known text short of its new value, which takes an edit.
fn leaves_words_over(effects: &[Difference], guesses: &[&Weighed]) -> bool {
    let [effect] = effects else { return false };
    let changes = guesses
        .iter()
        .filter(|it| it.resemblance == Some(Resemblance::Within))
        .filter_map(|it| it.resembles.as_ref());
    let mut changes =
        changes.filter(|it| !it.old_text().is_empty() && !it.new_text().is_empty()).peekable();
    let replace =
        |text: String, change: &Difference| text.replace(change.old_text(), change.new_text());
    changes.peek().is_some()
        && changes.fold(effect.old_text().to_owned(), replace) != effect.new_text()
}

fn link_to<'p>(
    path: &Path,
    source: InstanceId,
    source_path: &[Key],
    facts: &mut Facts,
) -> Link<'p> {
    let why = Why::Reads {
        path: path.clone(),
        source,
        source_path: source_path.to_vec(),
        route: Route::default(),
    };
    facts.link(why, Fact::Attribute(source, source_path.to_vec())).lossy()
}
