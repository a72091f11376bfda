//! The redacted values of a plan's instances, which diffs, sentences and findings all ask for.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::redacted::Redacted;
use super::redactor::Redactor;
use crate::plan::{Instance, InstanceId, Plan, Value};

/// Both sides, unless nothing in them is hidden.
type Copies = Option<Box<[Value; 2]>>;

pub struct RedactedInstances<'a> {
    pub redactor: &'a Redactor,
    instances: &'a [Instance],
    copies: Vec<OnceCell<Copies>>,
}

impl<'a> RedactedInstances<'a> {
    pub fn new(plan: &'a Plan, redactor: &'a Redactor) -> Self {
        let copies = vec![OnceCell::new(); plan.instances.len()];
        Self { redactor, instances: &plan.instances, copies }
    }

    pub fn of(&self, id: InstanceId) -> Redacted<'_> {
        let instance = &self.instances[id];
        let copies = self.copies[id].get_or_init(|| {
            match self.redactor.change(instance.address.resource_type(), &instance.change) {
                Redacted { before: Cow::Borrowed(_), after: Cow::Borrowed(_) } => None,
                Redacted { before, after } => Some([before, after].map(Cow::into_owned).into()),
            }
        });
        let sides =
            copies.as_deref().map_or([instance.before(), instance.after()], |it| it.each_ref());
        let [before, after] = sides.map(Cow::Borrowed);
        Redacted { before, after }
    }
}
