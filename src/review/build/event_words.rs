//! Sentences for reasons that are about a whole instance: triggers, deferrals, taints and deletions.

use super::Case;
use super::value_words::hedged;
use crate::cause::{Certainty, Deferrer, Why};
use crate::plan::config::Source;
use crate::plan::{Action, ActionReason, InstanceId, Key};
use crate::secret::{Sentence, shown};

impl<'p> Case<'_, 'p> {
    pub(super) fn event(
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
                        .code(self.path(*source, path))
                        .words(" of ")
                        .instance(*source)
                        .words(", which changes"),
                };
                return (text.words("."), Some(&entry.source));
            }
            Why::Triggered { source, entry: None } if certainty.is_certain() => {
                Sentence::marked("`replace_triggered_by` fires because ")
                    .instance(*source)
                    .words(shown!(" {}: nothing else could set it off.", self.fate(*source)))
            }
            Why::Triggered { source, entry: None } => Sentence::marked(hedged(
                certainty,
                ["", "`replace_triggered_by` probably lists ", "`replace_triggered_by` may list "],
            ))
            .instance(*source)
            .words(shown!(", which {}.", self.fate(*source))),
            Why::Follows { source } => Sentence::new(shown!("It {}, ", self.fate(id)))
                .words(hedged(certainty, ["because", "probably because", "perhaps because"]))
                .then(Sentence::marked(if self.index.comes_or_goes(id) {
                    " its `count`, `for_each` or `enabled` follows "
                } else {
                    " it follows "
                }))
                .instance(*source)
                .words("."),
            Why::Deferred { source, by } => return self.deferral(*source, *by, certainty),
            Why::Tainted => {
                Sentence::new("It is tainted: an earlier apply failed on it, or someone marked it.")
            }
            Why::Requested => Sentence::marked("This plan was made with `-replace` for it."),
            Why::Acts => self
                .plain_reason(id)
                .unwrap_or_else(|| Sentence::new(shown!("It {}.", self.fate(id)))),
            Why::Unexplained => Sentence::new("This input does not show what forces it."),
            Why::Others if certainty.is_certain() => {
                Sentence::new("Further instances do the same.")
            }
            Why::Others if certainty == Certainty::Likely => {
                Sentence::new("It probably follows many other changes.")
            }
            Why::Others => Sentence::new("Or the cause is one of many other changes."),
            _ if self.plan.excerpt => Sentence::new(hedged(
                certainty,
                [
                    "The cause is missing from this paste.",
                    "The cause is probably missing from this paste.",
                    "The cause may be missing from this paste.",
                ],
            )),
            _ => Sentence::new("The cause may be something that this input does not show."),
        };
        (text, None)
    }

    pub(super) fn fate(&self, id: InstanceId) -> &'static str {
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
        let waits = Sentence::new(hedged(
            certainty,
            match by {
                Deferrer::UnknownArgument => [
                    "An argument comes from ",
                    "An argument probably comes from ",
                    "An argument may come from ",
                ],
                _ => ["It waits for ", "It probably waits for ", "It may be waiting for "],
            },
        ));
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
            Deferrer::Unstated | Deferrer::UnknownArgument => (waits.words("."), None),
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
        if self.plan.request.destroys(instance) && *instance.action() == Action::Delete {
            return Some(Sentence::marked("This plan was made with `-destroy`."));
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
