//! Checks old values against the other expressions that read the same inputs.

use std::ptr;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Support;
use super::recovered::InstancePath;
use super::recovery::Recovery;
use crate::cause::arguments::overlap;
use crate::cause::fit::Fit;
use crate::cause::old_values::has_part;
use crate::cause::origin::inputs::{InputRead, Slot};
use crate::eval::last_applied;
use crate::eval::trace::{Holds, Leaf};
use crate::plan::config::Argument;
use crate::plan::expr::{Expr, Kind};
use crate::plan::{Action, InstanceId, Key, Mode, Value};

/// The instances of one resource that are searched for inputs that did not change.
const MAX_WITNESSES: usize = 2;

impl<'p> Recovery<'_, 'p> {
    /// An input that shows in a value that it still gives has not changed. Returns those values.
    pub(super) fn note_unchanged(&mut self) -> Vec<InstancePath> {
        let index = self.index;
        let stays = |&id: &InstanceId| {
            matches!(
                index.instance(id).action(),
                Action::NoOp | Action::Update | Action::Replace(_)
            )
        };
        let managed = index.resources.iter().filter(|resource| resource.mode == Mode::Managed);
        let ids = managed.flat_map(|resource| {
            resource.instances.iter().copied().filter(stays).take(MAX_WITNESSES)
        });
        let mut parts = ids.flat_map(|id| self.given_parts(id)).collect_vec();
        parts.retain(|part| self.note_shown(part));
        parts
    }

    /// The arguments that read something, or their members, but for what is ignored.
    fn given_parts(&self, id: InstanceId) -> Vec<InstancePath> {
        let config = self.index.resource_of(id).config;
        let Some((config, lifecycle)) = config.and_then(|it| Some((it, it.lifecycle.as_ref()?)))
        else {
            return Vec::new();
        };
        let given = config.arguments.iter().filter(|(_, argument)| !argument.expr.is_constant());
        let paths = given.flat_map(|(name, _)| {
            let name = Key::Name(name.clone());
            match last_applied(self.index, id, std::slice::from_ref(&name)).as_object() {
                Some(all) => {
                    all.iter().map(|(member, _)| vec![name.clone(), member.into()]).collect()
                }
                None => vec![vec![name]],
            }
        });
        paths
            .filter(|path| !lifecycle.ignored.iter().any(|ignored| overlap(ignored, path)))
            .map(|path| (id, path))
            .collect()
    }

    /// Returns whether today's inputs give the part its old value.
    fn note_shown(&mut self, part @ (id, path): &InstancePath) -> bool {
        let old = last_applied(self.index, *id, path);
        if old.is_empty() || self.fit(part, &self.runs.before) != Fit::Same {
            return false;
        }
        let trace = self.runs.before.argument(*id, path).whole();
        let (mut reads, _) = InputRead::all(self.index, *id, &trace, None);
        reads.retain(|it| {
            !it.read.decides && !it.is_downloaded && !matches!(it.slot, Slot::InPlace)
        });
        for read in reads {
            let Some(value) = read.value(self.index, &self.runs.after) else { continue };
            let shows = |part: &Value| {
                let texts = part.scalar_text().zip(value.scalar_text());
                texts.is_some_and(|(whole, text)| whole == text || has_part(whole, text))
            };
            self.found.unchanged.extend(read.input().filter(|_| old.any(&shows)));
        }
        true
    }

    /// An old value is wrong if it would have given one of these parts another value than it had.
    pub(super) fn drop_contradicted(&mut self, unedited: &[InstancePath]) {
        if self.found.changes.is_empty() {
            return;
        }
        let restored = self.runs.given(self.found.old_inputs());
        for part @ (id, path) in unedited {
            let trace = restored.argument(*id, path).whole();
            if trace.holds(Holds::OLD_INPUT) && self.fit(part, &restored).differs() {
                let (reads, _) = InputRead::all(self.index, *id, &trace, Some(Holds::OLD_INPUT));
                for input in reads.iter().filter_map(InputRead::input) {
                    self.found.changes.remove(&input);
                    self.found.unchanged.insert(input);
                }
            }
        }
    }

    /// Recovery takes the expressions between an input and a value to be unedited. That is safe if
    /// the user cannot edit them, or if another value agrees that comes another way.
    pub(super) fn confirm(&mut self, edited: &[InstancePath]) {
        let restored = self.runs.given(self.found.old_inputs());
        let (mut first_readers, mut plain) = (FxHashMap::default(), FxHashMap::default());
        let mut is_plain = |&expr: &&Expr| {
            *plain.entry(ptr::from_ref(expr)).or_insert_with(|| only_passes_on(expr))
        };
        for part @ (id, path) in edited {
            let trace = restored.argument(*id, path).whole();
            if !trace.holds(Holds::OLD_INPUT) || self.fit(part, &restored) != Fit::Same {
                continue;
            }
            for read in InputRead::all(self.index, *id, &trace, Some(Holds::OLD_INPUT)).0 {
                let Some(input) = read.input() else { continue };
                let way = self.editable_way(part, &read);
                let reader = way.first().map(|&expr| ptr::from_ref(expr));
                let first = *first_readers.entry(input.clone()).or_insert(reader);
                let Some(change) = self.found.changes.get_mut(&input) else { continue };
                change.support = match change.support {
                    Support::Contested => Support::Contested,
                    _ if reader.is_none() || reader != first => Support::Confirmed,
                    Support::Fits if way.iter().all(&mut is_plain) => Support::Copied,
                    support => support,
                };
            }
        }
    }

    /// The expressions in the user's own files that take an input to a part.
    fn editable_way(&self, part: &InstancePath, read: &InputRead<'p>) -> Vec<&'p Expr> {
        let module = &self.index.modules[self.index.resource_of(part.0).module];
        let is_downloaded = module.config.is_some_and(|config| config.is_downloaded);
        let hops = read.read.route.hops().map(|hop| (hop.expr, hop.is_downloaded));
        let own = self.argument_of(part).map(|argument| (&argument.expr, is_downloaded));
        // A literal that stands for itself is the input, and no step on its way.
        let is_written_there = matches!(read.read.leaf(), Leaf::Literal(_)) && read.read.is_named;
        let way = hops.chain(own).skip(usize::from(is_written_there));
        way.filter(|(_, is_downloaded)| !is_downloaded).map(|(expr, _)| expr).collect()
    }

    pub(super) fn argument_of(&self, (id, path): &InstancePath) -> Option<&'p Argument> {
        self.index.resource_of(*id).config?.arguments.get(path.first()?.name()?)
    }
}

fn only_passes_on(expr: &Expr) -> bool {
    let mut computes = false;
    expr.walk(&mut |inner| {
        computes |= matches!(
            inner.kind,
            Kind::Template(_) | Kind::Call { .. } | Kind::Conditional(_) | Kind::For(_)
        );
    });
    !computes
}
