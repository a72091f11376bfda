//! Facts about a plan, and the links that explain them.

use itertools::Itertools;

use super::pool::Pool;
use crate::graph::ModuleId;
use crate::graph::trace::Route;
use crate::plan::config::{Source, Trigger};
use crate::plan::{InstanceId, Path};

pub type FactId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Replaced(InstanceId),
    ReadLate(InstanceId),
    /// An attribute changes, whether the configuration or the provider sets it.
    Attribute(InstanceId, Path),
    /// The configuration gives an attribute a new value.
    Argument(InstanceId, Path),
    /// The instance has a pending change, to which every edit of it would be enough.
    Changed(InstanceId),
    /// One of the instance's changes is what counts, but which is not known.
    ChangedSomehow(InstanceId),
    /// Something leaves one of the instance's values unknown, but which is not known.
    LeftUnknown(InstanceId),
    /// One of many instances changes. Shared, so that many instances can suspect many.
    AnyOf(Pool),
    /// All of many instances change.
    AllOf(Pool),
}

impl Fact {
    pub fn instance(&self) -> Option<InstanceId> {
        match *self {
            Fact::Replaced(id)
            | Fact::ReadLate(id)
            | Fact::Attribute(id, _)
            | Fact::Argument(id, _)
            | Fact::Changed(id)
            | Fact::LeftUnknown(id)
            | Fact::ChangedSomehow(id) => Some(id),
            Fact::AnyOf(_) | Fact::AllOf(_) => None,
        }
    }
}

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    Possible,
    Deduced,
    Stated,
}

/// One reason, with the candidates for it, likeliest first.
#[derive(Debug)]
pub struct Group<'p> {
    pub links: Vec<Link<'p>>,
    /// How sure it is that at least one of the links holds.
    pub holds: Certainty,
}

impl<'p> Group<'p> {
    pub(super) fn stated(link: Link<'p>) -> Self {
        Self { links: vec![link], holds: Certainty::Stated }
    }

    pub(super) fn one_of(links: Vec<Link<'p>>) -> Self {
        Self { links, holds: Certainty::Deduced }
    }

    pub(super) fn maybe(links: Vec<Link<'p>>) -> Self {
        Self { links, holds: Certainty::Possible }
    }

    /// Of each link. Candidates that all name one instance leave no doubt about that instance.
    pub fn certainty(&self) -> Certainty {
        let names_one = self
            .links
            .iter()
            .map(|link| link.why.source())
            .all_equal_value()
            .is_ok_and(|source| source.is_some());
        if self.links.len() == 1 || names_one { self.holds } else { Certainty::Possible }
    }
}

#[derive(Clone, Debug)]
pub struct Link<'p> {
    pub why: Why<'p>,
    /// The fact one step back. `None` where the chain begins, or leaves the input.
    pub to: Option<FactId>,
}

impl<'p> From<Why<'p>> for Link<'p> {
    fn from(why: Why<'p>) -> Self {
        Self { why, to: None }
    }
}

#[derive(Clone, Debug)]
pub enum Why<'p> {
    /// The value at `path` changes, and no other instance accounts for that.
    Edited {
        path: Path,
        edit: Edit,
        feeds: Vec<Feed<'p>>,
    },
    /// The value at `path` is unknown, and no other instance accounts for that.
    Volatile {
        path: Path,
        function: Option<&'p str>,
        route: Route<'p>,
    },
    Tainted,
    Requested,
    /// The instance is created, deleted or updated, and that is all there is to say.
    Acts,
    /// The input gives no reason.
    Unexplained,
    /// The value at `path` is made from one that changes. `source_path` is empty if it is not known.
    Reads {
        path: Path,
        source: InstanceId,
        source_path: Path,
        route: Route<'p>,
    },
    Triggered {
        source: InstanceId,
        entry: Option<&'p Trigger>,
    },
    Deferred {
        source: InstanceId,
        by: Deferrer<'p>,
    },
    /// Further instances, too many to list. `to` leads to them all.
    Others,
    /// Something that the input does not show.
    Unseen,
    /// Leads to another fact about the same instance.
    Within,
}

impl Why<'_> {
    pub fn is_root(&self) -> bool {
        matches!(
            self,
            Why::Edited { .. }
                | Why::Volatile { .. }
                | Why::Tainted
                | Why::Requested
                | Why::Acts
                | Why::Unexplained
        )
    }

    /// The other instance that it points at.
    pub fn source(&self) -> Option<InstanceId> {
        match *self {
            Why::Reads { source, .. }
            | Why::Triggered { source, .. }
            | Why::Deferred { source, .. } => Some(source),
            _ => None,
        }
    }

    /// The attribute that it is about.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Why::Edited { path, .. } | Why::Volatile { path, .. } | Why::Reads { path, .. } => {
                Some(path)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// The whole change is its own.
    Whole,
    /// It also reads a value that changes, but changes by more than that accounts for.
    Beyond,
}

/// What gives a root its new value.
#[derive(Clone, Debug)]
pub enum Feed<'p> {
    /// A variable of the root module.
    Variable(&'p str, Route<'p>),
    /// A data source that was read while planning, and its arguments that are not written in place.
    Data(InstanceId, Route<'p>, Vec<&'p str>),
    /// An attribute that changed outside Terraform, of an instance that the plan leaves alone.
    Drifted(InstanceId, Path),
    /// A value written in a local or a module call: the first hop of the route.
    Literal(Route<'p>),
}

impl<'p> Feed<'p> {
    pub fn route(&self) -> Option<&Route<'p>> {
        match self {
            Feed::Variable(_, route) | Feed::Data(_, route, _) | Feed::Literal(route) => {
                Some(route)
            }
            Feed::Drifted(..) => None,
        }
    }
}

/// What makes a data source wait for a pending change.
#[derive(Clone, Copy, Debug)]
pub enum Deferrer<'p> {
    /// Its own `depends_on`.
    DependsOn(Option<&'p Source>),
    /// The `depends_on` of the call of this module instance.
    ModuleDependsOn(ModuleId, Option<&'p Source>),
    Reference,
    /// The input does not say how it depends on it.
    Unstated,
}
