//! Parses HCL's expressions and templates.

mod cursor;
mod expression;
mod template;
mod text;

pub use cursor::{Cursor, Fault, MAX_BRACKETS, MAX_OPERATORS, Parsed};
