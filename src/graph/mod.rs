//! Dependencies between resources, and what their expressions read. It does not know why things change.

mod dependencies;
mod index;
pub mod trace;

pub use dependencies::Dependencies;
pub use index::{Index, ModuleId, ModuleInstance, Resource, ResourceId};

use crate::plan::Plan;
use trace::{Tracer, World};

pub struct Graph<'p> {
    pub index: Index<'p>,
    pub dependencies: Dependencies,
}

impl<'p> Graph<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let index = Index::new(plan);
        let dependencies = Dependencies::new(&index, &mut Tracer::new(&index, World::After));
        Self { index, dependencies }
    }
}
