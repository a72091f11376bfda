//! The three ways in which a base is given.

use super::diff::{self, UnifiedDiff};
use super::{AtHand, Base, Folder, Listing, from_diff};
use crate::input::{InputError, InputFile};

/// What was given to compare the sources with. It is kept, since they may come later.
pub enum Reference {
    Diff(UnifiedDiff),
    Folder(Folder),
    /// The command has compared them itself.
    Listed(Listing),
}

impl Reference {
    /// With the companions that only the base's sources name.
    pub(in crate::input) fn resolve(
        &self,
        at_hand: &AtHand,
    ) -> Result<(Base, Vec<InputFile>), InputError> {
        let of = |listing: &Listing| (listing.base(at_hand), listing.read_before.clone());
        Ok(match self {
            Self::Diff(diff) if at_hand.has_sources() => {
                let files = from_diff::changed_files(diff, at_hand)?;
                of(&Listing { files, ..Listing::default() })
            }
            Self::Diff(diff) => (Base::Unplaced(diff::patches(diff)), Vec::new()),
            _ if !at_hand.has_sources() => Default::default(),
            Self::Folder(folder) => of(&folder.compare(at_hand)?),
            Self::Listed(listing) => of(listing),
        })
    }
}
