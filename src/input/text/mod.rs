//! Reads plans as they are printed for people, from a terminal, a log or a comment.

mod body;
mod diagnostic;
mod header;
mod landmark;
mod line;
mod resource;
mod scanner;
mod sides;
mod strings;

use itertools::Itertools;

use super::log;
use super::refusal::{MAX_LINES, Refusal, check_plan_count};
use crate::plan::{Action, Detail, Plan};
use crate::prose::Draft;
use scanner::Scanner;

const MAX_UNITS_NAMED: usize = 3;

/// Every run in the text, named by its unit or project if it has one.
pub fn read(text: &str) -> Result<Vec<Plan>, Refusal> {
    let plain = log::plain(text);
    if memchr::memchr_iter(b'\n', plain.as_bytes()).count() > MAX_LINES {
        return Err(Refusal::TooManyLines);
    }
    let (mut plans, mut nearest_miss) = (Vec::new(), None);
    let mut spare_places = 1_000_000;
    for unit in log::units(&plain) {
        let scanned = Scanner::new(&unit, &mut spare_places).scan()?;
        nearest_miss = nearest_miss.or(scanned.miss);
        plans.extend(scanned.runs.into_iter().map(|run| run.into_plan(Detail::ChangesOnly)));
        check_plan_count(plans.len())?;
    }
    // Terragrunt ends by repeating its units' errors, and so do some CI systems.
    let only_complains =
        |plan: &Plan| plan.name.is_empty() && plan.instances.is_empty() && plan.excerpt;
    if plans.iter().any(|plan| !plan.name.is_empty()) {
        plans.retain(|plan| !only_complains(plan));
    }
    warn_of_stale_inputs(&mut plans);
    match nearest_miss {
        Some(refusal) if plans.is_empty() => Err(refusal),
        _ => Ok(plans),
    }
}

/// Units read one another's outputs from the state, so none sees what the others only plan.
fn warn_of_stale_inputs(plans: &mut [Plan]) {
    let changes_outputs = |plan: &&Plan| {
        !plan.name.is_empty() && plan.outputs.iter().any(|one| one.change.action == Action::Update)
    };
    let givers = plans.iter().filter(changes_outputs).map(|plan| plan.name.clone());
    let givers = givers.unique().collect_vec();
    for plan in plans.iter_mut().filter(|plan| !plan.name.is_empty()) {
        let mut others = givers.iter().filter(|name| **name != plan.name);
        let named = others.by_ref().take(MAX_UNITS_NAMED).map(|name| Draft::default().code(name));
        let mut named = named.collect_vec();
        named.extend(others.next().map(|_| Draft::new("others")));
        if !named.is_empty() {
            plan.notices.push(Draft::new("Outputs of ").list(named, "and").words(
                " change. If this plan reads them, it may have seen only their old values, and change more once they are applied.",
            ));
        }
    }
}
