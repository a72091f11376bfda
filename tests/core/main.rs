//! Causes, sources and plan JSON, tested through the review.
#![cfg(not(target_arch = "wasm32"))]

mod blame;
mod blame_files;
mod blame_providers;
mod blame_rewrites;
mod cases;
mod experiment;
mod generated;
mod idioms;
mod limits;
mod misses;
mod origins;
mod plan_json;
mod pull_request;
mod rules;
mod scale;
mod shorthand;
mod sketch;
mod sources;
pub mod support;
mod traps;
