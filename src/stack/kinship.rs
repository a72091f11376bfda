//! Whether two plans are of one stack. Two environments made from one configuration share their
//! addresses, but not their ids.

use rustc_hash::FxHashMap;

use crate::plan::{Instance, Mode, Node, Plan};

/// How many ids are compared. Each takes decoding a value in both plans.
const MAX_IDS: usize = 200;
/// Between plans with other inputs, a differing id outweighs so many that agree: names are ids too.
const WEIGHT_OF_OTHER_ID: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinship {
    Same,
    /// They list too little to tell: text without its refresh lines, or plans that only create.
    Unclear,
    Apart(Apart),
}

/// Why two plans are not compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Apart {
    OtherUnits,
    OtherAddresses,
    /// The same addresses hold objects with other ids.
    OtherObjects,
    NoEvidence,
}

/// What the ids at one address say.
#[derive(PartialEq)]
enum Witness {
    Same,
    /// One plan replaces the object, and the other may hold its replacement.
    Successor,
    Other,
}

/// A plan's managed objects, by their addresses now and in the state.
pub struct Objects<'p> {
    plan: &'p Plan,
    by_address: FxHashMap<&'p str, &'p Instance>,
}

impl<'p> Objects<'p> {
    pub fn of(plan: &'p Plan) -> Self {
        let planned = managed(plan).map(|one| (one.address.as_str(), one));
        let stored = managed(plan).map(|one| (one.stored_address(), one));
        Self { plan, by_address: planned.chain(stored).collect() }
    }

    pub fn kinship(&self, other: &Plan) -> Kinship {
        let plan = self.plan;
        let are_other_units =
            plan.unit.as_ref().zip(other.unit.as_ref()).is_some_and(|(a, b)| a != b);
        if (are_other_units || plan.is_parallel && other.is_parallel) && plan.is_logged_with(other)
        {
            return Kinship::Apart(Apart::OtherUnits);
        }
        let own = |one: &Instance| {
            let found =
                [one.stored_address(), one.address.as_str()].map(|it| self.by_address.get(it));
            found.into_iter().flatten().next().copied()
        };
        let shared: Vec<_> = managed(other).filter_map(|one| Some([one, own(one)?])).collect();
        let testify = |&[a, b]: &[&Instance; 2]| witness((other, a), (plan, b));
        let witnesses: Vec<_> = shared.iter().take(MAX_IDS).filter_map(testify).collect();
        let count = |kind| witnesses.iter().filter(|it| **it == kind).count();
        let (same, others) = (count(Witness::Same), count(Witness::Other));

        let overlaps = |one: &Plan| 2 * shared.len() >= managed(one).count();
        let is_lacked_by = |one: &Plan, by: &Plan| {
            by.lists_unchanged() && !overlaps(one) && (one.lists_unchanged() || has_objects(one))
        };
        let are_other_addresses = match (plan.lists_unchanged(), other.lists_unchanged()) {
            (true, true) => !overlaps(plan) && !overlaps(other),
            _ => is_lacked_by(plan, other) || is_lacked_by(other, plan),
        };
        let exists = |one: &&Instance| !one.before().is_null() && one.id() == one.own_id();
        let has_existing = shared.iter().any(|both| both.iter().all(exists));
        let is_other_input = have_other_inputs(plan, other);
        let weight = if is_other_input { WEIGHT_OF_OTHER_ID } else { 1 };
        match () {
            _ if are_other_units && same == 0 => Kinship::Apart(Apart::OtherUnits),
            _ if are_other_addresses => Kinship::Apart(Apart::OtherAddresses),
            _ if others * weight > same => Kinship::Apart(Apart::OtherObjects),
            _ if same > 0 => Kinship::Same,
            _ if !witnesses.is_empty() && is_other_input => Kinship::Apart(Apart::OtherObjects),
            _ if has_existing && !is_other_input && (overlaps(plan) || overlaps(other)) => {
                Kinship::Same
            }
            _ => Kinship::Unclear,
        }
    }
}

fn managed(plan: &Plan) -> impl Iterator<Item = &Instance> {
    plan.instances.iter().filter(|one| one.address.mode == Mode::Managed && one.deposed.is_none())
}

fn has_objects(plan: &Plan) -> bool {
    managed(plan).any(|one| !one.before().is_null())
}

fn have_other_inputs(a: &Plan, b: &Plan) -> bool {
    let differs = |(name, value)| b.variables.get(name).is_some_and(|other| !other.same_as(value));
    a.variables.iter().any(differs)
}

fn witness(a: (&Plan, &Instance), b: (&Plan, &Instance)) -> Option<Witness> {
    let is_same = a.1.id()? == b.1.id()?;
    if a.1.own_id().is_none() {
        // Twins differ at most in their other values, such as a path.
        let are_whole = a.0.is_detailed() && b.0.is_detailed();
        let are_twins = is_same && are_whole && !a.1.before().same_as(b.1.before());
        return are_twins.then_some(Witness::Other);
    }
    Some(if is_same {
        Witness::Same
    } else if may_lead_to(a, b.1) || may_lead_to(b, a.1) {
        Witness::Successor
    } else {
        Witness::Other
    })
}

/// Whether applying `plan` could have made the object that `next` starts from.
fn may_lead_to((plan, change): (&Plan, &Instance), next: &Instance) -> bool {
    let agrees = |(_, Node { before, after }): (&str, Node)| {
        before
            .scalar_text()
            .zip(after.scalar_text())
            .is_none_or(|(planned, found)| planned == found)
    };
    let is_as_planned = || Node::new(change.after(), next.before()).members().all(agrees);
    change.action().destroys()
        && (!plan.apply_log.is_empty() || change.action().is_replace() && is_as_planned())
}
