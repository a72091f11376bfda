//! A child that stays attached to a parent which the plan destroys.

use crate::plan::InstanceId;
use crate::provider::Attachment;

#[derive(Clone, Copy)]
pub struct Tie {
    pub parent: InstanceId,
    pub child: InstanceId,
    pub fact: &'static Attachment,
    /// The child keeps the parent from being destroyed. `None` if a hidden setting decides.
    pub blocks: Option<bool>,
    /// What the child is attached to, where that is itself a child of the parent.
    pub through: Option<InstanceId>,
}
