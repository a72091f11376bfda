//! Gives a root module's variables what tfvars files assign to them.

use std::cell::OnceCell;
use std::iter::successors;

use itertools::Itertools;

use super::excerpts::Excerpts;
use super::layout::{Layout, Texts};
use super::syntax::SyntaxError;
use super::{SourceFile, json_syntax, names, native_syntax};
use crate::input::paths::{is_within, relative};
use crate::plan::config::{Assignment, Body, Module, join_paths};
use crate::prose::Draft;

/// Of the files that only a `-var-file` can have named, so many of the nearest count for one plan.
const MAX_OPTIONAL_FILES: usize = 200;

pub struct Tfvars<'f>(Vec<File<'f>>);

struct File<'f> {
    folder: String,
    owner: Option<String>,
    name: &'f str,
    shown: String,
    text: &'f str,
    parsed: OnceCell<Result<Body, SyntaxError>>,
}

impl<'f> Tfvars<'f> {
    pub fn new(files: &'f [SourceFile], layout: &Layout) -> Self {
        let files = files.iter().filter(|file| names::is_tfvars_path(&file.path));
        let files = files.sorted_by_key(|file| file.path.as_str()).map(|file| {
            let (folder, name) = names::split(&file.path);
            let (folder, shown) =
                (join_paths("", folder), layout.shown(&join_paths("", &file.path)));
            let owner = owner(&folder, |it| layout.modules.get(it));
            File { folder, owner, name, shown, text: &file.text, parsed: OnceCell::new() }
        });
        Self(files.collect())
    }

    /// `home` is the folder of `root`. Returns the automatic files that do not parse, and a notice
    /// if one past the limit may give a variable.
    pub fn assign(
        &self,
        root: &mut Module,
        home: Option<&str>,
    ) -> (Vec<(&str, &SyntaxError)>, Option<Draft>) {
        let turn = |file: &File| {
            names::automatic_turn(file.name).filter(|_| home == Some(file.folder.as_str()))
        };
        let distance = |file: &&File| {
            let way = relative(home.unwrap_or_default(), &file.folder);
            (way.matches("..").count(), way.split_terminator('/').count())
        };
        let (automatic, optional): (Vec<_>, Vec<_>) =
            self.0.iter().partition(|file| turn(file).is_some());
        let automatic = automatic.into_iter().sorted_by_key(|file| turn(file));
        let is_possible = |file: &&File| {
            home.zip(file.owner.as_deref()).is_none_or(|(home, owner)| is_within(home, owner))
        };
        let mut optional = optional.into_iter().filter(is_possible).sorted_by_key(distance);
        let mut unparsed = Vec::new();
        for file in automatic.chain(optional.by_ref().take(MAX_OPTIONAL_FILES)) {
            let is_automatic = turn(file).is_some();
            match file.parsed() {
                Ok(body) => assign(root, body, is_automatic),
                Err(error) => unparsed.extend(is_automatic.then_some((file.shown.as_str(), error))),
            }
        }
        let may_give = |file: &File| root.variables.keys().any(|name| file.text.contains(&**name));
        let notice = optional.any(may_give).then(|| {
            Draft::new(format!(
                "Only the nearest {MAX_OPTIONAL_FILES} tfvars files are read, which is the limit, \
                 so a value may come from another file than the one named."
            ))
        });
        (unparsed, notice)
    }
}

impl File<'_> {
    fn parsed(&self) -> &Result<Body, SyntaxError> {
        self.parsed.get_or_init(|| parse(&self.shown, self.text))
    }
}

/// The nearest module around a file's folder that has variables. The file is for that one, or for
/// one within it, since environments beside each other often have the same values.
pub fn owner<'t>(folder: &str, texts: impl Fn(&str) -> Option<&'t Texts<'t>>) -> Option<String> {
    let mut around = successors(Some(folder), |it| (!it.is_empty()).then(|| names::split(it).0));
    let has_variables = |texts: &Texts| texts.values().any(|text| text.contains("variable"));
    around.find(|it| texts(it).is_some_and(has_variables)).map(String::from)
}

pub fn parse(shown: &str, text: &str) -> Result<Body, SyntaxError> {
    let is_json = shown.ends_with(".json");
    let parse = if is_json { json_syntax::parse_values } else { native_syntax::parse_values };
    parse(&Excerpts::new(shown, text))
}

fn assign(root: &mut Module, body: &Body, is_automatic: bool) {
    for (name, argument) in body {
        if let Some(variable) = root.variables.get_mut(name) {
            variable.assigned.push(Assignment { argument: argument.clone(), is_automatic });
        }
    }
}
