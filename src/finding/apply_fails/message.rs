//! What the findings about all kinds of failure have in common.

use itertools::Itertools;

use crate::finding::failure::Failure;
use crate::finding::situation::Situation;
use crate::finding::wording::first_few;
use crate::finding::{Finding, Severity, data_loss};
use crate::secret::Sentence;

/// The start of a finding about these failures: a danger if they are certain.
pub fn titled(failures: &[&Failure], title: Sentence) -> Finding {
    let severity = if failures[0].is_certain { Severity::Danger } else { Severity::Warning };
    Finding::new(severity, title, failures.iter().map(|it| it.instance()).collect())
}

/// Adds what the destroy loses once nothing stops it.
pub fn with_loss(situation: &Situation, finding: Finding) -> Finding {
    let ids = finding.instances.iter().copied();
    let lost = ids.filter_map(|id| Some((id, data_loss::of(situation, id)?))).collect_vec();
    let severity = lost.iter().map(|(_, loss)| loss.severity).fold(finding.severity, Ord::max);
    let lines = first_few(&lost, |(_, loss)| {
        Sentence::new("If that goes through, ").then(loss.line.clone())
    });
    let label = if lost.is_empty() { "" } else { "Data loss, apply fails" }.into();
    Finding { severity, label, ..finding }
        .because(lines)
        .also("data_loss", lost.iter().map(|it| it.0).collect())
}
