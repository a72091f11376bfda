//! Gives the edits their nodes, at the start of the chains that are in view.

use super::blame::edits;
use super::grouping::Unit;
use super::outline::{Item, Outline};
use super::{NodeKey, NodeTally, SceneIndex, ViewState};
use crate::review::{EditId, PlanReview};

/// This many edits stand singly, the worst first. The others share a node.
pub const MAX_EDITS: usize = 10;
/// How many of those it shows when it is opened.
pub(super) const MAX_OTHER_EDITS: usize = 100;

impl Outline {
    pub(super) fn add_edits(&mut self, plan: &PlanReview, index: &SceneIndex, state: &ViewState) {
        self.edit_homes = vec![None; edits(plan).len()];
        let is_in_view = |id: &EditId| {
            let mut told = index.blame.told(plan, *id).into_iter();
            told.any(|it| it.after.is_none() && self.homes[it.effect.instance].is_some())
        };
        let mut single: Vec<_> = index.blame.ranked.iter().copied().filter(is_in_view).collect();
        let mut others = match single.len() > MAX_EDITS + 1 {
            true => single.split_off(MAX_EDITS),
            false => Vec::new(),
        };
        single.extend(others.extract_if(.., |id| Some(*id) == state.selected_edit));
        for id in single {
            self.edit_homes[id] = Some(self.push(NodeKey::Edit(id), 0, false));
        }
        self.other_edits = others.len();
        if others.is_empty() {
            return;
        }
        let open = state.toggled.get(&NodeKey::OtherEdits) == Some(&true);
        let pile = self.push(NodeKey::OtherEdits, 0, open);
        for (position, id) in others.into_iter().enumerate() {
            self.edit_homes[id] = match open {
                true => {
                    (position < MAX_OTHER_EDITS).then(|| self.push(NodeKey::Edit(id), pile, false))
                }
                false => Some(pile),
            };
        }
    }

    /// Its tally is empty, since it stands for no instance.
    fn push(&mut self, key: NodeKey, parent: usize, open: bool) -> usize {
        let unit = Unit { key, tally: NodeTally::default() };
        self.items.push(Item { unit, parent, open, group: None });
        self.items.len() - 1
    }
}
