//! A destroy that the platform refuses, because something that the plan keeps is still attached.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::message::{titled, with_loss};
use crate::finding::attachments::comes_back_alike;
use crate::finding::failure::{Failure, Obstacle};
use crate::finding::order::ApplyStep;
use crate::finding::situation::Situation;
use crate::finding::tie::Tie;
use crate::finding::wording::{agree, first_few, instance, instances, subject};
use crate::finding::{Finding, Fix, left_behind};
use crate::grouping::grouped;
use crate::plan::InstanceId;
use crate::provider::HOLDS_DATA;
use crate::secret::Sentence;

pub fn find(situation: &Situation) -> Vec<Failure> {
    let blocking = situation.ties.iter().filter(|tie| tie.blocks != Some(false));
    let failure = |tie: &Tie| Failure {
        step: ApplyStep::Destroy(tie.parent),
        obstacle: Obstacle::Attached,
        is_certain: tie.blocks.is_some(),
        holder: tie.child,
    };
    blocking.map(failure).collect()
}

pub fn finding(situation: &Situation, failures: &[&Failure]) -> Finding {
    let parents = failures.iter().map(|it| it.instance()).collect_vec();
    let is_parent = FxHashSet::from_iter(&parents);
    let ties =
        situation.ties.iter().filter(|tie| is_parent.contains(&tie.parent)).copied().collect_vec();
    let blocking = ties.iter().filter(|tie| tie.blocks != Some(false));
    let blockers = blocking.clone().map(|tie| tie.child).unique().collect_vec();
    let title = Sentence::new("Destroying ")
        .then(subject(situation, &parents))
        .words(if failures[0].is_certain { " will fail, because " } else { " may fail, because " })
        .then(subject(situation, &blockers))
        .words(agree(&blockers, " stays", " stay"));
    let by_parent = grouped(blocking.map(|tie| ((tie.parent, tie.through, tie.blocks), tie.child)));
    let lines = first_few(&by_parent, |&((parent, through, blocks), ref children)| {
        let line = Sentence::new("The plan keeps ").then(instances(children));
        let line = match through {
            Some(through) => line
                .words(agree(children, ", which uses ", ", which use "))
                .then(instance(through))
                .words(", a part of "),
            None => {
                line.words(agree(children, ", which is attached to ", ", which are attached to "))
            }
        };
        line.then(instance(parent)).words(match blocks {
            Some(_) => ". The platform refuses to delete what is in use or not empty.",
            None => ". A setting that this text hides decides whether the delete is refused, or takes them along.",
        })
    });
    let finding = with_loss(situation, titled(failures, title).because(lines));
    let (lasting, ending): (Vec<_>, Vec<_>) =
        ties.into_iter().partition(|tie| tie.through.is_some() || comes_back_alike(situation, tie));
    let lasting = lasting
        .into_iter()
        .filter(|tie| situation.instance(tie.parent).action().is_replace())
        .collect_vec();
    let children = lasting.iter().map(|tie| tie.child).unique().collect_vec();
    let fixes = fixes(situation, &lasting, &blockers, ending.is_empty());
    let mut finding = finding.also("left_behind", children).fixes(fixes).related(blockers);
    finding.attachments =
        lasting.iter().map(|tie| (tie.through.unwrap_or(tie.parent), tie.child)).collect();
    finding
}

/// Replacing the children too lets the destroy through, which is no advice where they hold data.
fn fixes(
    situation: &Situation,
    lasting: &[Tie],
    blockers: &[InstanceId],
    all_last: bool,
) -> Vec<Fix> {
    let holds_data =
        lasting.iter().any(|tie| HOLDS_DATA.first(situation.resource_type(tie.child)).is_some());
    if holds_data || !all_last || lasting.is_empty() {
        let advice = Sentence::new("Undo the change, or first move ").then(instances(blockers));
        return vec![Fix::words(advice.words(" to something that stays."))];
    }
    let mut fixes = left_behind::fixes(situation, lasting);
    let caveat =
        Sentence::new("That lets the destroy through, so do it only if the destroy is meant.");
    fixes[0] = fixes[0].clone().and(caveat);
    fixes
}
