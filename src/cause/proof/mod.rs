//! What is certain, and what is left. It starts from everything that could be a cause, and a
//! candidate leaves or becomes certain only by a rule in `group.rs`.

mod against_base;
mod attribute;
mod candidates;
mod changed_reads;
mod copies;
mod deferral;
mod elimination;
mod group;
mod ids;
mod new_value;
mod newcomer;
mod part;
mod presence;
mod prover;
mod read_links;
mod reading;
mod replacement;
mod rerun;
mod stale;
mod trigger;
mod unique_ids;
mod without_past;

use super::link::Fact;

pub use deferral::awaited;
pub use group::{Explained, Group};
pub use prover::Prover;
pub use trigger::{fires, targets};

impl<'p> Prover<'_, 'p> {
    /// It adds the facts that the reasons lead to, for the caller to ask about in turn.
    pub fn explain(&mut self, fact: &Fact) -> Vec<Group<'p>> {
        let mut groups = match fact.clone() {
            Fact::Replaced(id) => self.why_replaced(id),
            Fact::ReadLate(id) => self.why_read_late(id),
            Fact::Attribute(id, path) => self.why_attribute(id, path),
            Fact::Argument(id, path) => self.why_argument(id, path),
            Fact::Part(id, path) => self.why_part(id, path),
            Fact::Changed(id) => self.why_changed(id),
            Fact::ChangedSomehow(id) => self.why_changed_somehow(id, false),
            Fact::LeftUnknown(id) => self.why_changed_somehow(id, true),
            Fact::AnyOf(many) => self.why_any_of(many),
            Fact::AllOf(many) => self.why_all_of(many),
        };
        groups.retain(|group| !group.links().is_empty());
        groups.shrink_to_fit();
        groups
    }
}
