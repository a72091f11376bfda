//! A step of the apply that will be refused, and what has been destroyed by then.
//!
//! One message also tells the loss, the collision or the attachment that makes the step fail.

mod attached;
mod guarded;
mod lagging;
mod names;
mod ranges;
mod wreckage;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::order::Step;
use super::scene::Scene;
use super::wording::{first_few, grouped};
use super::{Finding, Severity, data_loss};
use crate::plan::InstanceId;
use crate::provider::Guard;
use crate::secret::Sentence;

/// How many pairs of different blocks are put in order, each by a search of the whole plan.
const MAX_SEARCHES: usize = 100;

pub struct Failure {
    pub step: Step,
    obstacle: Obstacle,
    /// Else it turns on what the plan does not show, or on which step is quicker.
    pub is_certain: bool,
    /// The instance that has what the step wants.
    holder: InstanceId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Obstacle {
    /// A child that stays.
    Attached,
    Guard(&'static Guard),
    /// The attribute with the name.
    Name(&'static str),
    Range(&'static str),
}

impl Failure {
    pub fn instance(&self) -> InstanceId {
        let (Step::Create(id) | Step::Destroy(id)) = self.step;
        id
    }
}

/// The surest obstacle of each instance.
pub fn failures(scene: &Scene) -> Vec<Failure> {
    if scene.plan.errored || !scene.changed().any(|(_, one)| one.action().destroys()) {
        return Vec::new();
    }
    let all = [attached::find, guarded::find, names::find, ranges::find].map(|find| find(scene));
    let surest_first = all.into_iter().flatten().sorted_by_key(|failure| !failure.is_certain);
    // A name that is taken stops the create before the destroy is tried, so both are told.
    surest_first.unique_by(|failure| failure.step).collect()
}

pub fn check(scene: &Scene) -> Vec<Finding> {
    let failures = scene.failures();
    let certain = failures.iter().filter(|it| it.is_certain).map(|it| it.step).collect_vec();
    let stopped_anyway = match failures.len() {
        0 => FxHashSet::default(),
        _ => scene.order().stopped_by(scene, &certain),
    };
    let alike = grouped(failures.iter().map(|it| ((it.obstacle, it.is_certain), it)));
    let findings = alike.into_iter().map(|((obstacle, is_certain), failures)| {
        let mut finding = match obstacle {
            Obstacle::Attached => attached::finding(scene, &failures),
            Obstacle::Guard(guard) => guarded::finding(scene, guard, &failures),
            Obstacle::Name(attribute) => names::finding(scene, attribute, &failures),
            Obstacle::Range(attribute) => ranges::finding(scene, attribute, &failures),
        };
        finding.is_certain = is_certain;
        if !is_certain {
            let loses_data = finding.also.iter().any(|it| it.kind == "data_loss");
            finding.label = if loses_data { "Data loss" } else { "Apply may fail" }.into();
        }
        let (wreckage, stranded) = wreckage::of(scene, &failures, &stopped_anyway);
        if is_certain && !stranded.is_empty() {
            finding = finding.saying_next(stranded.clone(), wreckage::gist(scene, &stranded));
        }
        finding.because(wreckage).related(stranded)
    });
    findings.chain(lagging::finding(scene)).collect()
}

/// Whether the message of a failure also tells what destroying this instance loses.
pub fn tells_loss(failure: &Failure) -> bool {
    matches!(failure.obstacle, Obstacle::Attached | Obstacle::Guard(_))
}

/// The start of a finding about these failures: a danger if they are certain.
fn titled(failures: &[&Failure], title: Sentence) -> Finding {
    let severity = if failures[0].is_certain { Severity::Danger } else { Severity::Warning };
    Finding::new(severity, title, failures.iter().map(|it| it.instance()).collect())
}

/// Adds what the destroy loses once nothing stops it.
fn with_loss(scene: &Scene, finding: Finding) -> Finding {
    let ids = finding.instances.iter().copied();
    let lost = ids.filter_map(|id| Some((id, data_loss::of(scene, id)?))).collect_vec();
    let severity = lost.iter().map(|(_, loss)| loss.severity).fold(finding.severity, Ord::max);
    let lines = first_few(&lost, |(_, loss)| {
        Sentence::new("If that goes through, ").then(loss.line.clone())
    });
    let label = if lost.is_empty() { "" } else { "Data loss, apply fails" }.into();
    Finding { severity, label, ..finding }
        .because(lines)
        .also("data_loss", lost.iter().map(|it| it.0).collect())
}

/// Whether `holder` still has its name or range when `newcomer` is created. `None` if it is free by
/// then, and false if the two steps race.
fn is_still_held(
    scene: &Scene,
    newcomer: InstanceId,
    holder: InstanceId,
    searches: &mut usize,
) -> Option<bool> {
    let (order, action) = (scene.order(), scene.instance(holder).action());
    let is_late = order.is_destroyed_late(scene, holder);
    if !action.destroys() {
        return Some(true);
    }
    if scene.index.resource_id(newcomer) == scene.index.resource_id(holder) {
        return (newcomer != holder || is_late).then_some(is_late);
    }
    *searches = searches.checked_sub(1)?;
    let (create, destroy) = (Step::Create(newcomer), Step::Destroy(holder));
    (!order.stopped_by(scene, &[destroy]).contains(&create))
        .then(|| order.stopped_by(scene, &[create]).contains(&destroy))
}
