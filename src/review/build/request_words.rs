//! Notices about how a plan was asked for: its mode, `-target` and `-exclude`.

use super::Case;
use crate::plan::RunMode;
use crate::secret::Sentence;

/// The other addresses are counted.
const MAX_NAMED: usize = 5;

impl Case<'_, '_> {
    pub(super) fn request_notices(&self) -> impl Iterator<Item = Sentence> {
        let request = &self.plan.request;
        let mode = match request.mode {
            RunMode::Normal => None,
            RunMode::Destroy => Some(
                "This plan was made with `-destroy`: it deletes what exists, whatever the configuration says.",
            ),
            RunMode::RefreshOnly => Some(
                "This plan was made with `-refresh-only`: it only updates the state, and changes to the configuration are not planned.",
            ),
            RunMode::Invoke => Some(
                "This plan was made with `-invoke`: it only runs an action, and changes to the configuration are not planned.",
            ),
        };
        let narrowing = [("-target", &request.targets), ("-exclude", &request.excludes)];
        let narrowing = narrowing.map(|(flag, addresses)| {
            let start = Sentence::new("This plan is incomplete: it was made with ").code(flag);
            let text = start.words(" for ").then(self.addresses(addresses)?);
            Some(text.words(". A full plan may change more."))
        });
        [mode.map(Sentence::marked)].into_iter().chain(narrowing).flatten()
    }

    /// `None` if there are none.
    fn addresses(&self, all: &[String]) -> Option<Sentence> {
        let named = all.iter().map(|it| Sentence::default().code(self.name(it)));
        (!all.is_empty()).then(|| Sentence::default().list_some(named, MAX_NAMED))
    }
}
