//! One object that a plan or its state has.

use std::rc::Rc;

use super::{Action, ActionReason, Address, Change, Path, Value};

/// A position in [`Plan::instances`](super::Plan::instances). A review keeps the same positions.
pub type InstanceId = usize;

#[derive(Debug)]
pub struct Instance {
    pub address: Address,
    /// Tells an object left over from a failed replacement from the current one at that address.
    pub deposed: Option<String>,
    pub change: Change,
    pub reason: Option<ActionReason>,
    /// The attributes that force a replacement.
    pub replace_paths: Vec<Path>,
    pub moved_from: Option<String>,
    /// The id being imported, which is empty if the plan does not give it.
    pub importing: Option<String>,
    /// Why Terraform put this change off until a later plan.
    pub deferred: Option<String>,
    pub tainted: bool,
    /// Its block of plan text is cut short or has a gap, so a value may lack parts.
    pub is_damaged: bool,
    /// The state has it, but the plan did not consider it: after `-target`, an error or a deferral.
    pub unplanned: bool,
    /// What the prior state says this depends on, transitively, as addresses without any keys.
    /// `None` where the input has no state for it.
    pub prior_dependencies: Option<Rc<[Rc<str>]>>,
    /// Names of fields that this version does not know.
    pub unfamiliar_fields: Vec<String>,
}

impl Instance {
    pub fn new(address: Address, change: Change) -> Self {
        Self {
            address,
            deposed: None,
            change,
            reason: None,
            replace_paths: Vec::new(),
            moved_from: None,
            importing: None,
            deferred: None,
            tainted: false,
            is_damaged: false,
            unplanned: false,
            prior_dependencies: None,
            unfamiliar_fields: Vec::new(),
        }
    }

    pub fn action(&self) -> &Action {
        &self.change.action
    }

    pub fn before(&self) -> &Value {
        self.change.before.get()
    }

    pub fn after(&self) -> &Value {
        self.change.after()
    }

    /// The id of the object that exists.
    pub fn id(&self) -> Option<&str> {
        self.before().attribute("id").as_str()
    }

    /// Its id, unless that is a SHA digest of its content, which its twins have too.
    pub fn own_id(&self) -> Option<&str> {
        let is_digest =
            |id: &str| matches!(id.len(), 40 | 64) && id.bytes().all(|it| it.is_ascii_hexdigit());
        self.id().filter(|id| !is_digest(id))
    }

    /// Where the state has it, before any move.
    pub fn stored_address(&self) -> &str {
        self.moved_from.as_deref().unwrap_or(self.address.as_str())
    }
}
