//! A step of the apply that will or may be refused.

use super::order::ApplyStep;
use crate::plan::InstanceId;
use crate::provider::Guard;

pub struct Failure {
    pub step: ApplyStep,
    pub obstacle: Obstacle,
    /// Else it turns on what the plan does not show, or on which step is quicker.
    pub is_certain: bool,
    /// The instance that has what the step wants.
    pub holder: InstanceId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Obstacle {
    /// A child that stays.
    Attached,
    Guard(&'static Guard),
    /// The attribute with the name.
    Name(&'static str),
    Range(&'static str),
}

impl Failure {
    pub fn instance(&self) -> InstanceId {
        let (ApplyStep::Create(id) | ApplyStep::Destroy(id)) = self.step;
        id
    }

    /// Whether its message also tells what destroying this instance loses.
    pub fn tells_loss(&self) -> bool {
        matches!(self.obstacle, Obstacle::Attached | Obstacle::Guard(_))
    }
}
