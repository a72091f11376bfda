//! Finds a plan's `terragrunt.hcl`, and reads which of its inputs come from other units.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::names::split;
use super::native_syntax;
use super::nearness::{Nearness, cache_owner};
use super::syntax::Excerpts;
use crate::plan::config::{Source, join_paths};
use crate::plan::expr::{Expr, Kind};
use crate::plan::{Borrowed, Plan, TerragruntUnit};

const FILE: &str = "terragrunt.hcl";

/// Terragrunt copies the file into its cache too.
pub fn is_unit_file(path: &str) -> bool {
    split(path).1 == FILE && cache_owner(path).is_none()
}

/// The one among `files`, which are by folder, that the plan's unit or path points to.
pub fn unit_of(
    plan: &Plan,
    files: &BTreeMap<String, String>,
    shown: impl Fn(&str) -> String,
) -> Option<TerragruntUnit> {
    let near = files.iter().map(|file| (Nearness::of(plan, file.0), file));
    let nearest = near.filter(|(it, _)| it.is_sign()).max_set_by_key(|(it, _)| *it);
    let (_, (folder, text)) = nearest.into_iter().exactly_one().ok()?;
    let path = shown(&join_paths(folder, FILE));
    let Ok((arguments, blocks)) = native_syntax::file(&Excerpts::new(&path, text)) else {
        return Some(TerragruntUnit {
            folder: folder.clone(),
            borrowed: Vec::new(),
            is_complete: false,
        });
    };
    let declared = blocks.iter().filter(|block| block.kind == "dependency").collect_vec();
    let dependencies = declared.iter().filter_map(|block| {
        let path = relative_path(&block.arguments.get("config_path")?.expr)?;
        Some((block.labels.first()?.as_str(), join_paths(folder, &path)))
    });
    let dependencies: BTreeMap<_, _> = dependencies.collect();
    let mut borrowed = Vec::new();
    for (variable, value) in
        arguments.get("inputs").into_iter().flat_map(|it| assignments(&it.expr))
    {
        value.walk(&mut |part| {
            if let ["dependency", name, "outputs", ref rest @ ..] = part.reference()[..]
                && let Some(unit) = dependencies.get(name)
            {
                let line = part.span.first_line as usize;
                borrowed.push(Borrowed {
                    unit: unit.clone(),
                    output: rest.first().map(|&name| name.into()),
                    variable: variable.clone(),
                    place: Source { file: path.as_str().into(), line, text: String::new() },
                });
            }
        });
    }
    // An included file may declare dependencies, as may one whose path takes running.
    let is_complete = dependencies.len() == declared.len()
        && dependencies.values().all(|unit| borrowed.iter().any(|it| it.unit == *unit))
        && (!declared.is_empty() || blocks.iter().all(|block| block.kind != "include"));
    Some(TerragruntUnit { folder: folder.clone(), borrowed, is_complete })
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
