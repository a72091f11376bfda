//! Whether two runs of an expression give different values, and what they pass on their way.

use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fit::{Leeway, has_same_text};
use crate::eval::language::{Data, Traced};
use crate::eval::trace::{Derivation, Holds, Leaf, Trace};
use crate::eval::{Cutoff, Read, Reads, copied_leaf, plain_value};
use crate::plan::Value;
use crate::plan::revision::EditId;

/// So many reads of one large collection are kept, beside all its edits.
const MAX_KEPT: usize = 32;

/// One run's result.
#[derive(Clone)]
pub struct RunResult<'p> {
    pub value: Value,
    pub trace: Trace<'p>,
    /// Terraform would refuse it, as when an edit needs another.
    pub fails: bool,
    /// The leaf that it only copies.
    copied: Option<Trace<'p>>,
}

impl<'p> RunResult<'p> {
    pub fn of(given: &Traced<'p>) -> Self {
        Self {
            value: plain_value(given),
            trace: given.whole(),
            fails: matches!(given.data, Data::Error),
            copied: copied_leaf(&given.trace).cloned(),
        }
    }

    pub fn of_presence((is_there, trace): (Option<bool>, Trace<'p>)) -> Self {
        let value = is_there.map_or(crate::eval::UNCOMPUTED, Value::Bool);
        Self { value, trace, fails: false, copied: None }
    }

    pub fn is_exact(&self) -> bool {
        !self.value.any(&|part| matches!(part, Value::Unknown | Value::Withheld(_)))
    }

    /// Whether both only copy one attribute, which nothing changes.
    fn copies_as(&self, other: &Self) -> bool {
        let place = |outcome: &Self| match outcome
            .copied
            .as_ref()
            .filter(|it| !it.holds(Holds::CHANGE))?
            .step()?
        {
            Derivation::Leaf(Leaf::Attribute(id, path, _)) => Some((*id, path.clone())),
            _ => None,
        };
        place(self).is_some() && place(self) == place(other)
    }
}

/// It remembers what large collections read.
#[derive(Default)]
pub struct Differ<'p> {
    large: FxHashMap<(usize, bool), Remembered<'p>>,
}

/// The trace is kept so that no other takes its identity. Also whether reads are left out.
type Remembered<'p> = (Trace<'p>, Rc<[Read<'p>]>, bool);

impl<'p> Differ<'p> {
    /// The edits and changes within a trace, or all its leaves. A hidden one stands for any left out.
    pub fn reads(&mut self, trace: &Trace<'p>, wants_all: bool) -> Vec<Read<'p>> {
        let wanted = (!wants_all).then_some(Holds::EDIT.and(Holds::CHANGE));
        let Reads { mut leaves, wide } = Reads::of(trace, wanted);
        for outer in wide {
            let (_, inner, is_cut) =
                self.large.entry((outer.trace.identity(), wants_all)).or_insert_with(|| {
                    let all = Reads::beneath(&outer, wanted).into_iter().filter(is_telling);
                    let (edits, others): (Vec<_>, Vec<_>) =
                        all.partition(|read| read.trace.holds(Holds::EDIT));
                    let edits =
                        edits.into_iter().unique_by(|read| (edit_at(read), unseen_edit_at(read)));
                    let is_cut = others.len() > MAX_KEPT;
                    (
                        outer.trace.clone(),
                        edits.chain(others.into_iter().take(MAX_KEPT)).collect(),
                        is_cut,
                    )
                });
            let routed =
                |read: &Read<'p>| Read { route: read.route.then(&outer.route), ..read.clone() };
            leaves.extend(inner.iter().map(routed));
            if *is_cut {
                Cutoff::ReadsKept.note(MAX_KEPT);
                leaves.push(Read { trace: Trace::hidden(), ..outer });
            }
        }
        leaves
    }

    /// The edits that bear on a trace in a way that no run shows.
    pub fn unseen_edits(&mut self, trace: &Trace<'p>) -> Vec<EditId> {
        let reads = self.reads(trace, false);
        let seen = reads.iter().filter_map(edit_at).collect_vec();
        reads
            .iter()
            .filter_map(unseen_edit_at)
            .filter(|edit| !seen.contains(edit))
            .unique()
            .collect()
    }

    /// Whether `new` passes an edit that is made or an instance that changes, or `old` such an edit.
    pub fn is_touched(
        &mut self,
        [old, new]: [&RunResult<'p>; 2],
        is_made: &dyn Fn(EditId) -> bool,
    ) -> bool {
        let mut has_edit = |trace| self.reads(trace, false).iter().filter_map(edit_at).any(is_made);
        new.trace.holds(Holds::CHANGE) || has_edit(&new.trace) || has_edit(&old.trace)
    }

    pub fn reach(
        &mut self,
        pair: [&RunResult<'p>; 2],
        leeway: Leeway,
        is_made: &dyn Fn(EditId) -> bool,
    ) -> Reach {
        let [old, new] = pair;
        let is_exact = old.is_exact() && new.is_exact() && !old.fails;
        let is_retyped = || has_same_text(&old.value, &new.value);
        match () {
            _ if new.fails => Reach::No,
            _ if is_exact
                && (old.value.same_as(&new.value) || leeway.has_provider && is_retyped()) =>
            {
                Reach::No
            }
            _ if !is_exact && !self.is_touched(pair, is_made) => Reach::No,
            _ if old.copies_as(new) && !self.is_asked_anew(new) => Reach::No,
            _ if !old.fails && leeway.tells_apart(&old.value, &new.value) == Some(true) => {
                Reach::Yes
            }
            _ => Reach::Maybe,
        }
    }

    /// The same attribute of a data source is another value if its arguments differ.
    fn is_asked_anew(&mut self, outcome: &RunResult<'p>) -> bool {
        let is_query = |read: &Read| {
            read.route.hops().any(|hop| hop.kind == crate::eval::trace::HopKind::Query)
        };
        self.reads(&outcome.trace, false).iter().any(is_query)
    }
}

fn is_telling(read: &Read) -> bool {
    !matches!(read.leaf(), Leaf::Literal(_) | Leaf::File(..))
}

pub fn edit_at(read: &Read) -> Option<EditId> {
    if let Leaf::Edit(edit) = read.leaf() { Some(*edit) } else { None }
}

pub fn unseen_edit_at(read: &Read) -> Option<EditId> {
    if let Leaf::UnseenEdit(edit) = read.leaf() { Some(*edit) } else { None }
}

/// Whether something changes in a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Reach {
    fn from(changes: bool) -> Self {
        if changes { Reach::Yes } else { Reach::No }
    }
}
