//! Finds the literals of a configuration that reach a secret, by following each secret backwards.
//!
//! It evaluates nothing. Where it cannot tell which part of an expression is used, it takes all.

mod declared;
mod demand;
mod files;
mod ingredients;
mod inputs;
mod marked;
mod scopes;
mod sources;
mod walk;

pub use demand::Grip;
pub use ingredients::Ingredients;
pub use inputs::InputTaints;

use crate::plan::Plan;
use crate::plan::revision::EditSet;

/// Also adds to `inputs`.
pub fn follow<'p>(plan: &'p Plan, inputs: &mut InputTaints) -> Ingredients<'p> {
    let mut flow = Ingredients::default();
    let variants = plan.revision.as_ref().and_then(|revision| revision.variants.as_ref());
    let base = variants.map(|variants| variants.get(EditSet::None));
    let own = plan.configuration.iter().chain(plan.any_sources()).map(|root| (root, &plan.files));
    for (root, files) in base.map(|base| (&base.root, &base.files)).into_iter().chain(own) {
        let scopes = scopes::Scopes::of(root, files);
        let mut demands = declared::demands(&scopes, plan, &mut flow);
        if plan.any_sources().is_none() || !root.folder.is_empty() {
            demands.extend(marked::demands(&scopes, plan, &mut flow));
        }
        if base.is_some() {
            sources::note_followed(&scopes, &mut flow);
        }
        let found = walk::follow(&scopes, plan, demands, &mut flow);
        sources::veil(&scopes, &found.secret, &mut flow.veils);
        sources::taint(&scopes, &found, inputs);
    }
    flow
}
