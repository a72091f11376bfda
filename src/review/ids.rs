//! Positions in the lists of one [`PlanReview`](super::PlanReview).

pub type ModuleId = usize;
pub type ResourceId = usize;
pub type InstanceId = usize;
pub type ReasonId = usize;
pub type OriginId = usize;
