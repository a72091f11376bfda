//! The ways in which an instance can change, as what reads or watches it tells them apart.

use super::old_values::can_be_referred_to;
use crate::plan::{Action, Instance, Mode, Side, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Changing {
    /// Has a value that is known only after apply.
    ToUnknown,
    /// Has a known value that changes, or comes or goes.
    ToKnown,
    /// Is updated or replaced, which fires triggers.
    Firing,
    Created,
    /// Is created or deleted.
    InNumber,
    /// Has any action, and can be referred to.
    Anyhow,
    /// Is managed and has any action, which defers data sources.
    AtAll,
}

impl Changing {
    pub fn admits(self, instance: &Instance) -> bool {
        let action = instance.action();
        match self {
            _ if *action == Action::NoOp => false,
            Changing::AtAll => instance.address.mode == Mode::Managed,
            _ if !can_be_referred_to(instance) => false,
            Changing::Anyhow => true,
            Changing::Firing => matches!(action, Action::Update | Action::Replace(_)),
            Changing::Created => *action == Action::Create,
            Changing::InNumber => {
                matches!(action, Action::Create | Action::Delete | Action::Forget)
            }
            Changing::ToKnown if *action == Action::Read => false,
            // A plan that shows no values may change any.
            _ if instance.before().is_null() && instance.after().is_null() => true,
            Changing::ToKnown | Changing::ToUnknown => {
                self.admits_value(instance.before(), instance.after())
            }
        }
    }

    /// Text shows neither the new value of a sensitive attribute, nor whether it is known.
    pub fn admits_value(self, old: &Value, new: &Value) -> bool {
        let is_withheld = |part: &Value| *part == Value::Withheld(Side::After);
        if new.any(&is_withheld) {
            return true;
        }
        if self == Changing::ToUnknown { new.has_unknown() } else { has_known_change(old, new) }
    }
}

fn has_known_change(old: &Value, new: &Value) -> bool {
    match (old.unmarked(), new.unmarked()) {
        (_, Value::Unknown) => false,
        (Value::Object(old), Value::Object(new)) => {
            old.len() != new.len() && old.iter().any(|(name, _)| new.get(name).is_none())
                || old.zip(new).any(|(_, old, new)| gains_a_key(old, new))
                || old.zip(new).any(|(_, old, new)| has_known_change(old, new))
        }
        (Value::List(old), Value::List(new)) if old.len() == new.len() => {
            old.iter().zip(new).any(|(old, new)| has_known_change(old, new))
        }
        _ => !old.same_as(new),
    }
}

/// A key is known even if its value is not.
pub fn gains_a_key(old: &Value, new: &Value) -> bool {
    let both = old.as_object().zip(new.as_object());
    both.is_some_and(|(old, new)| new.iter().any(|(name, _)| old.get(name).is_none()))
}
