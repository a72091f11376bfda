//! The outputs of a review.

mod diff_text;
pub mod json;
