//! A replacement that creates first only because something that depends on it asks for that.

use std::collections::VecDeque;

use super::situation::Situation;
use super::wording::{agree, instances, subject};
use super::{Finding, Severity};
use crate::grouping::grouped;
use crate::plan::ResourceId;
use crate::plan::{Action, Order, without_keys};
use crate::secret::Sentence;

pub fn check(situation: &Situation) -> Vec<Finding> {
    let mut inheriting = (situation.replaced())
        .filter(|(_, one)| *one.action() == Action::Replace(Order::CreateFirst))
        .filter(|&(id, _)| sets_it(situation, situation.index.resource_id(id)) == Some(false))
        .peekable();
    if inheriting.peek().is_none() {
        return Vec::new();
    }
    let origins = origins(situation);
    let by_origin = inheriting.filter_map(|(id, _)| {
        let origin =
            situation.index.resources[origins[situation.index.resource_id(id)]?].instances[0];
        Some((without_keys(situation.instance(origin).address.resource()), (id, origin)))
    });
    let finding = |(name, members): (std::borrow::Cow<str>, Vec<_>)| {
        let name = situation.text(&name);
        let (ids, related): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let title = subject(situation, &ids)
            .words(agree(
                &ids,
                " is created before it is destroyed",
                " are created before they are destroyed",
            ))
            .words(" only because of ")
            .code(&name);
        let line = Sentence::default()
            .code(&name)
            .then(Sentence::marked(" sets `create_before_destroy`, and Terraform passes that on to all that it depends on, including "))
            .then(instances(&ids))
            .words(".");
        let advice = "Check that old and new can exist side by side. Setting `create_before_destroy = false` here has no effect.";
        Finding::new(Severity::Note, title, ids)
            .because([line])
            .related(related)
            .fix(Sentence::marked(advice), None)
    };
    grouped(by_origin).into_iter().map(finding).collect()
}

/// `None` without the block's source.
fn sets_it(situation: &Situation, resource: ResourceId) -> Option<bool> {
    Some(
        situation
            .lifecycle(situation.index.resources[resource].instances[0])?
            .create_before_destroy,
    )
}

/// For each resource, the nearest dependant that sets `create_before_destroy`.
fn origins(situation: &Situation) -> Vec<Option<ResourceId>> {
    let own = |resource| (sets_it(situation, resource) == Some(true)).then_some(resource);
    let mut origins: Vec<_> = (0..situation.index.resources.len()).map(own).collect();
    let mut pending: VecDeque<_> = origins.iter().flatten().copied().collect();
    while let Some(resource) = pending.pop_front() {
        for &dependency in situation.graph.dependencies.of(resource) {
            if origins[dependency].is_none() {
                origins[dependency] = origins[resource];
                pending.push_back(dependency);
            }
        }
    }
    origins
}
