//! Picks the folder that is a plan's root module, and says where it falls short.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::assemble::{Assembly, Evidence, Gaps};
use super::folders::Folders;
use super::hcl::MAX_BRACKETS;
use super::layout::is_saved;
use super::syntax::SyntaxError;
use super::tfvars::Tfvars;
use crate::plan::config::Module;
use crate::plan::{Action, ActionReason, Mode, Plan, Tool, module_steps, without_keys};
use crate::prose::Draft;

const MAX_ATTEMPTS: usize = 40;
const MAX_NAMED: usize = 5;
const FALLBACK: &str = " Causes there are deduced from the plan alone.";

/// One folder as the root module, read as one tool would.
struct Attempt<'a> {
    root: &'a str,
    tool: Tool,
    module: Module,
    gaps: Gaps<'a>,
}

/// The configuration with its folder and the tool that it is read as, and the notices about it.
pub fn choose<'a>(
    folders: &'a Folders<'a>,
    tfvars: &'a Tfvars,
    plan: &Plan,
) -> (Option<(Module, &'a str, Tool)>, Vec<Draft>) {
    let evidence = evidence(plan);
    let wanted = root_names(plan, &evidence.declared);
    let attempts = candidates(folders, plan, &wanted).into_iter().map(|(root, tool)| {
        let outline = plan.configuration.as_deref();
        let (module, gaps) = Assembly::run(folders, (root, tool), &evidence, outline);
        Attempt { root, tool, module, gaps }
    });
    let is_named = |root: &str| {
        root.split(['/', '.'])
            .filter(|step| !matches!(*step, "tfplan" | "json"))
            .any(|step| plan.name.split(['/', '.']).any(|part| part == step && part != "plan"))
    };
    let rank = |Attempt { root, gaps, .. }: &Attempt| {
        (gaps.mismatched.len() + gaps.missing.len(), !is_saved(root), !is_named(root))
    };
    let mut equals = attempts.min_set_by_key(rank).into_iter();
    let Some(mut chosen) = equals.next() else {
        let unused =
            "The source files are not used: none of their folders is this plan's root module.";
        return (None, vec![Draft::new(unused)]);
    };
    chosen
        .gaps
        .unparsed
        .extend(tfvars.assign(&mut chosen.module, folders.layout.home(chosen.root)));
    let mut notices = notices(&chosen.gaps);
    if !wanted.is_empty() && equals.any(|other| other.root != chosen.root) {
        let used = Draft::new("Several folders fit this plan equally well, and ")
            .code(folders.layout.shown(chosen.root) + "/");
        notices.push(
            used.words(
                " is used. If that is the wrong one, give only the right one and its modules.",
            ),
        );
    }
    if folders.readers(plan.tool).len() > 1 && !is_saved(chosen.root) {
        notices.extend(guessed_tool(folders, &chosen, &evidence));
    }
    (Some((chosen.module, chosen.root, chosen.tool)), notices)
}

/// The folders that declare the most of the `wanted` blocks.
fn candidates<'a>(
    folders: &'a Folders<'a>,
    plan: &Plan,
    wanted: &BTreeSet<&str>,
) -> Vec<(&'a str, Tool)> {
    let fit = |&(root, tool): &(&str, Tool)| {
        let Module { resources, calls, .. } = &folders.parsed(root, tool).module;
        wanted
            .iter()
            .filter(|&&name| resources.contains_key(name) || calls.contains_key(name))
            .count()
    };
    let fits = |one: &(&str, Tool)| {
        fit(one) > 0 || wanted.is_empty() || !folders.parsed(one.0, one.1).errors.is_empty()
    };
    let all = folders.layout.roots().cartesian_product(folders.readers(plan.tool));
    all.max_set_by_key(fit).into_iter().filter(fits).take(MAX_ATTEMPTS).collect()
}

/// Only OpenTofu reads `a.tofu` in place of `a.tf`.
fn guessed_tool(folders: &Folders, chosen: &Attempt, evidence: &Evidence) -> Option<Draft> {
    let (_, Gaps { shadowing, .. }) =
        Assembly::run(folders, (chosen.root, Tool::OpenTofu), evidence, None);
    let (tool, outcome) = match chosen.tool {
        Tool::OpenTofu => ("OpenTofu, which fits at least as well,", "reads "),
        Tool::Terraform => ("Terraform, which fits better,", "does not read "),
    };
    let start =
        format!("The plan does not say which tool made it. {tool} is assumed: it {outcome}");
    (!shadowing.is_empty()).then(|| {
        some_of(Draft::new(start), &shadowing)
            .then(Draft::marked(" in place of the `.tf` file of that name."))
    })
}

fn notices(gaps: &Gaps) -> Vec<Draft> {
    let unparsed = gaps.unparsed.iter().take(MAX_NAMED).map(|(path, error)| {
        let problem = match error {
            SyntaxError::AtLine(line) => format!(" does not parse, at line {line}."),
            SyntaxError::TooDeep => {
                format!(" nests too deeply to be read (the limit is {MAX_BRACKETS} levels).")
            }
        };
        Draft::default().code(*path).words(problem).words(FALLBACK)
    });
    let missing = (!gaps.missing.is_empty()).then(|| {
        let advice = Draft::marked(
            " Add the module's folder, `.terraform/modules`, or the saved plan file.",
        );
        some_of(Draft::new("The sources lack "), &gaps.missing)
            .words(".")
            .words(FALLBACK)
            .then(advice)
    });
    let mismatched = (!gaps.mismatched.is_empty()).then(|| {
        some_of(Draft::new("The sources do not match the plan in "), &gaps.mismatched)
            .words(": they may have changed since it was made.")
            .words(FALLBACK)
    });
    unparsed.chain(missing).chain(mismatched).collect()
}

fn some_of(start: Draft, names: &BTreeSet<String>) -> Draft {
    let rest =
        (names.len() > MAX_NAMED).then(|| Draft::new(format!("{} more", names.len() - MAX_NAMED)));
    start.list(
        names.iter().take(MAX_NAMED).map(|name| Draft::default().code(name)).chain(rest),
        "and",
    )
}

fn evidence(plan: &Plan) -> Evidence {
    let (mut declared, mut triggered) = (BTreeSet::new(), BTreeSet::new());
    for instance in &plan.instances {
        // Text lists an instance as refreshed even if its change is cut off.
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
    Evidence { declared, triggered }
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
