//! Everything that does some job is destroyed before its replacement exists.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::order::{ApplyStep, Toward};
use super::situation::Situation;
use super::wording::{agree, first_few, instances, subject};
use super::{Finding, Fix, Severity, Snippet};
use crate::grouping::grouped;
use crate::plan::{Action, Detail, InstanceId, Key, Order, module_steps};
use crate::provider::{RANGES, SERVES, Server, ServerRole, UNIQUE_NAMES, text_at, value_at};
use crate::secret::Sentence;

/// Instances that stand in for each other, and all go down.
struct Gap {
    ids: Vec<InstanceId>,
    server: &'static Server,
    /// The input would show one that stays.
    is_certain: bool,
}

pub fn check(situation: &Situation) -> Vec<Finding> {
    let going = situation
        .replaced()
        .filter(|(_, one)| *one.action() == Action::Replace(Order::DestroyFirst));
    // A tainted object may never have served.
    let going = going.filter(|(_, one)| !one.tainted && !situation.plan.errored);
    let refused = situation
        .failures
        .iter()
        .filter(|it| it.is_certain)
        .map(|it| it.step)
        .collect::<FxHashSet<_>>();
    let going = going.filter(|&(id, _)| !refused.contains(&ApplyStep::Destroy(id)));
    let mut gaps = Vec::new();
    for (resource_type, ids) in grouped(going.map(|(id, _)| (situation.resource_type(id), id))) {
        let Some(server) = SERVES.first(resource_type) else { continue };
        let teams = match server.role {
            ServerRole::Service => blocks(situation, &ids)
                .into_iter()
                .flat_map(|all| by_name(situation, all))
                .collect(),
            ServerRole::Machine => blocks(situation, &ids),
            ServerRole::Pool | ServerRole::Gateway => networks(situation, server, &ids),
        };
        let going = ids.into_iter().collect();
        gaps.extend(teams.into_iter().filter_map(|team| gap(situation, server, team, &going)));
    }
    let by_certainty = grouped(gaps.into_iter().map(|gap| (gap.is_certain, gap)));
    by_certainty.into_iter().map(|(_, gaps)| finding(situation, &gaps)).collect()
}

/// The instances of each block that has one of `ids`, in all instances of its module.
fn blocks(situation: &Situation, ids: &[InstanceId]) -> Vec<Vec<InstanceId>> {
    let index = situation.index;
    let resources = ids.iter().map(|&id| index.resource_id(id)).unique();
    let blocks = resources.map(|resource| index.namesakes(resource)).unique_by(|all| all[0]);
    blocks.map(|all| all.iter().flat_map(|&it| index.current_instances(it)).collect()).collect()
}

/// The keys of a `for_each` name different services.
fn by_name(situation: &Situation, ids: Vec<InstanceId>) -> impl Iterator<Item = Vec<InstanceId>> {
    let names = |id| keys(situation, id).filter(|key| key.name().is_some()).collect_vec();
    grouped(ids.into_iter().map(|id| (names(id), id))).into_iter().map(|(_, team)| team)
}

fn keys(situation: &Situation, id: InstanceId) -> impl Iterator<Item = Key> {
    let address = &situation.instance(id).address;
    module_steps(address.module()).filter_map(|step| step.key).chain(address.key.clone())
}

/// All of the type of `ids`, by network. If one's is hidden, any may stand in for any other.
fn networks(situation: &Situation, server: &Server, ids: &[InstanceId]) -> Vec<Vec<InstanceId>> {
    let all = situation
        .current()
        .filter(|&(id, _)| situation.resource_type(id) == situation.resource_type(ids[0]));
    let all = all.map(|(id, one)| {
        let values = if one.before().is_null() { one.after() } else { one.before() };
        (text_at(values, server.network), id)
    });
    let all = all.collect_vec();
    let are_known = all.iter().all(|(network, _)| network.is_some());
    let networks =
        grouped(all.into_iter().map(|(network, id)| (network.filter(|_| are_known), id)));
    networks.into_iter().map(|(_, team)| team).collect()
}

fn gap(
    situation: &Situation,
    server: &'static Server,
    team: Vec<InstanceId>,
    going: &FxHashSet<InstanceId>,
) -> Option<Gap> {
    let goes_first = |&id: &InstanceId| {
        situation.instance(id).action().destroys()
            && !situation.order().is_destroyed_late(situation.index, id)
            && !situation.is_kept(id)
    };
    let is_alone = || match server.role {
        ServerRole::Service => keys(situation, team[0]).all(|key| key.name().is_some()),
        ServerRole::Machine => keys(situation, team[0]).next().is_none(),
        ServerRole::Pool | ServerRole::Gateway => false,
    };
    let is_certain = situation.index.lists_unchanged || is_alone();
    let is_idle =
        |id| server.idle.is_some_and(|idle| situation.state_meets(id, idle) == Some(true));
    let comes_back = team.iter().any(|&id| going.contains(&id) && !is_idle(id));
    // A fragment says too little even for a guess.
    let is_told =
        is_certain || !situation.plan.excerpt && situation.plan.detail == Detail::ChangesOnly;
    (is_told && comes_back && team.iter().all(goes_first)).then_some(Gap {
        ids: team,
        server,
        is_certain,
    })
}

fn finding(situation: &Situation, gaps: &[Gap]) -> Finding {
    let ids = gaps.iter().flat_map(|gap| gap.ids.iter().copied()).collect_vec();
    let fate = Sentence::new(agree(
        &ids,
        " is destroyed before its replacement exists",
        " are destroyed before their replacements exist",
    ));
    let lines = first_few(gaps, |gap| {
        let others = match gap.server.role {
            ServerRole::Gateway => "No other gateway stays up beside ",
            ServerRole::Pool => "No other pool stays up beside ",
            ServerRole::Service | ServerRole::Machine => "Nothing is known to stand in for ",
        };
        Sentence::new(others)
            .then(instances(&gap.ids))
            .words(if gap.is_certain {
                ". That stops "
            } else {
                ", as far as this text shows. That stops "
            })
            .words(gap.server.work)
            .words(agree(&gap.ids, " until the new one is up.", " until the new ones are up."))
    });
    let severity = if gaps[0].is_certain { Severity::Warning } else { Severity::Note };
    let fix = fix(situation, gaps, &ids);
    let finding = Finding::new(severity, subject(situation, &ids).then(fate.clone()), ids.clone());
    Finding { is_certain: gaps[0].is_certain, ..finding }
        .saying(ids, fate)
        .because(lines)
        .fixes([fix])
}

fn fix(situation: &Situation, gaps: &[Gap], ids: &[InstanceId]) -> Fix {
    let window = Fix::words(Sentence::new("Apply this when the downtime is acceptable."));
    if gaps.iter().any(|gap| gap.server.role == ServerRole::Gateway)
        || !can_exist_twice(situation, ids)
    {
        return window;
    }
    let advice =
        Sentence::new("If old and new can run side by side, have the new ones created first.");
    let snippet = Some(Snippet::Hcl("lifecycle {\n  create_before_destroy = true\n}".into()));
    match situation.in_blocks_of(ids, "create_before_destroy", Fix { advice, snippet }) {
        Fix { advice, snippet: None } => window.and(advice),
        fix => fix,
    }
}

/// Creating first passes on to all that these depend on, where it must not bring a collision.
fn can_exist_twice(situation: &Situation, ids: &[InstanceId]) -> bool {
    let upstream = match situation.knows_order() {
        true => situation.order().beyond(situation.index, ids, Toward::Dependencies),
        false => situation.replaced().map(|(id, _)| id).collect(),
    };
    let replaced = ids.iter().chain(&upstream).map(|&id| situation.instance(id));
    !replaced.filter(|one| one.action().is_replace()).any(|one| {
        let keeps = |name| {
            text_at(one.before(), name).is_some_and(|old| text_at(one.after(), name) == Some(old))
        };
        // Plan text hides a name that stays.
        let name = UNIQUE_NAMES.first(one.address.resource_type()).map(|it| it.attribute);
        name.is_some_and(|it| value_at(one.before(), it).same_as(value_at(one.after(), it)))
            || ["name", "private_ip"].into_iter().any(keeps)
            || RANGES.first(one.address.resource_type()).is_some()
    })
}
