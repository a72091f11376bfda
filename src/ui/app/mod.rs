//! What outlives any one plan. `files` changes what is open, `travel` follows the tab's history,
//! `work` runs their jobs, and `messages` tells the user.

mod files;
mod messages;
mod rehearsal;
mod travel;
mod work;

use std::rc::Rc;
use std::sync::Arc;

use futures::future::AbortHandle;
use futures::lock::Mutex;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

use super::archive::{self, Archive, Ticket};
use super::browser::{self, listen};
use super::location::{Location, ReviewSource};
use super::viewpoint::Viewpoint;
use crate::review::Review;
use crate::worker::{Held, Remote, Stage, StartWorker};
use crate::workspace::InputError;

const NO_VALUES: &str = "no-values";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Open,
    Export,
    Help,
    /// Has the text that the clipboard did not take.
    Copy,
}

#[derive(Clone)]
pub struct OnScreen {
    pub review: Arc<Review>,
    pub plan: usize,
    /// Where it opens.
    pub viewpoint: Viewpoint,
}

#[derive(Clone, Copy)]
pub struct App {
    /// Locked by the job that is running.
    remote: StoredValue<Rc<Mutex<Remote>>, LocalStorage>,
    running: StoredValue<Option<AbortHandle>>,
    rehearsal: StoredValue<Option<AbortHandle>>,
    /// For each plan, what it is explained with.
    holdings: StoredValue<Vec<String>>,
    /// The user's files, while another entry of the history is shown.
    parked: StoredValue<Option<(Ticket, Remote)>, LocalStorage>,
    archive: StoredValue<Archive, LocalStorage>,
    /// False until what the URL or the report holds is open, or has failed to.
    pub has_started: RwSignal<bool>,
    /// False while the review comes from a link, a report or the archive.
    pub has_files: RwSignal<bool>,
    /// "Leave out all values", which outlives the dialog, the plan and the tab.
    pub exports_no_values: RwSignal<bool>,
    /// With a plan or without.
    pub base: RwSignal<Option<Held>>,
    pub source: StoredValue<ReviewSource>,
    pub shown: RwSignal<Option<OnScreen>>,
    /// A place in a plan that is not here, to return to once it is given.
    pub awaited: RwSignal<Option<Location>>,
    /// The screen has room for one panel only.
    pub is_narrow: Memo<bool>,
    pub error: RwSignal<Option<Arc<InputError>>>,
    pub progress: RwSignal<Option<Stage>>,
    pub dialog: RwSignal<Option<Dialog>>,
    pub uncopied: StoredValue<String>,
    pub toast: RwSignal<Option<String>>,
    toast_timer: StoredValue<Option<Timeout>, LocalStorage>,
}

impl App {
    pub fn new(start_worker: StartWorker) -> Self {
        let app = Self {
            remote: StoredValue::new_local(Rc::new(Mutex::new(Remote::new(start_worker)))),
            running: StoredValue::default(),
            rehearsal: StoredValue::default(),
            holdings: StoredValue::default(),
            parked: StoredValue::new_local(None),
            archive: StoredValue::new_local(Archive::default()),
            has_started: RwSignal::new(false),
            has_files: RwSignal::new(false),
            base: RwSignal::new(None),
            exports_no_values: RwSignal::new(
                browser::remembered(NO_VALUES).is_some_and(|it| it == "true"),
            ),
            source: StoredValue::default(),
            shown: RwSignal::new(None),
            awaited: RwSignal::new(None),
            is_narrow: browser::watch_narrowness(),
            error: RwSignal::new(None),
            progress: RwSignal::new(None),
            dialog: RwSignal::new(None),
            uncopied: StoredValue::default(),
            toast: RwSignal::new(None),
            toast_timer: StoredValue::new_local(None),
        };
        // Packing a large review takes seconds, so it waits until nobody is looking.
        listen("pagehide", move |_: &web_sys::Event| app.store());
        listen("visibilitychange", move |_: &web_sys::Event| {
            if document().hidden() {
                app.store();
            }
        });
        app
    }

    pub fn holdings(self, position: usize) -> String {
        self.holdings.read_value().get(position).cloned().unwrap_or_default()
    }

    /// Whether the review is of the user's files, which are no longer here.
    pub fn is_restored(self) -> bool {
        let is_own = matches!(*self.source.read_value(), ReviewSource::Files(_));
        is_own && !self.has_files.get_untracked() && self.shown.read_untracked().is_some()
    }

    pub fn choose_no_values(self, is_chosen: bool) {
        self.exports_no_values.set(is_chosen);
        browser::remember(NO_VALUES, &is_chosen.to_string());
        if is_chosen {
            archive::clear_storage();
        }
        self.store_if_quick();
    }

    /// Also those that wait for a plan, which would otherwise join the next one.
    pub fn forget_files(self) {
        self.spawn_work(async |remote| *remote = remote.empty());
    }

    async fn show(
        self,
        remote: &Remote,
        review: Arc<Review>,
        Location { source, viewpoint }: Location,
    ) {
        if let ReviewSource::Files(ticket) = &source {
            self.archive.write_value().hold(ticket, review.clone());
        }
        self.note_contents(remote);
        self.source.set_value(source);
        self.awaited.set(None);
        self.shown.set(Some(OnScreen { plan: viewpoint.plan_in(&review), review, viewpoint }));
        self.settle();
        browser::painted().await;
        if let Some(performance) = window().performance() {
            let _ = performance.mark("plan-shown");
        }
        self.store_if_quick();
    }

    fn store_if_quick(self) {
        if self.archive.read_value().latest_is_quick_to_store() {
            self.store();
        }
    }

    fn store(self) {
        self.archive.write_value().store_latest(!self.exports_no_values.get_untracked());
    }
}
