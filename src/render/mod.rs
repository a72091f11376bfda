//! The outputs of a review.

pub mod diff_text;
pub mod escape;
pub mod html;
pub mod json;
pub mod markdown;
pub mod names;
pub mod outline;
#[cfg(not(target_arch = "wasm32"))]
pub mod sarif;
pub mod svg;
#[cfg(not(target_arch = "wasm32"))]
pub mod terminal;
