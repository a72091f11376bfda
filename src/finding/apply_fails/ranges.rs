//! A new subnet wants addresses that another still has.

use std::net::IpAddr;

use itertools::Itertools;

use super::holding::{MAX_SEARCHES, is_still_held};
use super::message::titled;
use crate::finding::Finding;
use crate::finding::failure::{Failure, Obstacle};
use crate::finding::order::ApplyStep;
use crate::finding::situation::Situation;
use crate::finding::wording::{agree, code, first_few, instance, subject};
use crate::grouping::grouped;
use crate::plan::{Action, Detail, InstanceId, Value};
use crate::provider::{RANGES, Range, text_at, value_at, values_at};
use crate::secret::Sentence;

pub fn find(situation: &Situation) -> Vec<Failure> {
    let (mut failures, mut searches) = (Vec::new(), MAX_SEARCHES);
    let is_made = |action: &Action| action.is_replace() || *action == Action::Create;
    let made = situation.changed().filter(|(_, one)| is_made(one.action()));
    for (resource_type, ids) in grouped(made.map(|(id, _)| (situation.resource_type(id), id))) {
        let Some(fact) = RANGES.first(resource_type) else { continue };
        // An update may give up its range in time.
        let holders = situation.current().filter(|(_, one)| {
            one.address.resource_type() == resource_type && *one.action() != Action::Update
        });
        let held = holders.flat_map(|(id, one)| {
            let networks =
                [network(one.before(), fact), block(situation, id)].into_iter().flatten();
            networks.cartesian_product(ranges(one.before(), fact)).map(move |claim| (claim, id))
        });
        let held = held.sorted().collect_vec();
        for id in ids {
            let new = situation.instance(id).after();
            let is_hidden =
                fact.network.split_whitespace().all(|path| !value_at(new, path).is_unknown());
            let Some(network) = network(new, fact).or(block(situation, id).filter(|_| is_hidden))
            else {
                continue;
            };
            for (first, last) in ranges(new, fact) {
                // What exists does not overlap, so it is in the order of its ends too.
                let start = held
                    .partition_point(|((other, (_, end)), _)| (other, *end) < (&network, first));
                let overlapping = held[start..]
                    .iter()
                    .take_while(|((other, (from, _)), _)| *other == network && *from <= last);
                failures.extend(overlapping.filter_map(|&(_, holder)| {
                    let is_certain = is_still_held(situation, id, holder, &mut searches)?;
                    let is_move = [id, holder].iter().all(|&it| situation.index.comes_or_goes(it));
                    (is_certain || !is_move || !has_same_range(situation, fact, id, holder))
                        .then_some(Failure {
                            step: ApplyStep::Create(id),
                            obstacle: Obstacle::Range(fact.attribute),
                            is_certain,
                            holder,
                        })
                }));
            }
        }
    }
    failures
}

fn has_same_range(situation: &Situation, fact: &Range, new: InstanceId, old: InstanceId) -> bool {
    ranges(situation.instance(new).after(), fact) == ranges(situation.instance(old).before(), fact)
}

fn network<'a>(subnet: &'a Value, fact: &Range) -> Option<Vec<&'a str>> {
    fact.network.split_whitespace().map(|path| text_at(subnet, path)).collect()
}

/// Plan text hides a network that stays. The subnets of one block are taken to share it.
fn block<'a>(situation: &Situation<'a>, id: InstanceId) -> Option<Vec<&'a str>> {
    (situation.plan.detail == Detail::ChangesOnly)
        .then(|| vec![situation.instance(id).address.resource()])
}

fn ranges(subnet: &Value, fact: &Range) -> Vec<(u128, u128)> {
    values_at(subnet, fact.attribute).into_iter().filter_map(|it| bounds(it.as_str()?)).collect()
}

/// The first and last address of a CIDR block.
fn bounds(cidr: &str) -> Option<(u128, u128)> {
    let (address, length) = cidr.split_once('/')?;
    let (address, width) = match address.parse().ok()? {
        IpAddr::V4(address) => (address.to_ipv6_mapped(), 32_u32),
        IpAddr::V6(address) => (address, 128),
    };
    let hosts = 1_u128.checked_shl(width.checked_sub(length.parse().ok()?)?)? - 1;
    Some((address.to_bits() & !hosts, address.to_bits() | hosts))
}

pub fn finding(situation: &Situation, attribute: &'static str, failures: &[&Failure]) -> Finding {
    let ids = failures.iter().map(|it| it.instance()).collect_vec();
    let title = Sentence::new("Creating ").then(subject(situation, &ids)).words(
        match failures[0].is_certain {
            true => agree(
                &ids,
                " will fail, because its CIDR range is still in use",
                " will fail, because their CIDR ranges are still in use",
            ),
            false => " may fail, because nothing makes that wait until the CIDR range is free",
        },
    );
    let lines = first_few(failures, |failure| {
        let range =
            situation.old_value(failure.holder, attribute).map_or(Sentence::new("the range"), code);
        let fate = match situation.instance(failure.holder).action().destroys() {
            true if failure.is_certain => ", which is destroyed only later.",
            true => ", which is destroyed at the same time.",
            false => ", which stays.",
        };
        let holder = match failure.holder == failure.instance() {
            true => Sentence::new("its old self"),
            false => instance(failure.holder),
        };
        instance(failure.instance())
            .words(" conflicts with ")
            .then(range)
            .words(" of ")
            .then(holder)
            .words(fate)
    });
    let advice = "Give each new subnet a range that no subnet has now, or leave the subnets that stay as they are.";
    titled(failures, title)
        .because(lines)
        .related(failures.iter().map(|it| it.holder))
        .fix(Sentence::new(advice), None)
}
