//! Picks the folder that is a plan's root module, and says where it falls short.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::Surroundings;
use super::assemble::{Assembly, Gaps, MAX_CALL_DEPTH, MAX_CALLS, PlannedBlocks};
use super::folders::Folders;
use super::hcl::{MAX_BRACKETS, MAX_OPERATORS};
use super::layout::{Layout, is_saved, saved_root};
use super::nearness::Nearness;
use super::syntax::SyntaxError;
use super::terragrunt::Units;
use super::tfvars::Tfvars;
use crate::plan::config::Module;
use crate::plan::{Action, ActionReason, Mode, Plan, Tool, module_steps, without_keys};
use crate::prose::{Draft, counted};

/// Of the folders that declare as much of a plan, so many of the nearest are assembled.
const MAX_ATTEMPTS: usize = 40;
const MAX_NAMED: usize = 5;
const FALLBACK: &str = " Causes there are deduced from the plan alone.";

/// How badly sources fit a plan. Best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misfit {
    /// They are those of its own saved plan.
    None,
    /// They lack this many blocks and modules, which may just not have been given.
    Lacking(usize),
    /// This many blocks differ, so they are of another version, and any other line may differ too.
    Differing(usize),
    Unrelated,
}

impl Misfit {
    pub fn is_usable(self) -> bool {
        matches!(self, Misfit::None | Misfit::Lacking(_))
    }

    /// Whether they are some version of the plan's configuration.
    pub fn is_related(self) -> bool {
        self != Misfit::Unrelated
    }
}

/// One folder as the root module, read as one tool would.
pub struct Attempt<'a> {
    pub root: &'a str,
    pub tool: Tool,
    pub module: Module,
    gaps: Gaps<'a>,
    is_own_saved: bool,
    /// How near the first folder past [`MAX_ATTEMPTS`] is.
    untried: Option<Nearness>,
}

impl Attempt<'_> {
    pub fn misfit(&self) -> Misfit {
        let Gaps { missing, unfollowed, absent, differing, .. } = &self.gaps;
        match differing.len() {
            _ if self.is_own_saved => Misfit::None,
            0 => Misfit::Lacking(missing.len() + unfollowed.len() + absent.len()),
            count => Misfit::Differing(count + absent.len()),
        }
    }
}

/// The folders that declare the most of a plan's root module. `saved` are the paths of the saved
/// plans that are no other plan's sources.
pub fn attempts<'a>(
    folders: &'a Folders<'a>,
    surroundings: &Surroundings,
    plan: &Plan,
    (saved, units): (&[&str], &Units),
) -> Vec<Attempt<'a>> {
    if folders.layout.modules.is_empty() {
        return Vec::new();
    }
    let planned_blocks = PlannedBlocks {
        has_whole_folders: !surroundings.folders.is_empty(),
        ..planned_blocks(plan)
    };
    let wanted = root_names(plan, &planned_blocks.declared);
    let own = plan
        .saved_as
        .as_deref()
        .map(saved_root)
        .filter(|it| folders.layout.modules.contains_key(it));
    let may_be_its = |root: &&str| match &own {
        Some(own) => root == own,
        None if is_saved(root) => saved.iter().all(|path| saved_root(path) != *root),
        None => !units.is_anothers(root, plan),
    };
    let fit = |&(root, tool): &(&str, Tool)| {
        let Module { resources, calls, .. } = &folders.parsed(root, tool).module;
        wanted.iter().filter(|&&it| resources.contains_key(it) || calls.contains_key(it)).count()
    };
    let fits = |one: &(&str, Tool)| {
        fit(one) > 0 || wanted.is_empty() || !folders.parsed(one.0, one.1).errors.is_empty()
    };
    let all =
        folders.layout.roots().filter(may_be_its).cartesian_product(folders.readers(plan.tool));
    let best = all.max_set_by_key(fit).into_iter().filter(fits);
    let best = best.sorted_by_key(|&(root, _)| Reverse(Nearness::of(plan, root)));
    let untried = best.as_slice().get(MAX_ATTEMPTS).map(|(root, _)| Nearness::of(plan, root));
    let attempt = |(root, tool)| {
        let outline = plan.configuration.as_deref();
        let (module, gaps) = Assembly::run(folders, (root, tool), &planned_blocks, outline);
        Attempt { root, tool, module, gaps, is_own_saved: own.is_some(), untried }
    };
    best.take(MAX_ATTEMPTS).map(attempt).collect()
}

/// The best attempt, and the notices about it. `recency` is greater for a folder that was given
/// for this plan later.
pub fn choose<'a>(
    attempts: Vec<Attempt<'a>>,
    folders: &'a Folders<'a>,
    tfvars: &'a Tfvars,
    plan: &Plan,
    recency: impl Fn(&str) -> Option<usize>,
) -> Option<(Attempt<'a>, Vec<Draft>)> {
    let rank = |it: &Attempt| {
        (it.misfit(), !is_saved(it.root), Reverse((Nearness::of(plan, it.root), recency(it.root))))
    };
    let mut equals = attempts.into_iter().min_set_by_key(rank).into_iter();
    let mut chosen = equals.next()?;
    let home = folders.layout.home(chosen.root);
    let (unparsed, unread) = tfvars.assign(&mut chosen.module, home);
    chosen.gaps.unparsed.extend(unparsed);
    let untried = untried_notice(&chosen, plan);
    if !chosen.misfit().is_usable() {
        let start = Draft::new("The sources are not used: they do not match the plan in ");
        let notice = some_of(start, &chosen.gaps.differing)
            .words(", so it was made from others. Causes are deduced from the plan alone.");
        return Some((chosen, [notice].into_iter().chain(untried).collect()));
    }
    let mut notices = notices(&chosen.gaps);
    notices.extend(unread.into_iter().chain(untried));
    let has_blocks = !plan.instances.is_empty();
    if has_blocks && equals.any(|other| other.root != chosen.root) {
        let used = Draft::new("Several folders fit this plan equally well, and ")
            .code(folders.layout.shown(chosen.root) + "/");
        notices.push(
            used.words(
                " is used. If that is the wrong one, give only the right one and its modules.",
            ),
        );
    }
    if folders.readers(plan.tool).len() > 1 && !is_saved(chosen.root) {
        notices.extend(guessed_tool(folders, &chosen, &planned_blocks(plan)));
    }
    Some((chosen, notices))
}

/// Unless no folder that was left untried could have won, or tied.
fn untried_notice(chosen: &Attempt, plan: &Plan) -> Option<Draft> {
    let may_win =
        chosen.untried? == Nearness::of(plan, chosen.root) || chosen.misfit() > Misfit::Lacking(0);
    (may_win && !plan.instances.is_empty()).then(|| {
        Draft::new(format!(
            "More than the limit of {MAX_ATTEMPTS} folders declare this plan's resources, so its \
             own may not have been tried. Give only the right one and its modules."
        ))
    })
}

/// For a plan that no folder fits, unless all belong to other saved plans.
pub fn unused(layout: &Layout, saved: &[&str]) -> Option<Draft> {
    let is_free = |root: &str| saved.iter().all(|path| saved_root(path) != root);
    let unused = "The source files are not used: none of their folders is this plan's root module.";
    layout.roots().any(is_free).then(|| Draft::new(unused))
}

/// Only OpenTofu reads `a.tofu` in place of `a.tf`.
fn guessed_tool(
    folders: &Folders,
    chosen: &Attempt,
    planned_blocks: &PlannedBlocks,
) -> Option<Draft> {
    let (_, Gaps { shadowing, .. }) =
        Assembly::run(folders, (chosen.root, Tool::OpenTofu), planned_blocks, None);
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
                format!(
                    " nests too deeply to be read (the limit is {MAX_BRACKETS} levels, or \
                     {MAX_OPERATORS} operators in one expression)."
                )
            }
        };
        Draft::default().code(*path).words(problem).words(FALLBACK)
    });
    let unnamed = gaps.unparsed.len().saturating_sub(MAX_NAMED);
    let unnamed = (unnamed > 0)
        .then(|| Draft::new(format!("The same goes for {}.", counted(unnamed, "file").more())));
    let unfollowed = (!gaps.unfollowed.is_empty()).then(|| {
        let start = format!(
            "Modules call each other past the limit of {MAX_CALLS} calls or {MAX_CALL_DEPTH} \
             levels, so the sources are not read for "
        );
        some_of(Draft::new(start), &gaps.unfollowed).words(".").words(FALLBACK)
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
    let unmatched = gaps.absent.union(&gaps.differing).cloned().collect::<BTreeSet<_>>();
    let unmatched = (!unmatched.is_empty()).then(|| {
        some_of(Draft::new("The sources do not match the plan in "), &unmatched)
            .words(": a file may be missing, or they have changed since it was made.")
            .words(FALLBACK)
    });
    unparsed.chain(unnamed).chain(unfollowed).chain(missing).chain(unmatched).collect()
}

fn some_of(start: Draft, names: &BTreeSet<String>) -> Draft {
    start.list_some(names.iter().map(|name| Draft::default().code(name)), MAX_NAMED)
}

fn planned_blocks(plan: &Plan) -> PlannedBlocks {
    let (mut declared, mut triggered) = (BTreeSet::new(), BTreeSet::new());
    let is_whole_text = plan.configuration.is_none() && plan.is_whole();
    for instance in &plan.instances {
        let is_declared = match instance.action() {
            Action::Create | Action::Update | Action::Replace(_) | Action::Read => true,
            // Text lists an instance as refreshed even if its change is cut off.
            Action::NoOp => is_whole_text,
            _ => false,
        };
        if is_declared && instance.address.mode != Mode::Ephemeral {
            let block = without_keys(instance.address.resource()).into_owned();
            triggered
                .extend((instance.reason == Some(ActionReason::Triggered)).then(|| block.clone()));
            declared.insert(block);
        }
    }
    PlannedBlocks { declared, triggered, has_whole_folders: false }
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
