//! Sentences for reasons that are about a value, in the user's own terms.

use std::cell::OnceCell;

use itertools::Itertools;

use super::Case;
use crate::cause::{Edit, Feed, Why, forcing_paths};
use crate::graph::trace::Route;
use crate::plan::{Action, InstanceId, Key, Value, differences};
use crate::prose::counted;
use crate::review::{Certainty, Note, Place};
use crate::secret::{Redacted, Sentence, ShownValue, brief_change, brief_value, shown};

const MAX_HOPS: usize = 12;

/// The instance that reasons are about, with its values redacted once for all of them.
pub struct Subject<'p> {
    pub id: InstanceId,
    pub values: OnceCell<Redacted<'p>>,
}

impl<'p> Case<'_, 'p> {
    /// A reason's sentence, where it is written, and the way that its value takes.
    pub(super) fn words_for(
        &self,
        subject: &Subject<'p>,
        why: &Why<'p>,
        certainty: Certainty,
    ) -> (Sentence, Option<Place>, Vec<Note>) {
        let (id, is_sure) = (subject.id, certainty.is_certain());
        let Some(path) = why.path() else {
            let (text, source) = self.event(id, why, certainty);
            return (text, source.map(|source| self.place(source, false)), Vec::new());
        };
        let values = subject.values.get_or_init(|| self.values(id));
        let mut query = None;
        let (text, route) = match why {
            Why::Reads { source, source_path, route, .. } => {
                (self.reading(id, values, path, *source, source_path, is_sure), Some(route))
            }
            Why::Volatile { function, route, .. } => {
                (self.volatile(id, path, *function, is_sure), Some(route))
            }
            Why::Edited { edit, feeds, .. } => {
                let routed = feeds.iter().find_map(|feed| Some((feed, feed.route()?)));
                query = routed.and_then(|(feed, _)| self.query(feed));
                let route = routed.map(|(_, route)| route);
                (self.edit(id, values, path, *edit, feeds, is_sure), route)
            }
            _ => (Sentence::default(), None),
        };
        let is_secret = values.hides(path);
        let hops = route.into_iter().flat_map(Route::hops).take(MAX_HOPS);
        let route = hops.map(|hop| Note {
            text: self.hop(hop),
            place: hop.source.map(|source| self.place(source, is_secret)),
        });
        let config = self.index.resource_of(id).config;
        let argument = config
            .zip(path.first().and_then(Key::name))
            .and_then(|(config, name)| config.arguments.get(name));
        // An excerpt shows the whole argument, not only the part at `path`.
        let place = argument
            .and_then(|argument| argument.source.as_ref())
            .map(|source| self.place(source, values.hides(&path[..1])));
        (text, place, query.into_iter().chain(route).collect())
    }

    fn reading(
        &self,
        id: InstanceId,
        values: &Redacted,
        path: &[Key],
        source: InstanceId,
        source_path: &[Key],
        is_sure: bool,
    ) -> Sentence {
        let [before, after] = values.at(path);
        let origin = match source_path {
            [] => Sentence::default().instance(source),
            _ => Sentence::new("the ")
                .code(self.path(source, source_path))
                .words(" of ")
                .instance(source),
        };
        let instance = self.index.instance(source);
        let is_unknown = if source_path.is_empty() {
            after.has_unknown()
        } else {
            instance.after().at(source_path).has_unknown()
        };
        if !is_unknown {
            return self
                .change(id, values, path)
                .words(if is_sure { ", following " } else { ", perhaps following " })
                .then(origin)
                .words(".");
        }
        let reads = Sentence::default().code(self.path(id, path));
        let reads = match before.scalar_text() {
            Some(text) if !text.is_empty() && !values.hides(path) => {
                reads.words(" (was ").code(brief_value(before)).words(")")
            }
            _ => reads,
        };
        reads.words(if is_sure { " takes " } else { " may come from " }).then(origin).words(match instance.action() {
            Action::Create => ", which is yet to be created.",
            Action::Read => ", which is read only during apply. The value may turn out the same.",
            Action::Update => ", which its update leaves unknown until apply. The value may turn out the same.",
            _ if source_path.is_empty() => ", which is replaced.",
            _ => ", which is unknown until apply.",
        })
    }

    fn volatile(
        &self,
        id: InstanceId,
        path: &[Key],
        function: Option<&str>,
        is_sure: bool,
    ) -> Sentence {
        let subject = Sentence::default().code(self.path(id, path));
        match (function, is_sure) {
            (Some(function), _) => subject
                .words(if is_sure { " is made with " } else { " may be made with " })
                .code(shown!("{}()", self.name(function)))
                .words(", which differs on every run."),
            (None, true) => subject.then(Sentence::marked(" is unknown until apply, though nothing that it reads changes: a function such as `timestamp()` does that.")),
            (None, false) => subject.then(Sentence::marked(" may be unknown by itself, as when it is made with `timestamp()`.")),
        }
    }

    fn edit(
        &self,
        id: InstanceId,
        values: &Redacted,
        path: &[Key],
        edit: Edit,
        feeds: &[Feed],
        is_sure: bool,
    ) -> Sentence {
        let instance = self.index.instance(id);
        let subject = Sentence::default().code(self.path(id, path));
        let forces = forcing_paths(instance).iter().any(|forcing| path.starts_with(forcing));
        if instance.before().at(path).same_as(instance.after().at(path)) {
            return Sentence::new("The provider demands it for ")
                .then(subject)
                .words(", although the plan shows no change there.");
        }
        let is_put_back = self.index.drift_of(id).is_some_and(|drift| {
            drift.change.before.get().at(path).same_as(instance.after().at(path))
        });
        let text = match edit {
            _ if is_put_back => {
                return self
                    .change(id, values, path)
                    .words(", to undo a change made outside Terraform.");
            }
            Edit::Whole => self.change(id, values, path),
            Edit::Beyond => {
                let lengths = values.at(path).map(|side| side.as_list().map(<[_]>::len));
                subject.words(match lengths {
                    [Some(old), Some(new)] if new > old => {
                        shown!(" also gains {}", counted(new - old, "element"))
                    }
                    [Some(old), Some(new)] if new < old => {
                        shown!(" also loses {}", counted(old - new, "element"))
                    }
                    _ if is_sure => " is also edited itself".into(),
                    _ => " also differs from what its old inputs give".into(),
                })
            }
        };
        let feeds = feeds.iter().filter_map(|feed| self.feed(feed)).collect_vec();
        let text = if feeds.is_empty() {
            text
        } else {
            text.words(" (from ").list(feeds, "and").words(")")
        };
        text.words(match edit {
            Edit::Beyond if is_sure => ", which alone would be enough.",
            Edit::Beyond => ", which may be an edit of its own.",
            Edit::Whole if is_sure && forces => ", which forces replacement.",
            Edit::Whole if forces => ", which forces replacement. That change may begin here.",
            Edit::Whole if !is_sure => ". That change may begin here.",
            _ => ".",
        })
    }

    /// "`size` changes from `1` to `2`". Of a collection, it gives the first part that differs.
    fn change(&self, id: InstanceId, values: &Redacted, path: &[Key]) -> Sentence {
        let ((part_path, resizes, count), [old, new]) =
            ShownValue::parts(values.at(path), |before, after| {
                let parts = differences(before, after, path);
                match parts.iter().find(|part| !part.is_unknown()).or(parts.first()) {
                    Some(part) => {
                        ((part.path.clone(), part.resizes, parts.len()), [part.before, part.after])
                    }
                    None => ((path.to_vec(), false, 0), [before, after]),
                }
            });
        let is_hidden = |value: &Value| matches!(value.unmarked(), Value::Withheld(_));
        let named = part_path.iter().enumerate().filter(|(position, key)| {
            key.name().is_some() || *position < path.len() && !matches!(key, Key::Index(0))
        });
        let subject = Sentence::default()
            .code(self.path(id, &named.map(|(_, key)| key.clone()).collect_vec()));
        let is_long =
            |value: &Value| value.as_str().is_some_and(|text| text.trim_end().contains('\n'));
        let text = match () {
            _ if is_hidden(&old) || is_hidden(&new) => {
                let is_sensitive =
                    [old, new].iter().any(|side| matches!(**side, Value::Sensitive(_)));
                subject.words(if is_sensitive { " gets a new sensitive value" } else { " changes" })
            }
            _ if old.is_null() => subject
                .words(if resizes { " gains " } else { " is set to " })
                .code(brief_value(new)),
            _ if new.is_null() => subject
                .words(if resizes { " loses " } else { " is no longer " })
                .code(brief_value(old)),
            _ if is_long(&old) && is_long(&new) => {
                subject.words(shown!(" changes in {}", counted(changed_lines(&old, &new), "line")))
            }
            _ => {
                let (old, new) = brief_change([old, new]);
                subject.words(" changes from ").code(old).words(" to ").code(new)
            }
        };
        if count > 1 {
            text.words(shown!(", with {}", counted(count - 1, "other difference")))
        } else {
            text
        }
    }
}

fn changed_lines(before: &Value, after: &Value) -> usize {
    let [old, new] = [before, after].map(|side| {
        side.as_str()
            .unwrap_or_default()
            .split_inclusive('\n')
            .collect::<rustc_hash::FxHashSet<_>>()
    });
    old.difference(&new).count().max(new.difference(&old).count()).max(1)
}
