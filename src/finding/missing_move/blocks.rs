//! Covers moves with the fewest `moved` blocks: one for a whole module or resource where it can.
//! Such a block also takes along what could not be paired, such as a bucket with a random name.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::Move;
use crate::finding::situation::Situation;
use crate::plan::{Action, ActionReason, Address, InstanceId, module_steps};

pub struct MovedBlock {
    pub from: String,
    pub to: String,
    /// The one that led to it comes first.
    pub moves: Vec<Move>,
}

impl MovedBlock {
    pub fn is_sure(&self) -> bool {
        self.moves[0].name.is_some()
    }
}

pub fn fewest(situation: &Situation, moves: &[Move]) -> Vec<MovedBlock> {
    if moves.is_empty() {
        return Vec::new();
    }
    let mut within: FxHashMap<&str, Vec<InstanceId>> = FxHashMap::default();
    for (id, one) in situation.current() {
        scopes(&one.address)
            .into_iter()
            .for_each(|scope| within.entry(scope).or_default().push(id));
    }
    let partners = moves.iter().flat_map(|it| [(it.from, it.to), (it.to, it.from)]).collect();
    let mut coverer = Coverer { situation, within, partners, tried: FxHashSet::default() };
    let (mut blocks, mut covered) = (Vec::new(), FxHashSet::default());
    for &found in moves {
        if !covered.contains(&found.from) {
            let block = coverer.widest(found, &covered);
            covered.extend(block.moves.iter().flat_map(|it| [it.from, it.to]));
            blocks.push(block);
        }
    }
    blocks
}

/// What a `moved` block can name of an address, widest first: each module call and its instance,
/// and then the resource.
fn scopes(address: &Address) -> Vec<&str> {
    let modules = module_steps(address.module()).flat_map(|step| {
        let key =
            step.key.as_ref().and_then(|_| step.address.rfind(&format!("module.{}[", step.name)));
        let call = key.map(|start| &step.address[..start + "module.".len() + step.name.len()]);
        call.into_iter().chain([step.address])
    });
    modules.chain([address.resource()]).collect()
}

struct Coverer<'s, 'a> {
    situation: &'s Situation<'a>,
    within: FxHashMap<&'a str, Vec<InstanceId>>,
    partners: FxHashMap<InstanceId, InstanceId>,
    tried: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Coverer<'_, 'a> {
    fn widest(&mut self, found: Move, covered: &FxHashSet<InstanceId>) -> MovedBlock {
        let [old, new] = [found.from, found.to].map(|id| &self.situation.instance(id).address);
        let new_scopes = scopes(new);
        for from in scopes(old) {
            let rest = &old.as_str()[from.len()..];
            let Some(to) = new.as_str().strip_suffix(rest).filter(|to| new_scopes.contains(to))
            else {
                continue;
            };
            // A block joins two modules or two resources, of which neither lies within the other.
            let is_alike = (from == old.resource()) == (to == new.resource());
            let is_nested = [(from, to), (to, from)]
                .iter()
                .any(|(a, b)| a.strip_prefix(b).is_some_and(|it| it.starts_with('.')));
            let is_new = is_alike && !is_nested && from != to && self.tried.insert((from, to));
            let Some(others) = is_new.then(|| self.all_between(from, to, covered)).flatten() else {
                continue;
            };
            if others.len() > 1 {
                let moves = [found]
                    .into_iter()
                    .chain(others.into_iter().filter(|it| it.from != found.from));
                return MovedBlock { from: written(from), to: written(to), moves: moves.collect() };
            }
        }
        MovedBlock { from: written(old.as_str()), to: written(new.as_str()), moves: vec![found] }
    }

    /// The moves of one block, if all at `from` goes, all at `to` is new, and no pair is parted.
    fn all_between(
        &self,
        from: &str,
        to: &str,
        covered: &FxHashSet<InstanceId>,
    ) -> Option<Vec<Move>> {
        let (situation, index) = (self.situation, self.situation.index);
        let is_gone = |id| {
            let one = situation.instance(id);
            let says_so =
                matches!(one.reason, Some(ActionReason::NoModule | ActionReason::NoResourceConfig));
            *one.action() == Action::Delete && (index.lists_unchanged || says_so)
        };
        let beneath = |scope: &str| {
            // A call that gains or loses its key is not within itself.
            let other = if scope == from { to } else { from };
            let is_other = move |id: &InstanceId| {
                other.len() > scope.len()
                    && other.starts_with(scope)
                    && situation.instance(*id).address.as_str()[scope.len()..].starts_with('[')
            };
            self.within[scope].iter().copied().filter(|id| !is_other(id)).collect_vec()
        };
        let (old, new) = (beneath(from), beneath(to));
        let twin = |id, own: &str, other: &str| {
            index.instance_at(&format!(
                "{other}{}",
                &situation.instance(id).address.as_str()[own.len()..]
            ))
        };
        let agrees = |id, own, other| {
            !covered.contains(&id)
                && self.partners.get(&id).is_none_or(|&it| Some(it) == twin(id, own, other))
        };
        let is_sound = old.iter().all(|&id| is_gone(id) && agrees(id, from, to))
            && new.iter().all(|&id| {
                *situation.instance(id).action() == Action::Create && agrees(id, to, from)
            });
        let moves = old
            .iter()
            .filter_map(|&id| Some(Move { from: id, to: twin(id, from, to)?, name: None }));
        is_sound.then(|| moves.collect())
    }
}

/// Addresses from older versions have the starts of templates unescaped.
fn written(address: &str) -> String {
    crate::finding::fix::inert(address)
}
