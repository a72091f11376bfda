//! Records which limits were hit while a plan was worked on, so that its review can say so.
//!
//! Limits are hit deep within pure functions, such as a walk over a value. So the record is kept
//! for the thread, as a log is, and not handed down to each of them.

use std::cell::RefCell;
use std::collections::BTreeMap;

/// What there was too much of. `review/build/circumstances.rs` says what each means to a reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cutoff {
    ExpressionDepth,
    ExpressionSteps,
    ValueNesting,
    ValueParts,
    TextBytes,
    KeyBytes,
    FormatWidth,
    PatternBytes,
    Wildcards,
    Count,
    Digits,
    TraceSteps,
    // Ordinary plans reach the rest too, mostly to no effect.
    DependenciesOfEntry,
    DependenciesSearched,
    Options,
    Witnesses,
    RerunSteps,
    ChangesRerun,
    ElementsSearched,
    ValuesCompared,
    HoldersOfId,
    Candidates,
    Resemblances,
    OldValuesTried,
    InputsTried,
    ChainEnds,
    PassesOverCycle,
    InstancesWatched,
    ReadsKept,
    OriginsOutside,
    GroupsOfEdits,
    EditsCompared,
}

/// Each with its limit.
pub type Cutoffs = BTreeMap<Cutoff, usize>;

thread_local!(static HIT: RefCell<Cutoffs> = const { RefCell::new(Cutoffs::new()) });

impl Cutoff {
    pub fn note(self, limit: usize) {
        HIT.with_borrow_mut(|hit| hit.insert(self, limit));
    }

    /// Whether `count` is within the limit. If not, that is noted.
    pub fn admits(self, count: usize, limit: usize) -> bool {
        if count > limit {
            self.note(limit);
        }
        count <= limit
    }

    /// The first `limit` items. If there are more, that is noted.
    pub fn first<T>(self, limit: usize, all: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut all = all.into_iter();
        let first = all.by_ref().take(limit).collect();
        if all.next().is_some() {
            self.note(limit);
        }
        first
    }

    /// A value that was cut short is remembered, so it may bear on more than its first reader.
    fn stops_a_run(self) -> bool {
        self <= Self::TraceSteps
    }

    /// Whether all that it can do is leave a cause possible, and not prove or rule it out.
    pub fn only_leaves_doubt(self) -> bool {
        use Cutoff::*;
        matches!(
            self,
            DependenciesSearched
                | Options
                | Witnesses
                | RerunSteps
                | ChangesRerun
                | ElementsSearched
                | ValuesCompared
                | PassesOverCycle
                | InstancesWatched
        )
    }

    /// Whether naming it would tell how large a value is.
    fn tells_a_size(self) -> bool {
        matches!(self, Self::Resemblances | Self::ElementsSearched | Self::ValuesCompared)
    }

    /// For work on an instance with marked values, of which a review says only that they change.
    pub fn without_sizes<T>(work: impl FnOnce() -> T) -> T {
        let (result, mut hit) = Self::record(work);
        hit.retain(|cutoff, _| !cutoff.tells_a_size());
        Self::pass_on(hit, true);
        result
    }

    /// Also what `work` hit.
    pub fn record<T>(work: impl FnOnce() -> T) -> (T, Cutoffs) {
        let around = HIT.take();
        let result = work();
        (result, HIT.replace(around))
    }

    /// Passes on what `work` hit only if its result leaves a doubt, which a limit may be why.
    pub fn if_in_doubt<T>(work: impl FnOnce() -> T, is_in_doubt: impl FnOnce(&T) -> bool) -> T {
        let (result, hit) = Self::record(work);
        if !hit.is_empty() {
            Self::pass_on(hit, is_in_doubt(&result));
        }
        result
    }

    /// As [`Cutoff::if_in_doubt`], where that is known only later.
    pub fn pass_on(hit: Cutoffs, is_in_doubt: bool) {
        let telling = hit.into_iter().filter(|(cutoff, _)| is_in_doubt || cutoff.stops_a_run());
        telling.for_each(|(cutoff, limit)| cutoff.note(limit));
    }
}
