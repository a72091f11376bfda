//! A revision's edits, with the lines that show them and the changes that they reach.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Case;
use super::listing::ShownFiles;
use crate::plan::revision::{self, EditId, Revision};
use crate::plan::{Action, InstanceId};
use crate::review::{Edit, EditedFile, Edits, Effect, Note, PlanReview, SourceLine};
use crate::secret::{OpenTexts, Sentence, Shown, ShownLine, shown};

/// A longer line ends in dots.
const MAX_LINE_BYTES: usize = 400;
/// Differences that are listed within a module's version. The others are counted.
const MAX_INSIDE: usize = 12;

impl<'p> Case<'_, 'p> {
    pub(super) fn listing(&self) -> Option<ShownFiles<'p>> {
        let revision = self.plan.revision.as_ref()?;
        let open =
            if revision.variants.is_none() { self.open_texts() } else { OpenTexts::default() };
        let sides = revision.files.iter().enumerate().flat_map(|(position, file)| {
            [(false, &file.old), (true, &file.new)]
                .map(|(is_new, it)| Some(((is_new, it.as_ref()?.path.clone()), position)))
        });
        let files =
            revision.files.iter().map(|file| self.redactor.edited_lines(file, &open)).collect();
        Some(ShownFiles { revision, files, positions: sides.flatten().collect() })
    }

    fn open_texts(&self) -> OpenTexts {
        let mut open = OpenTexts::default();
        for id in (0..self.plan.instances.len())
            .filter(|&id| *self.index.instance(id).action() != Action::NoOp)
        {
            self.values(id).add_texts_to(&mut open);
        }
        open
    }

    /// `origins` has the position of each edit's origin in the review, if a change lists it.
    pub(super) fn add_edits(&self, review: &mut PlanReview, origins: &[Option<usize>]) {
        let Some(listing) = &self.listing else { return };
        let (revision, mut effects) = (listing.revision, self.effects(review, origins));
        let mut list = Vec::new();
        for (id, edit) in revision.edits.iter().enumerate().filter(|(_, it)| it.within.is_none()) {
            let [old, new] = [(&edit.old, false), (&edit.new, true)]
                .map(|(spot, is_new)| listing.lines(spot.as_ref()?, is_new));
            if old.or(new).is_none() {
                continue;
            }
            let [old, new] = [
                old.or_else(|| listing.enclosed(new?, true)),
                new.or_else(|| listing.enclosed(old?, false)),
            ];
            let origin = origins[id].unwrap_or_else(|| {
                review.origins.push(self.edit_origin(id));
                review.origins.len() - 1
            });
            let effects = as_tree(effects.remove(&id).unwrap_or_default());
            list.push(Edit {
                origin,
                label: self.edit_label(edit),
                old,
                new,
                effects,
                inside: self.inside(revision, id),
            });
        }
        let file = |(file, shown): (&revision::EditedFile, &Vec<ShownLine>)| {
            let [old, new] =
                [&file.old, &file.new].map(|side| side.as_ref().map(|it| self.name(&it.path)));
            let line = |(line, shown): (&revision::Line, &ShownLine)| {
                let dots = if shown.text.len() > MAX_LINE_BYTES { "…" } else { "" };
                SourceLine {
                    old: line.old,
                    new: line.new,
                    text: shown!("{}{}", shown.text.borrowed().cut(MAX_LINE_BYTES), dots),
                }
            };
            EditedFile {
                old_path: old.clone().filter(|_| new.is_some() && old != new),
                path: new.or(old).unwrap_or_default(),
                lines: file.lines.iter().zip(shown).map(line).collect(),
            }
        };
        review.edits = Some(Edits {
            is_guess: revision.variants.is_none(),
            is_partial: !self.plan.shows_all(),
            list: list
                .into_iter()
                .sorted_by_key(|it| (it.lines().file, it.lines().first))
                .collect(),
            files: revision.files.iter().zip(&listing.files).map(file).collect(),
            unread_files: revision.unread_files,
        });
    }

    fn effects(
        &self,
        review: &PlanReview,
        origins: &[Option<usize>],
    ) -> FxHashMap<EditId, Vec<Effect>> {
        let mut effects = FxHashMap::<_, Vec<_>>::default();
        let edit_of: FxHashMap<_, _> =
            origins.iter().enumerate().filter_map(|(edit, it)| Some(((*it)?, edit))).collect();
        for (id, instance) in review.instances.iter().enumerate().filter(|(_, it)| it.is_changed())
        {
            let effect = |after| Effect {
                instance: id,
                after,
                through: Shown::default(),
                route: Vec::new(),
                needs_others: false,
                is_beside: false,
            };
            let Some(blame) = &self.causes.blame else {
                for (listed, edit) in
                    instance.origins.iter().filter_map(|it| Some((it, edit_of.get(&it.origin)?)))
                {
                    let has_it = |other: &InstanceId| {
                        review.instances[*other].origins.iter().any(|it| it.origin == listed.origin)
                    };
                    effects
                        .entry(*edit)
                        .or_default()
                        .push(effect(instance.causes.iter().map(|it| it.instance).find(has_it)));
                }
                continue;
            };
            let is_listed =
                |edit: EditId| instance.origins.iter().any(|it| Some(it.origin) == origins[edit]);
            for blamed in
                blame.edits_of(id).into_iter().filter(|it| it.is_beside || is_listed(it.edit))
            {
                effects.entry(blamed.edit).or_default().push(Effect {
                    through: self.path(id, &blamed.way.through),
                    route: self.route(&blamed.way.route, |source| self.position(source)),
                    needs_others: blamed.needs_others,
                    is_beside: blamed.is_beside,
                    ..effect(blamed.way.after)
                });
            }
        }
        effects
    }

    fn inside(&self, revision: &Revision, version: EditId) -> Vec<Note> {
        let is_telling =
            |id: &EditId| self.causes.blame.as_ref().is_some_and(|it| it.telling.contains(id));
        let all = revision.edits.iter().positions(|edit| edit.within == Some(version));
        let is_prose = |&id: &EditId| {
            revision.edits[id].path.last().and_then(|it| it.name()) == Some("description")
        };
        let all = all.filter(|id| !is_prose(id)).sorted_by_key(|id| !is_telling(id)).collect_vec();
        let note = |id: &EditId| {
            let origin = self.edit_origin(*id);
            let bearing = if is_telling(id) { " This plan's changes read it." } else { "" };
            Note { text: origin.text.words(bearing), place: origin.place }
        };
        let rest = all.len().checked_sub(MAX_INSIDE + 1).map(|more| Note {
            text: Sentence::new(shown!(
                "… and {}.",
                crate::prose::counted(more + 1, "difference").more()
            )),
            place: None,
        });
        all.iter().take(MAX_INSIDE).map(note).chain(rest).collect()
    }
}

/// Each after the one that it follows from. Where that is not among them, it stands alone.
fn as_tree(effects: Vec<Effect>) -> Vec<Effect> {
    let positions: FxHashMap<_, _> =
        effects.iter().enumerate().map(|(at, it)| (it.instance, at)).collect();
    let parent = |effect: &Effect| positions.get(&effect.after?).copied();
    let followers =
        effects.iter().enumerate().filter_map(|(at, it)| Some((parent(it)?, at))).into_group_map();
    let starts = (0..effects.len()).sorted_by_key(|&at| parent(&effects[at]).is_some());
    let (mut left, mut tree) = (effects.iter().map(Some).collect_vec(), Vec::new());
    for start in starts {
        let mut pending = vec![start];
        while let Some(at) = pending.pop() {
            let Some(effect) = left[at].take() else { continue };
            tree.push(Effect { after: effect.after.filter(|_| at != start), ..effect.clone() });
            pending.extend(followers.get(&at).into_iter().flatten().rev());
        }
    }
    tree
}
