//! One line of a log.

use super::anchor::AnchorKind;
use crate::input::refusal::Position;

/// A line without its prefix and its suffix.
#[derive(Clone, Copy)]
pub struct LogLine<'a> {
    pub text: &'a str,
    pub anchor: Option<AnchorKind>,
    pub offset: Position,
}
