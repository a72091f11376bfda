//! Makes an instance of the two sides of its block.

use itertools::Itertools;

use super::sides::Sides;
use crate::input::run::change_between;
use crate::plan::{Action, Address, Instance};

pub fn instance(address: Address, action: Action, sides: Sides) -> Instance {
    let before = sides.before.unwrap_or_default();
    let after = match action {
        Action::NoOp => before.clone(),
        _ => sides.after.unwrap_or_default(),
    };
    let forcing = sides.forcing.into_iter().filter(|path| !path.is_empty());
    let replace_paths = forcing.filter(|_| action.is_replace()).dedup().collect();
    Instance { replace_paths, ..Instance::new(address, change_between(action, before, after)) }
}
