//! A source or a companion, borrowed from what was given.

#[derive(Clone, Copy)]
pub struct FileAtHand<'a> {
    /// As it was given.
    pub path: &'a str,
    pub bytes: &'a [u8],
}
