//! One difference between the base and the sources.

use std::rc::Rc;

use compact_str::CompactString;

use super::expr::SourceSpan;
use super::{Path, Value};

/// A position in [`Revision::edits`](super::revision::Revision::edits).
pub type EditId = usize;

#[derive(Clone, Debug, Default)]
pub struct Edit {
    pub old: Option<Spot>,
    pub new: Option<Spot>,
    /// What its block is called: `aws_vpc.main`, `var.cidr`, `module.db`. Empty in any other file.
    pub block: CompactString,
    pub path: Path,
    pub role: EditRole,
    /// The old and the new value, if both are constants.
    pub values: Option<[Value; 2]>,
    /// The edit of a module's source that brings this difference with it.
    pub within: Option<EditId>,
}

#[derive(Clone, Debug)]
pub struct Spot {
    pub file: Rc<str>,
    pub span: SourceSpan,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum EditRole {
    #[default]
    Plain,
    /// It adds or removes a name. Every variant has that name, so that edits which use it can run.
    Declares,
    /// It gives a block or a file another name than this one.
    Renames(CompactString),
    /// It puts one argument in the place of the one of this name, as `for_each` for `count`.
    Displaces(CompactString),
    /// An element of a list, or lines of a text, that come or go.
    Element,
    /// Only the order of a list's elements differs.
    Reorders,
    /// The `source` or `version` of a module call.
    ModuleSource,
    /// The version of the provider of this name, or of any if that is empty.
    ProviderVersion(CompactString),
    /// A `moved`, `import` or `removed` block, with the addresses that it has.
    Statement(Vec<String>),
    /// A file as a whole.
    File,
}

impl Edit {
    pub fn spot(&self) -> &Spot {
        self.new.as_ref().or(self.old.as_ref()).expect("an edit has a side")
    }
}
