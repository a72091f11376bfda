//! Reads the configuration's source files, and matches them to plans.

mod accepts;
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
mod revision;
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
use revision::Compared;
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
    base: &Base,
) {
    for plan in plans.iter_mut() {
        plan.revision = match base {
            Base::Unplaced(patches) => Some(revision::of_patches(patches)),
            _ => None,
        };
    }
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
    let compared = match base {
        Base::Compared { files: changed, downloads } => {
            let old_downloads = Layout::new(downloads, &[]);
            Some(Compared { layout: &layout, sources, surroundings, changed, old_downloads })
        }
        _ => None,
    };
    for plan in plans {
        let (chosen, mut notices) = choice::choose(&folders, &tfvars, plan);
        let home = chosen.as_ref().and_then(|(_, root, _)| layout.home(root));
        plan.home = home.map(String::from);
        plan.files = home.map(|home| files.seen_from(home)).unwrap_or_default();
        if let Some((compared, (module, root, tool))) = compared.as_ref().zip(chosen.as_ref()) {
            match compared.revision(plan, module, (root, *tool)) {
                Ok(revision) => plan.revision = Some(revision),
                Err(notice) => notices.push(notice),
            }
        }
        plan.sources = chosen.map(|(module, ..)| Rc::new(module));
        plan.source_notices = notices;
    }
}
