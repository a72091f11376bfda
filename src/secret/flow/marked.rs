//! The places in a configuration that give the attributes that a plan marks.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Ingredients;
use super::declared::of_variable;
use super::demand::{Demand, Grip, Select};
use super::scopes::{self, Scopes};
use crate::plan::config::{Body, Module, Resource};
use crate::plan::{Instance, Plan, Value};
use crate::secret::context::Context;

/// Also notes, in `flow`, the old values that have no new one.
pub fn demands<'p>(
    scopes: &Scopes<'p>,
    plan: &'p Plan,
    flow: &mut Ingredients<'p>,
) -> Vec<Demand<'p>> {
    let (mut demands, mut seen) = (Vec::new(), FxHashSet::default());
    let mut readers = FxHashMap::default();
    let has_secrets = |module: &Module| module.variables.values().any(|one| one.sensitive);
    let is_any_declared = scopes.modules.iter().copied().any(has_secrets);
    for Instance { address, change, .. } in &plan.instances {
        let is_marked = plan.any_sources().is_some() && change.may_be_sensitive();
        let may_have_former = is_any_declared && change.after.is_some();
        let Some((module, Resource { arguments: body, .. })) =
            (is_marked || may_have_former).then(|| scopes.root.declaration(address)).flatten()
        else {
            continue;
        };
        for (name, argument) in body.iter().filter(|_| is_marked) {
            let mut paths = Vec::new();
            for side in [change.before.get(), change.after()] {
                marks(side.attribute(name), &mut Vec::new(), &mut paths);
            }
            let expr = &argument.expr;
            for path in
                paths.into_iter().filter(|path| seen.insert((expr as *const _, path.clone())))
            {
                let is_explained = scopes::reads(module, expr, |names| is_secret(module, names));
                let grip = if is_explained { Grip::Bystander } else { Grip::Part };
                demands.push(Demand { path, ..Demand::new(module, expr, Context::Whole, grip) });
            }
        }
        let names =
            readers.entry(body as *const Body).or_insert_with(|| secret_readers(module, body));
        for name in names.iter() {
            let after = change.after().attribute(name);
            if after.is_null() || after.has_unknown() {
                flow.former.push(change.before.get().attribute(name));
            }
        }
    }
    demands
}

/// Whether a reference is to a sensitive variable, or to such as `random_password.db.result`.
fn is_secret(module: &Module, names: &[&str]) -> bool {
    match names {
        ["var", name, ..] => of_variable(module, name) == Context::Whole,
        [.., last] if Context::of_name(last).is_telling() => true,
        ["data", kind, _, attribute, ..] | [kind, _, attribute, ..] => {
            Context::of_type(kind).under(attribute).is_telling()
        }
        _ => false,
    }
}

fn secret_readers<'p>(module: &Module, body: &'p Body) -> Vec<&'p str> {
    let reads_secret = |expr| scopes::reads(module, expr, |names| is_secret(module, names));
    let readers = body.iter().filter(|(_, one)| reads_secret(&one.expr));
    readers.map(|(name, _)| name.as_str()).collect()
}

fn marks(value: &Value, path: &mut Vec<Select>, found: &mut Vec<Vec<Select>>) {
    let mut descend = |step: Select, part: &Value| {
        path.push(step);
        marks(part, path, found);
        path.pop();
    };
    match value {
        Value::Sensitive(_) => found.push(path.clone()),
        Value::List(items) => items.iter().for_each(|item| descend(Select::AnyElement, item)),
        Value::Object(members) => {
            members.iter().for_each(|(name, member)| descend(Select::Member(name.into()), member));
        }
        _ => {}
    }
}
