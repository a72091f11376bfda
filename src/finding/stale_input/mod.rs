//! A plan that was made with the old value of an output which another stack's plan changes.

mod entrances;
mod links;
mod readers;

use itertools::Itertools;

use super::scene::Scene;
use super::wording::{agree, code, first_few, grouped, instance, some_of, subject};
use super::{Finding, Severity};
use crate::secret::{Sentence, brief_change, shown};
use entrances::Entrance;
pub use links::{Link, links, may_read_unseen};

pub const KIND: &str = "stale_input";

pub fn check(scene: &Scene) -> Vec<Finding> {
    let by_start = grouped(scene.neighbours.links.iter().map(|link| (link.start.plan, link)));
    by_start.into_iter().map(|(_, links)| finding(scene, &links)).collect()
}

/// `links` all start in one plan.
fn finding(scene: &Scene, links: &[&Link]) -> Finding {
    let name = |position: usize| code(scene.text(&scene.neighbours.plans[position].name));
    let first = name(links[0].start.plan);
    let ids = links.iter().flat_map(|link| &link.readers).map(|&(id, _)| id).unique().collect_vec();
    let outputs = links.iter().map(|link| link.output).unique().collect_vec();
    let doubt = if links.iter().any(|link| link.is_certain) { "" } else { "probably " };
    let readers = if ids.is_empty() { Sentence::new("it") } else { subject(scene, &ids) };
    let title = Sentence::new("This plan will ")
        .words(doubt)
        .words("change once ")
        .then(first.clone())
        .words(" is applied: ")
        .then(readers)
        .words(if ids.len() > 1 { " read the old " } else { " reads the old " })
        .then(some_of(&outputs, |output| code(scene.text(output))));

    let starts = links.iter().map(|link| &link.start).unique_by(|it| &it.output.name).collect_vec();
    let changes = first_few(&starts, |start| {
        let output = start.output;
        let values = scene.redactor.change(&output.name, &output.change);
        let (before, after) = brief_change(values.at(&[]));
        let told = Sentence::new("In ").then(first.clone()).words(", the output ");
        let told = told.code(scene.text(&output.name)).words(" changes");
        let told = match before == after || values.hides(&[]) {
            true => told,
            false => told.words(" from ").code(before).words(" to ").code(after),
        };
        let why = start.instance.map(|id| (scene.neighbours.why)(start.plan, id));
        why.into_iter().fold(told.words("."), |told, why| told.words(" ").then(why))
    });
    let ways = first_few(links, |link| way(scene, link, name(link.plan)));
    let reads = links.iter().flat_map(|link| &link.readers).unique().collect_vec();
    let reads = first_few(&reads, |&&(id, argument)| match argument {
        Some(argument) => instance(id).words(" takes it in ").code(scene.text(argument)).words("."),
        None => {
            instance(id).then(Sentence::marked(" depends on it through `count` or `for_each`."))
        }
    });
    let outlook = match ids.is_empty() {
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
fn way(scene: &Scene, link: &Link, giver: Sentence) -> Sentence {
    let output = code(scene.text(link.output)).words(" of ").then(giver);
    let output = match link.plan == link.start.plan {
        true => output,
        false => output.words(", which passes that change on"),
    };
    match &link.entrance {
        Entrance::State { id, is_sure: true, .. } => instance(*id).words(" reads ").then(output),
        Entrance::State { id, .. } => instance(*id).words(" probably reads ").then(output),
        Entrance::Variable { name, place: Some(place) } => code(scene.place(place))
            .words(" sets ")
            .code(shown!("var.{}", scene.text(name)))
            .words(" from ")
            .then(output),
        Entrance::Variable { name, place: None } => code(shown!("var.{}", scene.text(name)))
            .words(" holds the old value, so it probably comes from ")
            .then(output),
        Entrance::Held => Sentence::new("The plan holds the old value of ").then(output),
    }
    .words(".")
}
