//! Changes to the open files. Each makes a new review, and a new entry of the history.

use std::sync::Arc;

use js_sys::Array;
use leptos::prelude::*;
use web_sys::File;

use super::{App, OnScreen};
use crate::render::escape::visible;
use crate::review::Review;
use crate::ui::archive::{Ticket, fingerprint};
use crate::ui::location::{Location, ReviewSource};
use crate::ui::selection::{carried, selection_name, selection_named};
use crate::ui::viewpoint::Viewpoint;
use crate::worker::{Answer, ChosenFile, Intent, Remote, Stage, Task};
use crate::workspace::InputError;

impl App {
    /// `asked` is where the input itself says to open, as a link does.
    pub fn take(
        self,
        listing: impl Future<Output = Result<Vec<(ChosenFile, File)>, InputError>> + 'static,
        intent: Intent,
        asked: Location,
    ) {
        self.spawn_work(async move |remote| {
            self.progress.set(Some(Stage::Loading));
            let (listed, files): (Vec<_>, Vec<_>) = match listing.await {
                Ok(listing) => listing.into_iter().unzip(),
                Err(error) => return self.fail(error),
            };
            let had_base = remote.contents.base;
            let answer = self.ask(remote, Task::Take(intent, listed), files.iter().collect()).await;
            // A missing plan is no error while the welcome says what it has, and waits for one.
            let waits = self.shown.read_untracked().is_none() && !remote.has_plans();
            let base = remote.contents.base;
            match answer {
                _ if waits && base.is_some() && (base != had_base || answer.is_ok()) => {
                    self.settle()
                }
                Ok(answer) => self.show_taken(remote, answer, intent, asked).await,
                Err(error) => self.fail(error),
            }
        });
    }

    async fn show_taken(self, remote: &Remote, answer: Answer, intent: Intent, asked: Location) {
        let Answer { arrival, review, viewpoint } = answer;
        let before = self.shown.get_untracked();
        let asked = match viewpoint {
            Some(viewpoint) => Location { viewpoint: Location::of(&viewpoint).viewpoint, ..asked },
            None => asked,
        };
        let locate = |review: &Review| match (&before, arrival.new_plan) {
            (_, Some(plan)) if intent == Intent::Add => {
                own(review, Viewpoint::of_plan(review, plan))
            }
            (Some(before), _) if arrival.has_joined => {
                own(review, same_viewpoint(before, review, remote.contents.focus))
            }
            _ if asked.source != ReviewSource::Page => asked,
            _ if asked.viewpoint != Viewpoint::default() => own(review, asked.viewpoint),
            _ => self.resumed(review).unwrap_or_else(|| own(review, Viewpoint::default())),
        };
        if self.refresh(remote, review, locate).await && arrival.has_joined {
            self.say(visible(&arrival.words.to_string().replace('`', "")));
        }
    }

    pub fn remove(self, position: usize) {
        self.spawn_work(async move |remote| {
            let Some(before) = self.shown.get_untracked() else { return };
            let review = self.review_after(remote, Task::Remove(position)).await;
            if !remote.has_plans() && before.review.plans.len() == 1 {
                Location::default().visit();
                return self.close(remote, Location::default());
            }
            let viewpoint = |review: &Review| match position == before.plan {
                true => Viewpoint::default(),
                false => same_viewpoint(&before, review, remote.contents.focus),
            };
            self.refresh(remote, review, |review| own(review, viewpoint(review))).await;
        });
    }

    /// Compares an earlier plan with a later one.
    pub fn compare(self, pair: [usize; 2]) {
        if pair[0] == pair[1] {
            return self.fail_with("A plan cannot be compared with itself.", "Choose two plans.");
        }
        self.spawn_work(async move |remote| {
            let review = self.review_after(remote, Task::Compare(pair)).await;
            let locate = |review: &Review| own(review, Viewpoint::of_plan(review, pair[1]));
            self.refresh(remote, review, locate).await;
        });
    }

    /// `None` if it was cancelled.
    pub async fn review_without_values(self) -> Option<Result<Review, InputError>> {
        self.work(async |remote| self.review_after(remote, Task::LeaveOutValues).await).await
    }

    pub(super) async fn review_after(
        self,
        remote: &mut Remote,
        task: Task,
    ) -> Result<Review, InputError> {
        self.ask(remote, task, Array::new()).await?.review
    }

    /// Shows the review of what is open now. False if there is none.
    async fn refresh(
        self,
        remote: &Remote,
        review: Result<Review, InputError>,
        locate: impl FnOnce(&Review) -> Location,
    ) -> bool {
        match review {
            Ok(review) => {
                // Raw plans are large, so only the latest are kept.
                self.parked.set_value(None);
                let location = locate(&review);
                location.visit();
                self.show(remote, Arc::new(review), location).await;
                true
            }
            Err(error) => {
                self.fail(error);
                false
            }
        }
    }

    /// Where the user was, if `review` has the plan that the page asks for or has only a review of.
    fn resumed(self, review: &Review) -> Option<Location> {
        let restored = self.shown.get_untracked().filter(|_| self.is_restored());
        let position_of = |wanted| review.plans.iter().position(|it| fingerprint(it) == wanted);
        if let Some(before) = restored {
            let plan = position_of(fingerprint(&before.review.plans[before.plan]))?;
            return Some(own(review, same_viewpoint(&before, review, plan)));
        }
        let Location { source, viewpoint } = self.awaited.get_untracked()?;
        let plan = match &source {
            ReviewSource::Files(Ticket { fingerprints, opening_plan, .. }) => {
                // With its old ticket, it serves the other entries of the history too.
                if review.plans.iter().map(fingerprint).eq(fingerprints.iter().copied())
                    && review.opening_plan == *opening_plan
                {
                    return Some(Location { source, viewpoint });
                }
                let wanted = viewpoint.plan_among(fingerprints.len(), *opening_plan);
                position_of(*fingerprints.get(wanted)?)?
            }
            _ => {
                let name = viewpoint.select.as_ref()?;
                let has_it =
                    |&at: &usize| selection_named(review, &review.plans[at], name).is_some();
                [viewpoint.plan_in(review)].into_iter().chain(0..review.plans.len()).find(has_it)?
            }
        };
        Some(own(review, Viewpoint { plan: Viewpoint::of_plan(review, plan).plan, ..viewpoint }))
    }
}

/// A place in a new review of the user's own files.
fn own(review: &Review, viewpoint: Viewpoint) -> Location {
    Location { source: ReviewSource::Files(Ticket::new(review)), viewpoint }
}

/// Where the user is, in a review that has other positions.
fn same_viewpoint(before: &OnScreen, review: &Review, plan: usize) -> Viewpoint {
    let now = Location::current().viewpoint;
    let (old, new) = (&before.review.plans[before.plan], &review.plans[plan]);
    let carry = |name: String| match selection_named(&before.review, old, &name) {
        Some(selection) => Some(selection_name(new, carried(selection, old, new)?)),
        None => Some(name),
    };
    Viewpoint {
        plan: Viewpoint::of_plan(review, plan).plan,
        select: now.select.and_then(carry),
        ..now
    }
}
