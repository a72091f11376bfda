//! Shows what an entry of the history holds: on loading, on Back and Forward, and for an example.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{App, OnScreen};
use crate::render::html::VIEWPOINT_ID;
use crate::review::Review;
use crate::stored::{self, REVIEW_ID};
use crate::ui::archive::{self, Ticket};
use crate::ui::browser::{self, listen};
use crate::ui::location::{Location, ReviewSource, is_unclaimed};
use crate::ui::viewpoint::Viewpoint;
use crate::worker::{Remote, Stage, Task};

/// A packed review of this length takes long enough to say so.
const SLOW_LENGTH: usize = 100_000;

impl App {
    /// Opens what the URL, the report or the tab holds, and follows the history from then on.
    pub fn follow_history(self) {
        let first = Location::current();
        if is_unclaimed() {
            match browser::element_text(VIEWPOINT_ID).filter(|_| first == Location::default()) {
                Some(viewpoint) => {
                    Location { viewpoint: Location::of(&viewpoint).viewpoint, ..first }.stay()
                }
                None => first.claim(),
            }
        }
        spawn_local(async move {
            self.work(async |remote| self.travel(remote, Location::current()).await).await;
            self.has_started.set(true);
        });
        listen("popstate", move |_: &web_sys::Event| {
            if is_unclaimed() {
                self.claim_entry();
            }
            self.spawn_work(async move |remote| self.catch_up(remote).await);
        });
    }

    /// A fragment that is typed over the user's own plan is a place in that plan.
    fn claim_entry(self) {
        match (Location::current(), self.source.get_value()) {
            (
                Location { source: ReviewSource::Page, viewpoint },
                source @ ReviewSource::Files(_),
            ) => Location { source, viewpoint }.claim(),
            (typed, _) => typed.claim(),
        }
    }

    async fn catch_up(self, remote: &mut Remote) {
        let location = Location::current();
        if location.source == *self.source.read_value() && self.shown.read_untracked().is_some() {
            self.turn_to(location.viewpoint);
        } else {
            self.travel(remote, location).await;
        }
    }

    /// Shows the plan that `viewpoint` names, if that is not the one showing.
    pub fn turn_to(self, viewpoint: Viewpoint) {
        let Some(OnScreen { review, plan: showing, .. }) = self.shown.get_untracked() else {
            return;
        };
        let plan = viewpoint.plan_in(&review);
        if plan != showing {
            self.shown.set(Some(OnScreen { review, plan, viewpoint }));
        }
    }

    pub fn go_to(self, location: Location) {
        self.spawn_work(async move |remote| self.travel(remote, location).await);
    }

    async fn travel(self, remote: &mut Remote, location: Location) {
        let task = match &location.source {
            ReviewSource::Page => browser::element_text(REVIEW_ID).map(Task::Unpack),
            ReviewSource::Link(packed) => Some(Task::Unpack(packed.to_string())),
            ReviewSource::Example(name) => Some(Task::Example(name.clone())),
            ReviewSource::Files(_) => None,
        };
        let (entry, mut next) = (Location::current(), remote.empty());
        let review = match (task, &location.source) {
            (Some(task), _) => match self.review_after(&mut next, task).await {
                Ok(review) => Some(Arc::new(review)),
                Err(error) => return self.fail(error),
            },
            (None, ReviewSource::Files(ticket)) => {
                let review = self.recall(ticket).await;
                next = self.unpark(ticket).unwrap_or(next);
                review
            }
            (None, _) => None,
        };
        // The user may have moved on in the history meanwhile, and the next job follows them.
        let location = match Location::current() {
            now if now == entry => location,
            now if now.source == location.source => now,
            _ => return self.park(location.source, next),
        };
        let Some(review) = review else { return self.close(remote, location) };
        self.work_in(remote, next);
        location.visit();
        self.show(remote, review, location).await;
    }

    async fn recall(self, ticket: &Ticket) -> Option<Arc<Review>> {
        let held = self.archive.read_value().held(ticket);
        if held.is_some() {
            return held;
        }
        let packed = archive::stored(ticket)?;
        if packed.len() > SLOW_LENGTH {
            self.progress.set(Some(Stage::Restoring));
            browser::painted().await;
        }
        stored::unpack(&packed).inspect_err(|_| archive::discard(ticket)).ok().map(Arc::new)
    }

    /// The files of a review, if they are still here.
    fn unpark(self, ticket: &Ticket) -> Option<Remote> {
        let parked = self.parked.write_value().take_if(|(own, _)| own == ticket);
        parked.map(|(_, remote)| remote)
    }

    /// Sets the user's own files aside, for when they come back.
    fn work_in(self, remote: &mut Remote, next: Remote) {
        let left = std::mem::replace(remote, next);
        self.park(self.source.get_value(), left);
    }

    fn park(self, source: ReviewSource, remote: Remote) {
        if let ReviewSource::Files(ticket) = source
            && remote.has_plans()
        {
            self.parked.set_value(Some((ticket, remote)));
        }
    }

    /// Shows the empty page, which asks for the plan if `location` is a place in one.
    pub(super) fn close(self, remote: &mut Remote, location: Location) {
        if self.shown.read_untracked().is_some() {
            self.work_in(remote, remote.empty());
            self.note_contents(remote);
            self.shown.set(None);
        }
        self.source.set_value(location.source.clone());
        let Location { source, viewpoint: Viewpoint { select, .. } } = &location;
        let is_in_a_plan = *source != ReviewSource::Page || select.is_some();
        self.awaited.set(Some(location).filter(|_| is_in_a_plan));
        self.settle();
    }
}
