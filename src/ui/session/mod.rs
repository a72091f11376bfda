//! The state of looking at one plan. It is made anew for each, so no position outlives its plan.

mod history;
mod opened;

use std::sync::Arc;

use leptos::prelude::*;

pub use opened::Opened;

use super::app::{App, OnScreen};
use super::browser;
use super::folds::{Fold, Folds};
pub use super::selection::Selection;
use super::selection::subject;
use crate::layout::{Highlight, MAX_EDITS, NodeKey, Scene, View, ViewState, edits};
use crate::review::{EditId, InstanceId};

pub const VIEWS: [(View, &str); 5] = [
    (View::Edits, "Edits"),
    (View::Causes, "Causes"),
    (View::Changes, "Changes"),
    (View::Everything, "Everything"),
    (View::Nearby, "Nearby"),
];

/// The one panel that a phone has room for.
#[derive(Clone, Copy, PartialEq)]
pub enum Pane {
    List,
    Edits,
    Graph,
    Detail,
}

pub const PANES: [(Pane, &str); 4] = [
    (Pane::List, "Summary"),
    (Pane::Edits, "Edits"),
    (Pane::Graph, "Graph"),
    (Pane::Detail, "Details"),
];

#[derive(Clone, Copy)]
pub struct Session {
    pub app: App,
    opened: StoredValue<Arc<Opened>>,
    pub state: RwSignal<ViewState>,
    pub scene: Memo<Arc<Scene>>,
    pub selection: RwSignal<Option<Selection>>,
    /// The instance that stands for the selection in the graph.
    pub selected: Memo<Option<InstanceId>>,
    /// The selection, if it is an edit.
    pub edit: Memo<Option<EditId>>,
    /// The node that the keyboard is on, and that stays in place when the scene changes.
    pub cursor: RwSignal<Option<NodeKey>>,
    pub query: RwSignal<String>,
    /// `None` while there is no query.
    pub results: Memo<Option<Vec<InstanceId>>>,
    pub pane: RwSignal<Pane>,
    /// Of the list and the diff. The graph's are in `state`.
    pub folds: RwSignal<Folds>,
    /// The selection comes from the history, and not from the user's last act.
    is_restored: StoredValue<bool>,
}

impl Session {
    pub fn new(app: App, OnScreen { review, plan, viewpoint }: OnScreen) -> Self {
        let opened = StoredValue::new(Arc::new(Opened::new(review, plan)));
        let (state, selection) = (RwSignal::new(ViewState::default()), RwSignal::new(None));
        let query = RwSignal::new(String::new());
        let selected = Memo::new(move |_| subject(opened.read_value().plan(), selection.get()?));
        let edit = Memo::new(move |_| match selection.get()? {
            Selection::Origin(origin) => opened.read_value().index.blame.edit_of(origin),
            _ => None,
        });
        // Most selections add nothing to the scene, and need no new layout.
        let in_doubt = Memo::new(move |_| {
            let (opened, is_causes) = (opened.read_value(), state.read().view.is_about_causes());
            let selected = selected.get().filter(|_| is_causes && edit.get().is_none());
            selected.filter(|&id| opened.index.has_candidates(opened.plan(), id))
        });
        let minor_edit = Memo::new(move |_| {
            let blame = &opened.read_value().index.blame;
            edit.get().filter(|&id| blame.outcome(id).is_some() && blame.rank(id) >= MAX_EDITS)
        });
        let scene = move |_| {
            let opened = opened.read_value();
            let (selected, selected_edit) = (in_doubt.get(), minor_edit.get());
            let state = ViewState { selected, selected_edit, ..state.get() };
            (Arc::new(Scene::new(opened.plan(), &opened.index, &state)), true)
        };
        let results = move |_: Option<&_>| {
            let query = query.read();
            (!query.trim().is_empty()).then(|| opened.read_value().search(&query))
        };
        let session = Self {
            app,
            opened,
            state,
            scene: Memo::new_owning(scene),
            selection,
            selected,
            edit,
            cursor: RwSignal::new(None),
            query,
            results: Memo::new(results),
            pane: RwSignal::new(Pane::List),
            folds: RwSignal::default(),
            is_restored: StoredValue::new(true),
        };
        session.keep_in_history(&viewpoint);
        session
    }

    pub fn opened(self) -> Arc<Opened> {
        self.opened.get_value()
    }

    /// Selects, and opens whatever hides the selection or its chain. Nearby moves there.
    pub fn select(self, selection: Selection) {
        let opened = self.opened();
        let (plan, index) = (opened.plan(), &opened.index);
        self.step_to(selection);
        let Some(id) = subject(plan, selection) else { return };
        if self.state.read_untracked().view == View::Nearby
            || !self.scene.get_untracked().shows_chain(plan, index, id)
        {
            self.state.update(|state| state.reveal(plan, index, id));
        }
    }

    /// Selects, and leaves the graph as it is.
    pub fn step_to(self, selection: Selection) {
        self.is_restored.set_value(false);
        self.selection.set(Some(selection));
        self.cursor.set(None);
    }

    /// Opens a fold that hides the selection, unless the place that was restored has it closed.
    pub fn uncover(self, fold: Fold) {
        let chosen = self.folds.read_untracked().get(&fold).copied();
        if chosen.is_none() || chosen == Some(false) && !self.is_restored.get_value() {
            self.folds.write().insert(fold, true);
        }
    }

    /// Selects, and on a phone turns to the details.
    pub fn explain(self, selection: Selection) {
        self.select(selection);
        self.pane.set(Pane::Detail);
    }

    pub fn select_edit(self, id: EditId) {
        self.select(Selection::Origin(edits(self.opened().plan())[id].origin));
    }

    pub fn show_in_diff(self, id: EditId) {
        self.set_view(View::Edits);
        self.select_edit(id);
        self.go_to(Pane::Edits);
    }

    /// Turns to a panel, and gives it the focus.
    pub fn go_to(self, pane: Pane) {
        if pane == Pane::Edits {
            self.set_view(View::Edits);
        }
        self.pane.set(pane);
        browser::focus_when_shown(match pane {
            Pane::List => &["#list [aria-current=true]", "#list button"],
            Pane::Edits => &["#edits"],
            Pane::Graph => &["#graph"],
            Pane::Detail => &["#detail"],
        });
    }

    /// What the selection lights in the graph.
    pub fn highlight(self) -> Option<Highlight> {
        let (opened, scene) = (self.opened(), self.scene.read());
        match self.edit.get() {
            Some(id) => Some(scene.highlight_edit(opened.plan(), &opened.index, id)),
            None => scene.highlight(opened.plan(), &opened.index, self.selected.get()?),
        }
    }

    /// The selected edit, or those behind the selected change.
    pub fn blamed(self) -> Vec<EditId> {
        let opened = self.opened();
        match (self.selection.get(), self.selected.get()) {
            (Some(Selection::Origin(_)), _) | (_, None) => self.edit.get().into_iter().collect(),
            (_, Some(id)) => opened.index.blame.behind(opened.plan(), id),
        }
    }

    pub fn offers(self, view: View) -> bool {
        view != View::Edits || self.opened().plan().edits.is_some()
    }

    pub fn set_view(self, view: View) {
        let selected = self.selected.get_untracked();
        let is_new = view != self.state.read_untracked().view || view == View::Nearby;
        if is_new && self.offers(view) && (view != View::Nearby || selected.is_some()) {
            self.cursor.set(None);
            self.state.update(|state| state.turn_to(view, selected));
        }
    }
}
