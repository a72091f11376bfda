//! Everything that a traced value reads, as flat lists.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::traced::{Grip, Hop, HopKind, Node, Traced};
use crate::graph::ResourceId;
use crate::plan::{InstanceId, Path};

/// The names that a value passes through, starting at its source.
#[derive(Clone, Debug, Default)]
pub struct Route<'p>(Option<Rc<(Hop<'p>, Route<'p>)>>);

impl<'p> Route<'p> {
    pub fn hops(&self) -> impl Iterator<Item = &Hop<'p>> {
        std::iter::successors(self.0.as_deref(), |(_, rest)| rest.0.as_deref()).map(|(hop, _)| hop)
    }
}

#[derive(Clone, Debug)]
pub struct Read<'p> {
    pub instance: InstanceId,
    pub path: Path,
    pub grip: Grip,
    pub route: Route<'p>,
}

#[derive(Default)]
pub struct Reads<'p> {
    pub attributes: Vec<Read<'p>>,
    /// Instances that it only counts.
    pub counted: Vec<Read<'p>>,
    /// Resources of which any attribute of any instance may be read.
    pub resources: Vec<ResourceId>,
    /// Variables of the root module.
    pub variables: Vec<(&'p str, Route<'p>)>,
    /// Those that only choose what is read.
    pub pickers: Vec<(&'p str, Route<'p>)>,
    /// The ways here of values written in a local or a module call.
    pub literals: Vec<Route<'p>>,
    pub volatile: Option<(&'p str, Grip, Route<'p>)>,
    /// It may read more than is listed.
    pub hidden: bool,
    /// It is some part of a larger value, so it may read less than is listed.
    pub coarse: bool,
}

impl<'p> Reads<'p> {
    pub fn of(value: &Traced<'p>) -> Self {
        let mut reads = Self::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![(value, Grip::Exact, Route::default(), false)];
        while let Some((value, grip, route, only_picks)) = pending.pop() {
            if !seen.insert((value.identity(), grip)) {
                continue;
            }
            reads.coarse |= grip == Grip::Maybe;
            let first_part = pending.len();
            let mut follow =
                |part, step: Grip| pending.push((part, grip.min(step), route.clone(), only_picks));
            match value.node() {
                Node::Attribute(instance, path) => {
                    reads.attributes.push(Read {
                        instance: *instance,
                        path: path.clone(),
                        grip,
                        route,
                    });
                }
                Node::Presence(instance) => {
                    reads.counted.push(Read { instance: *instance, path: Path::new(), grip, route })
                }
                Node::Instances(resource, _) if grip <= Grip::Mentioned => {
                    reads.resources.push(*resource)
                }
                Node::Variable(name, _) if only_picks => reads.pickers.push((name, route)),
                Node::Variable(name, _) => reads.variables.push((name, route)),
                Node::Constant(_)
                    if !only_picks && route.hops().any(|hop| hop.kind != HopKind::ForEach) =>
                {
                    reads.literals.push(route);
                }
                Node::Volatile(function)
                    if reads.volatile.as_ref().is_none_or(|(_, other, _)| *other < grip) =>
                {
                    reads.volatile = Some((function, grip, route));
                }
                Node::Hidden => reads.hidden = true,
                Node::List(parts) | Node::Set(parts) => {
                    parts.iter().for_each(|part| follow(part, Grip::Exact))
                }
                Node::Object(members) => {
                    members.values().for_each(|part| follow(part, Grip::Exact))
                }
                Node::Partial(inner) | Node::Each(inner) | Node::Instances(_, inner) => {
                    follow(inner, Grip::Exact)
                }
                Node::Merged { known, rest } => {
                    [known, rest].into_iter().for_each(|part| follow(part, Grip::Exact))
                }
                Node::OneOf(options) => {
                    options.iter().for_each(|option| follow(option, Grip::Maybe))
                }
                Node::Derived { grip, inputs, .. } => {
                    inputs.iter().for_each(|input| follow(input, *grip))
                }
                Node::Chosen { by, result } => {
                    follow(result, Grip::Exact);
                    // A variable that picks a literal feeds the result; one that picks a resource does not.
                    let picks = only_picks || !matches!(result.core().node(), Node::Constant(_));
                    pending.push((by, grip.min(Grip::Lossy), route, picks));
                }
                Node::Via(hop, inner) => {
                    pending.push((
                        inner,
                        grip,
                        Route(Some(Rc::new((hop.clone(), route)))),
                        only_picks,
                    ));
                }
                Node::Constant(_) | Node::Volatile(_) | Node::Missing => {}
            }
            // Keeps the lists in the order in which the expression is written.
            pending[first_part..].reverse();
        }
        reads
    }

    /// The value is written where it is used.
    pub fn is_nothing(&self) -> bool {
        self.attributes.is_empty()
            && self.counted.is_empty()
            && self.resources.is_empty()
            && self.variables.is_empty()
            && self.literals.is_empty()
            && self.volatile.is_none()
            && !self.hidden
    }
}
