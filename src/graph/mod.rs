//! Dependencies between resources. It does not know why things change.

mod dependencies;

pub use dependencies::Dependencies;

use crate::plan::{Index, Plan};

pub struct Graph<'p> {
    pub index: Index<'p>,
    pub dependencies: Dependencies,
}

impl<'p> Graph<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let index = Index::new(plan);
        let dependencies = Dependencies::new(&index);
        Self { index, dependencies }
    }
}
