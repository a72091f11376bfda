//! A delete and a create that are one object at two addresses.

mod blocks;
mod pairs;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::fix::{Aftermath, Cure};
use super::order::Toward;
use super::situation::Situation;
use super::wording::{agree, first_few, instance};
use super::{Finding, Fix, Severity, changed_parts};
use crate::grouping::grouped;
use crate::plan::{Action, InstanceId, module_steps};
use crate::provider::{HOLDS_DATA, UNIQUE_NAMES};
use crate::secret::{Sentence, shown};
use blocks::MovedBlock;
use pairs::{Matcher, Move};

const RACE: &str =
    "The apply may also fail half-way, since the create does not wait for the name to be free.";

pub fn check(situation: &Situation) -> Vec<Finding> {
    let candidates = situation.changed().filter(|&(id, one)| match one.action() {
        Action::Delete => one.deposed.is_none(),
        Action::Create => situation.index.drift_of(id).is_none(),
        _ => false,
    });
    let by_type = grouped(candidates.map(|(id, _)| (situation.resource_type(id), id))).into_iter();
    let mut moves =
        by_type.flat_map(|(name, ids)| Matcher::new(situation, ids).all(name)).collect_vec();
    moves.sort_by_key(|found| (found.name.is_none(), found.from));
    let by_sureness =
        grouped(blocks::fewest(situation, &moves).into_iter().map(|it| (it.is_sure(), it)));
    by_sureness.into_iter().map(|(_, blocks)| finding(situation, &blocks)).collect()
}

fn finding(situation: &Situation, blocks: &[MovedBlock]) -> Finding {
    let is_sure = blocks[0].is_sure();
    let moves = blocks.iter().flat_map(|block| &block.moves).copied().collect_vec();
    let title = match (&moves[..], is_sure) {
        ([only], true) => {
            instance(only.from).words(" is destroyed and created again as ").instance(only.to)
        }
        ([only], false) => {
            instance(only.from).words(" may only have been renamed to ").instance(only.to)
        }
        (_, true) => Sentence::new(shown!(
            "{} resources are destroyed and created again at new addresses",
            moves.len()
        )),
        (_, false) => {
            Sentence::new(shown!("{} destroyed resources may only have been renamed", moves.len()))
        }
    };
    let types = moves.iter().map(|found| situation.resource_type(found.from)).unique();
    let holds_data = types.into_iter().any(|name| HOLDS_DATA.first(name).is_some());
    let severity = if holds_data { Severity::Danger } else { Severity::Warning };
    let lines = first_few(blocks, |block| {
        let line = likeness(situation, &block.moves[0]);
        match block.moves.len() - 1 {
            0 => line,
            more => line
                .words(shown!(" The same goes for {} more in ", more))
                .code(situation.text(&block.from))
                .words("."),
        }
    });
    let racing = racing(situation, &moves);
    let finding = Finding::new(severity, title, moves.iter().map(|found| found.from).collect());
    // The failure that it may tell of is a race.
    Finding { is_certain: false, ..finding }
        .because(lines)
        .because((!racing.is_empty()).then(|| Sentence::new(RACE)))
        .also("apply_fails", racing)
        .related(moves.iter().map(|found| found.to))
        .fixes([fix(situation, blocks, &moves)])
}

fn fix(situation: &Situation, blocks: &[MovedBlock], moves: &[Move]) -> Fix {
    let is_writable = |id| situation.hcl_address(&situation.instance(id).address).is_some();
    let ends = blocks.iter().map(|block| [block.from.clone(), block.to.clone()]).collect_vec();
    let advice = |what| {
        Sentence::new(if blocks[0].is_sure() { "Add " } else { "If so, add " })
            .then(what)
            .words(" to the root module, and Terraform keeps what exists.")
    };
    let these = Sentence::new(match ends.len() {
        1 => "this ".into(),
        count => shown!("these {} ", count),
    });
    let these = these.code("moved").words(agree(&ends, " block", " blocks"));
    let is_module =
        |it: &MovedBlock| module_steps(&it.from).last().is_some_and(|step| step.address == it.from);
    let these = these.words(match blocks.iter().all(is_module) {
        true => agree(&ends, " for the whole module", " for whole modules"),
        false => "",
    });
    let fix = (situation.moving(advice(these), &ends))
        .filter(|_| moves.iter().all(|it| is_writable(it.from) && is_writable(it.to)))
        .unwrap_or_else(|| Fix::words(advice(Sentence::marked("a `moved` block for each"))));
    // An argument that differs may still force a replacement at the new address.
    let is_edited = |found: &Move| {
        let all = changed_parts::between(
            situation.instance(found.from).before(),
            situation.instance(found.to).after(),
        );
        all.iter().any(|edit| !edit.after.is_zero() && !changed_parts::is_descriptive(&edit.path))
    };
    let ids = moves.iter().flat_map(|found| [found.from, found.to]).collect_vec();
    let aftermath = Aftermath::of(situation, &ids, Cure::Whole).doubted(
        !blocks[0].is_sure()
            || !situation.plan.is_detailed() && situation.replaced().next().is_some(),
    );
    let (made, own) =
        (moves.iter().map(|found| found.to).collect_vec(), FxHashSet::from_iter(&ids));
    let is_renewed = |id: &InstanceId| {
        let action = situation.instance(*id).action();
        !own.contains(id) && (action.is_replace() || *action == Action::Create)
    };
    let upstream = situation
        .order()
        .beyond(situation.index, &made, Toward::Dependencies)
        .into_iter()
        .find(is_renewed);
    fix.and(match (moves.iter().find(|found| is_edited(found)), upstream) {
        (Some(found), _) => Sentence::new("Other arguments of ")
            .instance(found.to)
            .words(" change too, so plan again to see whether they replace it."),
        (_, Some(upstream)) => {
            Sentence::new("It may still be replaced, since it depends on the new ")
                .instance(upstream)
                .words(".")
        }
        _ => aftermath.sentence(situation),
    })
}

/// The new objects that want a name which their old selves may still have.
fn racing(situation: &Situation, moves: &[Move]) -> Vec<InstanceId> {
    let is_refused = |found: &&Move| {
        let name =
            UNIQUE_NAMES.first(situation.resource_type(found.to)).filter(|_| found.name.is_some());
        name.is_some_and(|name| !name.is_overwritten_by(situation.instance(found.to).after()))
    };
    let told: FxHashSet<_> = situation.failures.iter().map(|failure| failure.instance()).collect();
    moves.iter().filter(is_refused).map(|found| found.to).filter(|id| !told.contains(id)).collect()
}

fn likeness(situation: &Situation, found: &Move) -> Sentence {
    let line = instance(found.from)
        .words(" is deleted and ")
        .instance(found.to)
        .words(" created with the same ");
    let line = match found.name.map(|name| (name, situation.old_value(found.from, name))) {
        Some((name, Some(value))) => line.code(name).words(", ").code(value).words("."),
        Some((name, None)) => line.code(name).words("."),
        None => line.words("arguments, as far as they are known."),
    };
    // Adding or removing a `count` moves an instance without any block.
    let old = situation.instance(found.from);
    let is_written = |from: &&String| {
        from.trim_end_matches("[0]") != old.address.as_str().trim_end_matches("[0]")
    };
    match old.moved_from.as_ref().filter(is_written) {
        Some(_) => line.then(Sentence::marked(
            " A `moved` block leads to the deleted address, which the configuration lacks.",
        )),
        None => line,
    }
}
