//! The sentence for each kind of reason, in the user's own terms.

use itertools::Itertools;

use super::Case;
use crate::cause::{Deferrer, Edit, Feed, Shift, Why, forcing_paths, shifts};
use crate::graph::trace::{Hop, HopKind, Route};
use crate::plan::config::Source;
use crate::plan::{Action, ActionReason, InstanceId, Key, Value, module_steps};
use crate::prose::{Sentence, counted};
use crate::review::{Certainty, Note, Place};
use crate::secret::{Redacted, brief_change, brief_value};

const MAX_HOPS: usize = 12;

impl<'p> Case<'_, 'p> {
    /// A reason's sentence, where it is written, and the way that its value takes.
    pub(super) fn words_for(
        &self,
        id: InstanceId,
        why: &Why<'p>,
        certainty: Certainty,
    ) -> (Sentence, Option<Place>, Vec<Note>) {
        let is_sure = certainty.is_certain();
        let Some(path) = why.path() else {
            let (text, source) = self.event(id, why, certainty);
            return (text, source.map(|source| self.place(source, false)), Vec::new());
        };
        let values = self.values(id);
        let (text, route) = match why {
            Why::Reads { source, source_path, route, .. } => {
                (self.reading(&values, path, *source, source_path, is_sure), Some(route))
            }
            Why::Volatile { function, route, .. } => {
                (self.volatile(path, *function, is_sure), Some(route))
            }
            Why::Edited { edit, feeds, .. } => {
                let route = feeds.iter().find_map(|feed| match feed {
                    Feed::Variable(_, route) | Feed::Data(_, route) | Feed::Literal(route) => {
                        Some(route)
                    }
                    Feed::Drifted(..) => None,
                });
                (self.edit(id, &values, path, *edit, feeds, is_sure), route)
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
        (text, place, route.collect())
    }

    fn event(
        &self,
        id: InstanceId,
        why: &Why<'p>,
        certainty: Certainty,
    ) -> (Sentence, Option<&'p Source>) {
        let text = match why {
            Why::Triggered { source, entry: Some(entry) } => {
                let lists = Sentence::marked("`replace_triggered_by` lists ");
                let text = match &entry.path[..] {
                    [] => lists.instance(*source).words(", which ").words(self.fate(*source)),
                    path => lists
                        .words("the ")
                        .code(self.path(path))
                        .words(" of ")
                        .instance(*source)
                        .words(", which changes"),
                };
                return (text.words("."), Some(&entry.source));
            }
            Why::Triggered { source, entry: None } if certainty.is_certain() => {
                Sentence::marked("`replace_triggered_by` fires because ")
                    .instance(*source)
                    .words(format!(" {}: nothing else could set it off.", self.fate(*source)))
            }
            Why::Triggered { source, entry: None } => {
                Sentence::marked("`replace_triggered_by` may list ")
                    .instance(*source)
                    .words(format!(", which {}.", self.fate(*source)))
            }
            Why::Deferred { source, by } => return self.deferral(*source, *by, certainty),
            Why::Tainted => {
                Sentence::new("It is tainted: an earlier apply failed on it, or someone marked it.")
            }
            Why::Requested => Sentence::marked("This plan was made with `-replace` for it."),
            Why::Acts => self
                .plain_reason(id)
                .unwrap_or_else(|| Sentence::new(format!("It {}.", self.fate(id)))),
            Why::Unexplained => Sentence::new("This input does not show what forces it."),
            Why::Others if certainty.is_certain() => {
                Sentence::new("Further instances do the same.")
            }
            Why::Others => Sentence::new("Or the cause is one of many other changes."),
            _ => Sentence::new("The cause may be something that this input does not show."),
        };
        (text, None)
    }

    fn fate(&self, id: InstanceId) -> &'static str {
        match self.index.instance(id).action() {
            Action::Replace(_) => "is replaced",
            Action::Update => "is updated in place",
            Action::Create => "is created",
            Action::Delete => "is destroyed",
            Action::Read => "is read only during apply",
            _ => "has a pending change",
        }
    }

    fn deferral(
        &self,
        source: InstanceId,
        by: Deferrer<'p>,
        certainty: Certainty,
    ) -> (Sentence, Option<&'p Source>) {
        let waits = Sentence::new(if certainty.is_certain() {
            "It waits for "
        } else {
            "It may be waiting for "
        });
        let waits = waits.instance(source).words(", which ").words(self.fate(source));
        match by {
            Deferrer::DependsOn(place) => {
                (waits.then(Sentence::marked(", because of its own `depends_on`.")), place)
            }
            Deferrer::ModuleDependsOn(module, place) => {
                let because = Sentence::marked(", because of the `depends_on` of ")
                    .code(self.name(self.index.modules[module].address));
                (waits.then(because).words("."), place)
            }
            Deferrer::Reference => (waits.words(", because it refers to that."), None),
            Deferrer::Unstated => (waits.words("."), None),
        }
    }

    fn reading(
        &self,
        values: &Redacted,
        path: &[Key],
        source: InstanceId,
        source_path: &[Key],
        is_sure: bool,
    ) -> Sentence {
        let (before, after) = (values.before.at(path), values.after.at(path));
        let origin = match source_path {
            [] => Sentence::default().instance(source),
            _ => Sentence::new("the ").code(self.path(source_path)).words(" of ").instance(source),
        };
        let instance = self.index.instance(source);
        let is_unknown = if source_path.is_empty() {
            after.has_unknown()
        } else {
            instance.after().at(source_path).has_unknown()
        };
        if !is_unknown {
            return self
                .change(values, path)
                .words(if is_sure { ", following " } else { ", perhaps following " })
                .then(origin)
                .words(".");
        }
        let reads = Sentence::default().code(self.path(path));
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

    fn volatile(&self, path: &[Key], function: Option<&str>, is_sure: bool) -> Sentence {
        let subject = Sentence::default().code(self.path(path));
        match (function, is_sure) {
            (Some(function), _) => subject
                .words(if is_sure { " is made with " } else { " may be made with " })
                .code(format!("{function}()"))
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
        let subject = Sentence::default().code(self.path(path));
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
                    .change(values, path)
                    .words(", to undo a change made outside Terraform.");
            }
            Edit::Whole if is_sure => self.change(values, path),
            Edit::Whole => self.change(values, path).words(", perhaps by an edit here"),
            Edit::Beyond => {
                let lengths = [instance.before(), instance.after()]
                    .map(|side| side.at(path).as_list().map(<[_]>::len));
                subject.words(match lengths {
                    _ if !is_sure => " may also have been edited".into(),
                    [Some(old), Some(new)] if new > old => {
                        format!(" also gains {}", counted(new - old, "element"))
                    }
                    [Some(old), Some(new)] if new < old => {
                        format!(" also loses {}", counted(old - new, "element"))
                    }
                    _ => " is also edited itself".into(),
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
            Edit::Whole if is_sure && forces => ", which forces replacement.",
            _ => ".",
        })
    }

    pub(super) fn feed(&self, feed: &Feed) -> Option<Sentence> {
        let start = Sentence::default();
        Some(match feed {
            Feed::Variable(name, _) => start.code(format!("var.{}", self.name(name))),
            Feed::Data(id, _) => start.instance(*id),
            Feed::Drifted(id, path) => start
                .words("the ")
                .code(self.path(path))
                .words(" of ")
                .instance(*id)
                .words(", changed outside Terraform"),
            Feed::Literal(route) => match route.hops().find(|hop| hop.kind != HopKind::ForEach)? {
                hop @ Hop { kind: HopKind::Local, .. } => {
                    start.code(format!("local.{}", self.name(hop.name)))
                }
                hop @ Hop { kind: HopKind::Output, .. } => {
                    start.code(format!("{}.{}", self.call(hop), self.name(hop.name)))
                }
                hop => start
                    .words("the input ")
                    .code(self.name(hop.name))
                    .words(" of ")
                    .code(self.call(hop)),
            },
        })
    }

    /// "`size` changes from `1` to `2`". Of a collection, it gives the first part that differs.
    fn change(&self, values: &Redacted, path: &[Key]) -> Sentence {
        let (before, after) = (values.before.at(path), values.after.at(path));
        let parts = shifts(before, after, path);
        let whole = Shift { path: path.to_vec(), before, after, resizes: false };
        let part = parts.iter().find(|part| !part.is_unknown()).or(parts.first()).unwrap_or(&whole);
        let is_hidden = |value: &Value| matches!(value.unmarked(), Value::Withheld(_));
        let named = part.path.iter().enumerate().filter(|(position, key)| {
            key.name().is_some() || *position < path.len() && !matches!(key, Key::Index(0))
        });
        let subject =
            Sentence::default().code(self.path(&named.map(|(_, key)| key.clone()).collect_vec()));
        let is_long =
            |value: &Value| value.as_str().is_some_and(|text| text.trim_end().contains('\n'));
        let text = match (part.before, part.after) {
            (old, new) if is_hidden(old) || is_hidden(new) => {
                let is_sensitive =
                    [old, new].iter().any(|side| matches!(side, Value::Sensitive(_)));
                subject.words(if is_sensitive { " gets a new sensitive value" } else { " changes" })
            }
            (old, new) if old.is_null() => subject
                .words(if part.resizes { " gains " } else { " is set to " })
                .code(brief_value(new)),
            (old, new) if new.is_null() => subject
                .words(if part.resizes { " loses " } else { " is no longer " })
                .code(brief_value(old)),
            (old, new) if is_long(old) && is_long(new) => {
                subject.words(format!(" changes in {}", counted(changed_lines(old, new), "line")))
            }
            (old, new) => {
                let (old, new) = brief_change(old, new);
                subject.words(" changes from ").code(old).words(" to ").code(new)
            }
        };
        if parts.len() > 1 {
            text.words(format!(", with {}", counted(parts.len() - 1, "other difference")))
        } else {
            text
        }
    }

    fn call(&self, hop: &Hop) -> String {
        let last = module_steps(&hop.module).last();
        let call = last.map(|step| {
            format!(
                "module.{}{}",
                step.name,
                step.key.map(|key| key.to_string()).unwrap_or_default()
            )
        });
        self.name(&call.unwrap_or_default()).into()
    }

    fn hop(&self, hop: &Hop) -> Sentence {
        let name = self.name(hop.name);
        match hop.kind {
            HopKind::Local => Sentence::new("through ").code(format!("local.{name}")),
            HopKind::Input => Sentence::new("passed to ")
                .code(self.call(hop))
                .words(" as ")
                .code(format!("var.{name}")),
            HopKind::Default => Sentence::new("the default of ")
                .code(format!("var.{name}"))
                .words(" in ")
                .code(self.call(hop)),
            HopKind::Output => {
                Sentence::new("returned by ").code(self.call(hop)).words(" as ").code(name)
            }
            HopKind::ForEach => Sentence::marked("through `for_each`"),
        }
    }

    /// Why an instance is deleted, forgotten, created again or read for a check, where the plan says.
    pub(super) fn plain_reason(&self, id: InstanceId) -> Option<Sentence> {
        let instance = self.index.instance(id);
        let key = || self.name(instance.address.key_text());
        if *instance.action() == Action::Create
            && self.index.drift_of(id).is_some_and(|drift| drift.change.action == Action::Delete)
        {
            return Some(Sentence::new(
                "It was deleted outside Terraform, so it is created again.",
            ));
        }
        if instance.deposed.is_some() && *instance.action() != Action::NoOp {
            return Some(Sentence::new(
                "It is the old object of an earlier replacement that did not finish.",
            ));
        }
        Some(match instance.reason.as_ref()? {
            ActionReason::NoResourceConfig => {
                Sentence::new("Its block is no longer in the configuration.")
            }
            ActionReason::NoMoveTarget => Sentence::marked(
                "A `moved` block sends it to this address, which the configuration does not declare.",
            ),
            ActionReason::NoModule => Sentence::default()
                .code(self.name(instance.address.module()))
                .words(" is no longer in the configuration."),
            ActionReason::WrongRepetition => Sentence::marked(match instance.address.key {
                None => {
                    "Its block now uses `count` or `for_each`, so this instance without a key has no place."
                }
                Some(Key::Index(_)) => {
                    "Its block no longer uses `count`, so this numbered instance has no place."
                }
                Some(Key::Name(_)) => {
                    "Its block no longer uses `for_each`, so this named instance has no place."
                }
            }),
            ActionReason::CountIndex => Sentence::default()
                .code(key())
                .then(Sentence::marked(" is beyond its block's `count` now.")),
            ActionReason::EachKey => Sentence::default()
                .code(key())
                .then(Sentence::marked(" is no longer in its block's `for_each`.")),
            ActionReason::Disabled => {
                Sentence::marked("Its `lifecycle` block has `enabled = false`.")
            }
            ActionReason::DestroyFalseInConfig => {
                Sentence::marked("Its `lifecycle` block has `destroy = false`.")
            }
            ActionReason::DestroyFalseInState => {
                Sentence::marked("It had `destroy = false` when its block was removed.")
            }
            ActionReason::CheckNested => {
                Sentence::marked("It is in a `check` block, so it is read again during apply.")
            }
            _ => return None,
        })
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
