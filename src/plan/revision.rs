//! How the sources differ from their base, and the configurations that lie between the two.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::config::{Files, Module, Source};
pub use super::edit::{Edit, EditId, EditRole, Spot};

#[derive(Debug, Default)]
pub struct Revision {
    pub edits: Vec<Edit>,
    pub files: Vec<EditedFile>,
    /// How many more files differ, which the configuration does not name.
    pub unread_files: usize,
    /// `None` for a diff without its sources.
    pub variants: Option<Variants>,
}

#[derive(Debug)]
pub struct EditedFile {
    pub old: Option<FileText>,
    pub new: Option<FileText>,
    /// What differs, with a little around it. They may hold secrets.
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub struct FileText {
    /// As it is shown.
    pub path: Rc<str>,
    /// `None` if it is not at hand, or is no text.
    pub text: Option<String>,
    /// Of a file in the configuration language that parses: each of its arguments, by name.
    pub arguments: Option<Vec<(CompactString, Rc<Source>)>>,
}

/// A removed line has only an old number, and an added one only a new number.
#[derive(Clone, Debug)]
pub struct Line {
    pub old: Option<usize>,
    pub new: Option<usize>,
    pub text: String,
}

/// The base with some of the edits made. Each expression that is edited has its edit in its span.
pub struct Variant {
    pub root: Rc<Module>,
    pub files: Files,
}

/// Which edits are made. A number is a position in [`Variants::groups`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditSet {
    None,
    All,
    Only(usize),
    AllBut(usize),
}

type Build = dyn Fn(&dyn Fn(EditId) -> bool, EditSet) -> Variant;

pub struct Variants {
    /// One edit each, unless there are too many to run them all.
    pub groups: Vec<Vec<EditId>>,
    /// By a string in the configuration: the edits of the files that it may be a path to.
    pub named_files: FxHashMap<CompactString, Vec<EditId>>,
    /// The edits of files that may give variables their values in a way that is not followed.
    pub unseen_inputs: Vec<EditId>,
    group_of: Vec<usize>,
    build: Box<Build>,
    built: Vec<OnceCell<Variant>>,
}

impl Variants {
    pub fn new(edits: &[Edit], max_groups: usize, build: Box<Build>) -> Self {
        let own: Vec<_> = (0..edits.len()).filter(|&id| edits[id].within.is_none()).collect();
        let size = own.len().div_ceil(max_groups).max(1);
        let groups: Vec<_> = own.chunks(size).map(<[_]>::to_vec).collect();
        let group = |id: EditId| own.partition_point(|&other| other < id) / size;
        Self {
            group_of: (0..edits.len()).map(|id| group(edits[id].within.unwrap_or(id))).collect(),
            built: (0..2 * groups.len() + 2).map(|_| OnceCell::new()).collect(),
            groups,
            named_files: FxHashMap::default(),
            unseen_inputs: Vec::new(),
            build,
        }
    }

    pub fn is_made(&self, edit: EditId, selection: EditSet) -> bool {
        match selection {
            EditSet::None => false,
            EditSet::All => true,
            EditSet::Only(group) => self.group_of[edit] == group,
            EditSet::AllBut(group) => self.group_of[edit] != group,
        }
    }

    pub fn get(&self, selection: EditSet) -> &Variant {
        let position = match selection {
            EditSet::None => 0,
            EditSet::All => 1,
            EditSet::Only(group) => 2 + 2 * group,
            EditSet::AllBut(group) => 3 + 2 * group,
        };
        self.built[position]
            .get_or_init(|| (self.build)(&|edit| self.is_made(edit, selection), selection))
    }
}

impl fmt::Debug for Variants {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.groups.fmt(out)
    }
}
