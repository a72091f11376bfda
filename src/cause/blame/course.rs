//! What becomes of one instance in each trial.

use crate::cause::difference::Reach;
use crate::cause::link::{Certainty, OriginLink};
use crate::eval::Route;
use crate::plan::revision::EditId;
use crate::plan::{InstanceId, Key, Path, Value};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Aspect {
    Value(Path),
    /// It comes, goes, moves or is imported.
    Presence,
    /// A trigger, a wait, a taint or a request.
    Event,
}

/// What a facet means to the instance's action. Least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// It differs only because the instance is planned afresh.
    Ignored,
    /// It changes, but is no reason for the action.
    Beside,
    /// The plan does not say whether it is a reason.
    MayCount,
    Counts,
}

impl Weight {
    pub fn limit(self) -> Certainty {
        if self == Weight::MayCount { Certainty::Possible } else { Certainty::Stated }
    }
}

/// One thing that the plan changes about an instance.
pub struct Facet<'p> {
    pub aspect: Aspect,
    pub weight: Weight,
    /// By trial.
    pub reach: Vec<Reach>,
    /// The trials in which it gets another value than the planned one.
    pub other_values: Vec<(usize, Value)>,
    pub hits: Vec<Hit<'p>>,
    /// The origins outside the pull request.
    pub seeds: Vec<OriginLink<'p>>,
}

/// A group of edits that causes a facet.
#[derive(Clone)]
pub struct Hit<'p> {
    pub group: usize,
    /// Those of the group that reach it, and the declarations that they use.
    pub edits: Vec<EditId>,
    pub certainty: Certainty,
    pub needs_others: bool,
    pub is_beside: bool,
    /// It arrives by no other instance, even if it also does by one.
    pub is_direct: bool,
    pub way: Way<'p>,
}

/// How an edit arrives at an instance.
#[derive(Clone, Default)]
pub struct Way<'p> {
    /// The instance that passes it on.
    pub after: Option<InstanceId>,
    pub through: Path,
    /// From the edit itself, if it arrives directly.
    pub route: Route<'p>,
}

#[derive(Default)]
pub struct Course<'p> {
    pub facets: Vec<Facet<'p>>,
    /// By trial: whether it gets the planned action.
    pub acts: Vec<Reach>,
    /// By trial: whether it gets that or a lesser one.
    pub changes: Vec<Reach>,
    /// It is a data source whose result is known only for the planned arguments.
    pub is_unread: bool,
}

impl<'p> Course<'p> {
    pub fn of(facets: Vec<Facet<'p>>, trials: usize) -> Self {
        let most = |limit: fn(Weight) -> Reach| {
            let of_trial = |trial: usize| {
                let each = facets.iter().map(|facet| facet.reach[trial].min(limit(facet.weight)));
                each.max().unwrap_or(Reach::No)
            };
            (0..trials).map(of_trial).collect()
        };
        let acts = most(|weight| match weight {
            Weight::Counts => Reach::Yes,
            Weight::MayCount => Reach::Maybe,
            _ => Reach::No,
        });
        let changes = most(|weight| (weight != Weight::Ignored).into());
        Self { facets, acts, changes, is_unread: false }
    }

    /// The facets that are parts of an attribute.
    pub fn parts_of<'c>(
        &'c self,
        name: &'c str,
    ) -> impl Iterator<Item = (&'c Path, &'c Facet<'p>)> {
        self.facets.iter().filter_map(move |facet| match &facet.aspect {
            Aspect::Value(path) if path.first().and_then(Key::name) == Some(name) => {
                Some((path, facet))
            }
            _ => None,
        })
    }

    /// The facets that a change of the attribute at `path`, or any change, comes from.
    pub fn behind<'c>(
        &'c self,
        path: &'c [Key],
        is_echo: bool,
    ) -> impl Iterator<Item = &'c Facet<'p>> {
        let is_part = move |facet: &Facet| matches!(&facet.aspect, Aspect::Value(own) if own.starts_with(path) || path.starts_with(own));
        let is_given = !path.is_empty() && self.facets.iter().any(is_part);
        self.facets.iter().filter(move |facet| match () {
            _ if is_given => is_part(facet),
            _ if path.is_empty() || is_echo => facet.weight != Weight::Ignored,
            _ => facet.weight >= Weight::MayCount,
        })
    }
}
