//! The evaluator and the parser, tested against OpenTofu and by their own rules.
#![cfg(not(target_arch = "wasm32"))]

mod bounds;
mod console;
mod differential;
mod grammar;
mod support;
mod syntax;
mod traces;
mod variables;
