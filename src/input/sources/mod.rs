//! Reads the configuration's source files, and matches them to plans.

mod assemble;
mod declarations;
mod expression;
mod folders;
mod json_syntax;
mod mismatch;
mod native_syntax;
mod nesting;
mod syntax;

pub use native_syntax::parse_template;

use std::rc::Rc;

use crate::plan::Plan;
use assemble::Assembly;
use folders::Folders;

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
pub fn attach(plans: &mut [Plan], files: &[SourceFile]) {
    if files.is_empty() {
        return;
    }
    let folders = Folders::new(files);
    for plan in plans {
        let (module, notices) = Assembly::run(&folders, plan);
        plan.sources = module.map(Rc::new);
        plan.source_notices = notices;
    }
}
