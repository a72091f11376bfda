//! What a reader should know about an instance, beside why it changes.

use itertools::Itertools;

use super::Case;
use crate::cause::{fires, forcing_paths, is_ignored, is_respelled};
use crate::plan::config::Trigger;
use crate::plan::{Action, ActionReason, InstanceId, Key, differences};
use crate::review::Note;
use crate::secret::{Redacted, Sentence, shown};

/// How many changes that force nothing are named. The rest are counted.
const MAX_BYSTANDERS: usize = 5;

impl Case<'_, '_> {
    pub(super) fn notes(&self, id: InstanceId, values: Option<&Redacted>) -> Vec<Note> {
        let bystanders = values.and_then(|values| self.bystanders(id, values));
        let texts = bystanders.into_iter().chain(self.history(id)).chain(self.unfamiliar(id));
        let mut notes: Vec<_> = texts.map(|text| Note { text, place: None }).collect();
        if self.index.instance(id).action().is_replace() {
            let lifecycle =
                self.index.resource_of(id).config.and_then(|config| config.lifecycle.as_ref());
            let entries = lifecycle.into_iter().flat_map(|lifecycle| &lifecycle.triggers);
            notes.extend(entries.filter_map(|entry| self.idle_trigger(id, entry)));
        }
        notes
    }

    /// Edits that a reader might blame for a replacement, and that do not force it.
    fn bystanders(&self, id: InstanceId, values: &Redacted) -> Option<Sentence> {
        let instance = self.index.instance(id);
        let forcing = forcing_paths(self.index, id);
        // A taint hides what else would force it.
        let is_marked = !forcing.is_empty()
            || matches!(instance.reason, Some(ActionReason::Triggered | ActionReason::Requested));
        if !instance.action().is_replace() || !is_marked || instance.tainted {
            return None;
        }
        // Any other value that turns unknown is only computed anew.
        let knock_ons = self.causes.knock_ons(id);
        let follows_another = |path: &[Key]| {
            knock_ons
                .iter()
                .filter_map(|(link, _)| link.why.path())
                .any(|known| path.starts_with(known))
        };
        let [before, after] = values.at(&[]);
        let edits = differences(&before, &after, &[]).into_iter().filter(|part| {
            let forces = forcing.iter().any(|path| {
                part.path.first() == path.first()
                    && (part.path.starts_with(path)
                        || path.len() > 1 && path.starts_with(&part.path))
            });
            !forces
                && !is_respelled(part.before, part.after)
                && is_ignored(self.index, id, &part.path) != Some(true)
                && (!part.is_unknown() || follows_another(&part.path))
                && !part.after.is_null()
                && !part.path.is_empty()
        });
        let names = edits.map(|part| {
            let named = part.path.into_iter().filter(|key| key.name().is_some()).collect_vec();
            self.path(id, &named)
        });
        let names = names.unique().map(|name| Sentence::default().code(name)).collect_vec();
        let (subject, verb) = match names.len() {
            0 => return None,
            1 => ("The change to ", " does not force this: alone, it would be made in place."),
            _ => ("The changes to ", " do not force this: alone, they would be made in place."),
        };
        Some(Sentence::new(subject).list_some(names.into_iter(), MAX_BYSTANDERS).words(verb))
    }

    fn history(&self, id: InstanceId) -> impl Iterator<Item = Sentence> {
        let instance = self.index.instance(id);
        let moved = instance.moved_from.as_ref().map(|from| {
            let moves = Sentence::new("It moves from ").code(self.name(from));
            moves.words(if instance.action().is_replace() {
                "; the move is not what replaces it."
            } else {
                "."
            })
        });
        let imported = instance.importing.as_ref().map(|import| {
            let is_shown = !import.is_empty() && self.redactor.shows_values();
            let from = if is_shown {
                Sentence::new(" from ").code(self.redactor.message(import))
            } else {
                Sentence::default()
            };
            let ending = if instance.action().is_replace() {
                ", and the imported object is then replaced."
            } else {
                "."
            };
            Sentence::new("It is imported").then(from).words(ending)
        });
        let deferred = instance.deferred.as_ref().map(|reason| {
            Sentence::new("Its change is put off until a later plan: ")
                .code(self.name(reason))
                .words(".")
        });
        let unplanned = (instance.unplanned && deferred.is_none())
            .then(|| Sentence::new("It is in the state, but this plan did not consider it."));
        [moved, imported, deferred, unplanned].into_iter().flatten()
    }

    fn unfamiliar(&self, id: InstanceId) -> impl Iterator<Item = Sentence> {
        let instance = self.index.instance(id);
        let unknown = |what: &'static str, names: &[&str]| {
            let names = names.iter().map(|name| Sentence::default().code(self.name(name)));
            Sentence::new(shown!("The plan gives it {} that whyplan does not know: ", what))
                .list(names, "and")
                .words(".")
        };
        let action = match instance.action() {
            Action::Unfamiliar(name) => Some(unknown("an action", &[name])),
            Action::Open => {
                Some(Sentence::new("It is ephemeral: opened during the run, and never stored."))
            }
            _ => None,
        };
        let reason = match &instance.reason {
            Some(ActionReason::Unfamiliar(name)) => Some(unknown("a reason", &[name])),
            _ => None,
        };
        let fields = instance.unfamiliar_fields.iter().map(String::as_str).collect_vec();
        [action, reason, (!fields.is_empty()).then(|| unknown("fields", &fields))]
            .into_iter()
            .flatten()
    }

    fn idle_trigger(&self, id: InstanceId, entry: &Trigger) -> Option<Note> {
        let is_triggered = self.index.instance(id).reason == Some(ActionReason::Triggered);
        if is_triggered && (self.plan.excerpt || fires(self.index, id, entry)) {
            return None;
        }
        let why = if entry.path.is_empty() {
            "that is neither updated nor replaced."
        } else {
            "that value does not change."
        };
        let text =
            Sentence::marked("`replace_triggered_by` lists ").code(self.name(&entry.source.text));
        Some(Note {
            text: text.words(", which does not fire: ").words(why),
            place: Some(self.position(&entry.source)),
        })
    }
}
