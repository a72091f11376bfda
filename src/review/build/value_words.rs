//! Sentences for reasons that are about a value, in the user's own terms.

use std::cell::RefCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Case;
use crate::cause::{self, Link, OriginLink, OwnChange, Why, forces};
use crate::plan::{Action, InstanceId, Key, Value, differences};
use crate::prose::counted;
use crate::review::{Note, Place};
use crate::secret::{Redacted, Sentence, ShownValue, brief_change, brief_value, shown};

/// The instance that reasons are about.
pub struct Subject {
    pub id: InstanceId,
    hidden_arguments: RefCell<FxHashMap<Key, bool>>,
}

impl Subject {
    pub fn new(id: InstanceId) -> Self {
        Self { id, hidden_arguments: RefCell::default() }
    }

    /// A large argument has a reason for each member, so it is searched only once.
    fn hides_argument(&self, values: &Redacted, name: &Key) -> bool {
        let mut known = self.hidden_arguments.borrow_mut();
        *known.entry(name.clone()).or_insert_with(|| values.hides(std::slice::from_ref(name)))
    }
}

/// The words for what is certain, likely, or only possible.
pub fn hedged(
    certainty: cause::Certainty,
    [sure, likely, possible]: [&'static str; 3],
) -> &'static str {
    match certainty {
        cause::Certainty::Possible => possible,
        cause::Certainty::Likely => likely,
        _ => sure,
    }
}

impl<'p> Case<'_, 'p> {
    /// A reason's sentence, where it is written, and the way that its value takes.
    pub(super) fn words_for(
        &self,
        subject: &Subject,
        link: &Link<'p>,
        certainty: cause::Certainty,
    ) -> (Sentence, Option<Place>, Vec<Note>) {
        let (id, why, is_sure) = (subject.id, &link.why, certainty.is_certain());
        let Some(path) = why.path() else {
            let (text, source) = self.event(id, why, certainty);
            return (text, source.map(|source| self.place(source, false)), Vec::new());
        };
        let values = &self.values(id);
        let mut query = None;
        let (text, route) = match why {
            Why::Reads { source, source_path, route, .. } => {
                (self.reading(id, values, path, *source, source_path, certainty), Some(route))
            }
            Why::Volatile { function, route, .. } => {
                (self.volatile(id, path, *function, is_sure), Some(route))
            }
            Why::Edited { edit, .. } => {
                let first = link
                    .origins
                    .first()
                    .filter(|first| first.certainty >= cause::Certainty::Likely);
                query = first.and_then(|first| self.query(&self.causes.origins[first.id]));
                (
                    self.edit(id, values, path, edit, &link.origins, certainty),
                    first.map(|first| &first.route),
                )
            }
            _ => (Sentence::default(), None),
        };
        let is_secret = values.hides(path);
        let route = route.map(|it| self.route(it, |source| self.place(source, is_secret)));
        let config = self.index.resource_of(id).config;
        let argument = config
            .zip(path.first().and_then(Key::name))
            .and_then(|(config, name)| config.arguments.get(name));
        // An excerpt shows the whole argument, not only the part at `path`.
        let place = argument
            .and_then(|argument| argument.source.as_ref())
            .map(|source| self.place(source, subject.hides_argument(values, &path[0])));
        (text, place, query.into_iter().chain(route.into_iter().flatten()).collect())
    }

    fn reading(
        &self,
        id: InstanceId,
        values: &Redacted,
        path: &[Key],
        source: InstanceId,
        source_path: &[Key],
        certainty: cause::Certainty,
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
                .words(hedged(
                    certainty,
                    [", following ", ", probably following ", ", perhaps following "],
                ))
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
        reads.words(hedged(certainty, [" takes ", " probably comes from ", " may come from "])).then(origin).words(match instance.action() {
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
        edit: &OwnChange,
        origins: &[OriginLink],
        certainty: cause::Certainty,
    ) -> Sentence {
        let instance = self.index.instance(id);
        let subject = Sentence::default().code(self.path(id, path));
        let (forces, is_sure) = (forces(self.index, id, path), certainty.is_certain());
        if instance.before().at(path).same_as(instance.after().at(path)) {
            if instance.before().at(path) != instance.after().at(path) {
                return subject.words(" keeps its value, but gains or loses its sensitivity mark.");
            }
            return Sentence::new("The provider demands it for ")
                .then(subject)
                .words(", although the plan shows no change there.");
        }
        let text = match edit {
            OwnChange::FollowsDrift(other, theirs) => {
                let from = Sentence::new(" (from the ")
                    .code(self.path(*other, theirs))
                    .words(" of ")
                    .instance(*other);
                self.change(id, values, path).then(from).words(", changed outside Terraform)")
            }
            OwnChange::PutBack => {
                return self
                    .change(id, values, path)
                    .words(", to undo a change made outside Terraform.");
            }
            OwnChange::Whole => self.change(id, values, path),
            OwnChange::Beyond => {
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
        let named = origins.iter().filter(|origin| origin.certainty >= cause::Certainty::Likely);
        let inputs = named
            .clone()
            .filter_map(|origin| self.input_phrase(&self.causes.origins[origin.id]))
            .collect_vec();
        let from = if named.clone().all(|origin| origin.certainty.is_certain()) {
            " (from "
        } else {
            " (probably from "
        };
        let text =
            if inputs.is_empty() { text } else { text.words(from).list(inputs, "and").words(")") };
        let text = text.words(match edit {
            OwnChange::Beyond if is_sure => ", which alone would be enough.",
            OwnChange::Beyond => ", which may be an edit of its own.",
            _ if forces => ", which forces replacement.",
            _ => ".",
        });
        let doubt = hedged(
            certainty,
            ["", " That change probably begins here.", " That change may begin here."],
        );
        text.words(if *edit == OwnChange::Beyond { "" } else { doubt })
    }

    /// "`size` changes from `1` to `2`". Of a collection, it gives the first part that differs.
    pub(super) fn change(&self, id: InstanceId, values: &Redacted, path: &[Key]) -> Sentence {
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
