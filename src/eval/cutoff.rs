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

/// What an answer loses when a limit is hit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortfall {
    /// A value is not worked out. That is remembered, so it may bear on more than its first reader.
    NoValue,
    /// A cause stays possible, and is neither proven nor ruled out.
    Doubt,
    MissingCauses,
    MissingDependencies,
    MissingEnds,
    WorseGuess,
    SharedBlame,
    UnmatchedEdits,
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

    pub fn shortfall(self) -> Shortfall {
        use Cutoff::*;
        match self {
            ExpressionDepth | ExpressionSteps | ValueNesting | ValueParts | TextBytes
            | KeyBytes | FormatWidth | PatternBytes | Wildcards | Count | Digits | TraceSteps => {
                Shortfall::NoValue
            }
            DependenciesSearched | Options | Witnesses | RerunSteps | ChangesRerun
            | ElementsSearched | ValuesCompared | PassesOverCycle | InstancesWatched => {
                Shortfall::Doubt
            }
            HoldersOfId | Candidates | ReadsKept | OriginsOutside => Shortfall::MissingCauses,
            DependenciesOfEntry => Shortfall::MissingDependencies,
            ChainEnds => Shortfall::MissingEnds,
            Resemblances | OldValuesTried | InputsTried => Shortfall::WorseGuess,
            GroupsOfEdits => Shortfall::SharedBlame,
            EditsCompared => Shortfall::UnmatchedEdits,
        }
    }

    /// Whether naming it would tell how large a value of an instance is.
    pub fn tells_a_size(self) -> bool {
        matches!(self, Self::Resemblances | Self::ElementsSearched | Self::ValuesCompared)
    }

    /// Also what `work` hit.
    pub fn record<T>(work: impl FnOnce() -> T) -> (T, Cutoffs) {
        let around = HIT.take();
        let result = work();
        (result, HIT.replace(around))
    }

    /// Ordinary plans reach most limits to no effect. So this passes on what `work` hit only if its
    /// result leaves a doubt, which a limit may be why.
    pub fn if_in_doubt<T>(work: impl FnOnce() -> T, is_in_doubt: impl FnOnce(&T) -> bool) -> T {
        let (result, hit) = Self::record(work);
        if !hit.is_empty() {
            Self::pass_on(hit, is_in_doubt(&result));
        }
        result
    }

    /// As [`Cutoff::if_in_doubt`], where that is known only later.
    pub fn pass_on(hit: Cutoffs, is_in_doubt: bool) {
        let telling = hit
            .into_iter()
            .filter(|(cutoff, _)| is_in_doubt || cutoff.shortfall() == Shortfall::NoValue);
        telling.for_each(|(cutoff, limit)| cutoff.note(limit));
    }
}
