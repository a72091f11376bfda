//! What opens and closes, in the graph, the list and the diff, and its name in a URL.

use rustc_hash::FxHashMap;

use super::selection::{instance_name, instance_named, name_among, position_named};
use crate::layout::NodeKey;
use crate::review::{InstanceId, PlanReview};

/// A part of the list or the diff.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Fold {
    Section(String),
    /// The end of a capped section.
    Rest(String),
    /// What follows from a root cause.
    Root(InstanceId),
    /// A position in the diff's files.
    File(usize),
}

/// What the user has opened (true) or closed.
pub type Folds = FxHashMap<Fold, bool>;

const OTHER_EDITS: &str = "group:edits";

impl Fold {
    pub fn section(title: &str) -> Self {
        Self::Section(slug(title))
    }

    pub fn rest(title: &str) -> Self {
        Self::Rest(slug(title))
    }

    pub fn name(&self, plan: &PlanReview) -> String {
        match self {
            Self::Section(slug) => format!("section:{slug}"),
            Self::Rest(slug) => format!("rest:{slug}"),
            Self::Root(id) => format!("root:{}", instance_name(plan, *id)),
            Self::File(at) => format!("file:{}", name_among(files(plan), *at)),
        }
    }

    pub fn named(plan: &PlanReview, name: &str) -> Option<Self> {
        match name.split_once(':')? {
            ("section", slug) => Some(Self::Section(slug.into())),
            ("rest", slug) => Some(Self::Rest(slug.into())),
            ("root", name) => instance_named(plan, name).map(Self::Root),
            ("file", name) => position_named(files(plan), name).map(Self::File),
            _ => None,
        }
    }
}

/// `None` for a node that does not open.
pub fn key_name(plan: &PlanReview, key: NodeKey) -> Option<String> {
    match key {
        NodeKey::Module(id) => Some(name_among(modules(plan), id)),
        NodeKey::Resource(id) => Some(name_among(resources(plan), id)),
        NodeKey::Group(id) => Some(format!("group:{id:x}")),
        NodeKey::OtherEdits => Some(OTHER_EDITS.into()),
        NodeKey::Instance(_) | NodeKey::Edit(_) => None,
    }
}

pub fn key_named(plan: &PlanReview, name: &str) -> Option<NodeKey> {
    match name.strip_prefix("group:") {
        _ if name == OTHER_EDITS => Some(NodeKey::OtherEdits),
        Some(id) => u64::from_str_radix(id, 16).ok().map(NodeKey::Group),
        None => (position_named(modules(plan), name).map(NodeKey::Module))
            .or_else(|| position_named(resources(plan), name).map(NodeKey::Resource)),
    }
}

fn slug(title: &str) -> String {
    title.to_ascii_lowercase().replace(',', "").replace(' ', "-")
}

fn modules(plan: &PlanReview) -> impl Iterator<Item = &str> + Clone {
    plan.modules.iter().map(|module| module.address.as_str())
}

fn resources(plan: &PlanReview) -> impl Iterator<Item = &str> + Clone {
    plan.resources.iter().map(|resource| {
        let first = resource.instances.first().map(|&id| &plan.instances[id]);
        first.and_then(|it| it.address.strip_suffix(it.key.as_str())).unwrap_or_default()
    })
}

fn files(plan: &PlanReview) -> impl Iterator<Item = &str> + Clone {
    plan.edits.iter().flat_map(|edits| &edits.files).map(|file| file.path.as_str())
}
