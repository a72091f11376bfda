//! What a team has accepted, so that `--fail-on` lets it pass. It stays in the review, with its reason.

use macro_rules_attribute::apply;

use super::{InstanceId, Place};
use crate::secret::{Sentence, Shown, shown};
use crate::showable;

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Acceptance {
    pub kind: Shown,
    /// Never empty.
    pub instances: Vec<InstanceId>,
    pub reason: Option<Shown>,
    /// Of its comment. `None` if it was given with `--accept`.
    pub place: Option<Place>,
}

impl Acceptance {
    /// Ends a sentence.
    pub fn because(&self) -> Shown {
        match &self.reason {
            Some(reason) => shown!(": {}", reason),
            None if self.place.is_some() => ", without a reason.".into(),
            None => " by --accept.".into(),
        }
    }

    /// "`replace` is accepted for a, b and 2 more: the reason".
    pub fn sentence(&self, limit: usize) -> Sentence {
        let names = self.instances.iter().map(|&id| Sentence::default().instance(id));
        let start = Sentence::default().code(&self.kind).words(" is accepted for ");
        start.list_some(names, limit).words(self.because())
    }
}
