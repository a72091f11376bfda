//! Findings as the outputs see them. They are plain, redacted data from the start.

use super::{Note, PlanReview};
pub use crate::finding::{Clause, Concern, FINDING_KINDS, Finding, Fix, Severity, Snippet};
use crate::finding::{Findings, REMEDIES, is_referral};

impl Finding {
    /// Whether its fix avoids a destroy.
    pub fn is_remedy(&self) -> bool {
        REMEDIES.contains(&self.kind.as_str())
    }

    /// The best one that is its own.
    pub fn first_fix(&self) -> Option<&Fix> {
        self.fixes.iter().find(|fix| !is_referral(fix))
    }
}

impl PlanReview {
    pub(super) fn add_findings(&mut self, findings: Findings) {
        self.findings = findings.list;
        self.notices.extend(findings.notices);
        for (instance, text) in findings.notes {
            self.instances[instance].notes.push(Note { text, place: None });
        }
        for (drift, is_noise) in self.drift.iter_mut().zip(findings.drift_is_noise) {
            drift.is_noise = is_noise;
        }
    }
}
