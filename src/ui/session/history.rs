//! Writes the session's state into the tab's history, and reads it back.

use leptos::prelude::*;

use super::{PANES, Pane, Selection, Session, VIEWS};
use crate::layout::{ACTIONS, Unfolding, View, ViewState, action_name};
use crate::ui::browser::listen;
use crate::ui::folds::{Fold, Folds, key_name, key_named};
use crate::ui::location::Location;
use crate::ui::selection::{
    instance_name, instance_named, selection_name, selection_named, subject,
};
use crate::ui::viewpoint::Viewpoint;

const UNFOLDINGS: [(Unfolding, &str); 2] = [(Unfolding::Least, "none"), (Unfolding::Most, "all")];

impl Session {
    pub fn viewpoint(self) -> Viewpoint {
        let (opened, state) = (self.opened(), self.state.read());
        let plan = opened.plan();
        let actions: Vec<_> = state.actions.iter().map(|&action| action_name(action)).collect();
        let selection = Some(self.selection.get()).filter(|now| *now != opened.opening_selection);
        let implied = state.revealed_at_first(self.selected.get());
        let revealed = state
            .revealed
            .filter(|&id| Some(id) != implied && self.scene.read().depends_on_revealed);
        let pane = Some(self.pane.get()).filter(|_| self.app.is_narrow.get_untracked());
        let chosen = |open: bool| {
            let folds = self.folds.read();
            let keys = state.toggled.iter().filter(|(_, is_open)| **is_open == open);
            let folds = folds.iter().filter(|(_, is_open)| **is_open == open);
            let mut names: Vec<_> = keys.filter_map(|(key, _)| key_name(plan, *key)).collect();
            names.extend(folds.map(|(fold, _)| fold.name(plan)));
            names.sort();
            names
        };
        Viewpoint {
            view: name_of(&VIEWS, state.view).filter(|_| state.view != View::opening(plan)),
            from: name_of(&VIEWS, View::Causes).filter(|_| state.returns_to_causes),
            show: (!actions.is_empty()).then(|| actions.join(",")),
            unfold: name_of(&UNFOLDINGS, state.unfolding),
            open: chosen(true),
            close: chosen(false),
            search: Some(self.query.get()).filter(|query| !query.is_empty()),
            pane: pane.filter(|pane| *pane != Pane::List).and_then(|pane| name_of(&PANES, pane)),
            reveal: revealed.map(|id| instance_name(plan, id)),
            select: selection
                .map(|now| now.map(|now| selection_name(plan, now)).unwrap_or_default()),
            ..Viewpoint::of_plan(&opened.review, opened.position)
        }
    }

    /// This plan as it opens, with the details of `selection`.
    pub fn viewpoint_of(self, selection: Selection) -> Viewpoint {
        let opened = self.opened();
        Viewpoint {
            select: Some(selection_name(opened.plan(), selection)),
            pane: name_of(&PANES, Pane::Detail).filter(|_| self.app.is_narrow.get_untracked()),
            ..Viewpoint::of_plan(&opened.review, opened.position)
        }
    }

    pub fn switch_plan(self, position: usize) {
        let viewpoint = Viewpoint::of_plan(&self.opened().review, position);
        self.location_at(viewpoint.clone()).visit();
        self.app.turn_to(viewpoint);
    }

    pub fn location_at(self, viewpoint: Viewpoint) -> Location {
        Location { source: self.app.source.get_value(), viewpoint }
    }

    pub(super) fn keep_in_history(self, start: &Viewpoint) {
        self.restore(start);
        let viewpoint = Memo::new(move |_| self.viewpoint());
        let recorded = StoredValue::new(viewpoint.get_untracked());
        Effect::new(move || {
            let (now, before) = (viewpoint.get(), recorded.get_value());
            recorded.set_value(now.clone());
            // A URL may spell a place in its own way. Visiting ours would make Back a loop.
            if now.is_a_step_from(&before) {
                self.location_at(now).visit();
            } else if now != before {
                self.location_at(now).stay();
            }
        });
        listen("popstate", move |_: &web_sys::Event| {
            let (now, opened) = (Location::current(), self.opened());
            if now.source == *self.app.source.read_value()
                && now.viewpoint.plan_in(&opened.review) == opened.position
            {
                self.restore(&now.viewpoint);
                recorded.set_value(viewpoint.get_untracked());
            }
        });
    }

    fn restore(self, viewpoint: &Viewpoint) {
        let opened = self.opened();
        let plan = opened.plan();
        let selection = match &viewpoint.select {
            Some(name) => selection_named(&opened.review, plan, name),
            None => opened.opening_selection,
        };
        let listed = || viewpoint.show.iter().flat_map(|list| list.split(','));
        let view = named(&VIEWS, &viewpoint.view).filter(|&view| self.offers(view));
        let mut state = ViewState {
            view: view.unwrap_or(View::opening(plan)),
            actions: (ACTIONS.into_iter())
                .filter(|&action| listed().any(|name| name == action_name(action)))
                .collect(),
            returns_to_causes: named(&VIEWS, &viewpoint.from) == Some(View::Causes),
            unfolding: named(&UNFOLDINGS, &viewpoint.unfold).unwrap_or_default(),
            ..ViewState::default()
        };
        let revealed = viewpoint.reveal.as_ref().and_then(|name| instance_named(plan, name));
        let selected = selection.and_then(|selection| subject(plan, selection));
        state.revealed = revealed.or(state.revealed_at_first(selected));
        let mut folds = Folds::default();
        for (names, is_open) in [(&viewpoint.open, true), (&viewpoint.close, false)] {
            for name in names {
                match Fold::named(plan, name) {
                    Some(fold) => drop(folds.insert(fold, is_open)),
                    None => state.toggled.extend(key_named(plan, name).map(|key| (key, is_open))),
                }
            }
        }
        self.is_restored.set_value(true);
        self.cursor.set(None);
        assign(self.selection, selection);
        assign(self.state, state);
        assign(self.folds, folds);
        assign(self.query, viewpoint.search.clone().unwrap_or_default());
        assign(self.pane, named(&PANES, &viewpoint.pane).unwrap_or(Pane::List));
    }
}

/// Wakes nothing if the value is the same.
fn assign<T: PartialEq + Send + Sync + 'static>(signal: RwSignal<T>, value: T) {
    if *signal.read_untracked() != value {
        signal.set(value);
    }
}

fn name_of<T: PartialEq>(table: &[(T, &str)], value: T) -> Option<String> {
    Some(table.iter().find(|(own, _)| *own == value)?.1.to_ascii_lowercase())
}

fn named<T: Copy>(table: &[(T, &str)], name: &Option<String>) -> Option<T> {
    let name = name.as_ref()?;
    Some(table.iter().find(|(_, own)| own.eq_ignore_ascii_case(name))?.0)
}
