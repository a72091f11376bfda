//! What a shifted list numbers, and what would keep `moved` blocks from saving it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::shift::{Family, Members, Shift, Slide};
use crate::cause::is_configured;
use crate::finding::changed_parts;
use crate::finding::order::Toward;
use crate::finding::situation::Situation;
use crate::plan::{InstanceId, Path, module_steps};

/// The shifted families, and those that the same list numbers although no value shows it: all of a
/// counted module, and the blocks beside a shifted one that have its indexes and are tied to it.
pub fn counted_alike<'f>(
    situation: &Situation,
    shifts: &[Shift],
    families: &'f [(Family, Members)],
) -> Vec<&'f (Family<'f>, Members)> {
    let index = situation.index;
    let starts: FxHashSet<_> = shifts.iter().map(|shift| shift.family.0).collect();
    let firsts = shifts
        .iter()
        .filter(|shift| shift.family.1.is_empty())
        .map(|shift| shift.members[0].1)
        .collect_vec();
    let modules: FxHashSet<_> = firsts.iter().map(|&id| index.resource_of(id).module).collect();
    let tied = [Toward::Dependencies, Toward::Dependants]
        .map(|toward| situation.order().beyond(situation.index, &firsts, toward));
    let tied: FxHashSet<_> = tied.into_iter().flatten().collect();
    let shape = |members: &Members| {
        let each = members.iter().map(|&(at, id)| (at, index.comes_or_goes(id)));
        each.sorted().collect_vec()
    };
    let count = |id| index.resource_of(id).config.and_then(|it| it.meta.count.as_ref());
    let (own_shape, own_count) = (shape(&shifts[0].members), count(shifts[0].members[0].1));
    let is_beside = |((_, rest), members): &(Family, Members)| {
        let id = members[0].1;
        let is_resized = members.iter().any(|&(_, id)| index.comes_or_goes(id));
        rest.is_empty()
            && modules.contains(&index.resource_of(id).module)
            && (tied.contains(&id) || is_resized && count(id) == own_count)
            && shape(members) == own_shape
    };
    let is_within = |start: &str| {
        module_steps(start)
            .any(|step| step.address.rsplit_once('[').is_some_and(|it| starts.contains(it.0)))
    };
    families
        .iter()
        .filter(|it| starts.contains(it.0.0) || is_within(it.0.0) || is_beside(it))
        .collect()
}

/// A value that stays with its index while the elements move, as one made from `count.index`.
pub fn bound_to_index(
    situation: &Situation,
    members: &Members,
    slide: &Slide,
) -> Option<(InstanceId, Path)> {
    let at: FxHashMap<_, _> = members.iter().copied().collect();
    slide.kept.iter().filter(|(from, to)| from != to).find_map(|(from, to)| {
        let (old, new) = (situation.instance(*at.get(from)?), *at.get(to)?);
        let one = situation.instance(new);
        let differing =
            changed_parts::between(old.before(), one.after()).into_iter().map(|edit| edit.path);
        let mut staying = differing.filter(|path| {
            let value = one.after().at(path);
            !value.is_empty()
                && value.same_as(one.before().at(path))
                && !changed_parts::is_descriptive(path)
        });
        // What the provider computes stays too, unless the object is replaced.
        let is_given = |path: &Path| {
            one.action().is_replace()
                || path.first().and_then(|key| is_configured(situation.index, new, key.name()?))
                    == Some(true)
        };
        staying.find(is_given).map(|path| (new, path))
    })
}

/// An instance in another module that has the same block, so that editing the block changes it too.
pub fn sharing_the_source(
    situation: &Situation,
    shift: &Shift,
    counted: &[&(Family, Members)],
    families: &[(Family, Members)],
) -> Option<InstanceId> {
    let index = situation.index;
    let source = |((start, rest), members): (&Family, &Members)| {
        let around = index.enclosing(index.resource_of(members[0].1).module);
        let home = around.map(|it| &index.modules[it]).find(|it| it.address.len() < start.len())?;
        let call = home.call.map(|call| call.origin.rsplit('/').next());
        (!home.address.is_empty())
            .then(|| (call, start[home.address.len()..].to_owned(), rest.is_empty()))
    };
    let own = source((&shift.family, &shift.members))?;
    let known: FxHashSet<_> = counted.iter().map(|it| it.0).collect();
    let mut others = families.iter().filter(|it| !known.contains(&it.0));
    others.find(|it| source((&it.0, &it.1)).as_ref() == Some(&own)).map(|it| it.1[0].1)
}
