//! An edit may have taken a reference away. The state still lists it as a dependency.

use std::ptr;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Prover;
use super::part::ComparedValue;
use crate::cause::arguments::has_source;
use crate::cause::changing::Changing;
use crate::cause::link::{Among, Link};
use crate::plan::config::{Argument, Module};
use crate::plan::{ActionReason, Index, ResourceId};

impl<'p> Prover<'_, 'p> {
    pub(super) fn links_to_stale_dependencies(
        &mut self,
        part: &ComparedValue<'p>,
    ) -> Vec<Link<'p>> {
        let (index, resource) = (self.index, self.index.resource_id(part.id));
        let unexplained = self.dependencies.unexplained(resource);
        // Plan JSON does not show triggers, which account for dependencies too.
        let has_triggers = index.instance(part.id).reason == Some(ActionReason::Triggered);
        if unexplained.is_empty() || has_triggers && !has_source(index, part.id) {
            return Vec::new();
        }
        let stale = self.stale.entry(resource).or_insert_with(|| {
            let mentioned = mentioned_blocks(index, resource);
            let is_stale = |other: &ResourceId| {
                mentioned.as_ref().is_some_and(|all| !all.contains(index.resources[*other].block))
            };
            unexplained.iter().copied().filter(is_stale).collect::<Rc<[_]>>()
        });
        let sets = stale.iter().copied().map(Among::Resource).collect();
        self.links_among(part, sets, Changing::Anyhow)
    }
}

/// The blocks that a resource names, in any branch and through any name. `None` if a name on the
/// way is not known.
fn mentioned_blocks(index: &Index, resource: ResourceId) -> Option<FxHashSet<String>> {
    let resource = &index.resources[resource];
    let callers = index
        .enclosing(resource.module)
        .map(|module| (index.modules[module].config, index.modules[module].call));
    let (config, mut pending) = (resource.config?, Vec::<(&Module, &Argument)>::new());
    let mut arguments: Vec<_> = config
        .arguments
        .values()
        .chain(config.meta.repetition())
        .chain(&config.meta.depends_on)
        .collect();
    for (module, call) in callers {
        pending.extend(
            arguments
                .iter()
                .map(|&argument| module.map(|module| (module, argument)))
                .collect::<Option<Vec<_>>>()?,
        );
        arguments = call
            .iter()
            .flat_map(|call| {
                call.arguments.values().chain(call.meta.repetition()).chain(&call.meta.depends_on)
            })
            .collect();
    }
    let (mut blocks, mut seen, mut is_whole) = (FxHashSet::default(), FxHashSet::default(), true);
    while let Some((module, argument)) = pending.pop() {
        if !seen.insert(ptr::from_ref(argument)) {
            continue;
        }
        argument.expr.walk(&mut |expr| match expr.reference()[..] {
            ["local", name, ..] => match module.locals.get(name) {
                Some(local) => pending.push((module, local)),
                None => is_whole = false,
            },
            ["module", name, ..] => {
                match module.calls.get(name).and_then(|call| Some((call, call.module.as_deref()?)))
                {
                    Some((call, called)) => {
                        let named = expr.reference().get(2).and_then(|&it| called.outputs.get(it));
                        let outputs =
                            named.map_or_else(|| called.outputs.values().collect(), |it| vec![it]);
                        pending.extend(outputs.into_iter().map(|output| (called, output)));
                        pending.extend(call.arguments.values().map(|given| (module, given)));
                        if named.is_none() {
                            blocks.extend(called.resources.keys().map(ToString::to_string));
                        }
                    }
                    None => is_whole = false,
                }
            }
            ["data", kind, name, ..] => _ = blocks.insert(format!("data.{kind}.{name}")),
            [kind, name, ..] => _ = blocks.insert(format!("{kind}.{name}")),
            _ => {}
        });
    }
    is_whole.then_some(blocks)
}
