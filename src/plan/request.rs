//! How a plan was asked for, which only the saved plan says. That has a field for the addresses of
//! `-replace` too, but neither tool fills it.

use super::{Action, Instance};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Request {
    pub mode: RunMode,
    /// The addresses of `-target`.
    pub targets: Vec<String>,
    /// The addresses of OpenTofu's `-exclude`.
    pub excludes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunMode {
    /// Also where the input does not say.
    #[default]
    Normal,
    Destroy,
    RefreshOnly,
    /// Terraform's `-invoke`, which runs an action and changes no resource.
    Invoke,
}

impl RunMode {
    pub fn plans_resources(self) -> bool {
        matches!(self, RunMode::Normal | RunMode::Destroy)
    }
}

impl Request {
    /// Whether it leaves some resources out.
    pub fn is_narrowed(&self) -> bool {
        !self.targets.is_empty() || !self.excludes.is_empty()
    }

    /// Whether `-destroy` deletes an instance, whatever its configuration says.
    pub fn destroys(&self, instance: &Instance) -> bool {
        self.mode == RunMode::Destroy
            && matches!(instance.action(), Action::Delete | Action::Forget)
            && instance.deposed.is_none()
    }
}
