//! The outcome of reading files, before it joins what is open.

use super::saved::Unread;
use super::{Packed, Shelf};
use crate::plan::Plan;
use crate::prose::Draft;

/// What the files that were given at one time hold.
#[derive(Default)]
pub struct Batch {
    pub plans: Vec<Plan>,
    pub shelf: Shelf,
    pub notices: Vec<Draft>,
    /// The saved plans that gave only their sources, by path.
    pub unread: Vec<(String, Unread)>,
    /// Reports and share links. There are none beside a plan or a source.
    pub stored: Vec<Packed>,
}
