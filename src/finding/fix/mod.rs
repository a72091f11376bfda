//! What fixes share: their code, the files that they may be made in, and what they leave destroyed.

mod aftermath;
mod home;
mod moves;
mod reasons;
mod snippets;

pub use aftermath::{Aftermath, Cure};
pub use home::Home;
pub use moves::MoveEnds;
pub use reasons::Reasons;
pub use snippets::{MAX_ENTRIES, hcl_string, index, inert};

use super::Fix;
use super::order::Toward;
use super::situation::Situation;
use crate::plan::{InstanceId, Path};
use crate::secret::Sentence;

impl Situation<'_> {
    /// `advice` with the command that applies only these. `None` if that destroys anything: `-target`
    /// also applies all that its targets depend on.
    pub fn applying_first(&self, advice: Sentence, targets: &[InstanceId]) -> Option<Fix> {
        let upstream = self.order().beyond(self.index, targets, Toward::Dependencies);
        let destroys =
            targets.iter().chain(&upstream).any(|&id| self.instance(id).action().destroys());
        (!targets.is_empty() && !destroys)
            .then(|| Fix { advice, snippet: self.command_with("apply", "-target", targets) })
    }

    /// `advice` with the `ignore_changes` for these instances, or why they cannot have one.
    pub fn ignoring(&self, advice: Sentence, ids: &[InstanceId], paths: &[Path]) -> Fix {
        let fix = Fix { advice, snippet: self.ignore_changes(ids[0], paths) };
        self.in_blocks_of(ids, "ignore_changes", fix)
    }
}
