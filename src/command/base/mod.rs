//! `--base`: compares the sources with a revision or a folder.

mod differing;
mod folder;
mod git;
mod revision;
#[cfg(test)]
mod tests;

use std::path::Path;

use super::error::CommandError;
use crate::input::base::Listing;
use crate::workspace::Workspace;

/// `folders` are those through which the sources were given.
pub fn add(workspace: &mut Workspace, base: &str, folders: &[String]) -> Result<(), CommandError> {
    if workspace.has_base() {
        return Err(CommandError::Usage(
            "--base and a diff both say what was edited.\nGive only one of them.".into(),
        ));
    }
    let at_hand = workspace.at_hand();
    if !at_hand.has_sources() {
        return Err(CommandError::Unusable(
            "--base has no sources to compare with.\nGive the configuration's folder too: \
             `whyplan plan.json . --base origin/main`."
                .into(),
        ));
    }
    if at_hand.is_only_saved() {
        return Err(CommandError::Unusable(
            "--base cannot tell which folder the saved plan was made in, and the plan lacks its \
             tfvars and templates.\nGive that folder too, and no other stack's."
                .into(),
        ));
    }
    let (differences, downloads) = if Path::new(base).is_dir() {
        folder::differences(base, &at_hand)?
    } else {
        (revision::differences(base, folders, &at_hand)?, Vec::new())
    };
    let listing = Listing { downloads, ..differing::load(&differences, &at_hand)? };
    Ok(workspace.add_listing(listing)?)
}
