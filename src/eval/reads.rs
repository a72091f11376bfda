//! Lists what a trace leads to.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Cutoff;
use super::trace::{Derivation, Holds, Hop, Leaf, Trace};

/// A step with more inputs than this is handed back whole, so that its readers can share the work.
const MAX_NARROW: usize = 32;
/// Steps for each input that a walk starts from.
const MAX_WALKED: usize = 20_000;

/// The names that a value passes through, starting at its source.
#[derive(Clone, Debug, Default)]
pub struct Route<'p>(Option<Rc<(Hop<'p>, Route<'p>)>>);

impl<'p> Route<'p> {
    pub fn hops(&self) -> impl Iterator<Item = &Hop<'p>> {
        std::iter::successors(self.0.as_deref(), |(_, rest)| rest.0.as_deref()).map(|(hop, _)| hop)
    }

    /// This route, and then `rest`.
    pub fn then(&self, rest: &Self) -> Self {
        let hops: Vec<_> = self.hops().collect();
        hops.into_iter().rev().fold(rest.clone(), Self::reached_through)
    }

    fn reached_through(self, hop: &Hop<'p>) -> Self {
        Self(Some(Rc::new((hop.clone(), self))))
    }
}

/// A route can be far longer than a browser's stack is deep.
impl Drop for Route<'_> {
    fn drop(&mut self) {
        while let Some((_, mut rest)) = self.0.take().and_then(Rc::into_inner) {
            self.0 = rest.0.take();
        }
    }
}

#[derive(Clone, Debug)]
pub struct Read<'p> {
    /// Its step is a leaf or, in [`Reads::wide`], has many inputs.
    pub trace: Trace<'p>,
    pub route: Route<'p>,
    /// It only decides a branch, a key, a filter or a position.
    pub decides: bool,
    /// It is the value of the first name on its route, or a part of that value.
    pub is_named: bool,
}

impl<'p> Read<'p> {
    pub fn leaf(&self) -> &Leaf<'p> {
        match self.trace.step() {
            Some(Derivation::Leaf(leaf)) => leaf,
            _ => &Leaf::Hidden,
        }
    }
}

#[derive(Default)]
pub struct Reads<'p> {
    /// In the order in which they are written.
    pub leaves: Vec<Read<'p>>,
    pub wide: Vec<Read<'p>>,
}

/// The leaf that a value is a plain copy of.
pub fn copied_leaf<'t, 'p>(mut trace: &'t Trace<'p>) -> Option<&'t Trace<'p>> {
    loop {
        trace = match trace.step()? {
            Derivation::Leaf(_) => return Some(trace),
            Derivation::Via(_, inner)
            | Derivation::Chosen { result: inner, .. }
            | Derivation::Member { part: inner, .. } => inner,
            Derivation::Computed(_) => return None,
        };
    }
}

impl<'p> Reads<'p> {
    /// The leaves that hold any of `wanted`, or all of them.
    pub fn of(trace: &Trace<'p>, wanted: Option<Holds>) -> Self {
        Self::walk(std::slice::from_ref(trace), wanted, MAX_NARROW)
    }

    /// All the leaves beneath one of [`Reads::wide`], with their routes as far as that.
    pub fn beneath(wide: &Read<'p>, wanted: Option<Holds>) -> Vec<Read<'p>> {
        match wide.trace.step() {
            Some(Derivation::Computed(inputs)) => Self::walk(inputs, wanted, usize::MAX).leaves,
            _ => Vec::new(),
        }
    }

    fn walk(starts: &[Trace<'p>], wanted: Option<Holds>, max_narrow: usize) -> Self {
        let start = |trace: &Trace<'p>| Read {
            trace: trace.clone(),
            route: Route::default(),
            decides: false,
            is_named: false,
        };
        let mut walk = Walk { wanted, pending: starts.iter().rev().map(start).collect(), steps: 0 };
        let (mut reads, mut seen) = (Self::default(), FxHashSet::default());
        while let Some(read) = walk.pending.pop() {
            if walk.steps > MAX_WALKED.saturating_mul(starts.len()) {
                Cutoff::TraceSteps.note(MAX_WALKED);
                reads.leaves.push(start(&Trace::hidden()));
                break;
            }
            if !walk.wants(&read.trace) || !seen.insert((read.trace.identity(), read.decides)) {
                continue;
            }
            match read.trace.step() {
                Some(Derivation::Leaf(_)) => reads.leaves.push(read),
                Some(Derivation::Computed(inputs)) if inputs.len() > max_narrow => {
                    reads.wide.push(read)
                }
                _ => walk.step(&read),
            }
        }
        reads
    }
}

struct Walk<'p> {
    wanted: Option<Holds>,
    pending: Vec<Read<'p>>,
    steps: usize,
}

impl<'p> Walk<'p> {
    fn wants(&self, trace: &Trace) -> bool {
        self.wanted.is_none_or(|wanted| trace.holds(wanted))
    }

    fn step(&mut self, read: &Read<'p>) {
        self.steps += 1;
        let on = |trace: &Trace<'p>| Read { trace: trace.clone(), ..read.clone() };
        match read.trace.step() {
            Some(Derivation::Via(hop, inner)) => {
                let route = read.route.clone().reached_through(hop);
                self.pending.push(Read { route, is_named: true, ..on(inner) });
            }
            Some(Derivation::Chosen { by, result }) => {
                self.pending
                    .extend([Read { decides: true, is_named: false, ..on(by) }, on(result)]);
            }
            Some(Derivation::Member { of, part }) => {
                let within = self.way_of(on(of));
                self.pending.push(Read { trace: part.clone(), ..within });
            }
            Some(Derivation::Computed(inputs)) => {
                self.pending
                    .extend(inputs.iter().rev().map(|input| Read { is_named: false, ..on(input) }));
            }
            Some(Derivation::Leaf(_)) | None => {}
        }
    }

    /// Follows a collection's way here, and notes what decided it.
    fn way_of(&mut self, mut read: Read<'p>) -> Read<'p> {
        let (mut ways, limit) = (vec![read.trace.clone()], self.steps + MAX_WALKED);
        while let Some(way) = ways.pop() {
            self.steps += 1;
            match way.step() {
                _ if self.steps > limit => {
                    Cutoff::TraceSteps.note(MAX_WALKED);
                    self.pending.push(Read { trace: Trace::hidden(), ..read.clone() });
                    break;
                }
                Some(Derivation::Via(hop, inner)) => {
                    (read.route, read.is_named) = (read.route.clone().reached_through(hop), true);
                    ways.push(inner.clone());
                }
                Some(Derivation::Chosen { by, result }) => {
                    if self.wants(by) {
                        let by = Read {
                            trace: by.clone(),
                            decides: true,
                            is_named: false,
                            ..read.clone()
                        };
                        self.pending.push(by);
                    }
                    ways.push(result.clone());
                }
                Some(Derivation::Member { of, part }) => ways.extend([part.clone(), of.clone()]),
                _ => {}
            }
        }
        read
    }
}
