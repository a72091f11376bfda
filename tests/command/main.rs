//! The command, and the outputs that it shares with the page.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../core/support.rs"]
pub mod support;

mod accepting;
mod answers;
mod base;
mod escaping;
mod hostile;
mod inputs;
mod large;
#[cfg(target_os = "linux")]
mod limits;
mod options;
mod partial;
mod reading;
mod reopening;
mod repository;
mod run;
mod sarif;
mod snapshots;
mod stored;
