//! The reviews of the user's own files, kept for the life of the tab: in memory for Back and
//! Forward, and packed in the tab's storage for a reload. It never sees a plan.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use super::browser::tab_storage;
use crate::prose::counted;
use crate::review::{PlanReview, Review};
use crate::stored;

const KEY_PREFIX: &str = "whyplan-review-";
/// Browsers give a tab about this many characters.
const ROOM: usize = 5_000_000;
/// A review of up to this many instances is packed too quickly to notice.
const QUICK_INSTANCES: usize = 1000;
const MAX_HELD: usize = 20;
const MAX_HELD_INSTANCES: usize = 120_000;

/// Stands for a review in the tab's history, with enough to know its plans if they are given again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    /// When it was made, so that the oldest sorts first.
    id: u64,
    pub name: String,
    pub opening_plan: usize,
    pub fingerprints: Vec<u32>,
}

impl Ticket {
    pub fn new(review: &Review) -> Self {
        let name = match &review.plans[..] {
            [only] => only.name.to_string(),
            all => counted(all.len(), "plan").to_string(),
        };
        Self {
            // Privacy settings may make the clock coarse.
            id: ((js_sys::Date::now() + js_sys::Math::random()) * 1000.0) as u64,
            name,
            opening_plan: review.opening_plan,
            fingerprints: review.plans.iter().map(fingerprint).collect(),
        }
    }

    fn key(&self) -> String {
        format!("{KEY_PREFIX}{}", self.id)
    }
}

/// The same for a plan with its sources and without. No value goes into it.
pub fn fingerprint(plan: &PlanReview) -> u32 {
    let mut hasher = FxHasher::default();
    plan.instances.iter().for_each(|it| (it.address.as_str(), it.action).hash(&mut hasher));
    hasher.finish() as u32
}

struct Held {
    key: String,
    review: Arc<Review>,
    is_refused: bool,
}

impl Held {
    fn size(&self) -> usize {
        self.review.plans.iter().map(|plan| plan.instances.len()).sum()
    }
}

#[derive(Default)]
pub struct Archive {
    /// The one that was shown last comes last.
    held: Vec<Held>,
}

impl Archive {
    pub fn hold(&mut self, ticket: &Ticket, review: Arc<Review>) {
        let key = ticket.key();
        self.held.retain(|held| held.key != key);
        self.held.push(Held { key, review, is_refused: false });
        let is_full = |all: &[Held]| {
            all.len() > MAX_HELD || all.iter().map(Held::size).sum::<usize>() > MAX_HELD_INSTANCES
        };
        while self.held.len() > 1 && is_full(&self.held) {
            self.held.remove(0);
        }
    }

    pub fn held(&self, ticket: &Ticket) -> Option<Arc<Review>> {
        let key = ticket.key();
        Some(self.held.iter().find(|held| held.key == key)?.review.clone())
    }

    pub fn latest_is_quick_to_store(&self) -> bool {
        self.held.last().is_some_and(|held| held.size() <= QUICK_INSTANCES)
    }

    /// Stores the review that was shown last, if need be at the cost of the oldest. Unless values
    /// are allowed, none that has them is stored, or stays so.
    pub fn store_latest(&mut self, allows_values: bool) {
        let (Some(storage), Some(latest)) = (tab_storage(), self.held.last_mut()) else { return };
        let keys = stored_keys();
        if latest.review.values_shown && !allows_values {
            return clear_storage();
        }
        if latest.is_refused || keys.contains(&latest.key) {
            return;
        }
        let packed = stored::pack(&latest.review);
        let mut oldest_first = keys.iter().filter(|_| packed.len() < ROOM);
        while storage.set_item(&latest.key, &packed).is_err() {
            match oldest_first.next() {
                Some(key) => drop(storage.remove_item(key)),
                None => return latest.is_refused = true,
            }
        }
    }
}

/// The packed review, from before a reload.
pub fn stored(ticket: &Ticket) -> Option<String> {
    tab_storage()?.get_item(&ticket.key()).ok()?
}

pub fn discard(ticket: &Ticket) {
    tab_storage().map(|storage| storage.remove_item(&ticket.key()));
}

pub fn clear_storage() {
    let Some(storage) = tab_storage() else { return };
    stored_keys().iter().for_each(|key| drop(storage.remove_item(key)));
}

/// The oldest first.
fn stored_keys() -> Vec<String> {
    let Some(storage) = tab_storage() else { return Vec::new() };
    let all = (0..storage.length().unwrap_or(0)).filter_map(|at| storage.key(at).ok()?);
    let mut keys: Vec<_> = all.filter(|key| key.starts_with(KEY_PREFIX)).collect();
    keys.sort();
    keys
}
