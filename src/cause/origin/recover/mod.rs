//! Recovers the old values of inputs, which no plan has, from the old values of what they feed.
//!
//! A plain copy gives its input's old value. Otherwise old values are tried until the expression
//! gives its old result. Any value that another expression contradicts is dropped again.

mod checks;
mod copies;
mod guesses;
mod recovered;
mod recovery;
mod trials;

use crate::cause::runs::Runs;
use recovery::Recovery;

pub use guesses::differing_texts;
pub use recovered::{InputChange, Recovered, Support};

pub fn recover<'p>(runs: &Runs<'p>) -> Recovered<'p> {
    let (index, found) = (runs.index, Recovered::default());
    if index.plan.sources.is_none() || runs.revised.is_some() {
        return found;
    }
    let mut recovery = Recovery { index, runs, found, in_order: Vec::new(), trials: 0 };
    let edited = recovery.edited_parts();
    if edited.is_empty() && !(0..index.plan.instances.len()).any(|id| index.comes_or_goes(id)) {
        return recovery.found;
    }
    let unedited = recovery.note_unchanged();
    edited.iter().for_each(|part| recovery.take_copies(part));
    recovery.try_old_values(&edited);
    recovery.drop_contradicted(&unedited);
    recovery.confirm(&edited);
    let Recovery { mut found, mut in_order, .. } = recovery;
    in_order.retain(|input| found.changes.contains_key(input));
    for input in in_order {
        let first = found.changed_slots.entry(found.slots[&input].clone()).or_insert(input.clone());
        found.changes.entry(first.clone()).and_modify(|change| change.is_alone = *first == input);
    }
    found
}
