//! A step of the apply that will be refused, and what has been destroyed by then.
//!
//! One message also tells the loss, the collision or the attachment that makes the step fail.

mod attached;
mod guarded;
mod holding;
mod lagging;
mod message;
mod names;
mod ranges;
mod wreckage;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Finding;
use super::failure::{Failure, Obstacle};
use super::situation::Situation;
use crate::grouping::grouped;

/// The surest obstacle of each instance.
pub fn failures(situation: &Situation) -> Vec<Failure> {
    if situation.plan.errored || !situation.changed().any(|(_, one)| one.action().destroys()) {
        return Vec::new();
    }
    let all =
        [attached::find, guarded::find, names::find, ranges::find].map(|find| find(situation));
    let surest_first = all.into_iter().flatten().sorted_by_key(|failure| !failure.is_certain);
    // A name that is taken stops the create before the destroy is tried, so both are told.
    surest_first.unique_by(|failure| failure.step).collect()
}

pub fn check(situation: &Situation) -> Vec<Finding> {
    let failures = &situation.failures;
    let certain = failures.iter().filter(|it| it.is_certain).map(|it| it.step).collect_vec();
    let stopped_anyway = match failures.len() {
        0 => FxHashSet::default(),
        _ => situation.order().stopped_by(situation.index, &certain),
    };
    let alike = grouped(failures.iter().map(|it| ((it.obstacle, it.is_certain), it)));
    let findings = alike.into_iter().map(|((obstacle, is_certain), failures)| {
        let mut finding = match obstacle {
            Obstacle::Attached => attached::finding(situation, &failures),
            Obstacle::Guard(guard) => guarded::finding(situation, guard, &failures),
            Obstacle::Name(attribute) => names::finding(situation, attribute, &failures),
            Obstacle::Range(attribute) => ranges::finding(situation, attribute, &failures),
        };
        finding.is_certain = is_certain;
        if !is_certain {
            let loses_data = finding.also.iter().any(|it| it.kind == "data_loss");
            finding.label = if loses_data { "Data loss" } else { "Apply may fail" }.into();
        }
        let (wreckage, stranded) = wreckage::of(situation, &failures, &stopped_anyway);
        if is_certain && !stranded.is_empty() {
            finding = finding.saying_next(stranded.clone(), wreckage::gist(situation, &stranded));
        }
        finding.because(wreckage).related(stranded)
    });
    findings.chain(lagging::finding(situation)).collect()
}
