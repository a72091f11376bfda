//! A plan that was made with the old value of an output which another stack's plan changes.

mod entrances;
mod links;
mod readers;

use itertools::Itertools;

use super::situation::Situation;
use super::wording::{agree, code, first_few, instance, some_of, subject};
use super::{Finding, Severity};
use crate::grouping::grouped;
use crate::secret::{Sentence, brief_change, shown};
use entrances::Entrance;
pub use links::{OutputLink, links, may_read_unseen};

pub const KIND: &str = "stale_input";

pub fn check(situation: &Situation) -> Vec<Finding> {
    let by_start = grouped(situation.neighbours.links.iter().map(|link| (link.start.plan, link)));
    let findings = by_start.into_iter().map(|(_, links)| {
        let best = links.into_iter().max_set_by_key(|link| link.is_read);
        finding(situation, &best.into_iter().sorted_by_key(|link| !link.is_certain).collect_vec())
    });
    findings.collect()
}

/// `links` all start in one plan.
fn finding(situation: &Situation, links: &[&OutputLink]) -> Finding {
    let name = |position: usize| code(situation.text(&situation.neighbours.plans[position].name));
    let first = name(links[0].start.plan);
    let reads = links.iter().flat_map(|link| &link.readers).sorted_by_key(|it| !it.is_sure);
    let reads = reads.unique_by(|it| (it.id, it.argument)).collect_vec();
    let ids = reads.iter().map(|it| it.id).unique().collect_vec();
    // The title names only what is sure, if anything is.
    let named =
        reads.iter().max_set_by_key(|it| it.is_sure).iter().map(|it| it.id).unique().collect_vec();
    let is_sure = |link: &OutputLink| link.readers.iter().any(|it| it.is_sure);
    let surest = links.iter().max_set_by_key(|link| is_sure(link));
    let outputs = surest.iter().map(|link| link.output).unique().collect_vec();
    let verb = match () {
        _ if !is_sure(surest[0]) && !surest[0].is_certain => " may read the old ",
        _ if named.len() > 1 => " read the old ",
        _ => " reads the old ",
    };
    let doubt = if links.iter().any(|link| link.is_certain) { "" } else { "probably " };
    let readers = if ids.is_empty() { Sentence::new("it") } else { subject(situation, &named) };
    let title = Sentence::new("This plan will ")
        .words(doubt)
        .words("change once ")
        .then(first.clone())
        .words(" is applied: ")
        .then(readers)
        .words(verb)
        .then(some_of(&outputs, |output| code(situation.text(output))));

    let starts = links.iter().map(|link| &link.start).unique_by(|it| &it.output.name).collect_vec();
    let changes = first_few(&starts, |start| {
        let output = start.output;
        let values = situation.redactor.change(&output.name, &output.change);
        let (before, after) = brief_change(values.at(&[]));
        let told = Sentence::new("In ").then(first.clone()).words(", the output ");
        let told = told.code(situation.text(&output.name)).words(" changes");
        let told = match before == after || values.hides(&[]) {
            true => told,
            false => told.words(" from ").code(before).words(" to ").code(after),
        };
        let why = start.instance.map(|id| (situation.neighbours.why)(start.plan, id));
        why.into_iter().fold(told.words("."), |told, why| told.words(" ").then(why))
    });
    let ways = first_few(links, |link| way(situation, link, name(link.plan)));
    let reads = first_few(&reads, |reader| {
        let start = instance(reader.id);
        let verb = if reader.is_sure { " takes it in " } else { " may take it in " };
        match reader.argument {
            Some(argument) => start.words(verb).code(situation.text(argument)).words("."),
            None => start.then(Sentence::marked(" depends on it through `count` or `for_each`.")),
        }
    });
    let outlook = match ids.is_empty() {
        true if links[0].is_read => "An output of this plan passes it on.",
        true if situation.plan.sources.is_some() => "It may change how many instances there are.",
        true => "The sources would tell which resources read it.",
        false => agree(
            &ids,
            "If the argument cannot be changed in place, the next plan replaces it.",
            "Where an argument cannot be changed in place, the next plan replaces its resource.",
        ),
    };
    let advice = Sentence::new("Apply ").then(first.clone()).words(
        " by itself, then plan this stack again and review that plan. An apply of both at once \
         makes changes that nobody has reviewed.",
    );
    Finding::new(Severity::Warning, title, ids)
        .because(changes)
        .because(ways)
        .because(reads)
        .because([Sentence::new(outlook)])
        .fix(advice, None)
}

/// How the value gets here from the plan called `giver`.
fn way(situation: &Situation, link: &OutputLink, giver: Sentence) -> Sentence {
    let output = code(situation.text(link.output)).words(" of ").then(giver);
    let output = match link.plan == link.start.plan {
        true => output,
        false => output.words(", which passes that change on"),
    };
    match &link.entrance {
        Entrance::State { id, is_sure: true, .. } => instance(*id).words(" reads ").then(output),
        Entrance::State { id, .. } => instance(*id).words(" probably reads ").then(output),
        Entrance::Variable { name, place: Some(place) } => code(situation.place(place))
            .words(" sets ")
            .code(shown!("var.{}", situation.text(name)))
            .words(" from ")
            .then(output),
        Entrance::Variable { name, place: None } => code(shown!("var.{}", situation.text(name)))
            .words(" holds the old value, so it probably comes from ")
            .then(output),
        Entrance::Held => Sentence::new("The plan holds the old value of ").then(output),
    }
    .words(".")
}
