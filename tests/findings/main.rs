//! Each kind of finding where it must fire, and where it must not.
#![cfg(not(target_arch = "wasm32"))]

mod across;
mod apply;
mod cases;
mod comparisons;
mod diagnoses;
mod fixes;
mod history;
mod limits;
mod order;
mod provider_facts;
mod real_runs;
mod refactoring;
mod schemas;
mod sketch;
#[path = "../core/support.rs"]
pub mod support;
mod tofu;
mod values;
