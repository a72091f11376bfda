//! Where changes really start. A root is an instance, and one origin often has many.

mod diff_lines;
mod inputs;
mod kinds;
mod recover;
mod tracker;
mod unrecovered;
mod values;

use super::link::{Certainty, OriginLink, OwnChange, Why};
use super::proof::Explained;
use super::runs::Runs;
use crate::eval::Cutoff;
use crate::eval::trace::Hop;
use crate::plan::{Action, ActionReason, InstanceId, Path};
use diff_lines::Guesses;
use recover::Recovered;
use tracker::Tracker;

pub use inputs::Slot;
pub use kinds::{Origin, Origins};
pub use recover::{InputChange, Support, recover};

/// Gives each link that begins a chain its origins.
pub fn attach<'p>(
    facts: &mut Explained<'p>,
    runs: &Runs<'p>,
    recovered: &Recovered<'p>,
    origins: &mut Origins<'p>,
) {
    let (index, (levels, memory)) = (runs.index, Default::default());
    let mut tracker =
        Tracker { index, runs, recovered, origins, guesses: Guesses::new(index), levels, memory };
    for (fact, groups) in facts.iter() {
        let edits = groups.iter().flat_map(|group| group.links()).filter(|link| link.is_likely);
        for link in edits {
            if let (Some(id), Why::Edited { path, edit: OwnChange::Whole }) =
                (fact.instance(), &link.why)
            {
                tracker.note_copy(id, path);
            }
        }
    }
    for (fact, groups) in facts {
        let Some(id) = fact.instance() else { continue };
        for (why, origins) in groups.iter_mut().flat_map(|group| group.beginnings()) {
            let is_in_doubt =
                |all: &Vec<OriginLink>| all.iter().any(|it| !it.certainty.is_certain());
            *origins = Cutoff::if_in_doubt(|| tracker.origins_of(id, why), is_in_doubt);
            if let Some(edits) = tracker.guessed_edits(id, why, origins) {
                *origins = edits;
            }
        }
    }
}

impl<'p> Tracker<'_, 'p> {
    fn origins_of(&mut self, id: InstanceId, why: &Why<'p>) -> Vec<OriginLink<'p>> {
        let origin = match why {
            Why::Edited { path, edit: OwnChange::Whole | OwnChange::Beyond } => {
                return self.of_edit(id, path);
            }
            Why::Edited { path, edit: OwnChange::PutBack } => Origin::Drift(id, path.clone()),
            Why::Edited { edit: OwnChange::FollowsDrift(other, path), .. } => {
                Origin::Drift(*other, path.clone())
            }
            Why::Volatile { path, function, .. } => Origin::Volatile(id, path.clone(), *function),
            Why::Tainted => Origin::Taint(id),
            Why::Requested => Origin::Request(id),
            Why::Acts => return self.of_action(id),
            _ => Origin::Unknown,
        };
        vec![self.link(origin, Certainty::Stated)]
    }

    fn of_action(&mut self, id: InstanceId) -> Vec<OriginLink<'p>> {
        let instance = self.index.instance(id);
        let origin = match instance.action() {
            _ if instance.deposed.is_some() => Origin::Deposed(id),
            _ if self.index.plan.request.destroys(instance) => Origin::DestroyMode,
            _ if instance.reason == Some(ActionReason::CheckNested) => Origin::Check(id),
            _ if self.index.comes_or_goes(id) => return self.of_presence(id),
            Action::Create => Origin::Drift(id, Path::new()),
            _ if instance.importing.is_some() => Origin::Imported(id),
            Action::NoOp => Origin::Moved(id),
            _ => Origin::Unknown,
        };
        vec![self.link(origin, Certainty::Stated)]
    }

    /// The lines of a diff without sources that take the place of what was `found` without it.
    fn guessed_edits(
        &mut self,
        id: InstanceId,
        why: &Why,
        found: &[OriginLink],
    ) -> Option<Vec<OriginLink<'p>>> {
        let input = |link: &OriginLink| match self.origins.list[link.id] {
            Origin::Input(Slot::Variable(name) | Slot::Named(Hop { name, .. }), _) => Some(name),
            _ => None,
        };
        let (guesses, inputs) =
            (self.guesses.as_ref()?, Vec::from_iter(found.iter().filter_map(input)));
        let edits = match why {
            Why::Edited { path, edit: OwnChange::Whole | OwnChange::Beyond } => {
                guesses.of_value(id, path, &inputs)
            }
            Why::Acts if self.index.plan.request.destroys(self.index.instance(id)) => return None,
            Why::Acts if self.index.comes_or_goes(id) => guesses.of_presence(id, &inputs),
            _ => return None,
        };
        let links = edits.iter().map(|&edit| self.link(Origin::Edit(edit), Certainty::Likely));
        Some(links.collect()).filter(|_| !edits.is_empty())
    }
}
