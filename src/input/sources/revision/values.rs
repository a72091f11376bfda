//! The edits of tfvars files, and which of those files the plan was made with.

use std::collections::BTreeMap;

use compact_str::format_compact;
use itertools::Itertools;

use super::merger::{Choices, Merger, sides};
use super::places::{Places, Unparsed};
use super::tree::is_declared_by;
use crate::input::base::{ChangedFile, Version};
use crate::input::given::decode;
use crate::input::sources::{SourceFile, names, tfvars};
use crate::plan::config::{Assignment, Body, Module, join_paths};
use crate::plan::revision::{Edit, EditId, EditRole};
use crate::plan::{Plan, Value, differences};

/// Weakest first.
pub struct Values(Vec<File>);

struct File {
    paths: Vec<String>,
    bodies: [Body; 2],
    /// It was surely read.
    is_sure: bool,
    first: EditId,
}

impl Values {
    /// Adds what it finds to `edits`. `own` are the edits of the root module.
    pub fn new(
        places: &Places,
        (sources, changed): (&[SourceFile], &[ChangedFile]),
        (plan, root): (&Plan, &Module),
        (edits, own): (&mut Vec<Edit>, std::ops::Range<EditId>),
    ) -> Result<Self, Unparsed> {
        let turn = |file: &File| {
            let (folder, name) = names::split(file.paths.last()?);
            names::automatic_turn(name).filter(|_| folder == places.home)
        };
        let (automatic, optional): (Vec<_>, Vec<_>) =
            read(places, sources, changed)?.into_iter().partition(|file| turn(file).is_some());
        let automatic = automatic.into_iter().map(|file| File { is_sure: true, ..file });
        let mut files = automatic.sorted_by_key(turn).collect_vec();
        let optional = optional.into_iter().filter(|it| !places.is_anothers(&it.paths[0]));
        files.extend(used(optional.collect(), plan, root, &places.home));
        for file in &mut files {
            file.first = edits.len();
            let (_, mut found) = file.merged(Choices::SURVEY);
            for edit in found.iter_mut().filter(|edit| edit.path.is_empty()) {
                if is_declared_by(&edits[own.clone()], edit.block.trim_start_matches("var."), edit)
                {
                    edit.role = EditRole::Declares;
                }
            }
            edits.extend(found);
        }
        Ok(Self(files))
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.0.iter().flat_map(|file| &file.paths)
    }

    pub fn assign(&self, root: &mut Module, choices: Choices) {
        for file in &self.0 {
            for (name, argument) in file.merged(choices).0 {
                let assigned = root.variables.get_mut(&name).map(|variable| &mut variable.assigned);
                let assignment = Assignment { argument, is_automatic: file.is_sure };
                assigned.into_iter().for_each(|all| all.push(assignment.clone()));
            }
        }
    }
}

impl File {
    fn merged(&self, choices: Choices) -> (Body, Vec<Edit>) {
        let mut merger = Merger::new(choices, self.first, "".into());
        let [old, new] = &self.bodies;
        let pairs = old.iter().merge_join_by(new, |a, b| a.0.cmp(b.0)).map(sides);
        let body = pairs.filter_map(|pair| {
            let name = pair[0].or(pair[1])?.0;
            merger.block = format_compact!("var.{name}");
            Some((name.clone(), merger.argument(pair.map(|side| side.map(|it| it.1)))?))
        });
        (body.collect(), merger.found)
    }
}

fn read(
    places: &Places,
    sources: &[SourceFile],
    changed: &[ChangedFile],
) -> Result<Vec<File>, Unparsed> {
    let file = |paths, bodies| File { paths, bodies, is_sure: false, first: 0 };
    let mut files = BTreeMap::new();
    for source in sources.iter().filter(|source| names::is_tfvars_path(&source.path)) {
        let path = places.layout.shown(&join_paths("", &source.path));
        if let Ok(body) = tfvars::parse(&path, &source.text) {
            files.insert(path.clone(), file(vec![path], [body.clone(), body]));
        }
    }
    let is_values = |it: &Version| names::is_tfvars_path(&it.path) && it.bytes.is_some();
    for ChangedFile { old, new } in changed {
        let versions = [old, new].map(|side| side.as_ref().filter(|it| is_values(it)));
        let paths = versions.iter().flatten().map(|version| places.shown(version)).collect_vec();
        let Some(path) = paths.last().cloned() else { continue };
        let [old, new] =
            versions.map(|side| match side.and_then(|it| Some((it, it.bytes.as_ref()?))) {
                Some((version, bytes)) => tfvars::parse(&places.shown(version), &decode(bytes)),
                None => Ok(Body::new()),
            });
        match old.and_then(|old| Ok([old, new?])) {
            Ok(bodies) => _ = files.insert(path, file(paths, bodies)),
            Err(_) if names::split(&path).0 == places.home => return Err(Unparsed(path)),
            Err(_) => {}
        }
    }
    Ok(files.into_values().collect())
}

/// Of the files that only a `-var-file` can name, those that give the plan's values. Text shows no
/// values, so there each stays possible, unless it is for another root module.
fn used(files: Vec<File>, plan: &Plan, root: &Module, home: &str) -> Vec<File> {
    let is_declared = |name: &str| root.variables.contains_key(name);
    if plan.variables.is_empty() {
        let is_ours = |file: &File| {
            let (folder, name) = names::split(&file.paths[0]);
            let is_anothers = folder != home && names::automatic_turn(name).is_some();
            !is_anothers && file.bodies.iter().flat_map(Body::keys).any(|name| is_declared(name))
        };
        return files.into_iter().filter(is_ours).collect();
    }
    let split = |file: &File| -> (Vec<String>, Vec<String>) {
        let given = file.bodies[1].iter().filter(|(name, _)| is_declared(name));
        given.map(|(name, _)| name.to_string()).partition(|name| {
            let values =
                file.bodies[1][name.as_str()].expr.constant().zip(plan.variables.get(name));
            values.is_some_and(|(given, planned)| is_alike(&given, planned))
        })
    };
    let splits = files.iter().map(split).collect_vec();
    let is_overridden = |name: &String| splits.iter().any(|(fitting, _)| fitting.contains(name));
    let is_used = |(fitting, others): &(Vec<String>, Vec<String>)| {
        let unexplained = others.iter().filter(|name| !is_overridden(name)).count();
        fitting.len() > unexplained
            && (others.is_empty() || fitting.iter().any(|it| is_only_in(it, &splits)))
    };
    let used = files.into_iter().zip(&splits).filter(|(_, split)| is_used(split));
    let used = used.sorted_by_key(|(_, (_, others))| std::cmp::Reverse(others.len()));
    used.map(|(file, _)| File { is_sure: true, ..file }).collect()
}

/// Whether no file that fits entirely gives this variable as well.
fn is_only_in(name: &String, splits: &[(Vec<String>, Vec<String>)]) -> bool {
    !splits.iter().any(|(fitting, others)| others.is_empty() && fitting.contains(name))
}

/// A plan may have a value converted to its variable's type, with defaults filled in.
fn is_alike(given: &Value, planned: &Value) -> bool {
    differences(given, planned, &[])
        .iter()
        .all(|one| one.old_text() == one.new_text() || one.before.is_null() && !one.resizes)
}
