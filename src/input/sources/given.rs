//! The source files, and what is given beside them.

use std::collections::BTreeMap;
use std::rc::Rc;

/// A configuration file, a tfvars file or a `modules.json`. The members of a saved plan keep their
/// paths, beneath that file's own: `plan.tfplan/tfconfig/m-/main.tf`.
#[derive(Clone)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
}

/// What is given beside the source files.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// The folders that the user chose.
    pub folders: Vec<String>,
    /// The files that the sources may read, by path.
    pub companions: BTreeMap<String, Rc<[u8]>>,
    /// The paths of those for which there was no room.
    pub left_out: Vec<String>,
    /// The text of each `terragrunt.hcl`, by its folder.
    pub units: BTreeMap<String, String>,
    /// For each folder, the last batch that brought a source in it.
    pub batches: BTreeMap<String, usize>,
}

impl Surroundings {
    pub fn extend(&mut self, later: &Self) {
        self.folders.extend(later.folders.iter().cloned());
        self.companions.extend(later.companions.clone());
        self.left_out.extend(later.left_out.iter().cloned());
        self.units.extend(later.units.clone());
        self.batches.extend(later.batches.clone());
    }
}
