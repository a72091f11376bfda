//! Tells one unit's runs apart, from the order in which their parts come.

use std::mem::take;

use rustc_hash::FxHashSet;

use super::diagnostic::Printed;
use super::header::Header;
use super::landmark::Landmark;
use crate::input::refusal::{Refusal, check_plan_count};
use crate::input::run::{Refreshed, Run, RunCounts, UNNAMED};
use crate::plan::{Action, ApplyEvent, Drift, Instance, RunMode};

/// How far a run has come. Whatever belongs to an earlier stage starts the next run.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Refreshing,
    Drift,
    Changes,
    Summarised,
    Over,
}

#[derive(Default)]
pub struct Scanned {
    pub runs: Vec<Run>,
    /// Why what looked like a plan is none.
    pub miss: Option<Refusal>,
}

#[derive(Default)]
struct Current {
    run: Run,
    stage: Stage,
    /// Something was seen that only a plan has.
    is_plan: bool,
    /// Something was refreshed or read, as before a plan.
    has_begun: bool,
    /// The lines that a plan has before its changes were seen.
    has_opening: bool,
    has_old_changes: bool,
    seen: FxHashSet<(String, Option<String>)>,
}

impl Current {
    fn note(&mut self, refreshed: Option<Refreshed>) {
        self.has_begun = true;
        self.run.refreshed.extend(refreshed);
    }

    /// Beside named changes, the end of a block is of use only if it shows a replacement.
    fn drop_idle_fragment(&mut self) {
        let is_idle =
            |it: &mut Instance| it.address.as_str() == UNNAMED && !it.action().is_replace();
        self.run.damaged += usize::from(self.run.plan.instances.pop_if(is_idle).is_some());
    }
}

#[derive(Default)]
pub struct RunSplitter<'a> {
    unit: &'a str,
    project: Option<&'a str>,
    current: Current,
    /// Data sources read after a plan, which are the next run's unless an apply goes on.
    late_reads: Vec<Option<Refreshed>>,
    /// Some line so far has words that are not a plan's.
    pub has_prose: bool,
    scanned: Scanned,
}

impl<'a> RunSplitter<'a> {
    pub fn of(unit: &'a str) -> Self {
        Self { unit, ..Self::default() }
    }

    pub fn current(&mut self) -> &mut Run {
        &mut self.current.run
    }

    pub fn check_count(&self) -> Result<(), Refusal> {
        check_plan_count(self.scanned.runs.len())
    }

    pub fn finish(mut self) -> Scanned {
        let Run { is_applying, plan, .. } = &self.current.run;
        let has_ended = plan.apply_log.last() == Some(&ApplyEvent::Complete)
            || plan.diagnostics.iter().any(|one| one.is_error);
        if *is_applying && !has_ended {
            self.late_reads.clear();
        }
        self.end_run();
        // Late reads are all that there is of one more run.
        self.end_run();
        self.scanned
    }

    /// Takes what the landmark's own line says.
    pub fn follow(&mut self, landmark: Landmark<'a>) {
        match landmark {
            Landmark::Refresh(refreshed) => {
                self.reach(Stage::Refreshing);
                self.current.note(refreshed);
            }
            Landmark::DataRead(read) if self.current.stage > Stage::Drift => {
                self.late_reads.push(read)
            }
            Landmark::DataRead(read) => self.current.note(read),
            Landmark::Imported => self.current.has_begun = false,
            Landmark::DriftSection => self.reach_plan(Stage::Drift),
            Landmark::ChangesSection { failed, tool } => {
                if !self.current.run.plan.instances.is_empty() {
                    self.end_run();
                }
                self.reach_plan(Stage::Changes);
                self.current.has_opening = true;
                let plan = &mut self.current.run.plan;
                plan.errored |= failed;
                plan.tool = tool.or(plan.tool);
            }
            Landmark::Invocation(address) => {
                self.current.is_plan = true;
                self.current.run.plan.invocations.push(address.into());
            }
            Landmark::Summary(summary) => self.add_summary(summary),
            Landmark::NoChanges(mode) => {
                self.reach_plan(Stage::Changes);
                self.summarise_nothing(mode);
            }
            Landmark::NothingElse(mode) if self.current.is_plan => self.summarise_nothing(mode),
            Landmark::NothingElse(_) => self.scanned.miss = Some(Refusal::SummaryOnly),
            Landmark::Outputs => {
                self.reach_plan(Stage::Summarised);
                self.current.stage = Stage::Over;
            }
            Landmark::Deferrals => {
                self.reach_plan(Stage::Changes);
                self.current.run.plan.incomplete = true;
            }
            Landmark::Targeted => self.current.run.plan.incomplete = true,
            Landmark::PlanningFailed => {
                self.reach_plan(Stage::Changes);
                self.current.run.plan.errored = true;
            }
            Landmark::Apply(event) => {
                self.late_reads.clear();
                self.current.stage = Stage::Over;
                self.current.run.is_applying = true;
                self.current.run.plan.apply_log.extend(event);
            }
            Landmark::Project(name) => {
                self.end_run();
                self.project = Some(name).filter(|name| *name != ".");
            }
            Landmark::OldChange => self.current.has_old_changes = true,
            Landmark::Header(_)
            | Landmark::TriggeredActions
            | Landmark::Diagnostic
            | Landmark::Block => {}
        }
    }

    /// Attributes outside any block.
    pub fn add_fragment(&mut self, instance: Instance) {
        let Current { run, stage, .. } = &mut self.current;
        match (*stage, run.plan.instances.last_mut()) {
            (Stage::Summarised | Stage::Over, _) => {}
            (Stage::Drift, _) => run.damaged += 1,
            (_, Some(last)) => {
                run.damaged += usize::from(!last.is_damaged);
                last.is_damaged = true;
            }
            (_, None) => {
                *stage = Stage::Changes;
                run.plan.instances.push(instance);
            }
        }
    }

    pub fn add_resource(&mut self, header: &Header, instance: Instance) {
        let is_damaged = instance.is_damaged;
        let is_move = instance.moved_from.is_some() && *instance.action() == Action::NoOp;
        if header.is_drift() || is_move && self.current.stage == Stage::Drift {
            self.reach_plan(Stage::Drift);
            let drift = Drift { address: instance.address, change: instance.change };
            self.current.run.plan.drift.push(drift);
        } else {
            let key = (instance.address.to_string(), instance.deposed.clone());
            // A block without its header does not say which instance it is.
            if self.current.seen.contains(&key) && !header.phrase.is_empty() {
                self.end_run();
            }
            self.reach_plan(Stage::Changes);
            self.current.drop_idle_fragment();
            if self.current.seen.insert(key) {
                self.current.run.plan.incomplete |= instance.deferred.is_some();
                self.current.run.plan.instances.push(instance);
            }
        }
        self.current.run.damaged += usize::from(is_damaged || header.phrase.is_empty());
    }

    pub fn add_diagnostic(&mut self, printed: Printed) {
        let current = &mut self.current;
        let has_begun = current.is_plan || current.has_begun || current.run.is_applying;
        if !printed.is_unmistakable && !has_begun {
            return;
        }
        if printed.diagnostic.is_error {
            current.is_plan = true;
            current.stage = Stage::Over;
            self.late_reads.clear();
        }
        current.run.plan.diagnostics.push(printed.diagnostic);
    }

    fn reach(&mut self, stage: Stage) {
        if self.current.stage > stage {
            self.end_run();
        }
        self.current.stage = stage;
    }

    fn reach_plan(&mut self, stage: Stage) {
        self.reach(stage);
        self.current.is_plan = true;
    }

    fn end_run(&mut self) {
        let Current { mut run, is_plan, has_begun, has_old_changes, .. } = take(&mut self.current);
        take(&mut self.late_reads).into_iter().for_each(|read| self.current.note(read));
        let is_told = is_plan || run.stated.is_some();
        if has_old_changes && is_told && run.plan.instances.is_empty() {
            self.scanned.miss = Some(Refusal::OldText);
        } else if is_told || !run.plan.instances.is_empty() || has_begun && !run.is_applying {
            run.plan.name = self.project.unwrap_or(self.unit).into();
            run.is_remnant = !is_plan && !has_begun;
            self.take_summary_above(&mut run);
            self.scanned.runs.push(run);
        }
    }

    /// A bot puts the summary above a plan, and may cut the plan short.
    fn take_summary_above(&mut self, run: &mut Run) {
        let is_for_it = |above: &mut Run| {
            above.is_remnant && above.starts_at_summary && above.plan.name == run.plan.name
        };
        if run.stated.is_none()
            && !run.plan.instances.is_empty()
            && let Some(above) = self.scanned.runs.pop_if(is_for_it)
        {
            run.stated = above.stated;
            // It may also be an earlier run's, so it cannot show that this one is whole.
            if run.adds_up() {
                run.stated = None;
            }
        }
    }

    /// Comment bots repeat the summary below the plan, so only another one starts a run.
    fn add_summary(&mut self, summary: RunCounts) {
        if self.current.run.stated.is_some_and(|stated| stated.tally != summary.tally) {
            self.end_run();
        }
        let Current { run, has_opening, .. } = &mut self.current;
        run.starts_at_summary |=
            run.stated.is_none() && run.plan.instances.is_empty() && !*has_opening;
        if run.starts_at_summary && self.has_prose {
            // A note may quote a summary. This counts only if the text has no more of any plan.
            self.scanned.miss.get_or_insert(Refusal::SummaryOnly);
        }
        self.summarise(summary);
    }

    /// Outputs that change come with the normal words, also after those of another mode.
    fn summarise_nothing(&mut self, mode: RunMode) {
        if self.current.run.stated.is_none() {
            self.current.run.plan.request.mode = mode;
        }
        self.summarise(RunCounts::default());
    }

    fn summarise(&mut self, summary: RunCounts) {
        self.current.run.stated.get_or_insert(summary);
        self.current.stage = self.current.stage.max(Stage::Summarised);
    }
}
