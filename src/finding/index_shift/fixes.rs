//! How to undo a shift: by the order of the list, or for good with `for_each`.

use itertools::Itertools;

use super::extent;
use super::names::Names;
use super::shift::{Family, Members, Shift, Slide};
use crate::finding::Fix;
use crate::finding::fix::{Aftermath, Cure, Home, MoveEnds, hcl_string, inert};
use crate::finding::order::Toward;
use crate::finding::situation::Situation;
use crate::plan::{Action, InstanceId};
use crate::secret::Sentence;

pub fn of(
    situation: &Situation,
    shifts: &[Shift],
    families: &[(Family, Members)],
    names: &Names,
) -> Vec<Fix> {
    let (slide, counted) = (&shifts[0].slide, extent::counted_alike(situation, shifts, families));
    let order = by_order(slide, names).filter(|_| !situation.plan.excerpt);
    let order = order.map(|advice| Fix::words(advice).and(aftermath(situation, &counted, slide)));
    let home = home(situation, &shifts[0]);
    let lasting = match home {
        Home::Downloaded(_) if order.is_some() => None,
        Home::Downloaded(module) => Some(Fix::words(situation.module_name(module).then(Sentence::marked(
            " is downloaded and numbers these with `count`, so there is no `for_each` to write in your files. Only the last \
             element can go without a shift. To lose nothing, leave this one in the list.",
        )))),
        _ => Some(situation.if_own(home, with_for_each(situation, &shifts[0], &counted, families, names))),
    };
    order.into_iter().chain(lasting).collect()
}

fn with_for_each(
    situation: &Situation,
    shift: &Shift,
    counted: &[&(Family, Members)],
    families: &[(Family, Members)],
    names: &Names,
) -> Fix {
    let start = Sentence::marked("Use `for_each`, so that each element keeps its own address, ");
    let advice = start.clone().then(Sentence::marked(
        "and add these `moved` blocks to the root module. Match the keys to those of your `for_each`.",
    ));
    let moving = || situation.moving(advice, &moves(situation, counted, &shift.slide, names)?);
    let bound =
        counted.iter().find_map(|it| extent::bound_to_index(situation, &it.1, &shift.slide));
    let obstacle = if let Some((id, path)) = bound {
        Sentence::new("The ").code(situation.path(id, &path)).words(" of ").instance(id).words(
            " follows the index, not the element. Give each element the value that it has now, or it changes all the same.",
        )
    } else if let Some(id) = extent::sharing_the_source(situation, shift, counted, families) {
        Sentence::default().instance(id).words(" seems to come from the same source. If so, its module needs blocks too, or it is destroyed.")
    } else if let Some(fix) = moving() {
        return fix.and(aftermath(situation, counted, &shift.slide));
    } else {
        Sentence::new(
            "Blocks for only some would leave the others destroyed, and to write them all takes the whole plan as JSON, with the elements' names.",
        )
    };
    Fix::words(start.then(Sentence::marked("with a `moved` block for every element.")))
        .and(obstacle)
}

/// The plan destroys the last indexes, but in truth it is the removed elements that go.
fn aftermath(situation: &Situation, counted: &[&(Family, Members)], slide: &Slide) -> Sentence {
    let members = counted.iter().flat_map(|(_, members)| members).copied();
    let (removed, staying): (Members, Members) =
        members.partition(|(index, _)| slide.removed.binary_search(index).is_ok());
    let [removed, staying] =
        [removed, staying].map(|all| all.into_iter().map(|it| it.1).collect_vec());
    let aftermath = Aftermath::of(situation, &staying, Cure::Whole).destroying(situation, &removed);
    // Text hides the values that follow the index.
    let sentence = aftermath.doubted(!situation.plan.is_detailed()).sentence(situation);
    let own: rustc_hash::FxHashSet<_> = staying.iter().chain(&removed).collect();
    let is_replaced_reader =
        |id: &InstanceId| !own.contains(id) && situation.instance(*id).action().is_replace();
    match situation
        .order()
        .beyond(situation.index, &staying, Toward::Dependants)
        .into_iter()
        .find(is_replaced_reader)
    {
        Some(reader) => sentence
            .words(" But what reads them by index or as a list, as ")
            .instance(reader)
            .words(" may, can still be replaced."),
        None => sentence,
    }
}

/// Where nothing is removed, the smallest fix is to leave each element in its place.
fn by_order(slide: &Slide, names: &Names) -> Option<Sentence> {
    slide.removed.is_empty().then(|| match slide.added.is_empty() {
        true => Sentence::new("Put the list back in its old order."),
        false => Sentence::new("Keep the old elements in their order, and append ")
            .then(names.added(slide))
            .words(" at the end of the list."),
    })
}

/// Whose files have the `count`.
fn home(situation: &Situation, shift: &Shift) -> Home {
    let (id, (start, rest)) = (shift.members[0].1, shift.family);
    let modules = situation.index.enclosing(situation.index.resource_of(id).module);
    let mut around_call =
        modules.filter(|&it| situation.index.modules[it].address.len() < start.len());
    if rest.is_empty() {
        situation.home_of(id)
    } else {
        situation.home(around_call.next().unwrap_or_default())
    }
}

/// `None` unless every element that stays gets its block.
fn moves(
    situation: &Situation,
    counted: &[&(Family, Members)],
    slide: &Slide,
    names: &Names,
) -> Option<Vec<MoveEnds>> {
    let existing = slide.kept.len() + slide.removed.len();
    let is_whole = (0..existing).all(|index| names.old.contains_key(&index));
    let mut moves = Vec::new();
    for ((start, _), members) in counted.iter().unique_by(|it| it.0.0) {
        // An inner `count` moves with its module.
        if counted.iter().any(|((outer, rest), _)| {
            !rest.is_empty() && start.strip_prefix(outer).is_some_and(|it| it.starts_with('['))
        }) {
            continue;
        }
        let had =
            members.iter().filter(|&&(_, id)| *situation.instance(id).action() != Action::Create);
        if situation.plan.excerpt || !is_whole || had.clone().any(|&(index, _)| index >= existing) {
            return None;
        }
        situation.hcl_address(&situation.instance(members[0].1).address)?;
        let start = inert(start);
        for (from, _) in &slide.kept {
            moves.push([
                format!("{start}[{from}]"),
                format!("{start}[{}]", hcl_string(names.old.get(from)?)),
            ]);
        }
    }
    Some(moves)
}
