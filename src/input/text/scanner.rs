//! Walks one unit's lines from landmark to landmark, and tells its runs apart.

use std::mem::take;

use rustc_hash::FxHashSet;

use super::body::{Body, split_attribute};
use super::header::{Header, block_address};
use super::landmark::{Landmark, landmark, margin_width};
use super::line::{Cursor, Line, Sign};
use super::{diagnostic, resource};
use crate::input::log::{Margin, Unit};
use crate::input::refusal::{Refusal, check_plan_count};
use crate::input::run::{Refreshed, Run, Tally, change_between};
use crate::plan::{Action, Drift, Output};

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
    has_old_changes: bool,
    seen: FxHashSet<(String, Option<String>)>,
}

pub struct Scanner<'a> {
    cursor: Cursor<'a>,
    spare_places: &'a mut usize,
    unit: &'a str,
    project: Option<&'a str>,
    current: Current,
    /// Data sources read after a plan, which are the next run's unless an apply goes on.
    late_reads: Vec<Refreshed>,
    scanned: Scanned,
}

impl<'a> Scanner<'a> {
    pub fn new(unit: &'a Unit<'a>, spare_places: &'a mut usize) -> Self {
        Self {
            cursor: Cursor::new(&unit.lines),
            spare_places,
            unit: unit.name,
            project: None,
            current: Current::default(),
            late_reads: Vec::new(),
            scanned: Scanned::default(),
        }
    }

    pub fn scan(mut self) -> Result<Scanned, Refusal> {
        while self.cursor.whole().is_some() {
            match self.landmark() {
                Some(landmark) => self.follow(landmark)?,
                None => self.cursor.advance(),
            }
            check_plan_count(self.scanned.runs.len())?;
        }
        self.end_run();
        Ok(self.scanned)
    }

    /// What the current line is, with the margin that it takes to make it so.
    fn landmark(&mut self) -> Option<Landmark<'a>> {
        let (whole, text) = (self.cursor.whole()?, self.cursor.peek()?);
        let unfamiliar_header = || {
            let header = Header::parse(text.trim_start())?;
            resource::is_header_of_block(&header, &self.cursor).then_some(Landmark::Header(header))
        };
        if let Some(found) = landmark(text).or_else(unfamiliar_header) {
            if matches!(found, Landmark::Header(_)) && whole.len() == text.len() {
                self.cursor.margin = Margin::default();
            }
            return Some(found);
        }
        let (margin, text) = whole.split_at(margin_width(whole)?);
        self.cursor.margin = Margin::new(margin);
        landmark(text)
    }

    fn follow(&mut self, landmark: Landmark<'a>) -> Result<(), Refusal> {
        match landmark {
            Landmark::Diagnostic => {
                self.read_diagnostic();
                return Ok(());
            }
            Landmark::Block => return self.read_bare_block(),
            _ => self.cursor.advance(),
        }
        match landmark {
            Landmark::Refresh(refreshed) => {
                self.reach(Stage::Refreshing);
                self.current.run.refreshed.extend(refreshed);
            }
            Landmark::DataRead(read) if self.current.stage > Stage::Drift => {
                self.late_reads.push(read)
            }
            Landmark::DataRead(read) => self.current.run.refreshed.push(read),
            Landmark::DriftSection => self.reach(Stage::Drift),
            Landmark::ChangesSection { failed, tool } => {
                if !self.current.run.plan.instances.is_empty() {
                    self.end_run();
                }
                self.reach_plan(Stage::Changes);
                let plan = &mut self.current.run.plan;
                plan.errored |= failed;
                plan.tool = tool.or(plan.tool);
            }
            Landmark::Header(header) => self.read_resource(&header)?,
            Landmark::Summary(tally) => self.summarise(tally),
            Landmark::NoChanges => {
                self.reach_plan(Stage::Changes);
                self.summarise(Tally::default());
            }
            Landmark::NothingElse => self.summarise(Tally::default()),
            Landmark::Outputs => self.read_outputs()?,
            Landmark::Deferrals => {
                self.reach_plan(Stage::Changes);
                self.current.run.plan.incomplete = true;
            }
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
            Landmark::Diagnostic | Landmark::Block => {}
        }
        Ok(())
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
        let Current { mut run, is_plan, has_old_changes, .. } = take(&mut self.current);
        self.current.run.refreshed = take(&mut self.late_reads);
        if has_old_changes && is_plan && run.plan.instances.is_empty() {
            self.scanned.miss = Some(Refusal::OldText);
        } else if is_plan {
            run.plan.name = self.project.unwrap_or(self.unit).into();
            self.scanned.runs.push(run);
        } else if run.stated.is_some() {
            self.scanned.miss =
                Some(if has_old_changes { Refusal::OldText } else { Refusal::SummaryOnly });
        }
    }

    /// Comment bots repeat the summary above and below the plan, so it never starts a run.
    fn summarise(&mut self, tally: Tally) {
        self.current.run.stated.get_or_insert(tally);
        self.current.stage = self.current.stage.max(Stage::Summarised);
    }

    fn read_resource(&mut self, header: &Header) -> Result<(), Refusal> {
        let (instance, is_damaged) = resource::read(header, &mut self.cursor, self.spare_places)?;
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
            if self.current.seen.insert(key) {
                self.current.run.plan.incomplete |= instance.deferred.is_some();
                self.current.run.plan.instances.push(instance);
            }
        }
        self.current.run.damaged += usize::from(is_damaged || header.phrase.is_empty());
        Ok(())
    }

    fn read_bare_block(&mut self) -> Result<(), Refusal> {
        match self.cursor.peek().and_then(|text| block_address(Line::new(text).content)) {
            Some(address) => self.read_resource(&Header { address, deposed: None, phrase: "" }),
            None => {
                self.cursor.advance();
                Ok(())
            }
        }
    }

    fn read_outputs(&mut self) -> Result<(), Refusal> {
        self.reach_plan(Stage::Summarised);
        self.current.stage = Stage::Over;
        while let Some(line) = self.cursor.peek_filled() {
            let Some((name, text)) = split_attribute(line.content) else {
                if line.content.starts_with("# Warning") || line.content.starts_with("# after") {
                    self.cursor.advance();
                    continue;
                }
                break;
            };
            self.cursor.advance();
            let sides = Body::new(&mut self.cursor, self.spare_places).value(line, text)?;
            let action = match line.sign {
                Sign::Add => Action::Create,
                Sign::Remove => Action::Delete,
                Sign::Change => Action::Update,
                _ => continue,
            };
            let (before, after) =
                (sides.before.unwrap_or_default(), sides.after.unwrap_or_default());
            let output =
                Output { name: name.into(), change: change_between(action, before, after) };
            self.current.run.plan.outputs.push(output);
        }
        Ok(())
    }

    fn read_diagnostic(&mut self) {
        let current = &mut self.current;
        let Some(printed) = diagnostic::read(&mut self.cursor, current.run.is_applying) else {
            return;
        };
        let has_begun =
            current.is_plan || !current.run.refreshed.is_empty() || current.run.is_applying;
        if !printed.is_unmistakable && !has_begun {
            return;
        }
        if printed.diagnostic.is_error {
            current.is_plan = true;
            current.stage = Stage::Over;
        }
        current.run.plan.diagnostics.push(printed.diagnostic);
    }
}
