//! What a node stands for.

use crate::review::{EditId, InstanceId, ModuleId, ResourceId};

/// Names a node or box from one scene to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeKey {
    Module(ModuleId),
    /// A resource with several instances in view.
    Resource(ResourceId),
    Instance(InstanceId),
    /// Siblings that are too many to draw.
    Group(u64),
    Edit(EditId),
    /// The edits that are too many to draw.
    OtherEdits,
}

impl NodeKey {
    /// Whether it stands for one resource, or an instance of one.
    pub fn is_resource(self) -> bool {
        matches!(self, NodeKey::Resource(_) | NodeKey::Instance(_))
    }

    /// Whether it stands for one edit, or for several.
    pub fn is_edit(self) -> bool {
        matches!(self, NodeKey::Edit(_) | NodeKey::OtherEdits)
    }
}
