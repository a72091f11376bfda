//! Marks the best guess among candidates. Resemblance of values and names counts here, and only
//! here: a [`Group`] offers it no way to make a link certain.

mod events;
mod ranker;
mod resemblance;
mod rewording;
mod search;
mod values;

pub use ranker::Ranker;

use super::link::{Fact, Facts, Why};
use super::proof::Group;

impl<'p> Ranker<'_, 'p> {
    /// A guess at something that is not listed adds its fact to `facts`.
    pub fn rank(&self, fact: &Fact, group: &mut Group<'p>, facts: &mut Facts) {
        if group.links().iter().any(|link| link.is_likely) {
            return group.prefer(&[], Vec::new());
        }
        let is_event = |why: &Why| matches!(why, Why::Triggered { .. } | Why::Deferred { .. });
        match *fact {
            Fact::Part(id, ref path) => self.rank_values(id, path, group, facts),
            Fact::Replaced(id) | Fact::ReadLate(id)
                if group.links().iter().any(|link| is_event(&link.why)) =>
            {
                group.prefer(&self.likeliest_events(id, group.links()), Vec::new());
            }
            _ => {}
        }
        if group.holds().is_certain() && !group.links()[0].is_likely {
            group.prefer(&[0], Vec::new());
        }
    }
}
