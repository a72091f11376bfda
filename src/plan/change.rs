//! What a plan does to one object, and the reason it gives.

use std::cell::LazyCell;
use std::fmt;

use super::Value;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    NoOp,
    Create,
    /// A data source that is read during apply.
    Read,
    Update,
    Replace(Order),
    Delete,
    /// Removed from the state, but not destroyed.
    Forget,
    /// An ephemeral resource.
    Open,
    Unfamiliar(String),
}

impl Action {
    pub fn is_replace(&self) -> bool {
        matches!(self, Action::Replace(_))
    }

    /// Whether the existing object is destroyed.
    pub fn destroys(&self) -> bool {
        *self == Action::Delete
            || matches!(self, Action::Replace(order) if *order != Order::KeepOld)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DestroyFirst,
    CreateFirst,
    /// The old object is forgotten, under `lifecycle { destroy = false }`.
    KeepOld,
    /// The input does not say.
    Unstated,
}

/// The strongest reason for an action. It hides any weaker ones that also hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ActionReason {
    Triggered,
    Tainted,
    Requested,
    CannotUpdate,
    NoMoveTarget,
    NoResourceConfig,
    NoModule,
    WrongRepetition,
    CountIndex,
    EachKey,
    Disabled,
    DestroyFalseInConfig,
    DestroyFalseInState,
    ConfigUnknown,
    DependencyPending,
    CheckNested,
    Unfamiliar(String),
}

#[derive(Debug)]
pub struct Change {
    pub action: Action,
    pub before: LazyValue,
    /// `None` if it equals `before`.
    pub after: Option<LazyValue>,
}

impl Change {
    pub fn new(action: Action, before: Value, after: Value) -> Self {
        Self { action, before: before.into(), after: Some(after.into()) }
    }

    pub fn after(&self) -> &Value {
        self.after.as_ref().unwrap_or(&self.before).get()
    }

    /// Whether either side may have a mark. It decodes neither.
    pub fn may_be_sensitive(&self) -> bool {
        self.after.iter().chain([&self.before]).any(LazyValue::may_be_sensitive)
    }
}

/// A value that is decoded when first used. Most values of a large plan never are.
pub struct LazyValue {
    value: LazyCell<Value, Box<dyn FnOnce() -> Value>>,
    may_be_sensitive: bool,
}

impl LazyValue {
    pub fn new(may_be_sensitive: bool, decode: impl FnOnce() -> Value + 'static) -> Self {
        Self { value: LazyCell::new(Box::new(decode)), may_be_sensitive }
    }

    pub fn get(&self) -> &Value {
        &self.value
    }

    /// False if no part is marked sensitive, which is known without decoding.
    pub fn may_be_sensitive(&self) -> bool {
        self.may_be_sensitive
    }
}

impl From<Value> for LazyValue {
    fn from(value: Value) -> Self {
        Self::new(value.any(&|part| matches!(part, Value::Sensitive(_))), || value)
    }
}

impl fmt::Debug for LazyValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(out)
    }
}
