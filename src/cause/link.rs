//! Facts about a plan, and the links that explain them.

use rustc_hash::FxHashMap;

use super::changing::Changing;
use crate::eval::Route;
use crate::plan::config::{Source, Trigger};
use crate::plan::{InstanceId, ModuleId, Path, ResourceId};

pub type FactId = usize;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Replaced(InstanceId),
    ReadLate(InstanceId),
    /// An attribute changes, whether the configuration or the provider sets it.
    Attribute(InstanceId, Path),
    /// An attribute that the configuration sets changes.
    Argument(InstanceId, Path),
    /// The configuration gives a new value to one member of an argument, or to one without members.
    Part(InstanceId, Path),
    /// The instance has a pending change, to which every edit of it would be enough.
    Changed(InstanceId),
    /// One of the instance's changes is what counts, but which is not known.
    ChangedSomehow(InstanceId),
    /// Something leaves one of the instance's values unknown, but which is not known.
    LeftUnknown(InstanceId),
    /// One of many instances changes. Shared, so that many can point at many.
    AnyOf(Many),
    /// All of many instances change.
    AllOf(Many),
}

impl Fact {
    /// What there is to explain about a candidate that changes in this way.
    pub fn of_candidate(id: InstanceId, that: Changing) -> Self {
        if that == Changing::ToUnknown { Fact::LeftUnknown(id) } else { Fact::ChangedSomehow(id) }
    }

    pub fn instance(&self) -> Option<InstanceId> {
        match *self {
            Fact::Replaced(id)
            | Fact::ReadLate(id)
            | Fact::Attribute(id, _)
            | Fact::Argument(id, _)
            | Fact::Part(id, _)
            | Fact::Changed(id)
            | Fact::LeftUnknown(id)
            | Fact::ChangedSomehow(id) => Some(id),
            Fact::AnyOf(_) | Fact::AllOf(_) => None,
        }
    }
}

/// The instances in some part of the plan that change in some way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Many {
    pub among: Among,
    pub that: Changing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Among {
    Resource(ResourceId),
    /// Without the modules within it.
    Module(ModuleId),
    Plan,
    /// What one large value reads, by the number that the prover gave it.
    ReadBy(usize),
}

/// The facts that have been asked about, in that order.
#[derive(Default)]
pub struct Facts {
    asked: Vec<Fact>,
    ids: FxHashMap<Fact, FactId>,
}

impl Facts {
    pub fn get(&self, id: FactId) -> Option<&Fact> {
        self.asked.get(id)
    }

    pub fn ask(&mut self, fact: Fact) -> FactId {
        *self.ids.entry(fact).or_insert_with_key(|fact| {
            self.asked.push(fact.clone());
            self.asked.len() - 1
        })
    }

    pub fn link<'p>(&mut self, why: Why<'p>, to: Fact) -> Link<'p> {
        Link { to: Some(self.ask(to)), ..why.into() }
    }

    pub fn within<'p>(&mut self, to: Fact) -> Link<'p> {
        self.link(Why::Within, to)
    }
}

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Certainty {
    Possible,
    /// Possible, and the best guess.
    Likely,
    Deduced,
    Stated,
}

impl Certainty {
    pub fn is_certain(self) -> bool {
        self >= Certainty::Deduced
    }
}

#[derive(Clone, Debug)]
pub struct Link<'p> {
    pub why: Why<'p>,
    /// The fact one step back. `None` where the chain begins, or leaves the input.
    pub to: Option<FactId>,
    pub is_likely: bool,
    /// The change of `to` counts here, but of several causes of that, some might not.
    pub is_lossy: bool,
    /// Where the chain begins here.
    pub origins: Vec<OriginLink<'p>>,
}

impl<'p> From<Why<'p>> for Link<'p> {
    fn from(why: Why<'p>) -> Self {
        Self { why, to: None, is_likely: false, is_lossy: false, origins: Vec::new() }
    }
}

impl Link<'_> {
    pub fn likely(self) -> Self {
        Self { is_likely: true, ..self }
    }

    pub fn lossy(self) -> Self {
        Self { is_lossy: true, ..self }
    }
}

#[derive(Clone, Debug)]
pub enum Why<'p> {
    /// The value at `path` changes, and no other instance's planned change accounts for that.
    Edited {
        path: Path,
        edit: OwnChange,
    },
    /// The value at `path` is made with a function that differs from run to run.
    Volatile {
        path: Path,
        function: Option<&'p str>,
        route: Route<'p>,
    },
    Tainted,
    Requested,
    /// The instance is created, deleted, moved or updated, and no other accounts for that.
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
    /// It comes or goes because its `count` or `for_each` reads a change, or is updated unseen.
    Follows {
        source: InstanceId,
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
            | Why::Follows { source }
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

/// How a value changes where no other instance's planned change accounts for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OwnChange {
    /// The whole change is its own.
    Whole,
    /// It also reads a value that changes, but changes by more than that accounts for.
    Beyond,
    /// It was changed outside Terraform, and is put back.
    PutBack,
    /// It follows an attribute that was changed outside Terraform, and that the plan leaves so.
    FollowsDrift(InstanceId, Path),
}

/// What makes a data source wait.
#[derive(Clone, Copy, Debug)]
pub enum Deferrer<'p> {
    /// Its own `depends_on`.
    DependsOn(Option<&'p Source>),
    /// The `depends_on` of the call of this module instance.
    ModuleDependsOn(ModuleId, Option<&'p Source>),
    Reference,
    /// The input does not say how it depends on it.
    Unstated,
    /// An argument is unknown, and the input does not say which.
    UnknownArgument,
}

pub type OriginId = usize;

/// From the beginning of a chain to an origin.
#[derive(Clone, Debug)]
pub struct OriginLink<'p> {
    pub id: OriginId,
    pub certainty: Certainty,
    /// The way that the value takes from there.
    pub route: Route<'p>,
}
