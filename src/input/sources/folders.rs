//! Parses the files of each folder when they are first needed, as the tool that reads them would.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use itertools::Itertools;

use super::excerpts::Excerpts;
use super::layout::{Layout, Texts, is_saved};
use super::names::{self, FileRole};
use super::syntax::{SourceBlock, SyntaxError};
use super::{declarations, json_syntax, native_syntax, overrides};
use crate::plan::Tool;
use crate::plan::config::{Module, join_paths};

pub struct Folders<'a> {
    pub layout: &'a Layout<'a>,
    /// Without `.tofu` files, and with them.
    parsed: BTreeMap<&'a str, [OnceCell<ParsedFolder>; 2]>,
}

#[derive(Default)]
pub struct ParsedFolder {
    pub module: Module,
    /// By the file's shown path.
    pub errors: Vec<(String, SyntaxError)>,
    /// The shown paths of the `.tofu` files that were read in place of a `.tf` file.
    pub shadowing: Vec<String>,
}

impl<'a> Folders<'a> {
    pub fn new(layout: &'a Layout<'a>) -> Self {
        let parsed = layout.modules.keys().map(|path| (path.as_str(), Default::default()));
        Self { layout, parsed: parsed.collect() }
    }

    /// The tools that may have made a plan, as far as they would read these files differently.
    pub fn readers(&self, known: Option<Tool>) -> Vec<Tool> {
        match known {
            Some(tool) => vec![tool],
            None if self.layout.modules.values().any(has_tofu_files) => {
                vec![Tool::OpenTofu, Tool::Terraform]
            }
            None => vec![Tool::Terraform],
        }
    }

    pub fn parsed(&self, path: &str, tool: Tool) -> &ParsedFolder {
        let texts = &self.layout.modules[path];
        // A saved plan holds only the files that were read.
        let reads_tofu = (tool == Tool::OpenTofu || is_saved(path)) && has_tofu_files(texts);
        self.parsed[path][usize::from(reads_tofu)]
            .get_or_init(|| parse(texts, &self.layout.shown(path), reads_tofu))
    }
}

fn is_tofu(name: &str) -> bool {
    names::role(name) == Some(FileRole::Tofu)
}

pub fn has_tofu_files(texts: &Texts) -> bool {
    texts.keys().any(|name| is_tofu(name))
}

fn parse(texts: &Texts, shown: &str, reads_tofu: bool) -> ParsedFolder {
    let (blocks, parsed) = blocks_of(texts, shown, reads_tofu);
    ParsedFolder { module: declarations::module(blocks), ..parsed }
}

/// With overrides merged in. The module of what else it gives is empty.
pub fn blocks_of(texts: &Texts, shown: &str, reads_tofu: bool) -> (Vec<SourceBlock>, ParsedFolder) {
    let (mut blocks, mut errors, mut shadowing) =
        (Vec::<SourceBlock>::new(), Vec::new(), Vec::new());
    let read = texts.iter().filter(|(name, _)| reads_tofu || !is_tofu(name));
    for (name, text) in read.sorted_by_key(|(name, _)| names::is_override(name)) {
        let shadow = names::tofu_name(name).filter(|other| texts.contains_key(other.as_str()));
        if let Some(shadow) = shadow.filter(|_| reads_tofu) {
            shadowing.push(join_paths(shown, &shadow));
            continue;
        }
        let path = join_paths(shown, name);
        let parse = if name.ends_with(".json") { json_syntax::parse } else { native_syntax::parse };
        match parse(&Excerpts::new(&path, text)) {
            Ok(read) if names::is_override(name) => {
                read.into_iter().for_each(|block| overrides::apply(&mut blocks, block));
            }
            Ok(read) => blocks.extend(read),
            Err(error) => errors.push((path, error)),
        }
    }
    (blocks, ParsedFolder { errors, shadowing, ..ParsedFolder::default() })
}
