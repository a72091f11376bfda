//! How the sources differ from their base, whether a folder, git or a diff says so.

mod at_hand;
pub mod diff;
mod file;
mod from_diff;
mod from_folder;
pub mod listing;
mod misfit;
mod model;
mod placing;
mod reference;
mod saved;

pub use at_hand::{AtHand, Disk};
pub use from_folder::Folder;
pub use listing::Listing;
pub use model::{Base, ChangedFile, Patch, PatchLine, Version};
pub use reference::Reference;
