//! What reads a value that enters a plan, and what an output is made from.

use super::entrances::{Changing, Entrance};
use crate::eval::trace::{Leaf, Trace};
use crate::eval::{Evaluator, Reads, Time, World};
use crate::plan::{Action, Index, InstanceId, Key, Mode, Node, Output, Path, Tolerance};

/// An instance with the argument, or without one if it is its `count` or `for_each`.
pub type Reader<'p> = (InstanceId, Option<&'p str>);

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
    pub fn readers(&self, entrance: &Entrance, output: &Changing) -> Vec<Reader<'p>> {
        let reads = |trace: &Trace| reads_the_change(trace, entrance, output);
        let mut found = Vec::new();
        for (position, resource) in self.index.resources.iter().enumerate() {
            let is_read = resource.config.is_some() && reads(&self.outline.block(position));
            let is_unseen = resource.config.is_none_or(|config| config.lifecycle.is_none());
            if !is_read && !is_unseen || resource.mode == Mode::Ephemeral {
                continue;
            }
            for id in self.index.current_instances(position) {
                let one = self.index.instance(id);
                let is_entrance = matches!(entrance, Entrance::State { id: own, .. } if *own == id);
                if is_entrance || matches!(one.action(), Action::Delete | Action::Forget) {
                    continue;
                }
                let arguments = match resource.config.filter(|_| is_read) {
                    Some(_) => self.arguments(id, &reads),
                    None => {
                        let members = one.after().as_object().into_iter().flat_map(|it| it.iter());
                        let mut holding = members.filter(|(_, value)| output.is_held_in(value));
                        Vec::from_iter(holding.next().map(|(name, _)| Some(name)))
                    }
                };
                found.extend(arguments.into_iter().map(|argument| (id, argument)));
            }
        }
        found
    }

    /// The outputs that are made from it.
    pub fn outputs(&self, entrance: &Entrance, output: &Changing) -> Vec<&'p str> {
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

    fn arguments(&self, id: InstanceId, reads: &impl Fn(&Trace) -> bool) -> Vec<Option<&'p str>> {
        let resource = self.index.resource_of(id);
        let Some(config) = resource.config else { return Vec::new() };
        let ignored = config.lifecycle.iter().flat_map(|lifecycle| &lifecycle.ignored);
        let is_ignored = |path: &Path| ignored.clone().any(|it| path.starts_with(it));
        let names = config.arguments.keys().filter(|name| {
            let path = vec![Key::Name((*name).clone())];
            !is_ignored(&path) && reads(&self.run.argument(id, &path).whole())
        });
        let mut found: Vec<_> = names.map(|name| Some(name.as_str())).collect();
        let repeats = |it| reads(&self.run.repetition(resource.module, it).whole());
        if found.is_empty() && config.meta.repetition().is_some_and(repeats) {
            found.push(None);
        }
        found
    }
}

fn leaves<'p>(trace: &Trace<'p>) -> Vec<Leaf<'p>> {
    let Reads { leaves, wide } = Reads::of(trace, None);
    let beneath = wide.iter().flat_map(|wide| Reads::beneath(wide, None));
    leaves.into_iter().chain(beneath).map(|read| read.leaf().clone()).collect()
}

fn reads_the_change(trace: &Trace, entrance: &Entrance, output: &Changing) -> bool {
    let changes_at = |path: &[Key]| {
        let Node { before, after } = output.values;
        !Node::new(before.at(path), after.at(path)).is_same(Tolerance::Exact)
    };
    leaves(trace).iter().any(|leaf| match (leaf, entrance) {
        (Leaf::Variable(read, _), Entrance::Variable { name, .. }) => read == name,
        (Leaf::Attribute(read, path, _), Entrance::State { id, attribute, .. }) if read == id => {
            let (start, rest) = path.split_at(path.len().min(2));
            let mut names = start.iter().zip([*attribute, output.name]);
            names.all(|(key, name)| key.name() == Some(name)) && changes_at(rest)
        }
        _ => false,
    })
}
