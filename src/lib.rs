//! Internal library of the `whyplan` command and viewer. It has no stable API.
//!
//! Data flows down this list of modules, and each uses only those above it.
#![doc(hidden)]

mod grouping;

pub mod prose;

pub mod wildcard;

mod looks;

pub mod plan;

pub mod stack;

pub mod provider;

pub mod input;

pub mod secret;

pub mod eval;

pub mod graph;

pub mod cause;

pub mod finding;

pub mod review;

pub mod stored;

pub mod workspace;

pub mod layout;

pub mod render;

#[cfg(target_arch = "wasm32")]
pub mod worker;

#[cfg(target_arch = "wasm32")]
pub mod ui;

#[cfg(not(target_arch = "wasm32"))]
pub mod command;
