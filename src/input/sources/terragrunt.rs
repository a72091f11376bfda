//! Finds a plan's `terragrunt.hcl`, and reads which of its inputs come from other units.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::excerpts::Excerpts;
use super::layout::Layout;
use super::names::split;
use super::native_syntax;
use super::nearness::{Nearness, cache_owner};
use super::syntax::SourceBlock;
use crate::plan::config::{Source, join_paths};
use crate::plan::expr::{Expr, Kind};
use crate::plan::{Borrowed, Plan, TerragruntUnit};

const FILE: &str = "terragrunt.hcl";

/// Terragrunt copies the file into its cache too.
pub fn is_unit_file(path: &str) -> bool {
    split(path).1 == FILE && cache_owner(path).is_none()
}

/// The folders of the given units: those with the file, and those with a cache.
pub struct Units<'a> {
    files: &'a BTreeMap<String, String>,
    folders: BTreeSet<&'a str>,
    /// Those that are some plan's.
    taken: BTreeSet<&'a str>,
}

impl<'a> Units<'a> {
    pub fn new(files: &'a BTreeMap<String, String>, layout: &'a Layout) -> Self {
        let cached = layout.roots().filter_map(cache_owner);
        let folders = files.keys().map(String::as_str).chain(cached).collect();
        Self { files, folders, taken: BTreeSet::new() }
    }

    /// Gives each plan the unit that its name or path points to, unless another plan is nearer.
    pub fn assign(&mut self, plans: &mut [&mut Plan], layout: &Layout) {
        let nearest = plans.iter().map(|plan| self.nearest(plan)).collect_vec();
        let best = nearest.iter().flatten().copied().into_grouping_map().max();
        for (plan, nearest) in plans.iter_mut().zip(nearest) {
            let folder = nearest.filter(|(folder, it)| best[folder] == *it).map(|(it, _)| it);
            self.taken.extend(folder);
            plan.terragrunt = folder.map(|folder| {
                let path = layout.shown(&join_paths(folder, FILE));
                let read = self.files.get(folder).and_then(|text| read(folder, &path, text));
                let (borrowed, is_complete) = read.unwrap_or_default();
                TerragruntUnit { folder: folder.into(), borrowed, is_complete }
            });
        }
    }

    /// Whether `root` is the folder or the cache of another unit than the plan's.
    pub fn is_anothers(&self, root: &str, plan: &Plan) -> bool {
        let owner = cache_owner(root).unwrap_or(root);
        self.folders.contains(owner)
            && match &plan.terragrunt {
                Some(own) => own.folder != owner,
                None => self.taken.contains(owner) || plan.unit.is_some() && !owner.is_empty(),
            }
    }

    fn nearest(&self, plan: &Plan) -> Option<(&'a str, Nearness)> {
        let near = self.folders.iter().map(|&folder| (folder, Nearness::of(plan, folder)));
        let nearest = near.filter(|(_, it)| it.is_sign(plan)).max_set_by_key(|(_, it)| *it);
        nearest.into_iter().exactly_one().ok()
    }
}

/// What a unit borrows, and whether that is all.
fn read(folder: &str, path: &str, text: &str) -> Option<(Vec<Borrowed>, bool)> {
    let (arguments, blocks) = native_syntax::file(&Excerpts::new(path, text)).ok()?;
    let is_mocked = |it: &SourceBlock| {
        it.flag("skip_outputs") == Some(true) || it.flag("enabled") == Some(false)
    };
    let (mocked, declared): (Vec<_>, Vec<_>) =
        blocks.iter().filter(|block| block.kind == "dependency").partition(|it| is_mocked(it));
    let dependencies = declared.iter().filter_map(|block| {
        let path = relative_path(&block.arguments.get("config_path")?.expr)?;
        Some((block.labels.first()?.as_str(), join_paths(folder, &path)))
    });
    let dependencies: BTreeMap<_, _> = dependencies.collect();
    let mut borrowed = Vec::new();
    let inputs = arguments.get("inputs").map(|it| assignments(&it.expr)).unwrap_or_default();
    for (position, (variable, value)) in inputs.iter().enumerate() {
        value.walk(&mut |part| {
            if let ["dependency", name, "outputs", ref rest @ ..] = part.reference()[..]
                && let Some(unit) = dependencies.get(name)
            {
                let line = part.span.first_line as usize;
                borrowed.push(Borrowed {
                    unit: unit.clone(),
                    output: rest.first().map(|&name| name.into()),
                    variable: variable.clone(),
                    overridden: inputs[position + 1..].iter().flat_map(|it| it.0.clone()).collect(),
                    place: Source { file: path.into(), line, text: String::new() },
                });
            }
        });
    }
    // An included file may declare dependencies, as may one whose path takes running.
    let is_complete = dependencies.len() == declared.len()
        && dependencies.values().all(|unit| borrowed.iter().any(|it| it.unit == *unit))
        && (declared.len() + mocked.len() > 0
            || blocks.iter().all(|block| block.kind != "include"));
    Some((borrowed, is_complete))
}

/// `"../vpc"`, or `"${get_terragrunt_dir()}/../vpc"`.
fn relative_path(expr: &Expr) -> Option<String> {
    let written = match &expr.kind {
        Kind::Template(parts) => match &parts[..] {
            [Expr { kind: Kind::Call { name, .. }, .. }, rest] if name == "get_terragrunt_dir" => {
                rest
            }
            _ => return None,
        },
        _ => expr,
    };
    Some(written.constant()?.as_str()?.into())
}

/// Each variable with its value. One without a name stands for a whole map of them.
fn assignments(inputs: &Expr) -> Vec<(Option<String>, &Expr)> {
    let name = |key: &Expr| Some(key.constant()?.as_str()?.to_owned());
    match &inputs.kind {
        Kind::Object(members) => {
            members.iter().filter_map(|(key, value)| Some((Some(name(key)?), value))).collect()
        }
        Kind::Call { name, arguments, .. } if name == "merge" => {
            arguments.iter().flat_map(assignments).collect()
        }
        _ => vec![(None, inputs)],
    }
}
