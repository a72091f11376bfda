//! What a plan's `terragrunt.hcl` says.

use super::config::Source;

#[derive(Debug)]
pub struct TerragruntUnit {
    pub folder: String,
    pub borrowed: Vec<Borrowed>,
    /// `borrowed` has all that it takes from other units.
    pub is_complete: bool,
}

/// An input that reads the output of a `dependency`.
#[derive(Debug)]
pub struct Borrowed {
    /// The folder of the other unit.
    pub unit: String,
    /// `None` for all of them.
    pub output: Option<String>,
    /// `None` if each output sets the variable of its name.
    pub variable: Option<String>,
    /// The variables that a later argument of `merge` sets instead.
    pub overridden: Vec<String>,
    pub place: Source,
}
