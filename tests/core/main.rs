//! Causes, sources and plan JSON, tested through the review.
#![cfg(not(target_arch = "wasm32"))]

mod cases;
mod experiment;
mod generated;
mod idioms;
mod plan_json;
mod scale;
mod sketch;
mod sources;
pub mod support;
