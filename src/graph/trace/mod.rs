//! Evaluates expressions against a plan, keeping track of where each part of a value came from.
//!
//! It computes what it can and is honest about the rest: a function that it does not know gives
//! an uncomputed value that still remembers its inputs.

mod collections;
mod conversion;
mod evaluate;
mod instances;
mod names;
mod reads;
mod scalars;
mod select;
mod traced;

use rustc_hash::FxHashMap;

pub use reads::{Read, Reads, Route};
pub use traced::{Grip, Hop, HopKind, Traced};

use super::{Index, ResourceId};
use crate::plan::expr::Kind;
use crate::plan::{InstanceId, Key};
use evaluate::Context;
use names::{Memo, Scope, ScopeId};

/// Which values other resources have. The configuration is the new one in both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum World {
    Before,
    After,
}

pub struct Tracer<'i, 'p> {
    index: &'i Index<'p>,
    world: World,
    scopes: Vec<Scope<'p>>,
    scopes_by_address: FxHashMap<String, ScopeId>,
    /// `None` while being evaluated, which stops cycles.
    memo: FxHashMap<(ScopeId, Memo<'p>), Option<Traced<'p>>>,
    depth: usize,
    /// Steps left for the argument being evaluated.
    fuel: usize,
    /// The outermost binding that the current expression has used: see `Tracer::shared`.
    outermost_binding: usize,
}

impl<'i, 'p> Tracer<'i, 'p> {
    pub fn new(index: &'i Index<'p>, world: World) -> Self {
        Self {
            index,
            world,
            scopes: vec![Scope::root(index)],
            scopes_by_address: FxHashMap::default(),
            memo: FxHashMap::default(),
            depth: 0,
            fuel: 0,
            outermost_binding: usize::MAX,
        }
    }

    /// The value that an instance's block gives to the attribute at `path`.
    pub fn argument(&mut self, instance: InstanceId, path: &[Key]) -> Traced<'p> {
        let resource = self.index.resource_of(instance);
        let (Some(config), [Key::Name(name), rest @ ..]) = (resource.config, path) else {
            return Traced::hidden();
        };
        let Some(argument) = config.arguments.get(name) else { return Traced::missing() };
        let key = self.index.instance(instance).address.key.clone();
        let mut context = Context::of_block(self.scope_of(resource.module), &config.meta, key);
        let value = self.start(&argument.expr, &mut context);
        rest.iter().fold(value, |value, key| self.select_argument(&value, key))
    }

    /// Every resource that some instance of `resource` may read.
    pub(super) fn resources_read_by(&mut self, resource: ResourceId) -> Vec<ResourceId> {
        let block = &self.index.resources[resource];
        let Some(config) = block.config else { return Vec::new() };
        let mut context = Context::of_block(self.scope_of(block.module), &config.meta, None);
        let arguments =
            config.arguments.values().chain(&config.meta.count).chain(&config.meta.for_each);
        let values = arguments
            .filter(|argument| !matches!(argument.expr.kind, Kind::Constant(_)))
            .map(|argument| self.start(&argument.expr, &mut context));
        let reads = Reads::of(&Traced::derived(Grip::Maybe, values.collect()));
        let instances = reads
            .attributes
            .iter()
            .chain(&reads.counted)
            .map(|read| self.index.resource_id(read.instance));
        instances.chain(reads.resources).collect()
    }
}
