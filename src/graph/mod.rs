//! Dependencies between resources. It does not know why things change.

mod dependencies;

pub use dependencies::{Dependencies, looks_like_id};

use crate::eval::{Cutoff, Cutoffs};
use crate::plan::{Index, Plan};

pub struct Graph<'p> {
    pub index: Index<'p>,
    pub dependencies: Dependencies,
    pub cutoffs: Cutoffs,
}

impl<'p> Graph<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        let index = Index::new(plan);
        let (dependencies, mut cutoffs) = Cutoff::record(|| Dependencies::new(&index));
        // A choice depends on all of its options anyway.
        cutoffs.remove(&Cutoff::Options);
        Self { index, dependencies, cutoffs }
    }
}
