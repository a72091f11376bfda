//! Reads the configuration's source files, and matches them to plans.

mod assemble;
mod choice;
mod declarations;
mod folders;
mod hcl;
mod json_syntax;
mod layout;
mod lifecycle;
mod mismatch;
mod names;
mod native_syntax;
mod overrides;
mod syntax;
mod tfvars;
mod variables;

pub use names::{is_source_path, is_tfvars_path, split as split_path};
pub use native_syntax::parse_template;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::base::Base;
use crate::plan::Plan;
use crate::plan::config::{Files, GivenFile, join_paths};
use folders::Folders;
use layout::Layout;
use tfvars::Tfvars;

/// A configuration file, a tfvars file or a `modules.json`. The members of a saved plan keep their
/// paths, beneath that file's own: `plan.tfplan/tfconfig/m-/main.tf`.
pub struct SourceFile {
    pub path: String,
    pub text: String,
}

/// What is given beside the source files.
#[derive(Default)]
pub struct Surroundings {
    /// The folders that the user chose.
    pub folders: Vec<String>,
    /// The files that the sources may read, by path.
    pub companions: BTreeMap<String, Rc<[u8]>>,
}

/// Gives each plan the sources that belong to it, with notices for whatever does not fit.
pub fn attach(
    plans: &mut [Plan],
    sources: &[SourceFile],
    surroundings: &Surroundings,
    _base: &Base,
) {
    let layout = Layout::new(sources, &surroundings.folders);
    if layout.modules.is_empty() {
        return;
    }
    let (folders, tfvars) = (Folders::new(&layout), Tfvars::new(sources, &layout));
    let files = surroundings.companions.iter().map(|(path, bytes)| {
        let path = join_paths("", path);
        let file = GivenFile::new(layout.shown(&path).into(), bytes.clone(), parse_template);
        (path, file)
    });
    let files = Files::new(files.collect());
    for plan in plans {
        let (chosen, notices) = choice::choose(&folders, &tfvars, plan);
        let home = chosen.as_ref().and_then(|(_, root)| layout.home(root));
        plan.files = home.map(|home| files.seen_from(home)).unwrap_or_default();
        plan.sources = chosen.map(|(module, _)| Rc::new(module));
        plan.source_notices = notices;
    }
}
