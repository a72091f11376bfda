//! Reads plans as they are printed for people, from a terminal, a log or a comment.

mod body;
mod diagnostic;
mod fragment;
mod header;
mod instance;
mod landmark;
mod line;
mod resource;
mod runs;
mod scanner;
mod sides;
mod strings;

use super::log;
use super::refusal::{Refusal, check_plan_count};
use super::run::{Run, RunCounts};
use crate::prose::Draft;
use scanner::Scanner;

/// How many hidden elements get a place of their own, however many the text claims.
const MAX_HIDDEN_PLACES: usize = 1_000_000;

/// Gathers the runs of a text's units.
pub struct TextReader {
    runs: Vec<Run>,
    /// Why what looked like a plan is none.
    miss: Option<Refusal>,
    spare_places: usize,
}

impl Default for TextReader {
    fn default() -> Self {
        Self { runs: Vec::new(), miss: None, spare_places: MAX_HIDDEN_PLACES }
    }
}

impl TextReader {
    pub fn read(&mut self, unit: &str, text: &str) -> Result<(), Refusal> {
        let lines: Vec<_> = text.lines().map(log::shown).collect();
        let mut scanned = Scanner::new(unit, &lines, &mut self.spare_places).scan()?;
        for run in scanned.runs.iter_mut().filter(|run| run.damaged > 0 && self.spare_places == 0) {
            run.plan.notices.push(Draft::new(format!(
                "The text hides more than the limit of {} million unchanged elements and blocks, \
                 so some lists are shown shorter than they are.",
                MAX_HIDDEN_PLACES / 1_000_000
            )));
        }
        self.miss = self.miss.or(scanned.miss);
        self.runs.extend(scanned.runs);
        check_plan_count(self.runs.len())
    }

    /// Every run, named by its unit or project if it has one.
    pub fn finish(mut self, has_other_forms: bool) -> Result<Vec<Run>, Refusal> {
        self.runs.retain(|run| !(has_other_forms && run.is_remnant));
        drop_repetitions(&mut self.runs);
        match self.miss {
            Some(Refusal::SummaryOnly) if has_other_forms => Ok(self.runs),
            Some(refusal) if self.runs.iter().all(|run| run.is_remnant) => Err(refusal),
            _ => Ok(self.runs),
        }
    }
}

/// Terragrunt ends by repeating its units' errors, bots repeat a summary or give the sum of all,
/// and people quote a line of the plan that they ask about.
fn drop_repetitions(runs: &mut Vec<Run>) {
    let plans = || runs.iter().filter(|run| !run.is_remnant);
    let has_plans = plans().next().is_some();
    let has_units = runs.iter().any(|run| !run.plan.name.is_empty());
    let mut summaries: Vec<_> = plans().filter_map(|run| run.stated).collect();
    summaries.extend(summaries.iter().copied().reduce(RunCounts::plus));
    runs.retain(|Run { plan, stated, is_remnant, .. }| match stated {
        Some(stated) => !is_remnant || summaries.iter().all(|it| it.tally != stated.tally),
        None if *is_remnant => !has_plans,
        None => {
            let only_complains = plan.instances.is_empty() && !plan.diagnostics.is_empty();
            !(has_units && plan.name.is_empty() && only_complains)
        }
    });
}
