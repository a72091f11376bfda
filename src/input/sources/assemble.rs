//! Builds one plan's configuration from folders, with the plan's own outline wherever they fail it.

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;

use super::folders::{Folders, is_saved};
use super::mismatch::{block_differs, expression_differs};
use super::nesting::MAX_BRACKETS;
use super::syntax::SyntaxError;
use crate::plan::config::{Call, Module};
use crate::plan::{Action, ActionReason, Mode, Plan, module_steps, without_keys};
use crate::prose::Draft;

/// Modules that call each other twice over would otherwise expand without end.
const MAX_CALLS: usize = 50_000;
const MAX_CALL_DEPTH: usize = 32;
const MAX_NAMED: usize = 5;
const FALLBACK: &str = " Causes there are deduced from the plan alone.";

pub struct Assembly<'a, 'f> {
    folders: &'a Folders<'f>,
    root: &'a str,
    calls_left: usize,
    /// What the plan shows to be declared, as addresses without keys.
    declared: &'a BTreeSet<String>,
    /// Those of them that a trigger replaces.
    triggered: &'a BTreeSet<String>,
    unparsed: BTreeSet<(&'a str, Option<usize>)>,
    missing: BTreeSet<String>,
    mismatched: BTreeSet<String>,
}

impl<'a, 'f> Assembly<'a, 'f> {
    pub fn run(folders: &Folders, plan: &Plan) -> (Option<Module>, Vec<Draft>) {
        let (declared, triggered) = declared_blocks(plan);
        let wanted = root_names(plan, &declared);
        let fit = |path: &str| {
            let module = &folders.parsed(path).module;
            wanted
                .iter()
                .filter(|name| {
                    module.resources.contains_key(**name) || module.calls.contains_key(**name)
                })
                .count()
        };
        let best = folders.roots().max_set_by_key(|path| fit(path));
        let fits = |path: &&str| {
            fit(path) > 0 || wanted.is_empty() || !folders.parsed(path).errors.is_empty()
        };
        let attempts = best.into_iter().filter(fits).take(MAX_NAMED * 4).map(|root| {
            let mut assembly = Assembly {
                folders,
                root,
                calls_left: MAX_CALLS,
                declared: &declared,
                triggered: &triggered,
                unparsed: BTreeSet::new(),
                missing: BTreeSet::new(),
                mismatched: BTreeSet::new(),
            };
            (assembly.module(root, &mut Vec::new(), plan.configuration.as_deref()), assembly)
        });
        let is_named = |root: &str| {
            root.split('/')
                .any(|step| plan.name.split(['/', '.']).any(|part| part == step && part != "plan"))
        };
        let rank = |(_, one): &(Module, Assembly)| {
            (one.mismatched.len() + one.missing.len(), !is_saved(one.root), !is_named(one.root))
        };
        let mut equals = attempts.min_set_by_key(rank).into_iter();
        let Some((module, chosen)) = equals.next() else {
            return (
                None,
                vec![Draft::new(
                    "The source files are not used: none of their folders is this plan's root module.",
                )],
            );
        };
        let mut notices = chosen.notices();
        if equals.next().is_some() && !wanted.is_empty() {
            let used = Draft::new("Several folders fit this plan equally well, and ")
                .code(folders.shown(chosen.root) + "/");
            notices.push(used.words(
                " is used. If that is the wrong one, give only the right one and its modules.",
            ));
        }
        (Some(module), notices)
    }

    /// `calls` are the names of the module calls that lead here.
    fn module(
        &mut self,
        folder: &'a str,
        calls: &mut Vec<String>,
        outline: Option<&Module>,
    ) -> Module {
        let parsed = self.folders.parsed(folder);
        self.unparsed.extend(parsed.errors.iter().map(|(path, error)| match error {
            SyntaxError::AtLine(line) => (path.as_str(), Some(*line)),
            SyntaxError::TooDeep => (path.as_str(), None),
        }));
        let prefix: String = calls.iter().flat_map(|name| ["module.", name, "."]).collect();
        let mut module = parsed.module.clone();
        for (name, call) in &mut module.calls {
            let outlined = outline.and_then(|outline| outline.calls.get(name)?.module.as_ref());
            calls.push(name.to_string());
            let inner = self.folders.locate(self.root, &calls.join("."), folder, &call.origin);
            call.module =
                match inner.filter(|_| self.calls_left > 0 && calls.len() <= MAX_CALL_DEPTH) {
                    Some(inner) => {
                        self.calls_left -= 1;
                        Some(Rc::new(self.module(inner, calls, outlined.map(Rc::as_ref))))
                    }
                    None => {
                        self.missing.insert(format!("{prefix}module.{name}"));
                        outlined.cloned()
                    }
                };
            calls.pop();
        }
        let mut mismatched = self.drop_contradicted(&mut module, &prefix);
        mismatched.extend(
            outline.into_iter().flat_map(|outline| fill_from_outline(&mut module, outline)),
        );
        // A file that does not parse accounts for what is missing, and has its own notice.
        if parsed.errors.is_empty() {
            self.mismatched.extend(mismatched.into_iter().map(|name| format!("{prefix}{name}")));
        }
        module
    }

    /// The blocks that the plan's changes contradict, which is the only check that a text plan allows.
    fn drop_contradicted(&self, module: &mut Module, prefix: &str) -> Vec<String> {
        let inside = self
            .declared
            .range(prefix.to_owned()..)
            .map_while(|address| Some((address, address.strip_prefix(prefix)?)));
        let contradicted = inside.filter(|(address, block)| {
            match (module_steps(block).next(), module.resources.get(*block)) {
                (Some(step), _) => !module.calls.contains_key(step.name),
                (None, None) => true,
                (None, Some(resource)) => {
                    self.triggered.contains(*address)
                        && resource.lifecycle.iter().all(|lifecycle| lifecycle.triggers.is_empty())
                }
            }
        });
        let blocks = contradicted
            .map(|(_, block)| {
                module_steps(block).next().map_or(block, |step| step.address).to_owned()
            })
            .collect_vec();
        blocks.iter().for_each(|block| _ = module.resources.remove(block.as_str()));
        blocks
    }

    fn notices(&self) -> Vec<Draft> {
        let unparsed = self.unparsed.iter().take(MAX_NAMED).map(|(path, line)| {
            let problem = line.map_or(
                format!(" nests too deeply to be read (the limit is {MAX_BRACKETS} levels)."),
                |line| format!(" does not parse, at line {line}."),
            );
            Draft::default().code(*path).words(problem).words(FALLBACK)
        });
        let missing = (!self.missing.is_empty()).then(|| {
            let advice = Draft::marked(
                " Add the module's folder, `.terraform/modules`, or the saved plan file.",
            );
            some_of(Draft::new("The sources lack "), &self.missing)
                .words(".")
                .words(FALLBACK)
                .then(advice)
        });
        let mismatched = (!self.mismatched.is_empty()).then(|| {
            some_of(Draft::new("The sources do not match the plan in "), &self.mismatched)
                .words(": they may have changed since it was made.")
                .words(FALLBACK)
        });
        unparsed.chain(missing).chain(mismatched).collect()
    }
}

fn some_of(start: Draft, names: &BTreeSet<String>) -> Draft {
    let rest =
        (names.len() > MAX_NAMED).then(|| Draft::new(format!("{} more", names.len() - MAX_NAMED)));
    start.list(
        names.iter().take(MAX_NAMED).map(|name| Draft::default().code(name)).chain(rest),
        "and",
    )
}

/// The blocks that the plan's instances show to be in the configuration, and those that have triggers.
fn declared_blocks(plan: &Plan) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut declared, mut triggered) = (BTreeSet::new(), BTreeSet::new());
    for instance in &plan.instances {
        // Text lists an instance as refreshed under the address that it had before any move.
        let is_declared = matches!(
            instance.action(),
            Action::Create | Action::Update | Action::Replace(_) | Action::Read
        );
        if is_declared && instance.address.mode != Mode::Ephemeral {
            let block = without_keys(instance.address.resource()).into_owned();
            triggered
                .extend((instance.reason == Some(ActionReason::Triggered)).then(|| block.clone()));
            declared.insert(block);
        }
    }
    (declared, triggered)
}

/// The resources and module calls that the plan's root module is known to have.
fn root_names<'p>(plan: &'p Plan, declared: &'p BTreeSet<String>) -> BTreeSet<&'p str> {
    let outlined =
        plan.configuration.iter().flat_map(|root| root.resources.keys().chain(root.calls.keys()));
    let seen = declared
        .iter()
        .map(|block| module_steps(block).next().map_or(block.as_str(), |step| step.name));
    outlined.map(|name| name.as_str()).chain(seen).collect()
}

/// Takes from the outline what the sources lack or have otherwise, and returns the names of that.
fn fill_from_outline(module: &mut Module, outline: &Module) -> Vec<String> {
    let mut mismatched = Vec::new();
    for (name, outlined) in
        outline.resources.iter().filter(|(name, _)| !name.starts_with("ephemeral."))
    {
        let own = module.resources.get(name);
        if own.is_none_or(|own| {
            block_differs((&own.arguments, &own.meta), (&outlined.arguments, &outlined.meta))
        }) {
            module.resources.insert(name.clone(), outlined.clone());
            mismatched.push(name.to_string());
        }
    }
    for (name, outlined) in &outline.calls {
        let own = module.calls.get(name);
        if own.is_none_or(|own| {
            block_differs((&own.arguments, &own.meta), (&outlined.arguments, &outlined.meta))
        }) {
            let inner = own.and_then(|own| own.module.clone()).or(outlined.module.clone());
            module.calls.insert(name.clone(), Call { module: inner, ..outlined.clone() });
            mismatched.push(format!("module.{name}"));
        }
    }
    for (name, outlined) in &outline.outputs {
        if module.outputs.get(name).is_none_or(|own| expression_differs(&own.expr, &outlined.expr))
        {
            module.outputs.insert(name.clone(), outlined.clone());
            mismatched.push(format!("output.{name}"));
        }
    }
    for (name, outlined) in &outline.variables {
        module.variables.entry(name.clone()).or_insert_with(|| outlined.clone()).sensitive |=
            outlined.sensitive;
    }
    mismatched
}
