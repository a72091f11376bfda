//! Reads the configuration's source files, and matches them to plans.

use crate::plan::Plan;

/// A configuration file or a `modules.json`. The members of a saved plan keep their paths, beneath
/// that file's own: `plan.tfplan/tfconfig/m-/main.tf`.
pub struct SourceFile {
    pub path: String,
    pub text: String,
}

/// Whether a file of this name is part of a configuration.
pub fn is_source_path(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.strip_suffix(".json").unwrap_or(name);
    name == "modules.json" || stem.ends_with(".tf") || stem.ends_with(".tofu")
}

/// Gives each plan the sources that belong to it, with notices for whatever does not fit.
pub fn attach(_plans: &mut [Plan], _files: &[SourceFile]) {}
