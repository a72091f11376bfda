//! What reads a value that enters a plan, and what an output is made from.

use super::entrances::{ChangingOutput, Entrance, is_entrance};
use crate::eval::trace::{Leaf, Trace};
use crate::eval::{Evaluator, Reads, Time, World};
use crate::plan::config::Meta;
use crate::plan::{
    Action, Index, InstanceId, Key, Mode, ModuleInstance, Node, Output, Path, Tolerance,
};

#[derive(Clone, Copy)]
pub struct OutputReader<'p> {
    pub id: InstanceId,
    /// `None` for its `count` or `for_each`, or that of a module around it.
    pub argument: Option<&'p str>,
    /// It reads a part that changes, and not only a whole that has one.
    pub is_sure: bool,
}

pub struct Tracer<'i, 'p> {
    index: &'i Index<'p>,
    /// On the planned values, which tell the part that is read.
    run: Evaluator<'i>,
    /// On none, for what a block may read in any of its instances.
    outline: Evaluator<'i>,
}

impl<'i, 'p> Tracer<'i, 'p> {
    pub fn new(index: &'i Index<'p>) -> Self {
        let [run, outline] =
            [Time::After, Time::Any].map(|it| Evaluator::new(index, World::at(it)));
        Self { index, run, outline }
    }

    /// By the configuration's references and, where those are not all known, by the old ids.
    pub fn readers(&self, entrance: &Entrance, output: &ChangingOutput) -> Vec<OutputReader<'p>> {
        let reads = |trace: &Trace| reads_the_change(trace, entrance, output);
        let mut found = Vec::new();
        let repeated = self.repeated_modules(&reads);
        for (position, resource) in self.index.resources.iter().enumerate() {
            let is_read = resource.config.is_some() && reads(&self.outline.block(position));
            let is_unseen = resource.config.is_none_or(|config| config.lifecycle.is_none());
            if !is_read && !is_unseen && !repeated[resource.module] {
                continue;
            }
            for id in self.index.current_instances(position) {
                let one = self.index.instance(id);
                if is_entrance(one)
                    || resource.mode == Mode::Ephemeral
                    || matches!(one.action(), Action::Delete | Action::Forget)
                {
                    continue;
                }
                let count = found.len();
                if is_read {
                    found.extend(self.arguments(id, entrance, output));
                } else if is_unseen {
                    let members = one.after().as_object().into_iter().flat_map(|it| it.iter());
                    let holding = members.filter(|(_, value)| output.is_held_in(value)).take(1);
                    found.extend(holding.map(|(it, _)| OutputReader {
                        id,
                        argument: Some(it),
                        is_sure: true,
                    }));
                }
                let repetition = resource.config.and_then(|config| config.meta.repetition());
                let repeats = |it| reads(&self.run.repetition(resource.module, it).whole());
                if found.len() == count
                    && (repeated[resource.module] || is_read && repetition.is_some_and(repeats))
                {
                    found.push(OutputReader { id, argument: None, is_sure: false });
                }
            }
        }
        found
    }

    /// Whether something that has no instance, or whose reads are hidden, may read it.
    pub fn may_be_read(&self, entrance: &Entrance, output: &ChangingOutput) -> bool {
        let reads = |trace: Trace| reads_the_change(&trace, entrance, output) || is_hidden(&trace);
        let is_read_in = |(id, module): (usize, &ModuleInstance<'p>)| {
            let Some(config) = module.config else { return true };
            let metas = config.resources.values().map(|it| &it.meta);
            let metas = metas.chain(config.calls.values().map(|it| &it.meta));
            metas.filter_map(Meta::repetition).any(|it| reads(self.run.repetition(id, it).whole()))
        };
        let Index { plan, resources, .. } = self.index;
        // Plan JSON leaves out locals and `dynamic` blocks.
        let is_unseen = || {
            (0..resources.len()).any(|at| is_hidden(&self.outline.block(at)))
                || plan.instances.iter().any(|it| !is_entrance(it) && output.shows_in(it.after()))
        };
        self.index.modules.iter().enumerate().any(is_read_in)
            || plan.sources.is_none() && is_unseen()
    }

    /// For each module instance, whether its `count` or `for_each`, or one around it, reads it.
    fn repeated_modules(&self, reads: &impl Fn(&Trace) -> bool) -> Vec<bool> {
        let mut found: Vec<bool> = Vec::new();
        for module in &self.index.modules {
            let repetition = module.call.and_then(|call| call.meta.repetition());
            found.push(module.parent.is_some_and(|parent| {
                let repeats = |it| reads(&self.run.repetition(parent, it).whole());
                found[parent] || repetition.is_some_and(repeats)
            }));
        }
        found
    }

    /// The outputs that are made from it.
    pub fn outputs(&self, entrance: &Entrance, output: &ChangingOutput) -> Vec<&'p str> {
        let all = self.index.plan.config().into_iter().flat_map(|root| &root.outputs);
        let reading =
            all.filter(|(_, it)| reads_the_change(&self.run.output(it), entrance, output));
        reading.map(|(name, _)| name.as_str()).collect()
    }

    /// The changing instance that an output reads, or that has its old value.
    pub fn behind(&self, output: &Output) -> Option<InstanceId> {
        let plan = self.index.plan;
        let changes = |&id: &InstanceId| *plan.instances[id].action() != Action::NoOp;
        let argument = plan.config().and_then(|root| root.outputs.get(output.name.as_str()));
        let read = argument.into_iter().flat_map(|it| leaves(&self.run.output(it)));
        let read = read.filter_map(|leaf| match leaf {
            Leaf::Attribute(id, path, _) => {
                let one = &plan.instances[id];
                (!one.before().at(&path).same_as(one.after().at(&path))).then_some(id)
            }
            _ => None,
        });
        let old = output.change.before.get().as_str();
        let owners =
            (0..plan.instances.len()).filter(|&id| old.is_some() && plan.instances[id].id() == old);
        read.chain(owners).find(changes)
    }

    fn arguments(
        &self,
        id: InstanceId,
        entrance: &Entrance,
        output: &ChangingOutput,
    ) -> Vec<OutputReader<'p>> {
        let Some(config) = self.index.resource_of(id).config else { return Vec::new() };
        let ignored = config.lifecycle.iter().flat_map(|lifecycle| &lifecycle.ignored);
        let is_ignored = |path: &Path| ignored.clone().any(|it| path.starts_with(it));
        let readers = config.arguments.keys().filter_map(|name| {
            let path = vec![Key::Name(name.clone())];
            let trace = (!is_ignored(&path)).then(|| self.run.argument(id, &path).whole())?;
            let parts = parts_read(&trace, entrance, output);
            // Plan JSON has the references of both branches of a condition.
            let is_single = |part: &Option<Node>| {
                part.is_some_and(|it| {
                    it.before.as_object().is_none() && it.before.as_list().is_none()
                })
            };
            let is_sure = self.index.plan.sources.is_some() && parts.iter().any(is_single)
                || output.shows_in(self.index.instance(id).after().at(&path));
            (!parts.is_empty()).then_some(OutputReader { id, argument: Some(name), is_sure })
        });
        readers.collect()
    }
}

fn leaves<'p>(trace: &Trace<'p>) -> Vec<Leaf<'p>> {
    let Reads { leaves, wide } = Reads::of(trace, None);
    let beneath = wide.iter().flat_map(|wide| Reads::beneath(wide, None));
    leaves.into_iter().chain(beneath).map(|read| read.leaf().clone()).collect()
}

fn is_hidden(trace: &Trace) -> bool {
    leaves(trace).iter().any(|leaf| matches!(leaf, Leaf::Hidden))
}

fn reads_the_change(trace: &Trace, entrance: &Entrance, output: &ChangingOutput) -> bool {
    !parts_read(trace, entrance, output).is_empty()
}

/// The changing parts of the output that it reads. `None` is a read of all outputs at once.
fn parts_read<'p>(
    trace: &Trace,
    entrance: &Entrance,
    output: &ChangingOutput<'p>,
) -> Vec<Option<Node<'p>>> {
    let Node { before, after } = output.values;
    let parts = leaves(trace).into_iter().filter_map(|leaf| match (leaf, entrance) {
        (Leaf::Variable(read, _), Entrance::Variable { name, .. }) if read == *name => {
            Some(Some(output.values))
        }
        (Leaf::Attribute(read, path, _), Entrance::State { id, attribute, .. }) if read == *id => {
            let (start, rest) = path.split_at(path.len().min(2));
            let mut names = start.iter().zip([*attribute, output.name]);
            let part = Node::new(before.at(rest), after.at(rest));
            (names.all(|(key, name)| key.name() == Some(name)) && !part.is_same(Tolerance::Exact))
                .then_some((start.len() == 2).then_some(part))
        }
        _ => None,
    });
    parts.collect()
}
