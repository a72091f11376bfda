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

use super::log;
use super::refusal::{MAX_LINES, Refusal, check_plan_count};
use crate::plan::{Detail, Plan};
use scanner::Scanner;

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
    match nearest_miss {
        Some(refusal) if plans.is_empty() => Err(refusal),
        _ => Ok(plans),
    }
}
