//! The open plans, each with its own sources and base, and how more files join them.

use std::cmp::Ordering;
use std::mem::take;
use std::rc::Rc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::base::{AtHand, Disk, Reference};
use super::merge::{self, FoundPlan};
use super::ownership::Hold;
use super::saved::Unread;
use super::shelf::Shelf;
use super::sources::{Claim, Library};
use super::{Batch, InputError, companions, names, ownership, refusal};
use crate::plan::{Plan, Serial};
use crate::prose::{Draft, counted};
use crate::stack::Stacks;

const MAX_JOINS_TOLD: usize = 3;

#[derive(Default)]
pub struct Inputs {
    pub plans: Vec<Plan>,
    notices: Vec<Draft>,
    /// The plan that sources and a base are for, when they come without one.
    pub focus: usize,
    pub disk: Rc<Disk>,
    holds: FxHashMap<Serial, Hold>,
    /// What was given while there was no plan.
    waiting: Rc<Shelf>,
    /// The saved plans that gave only their sources, by path.
    unread: Vec<(String, Unread)>,
    /// The earlier and the later plan that the user wants compared.
    chosen_pair: Option<[Serial; 2]>,
    batches: usize,
    /// For each plan, the folder that it takes for its root module.
    claims: Vec<Option<Claim>>,
    /// The plan in focus kept its sources, because those of the last batch fit it less.
    has_refused: bool,
}

impl Inputs {
    pub fn on(disk: Rc<Disk>) -> Self {
        Self { disk, ..Self::default() }
    }

    /// Joins newly read input to this. Sources without a plan are kept, but are an error.
    pub fn absorb(&mut self, batch: Batch) -> Result<(), InputError> {
        self.join(batch)?;
        if self.plans.is_empty() { Err(self.plan_missing()) } else { Ok(()) }
    }

    /// An error changes nothing.
    pub fn join(
        &mut self,
        Batch { mut plans, mut shelf, notices, unread, .. }: Batch,
    ) -> Result<(), InputError> {
        let batch = self.batches;
        shelf.number(batch);
        let grown = self.shelf().with(&shelf);
        let is_for_another =
            !plans.is_empty() && !self.plans.is_empty() && shelf.reference.is_none();
        let grown = match grown.resolved(&self.disk) {
            Err(_) if is_for_another => self.shelf().with(&shelf).without_base(),
            other => other?,
        };
        let grown = Rc::new(grown);
        self.batches += 1;
        self.notices.extend(notices);
        self.unread.extend(unread);
        if plans.is_empty() && self.plans.is_empty() {
            self.waiting = grown;
            return Ok(());
        }

        // The base of other sources says nothing of those that a new plan brings.
        let has_own_sources = is_for_another && !shelf.sources.is_empty();
        let own = if has_own_sources {
            Rc::new(Shelf::clone(&grown).without_base())
        } else {
            grown.clone()
        };
        let first_batch = if self.plans.is_empty() { 0 } else { batch };
        let (parent, focus) = (self.shelf().clone(), self.plans.get(self.focus).map(Plan::serial));
        let meant_for = focus.filter(|_| plans.is_empty());
        for plan in &mut plans {
            plan.batch = batch;
            plan.other_forms.iter_mut().for_each(|form| form.serial.0 = batch);
            let (batches, name) = ((first_batch..=batch).collect(), plan.name.clone());
            self.holds.insert(plan.serial(), Hold { shelf: own.clone(), batches, name });
        }
        let mut addressed = self.add_plans(plans, batch);
        addressed.extend(meant_for);
        self.focus = focus.and_then(|serial| self.position(serial)).unwrap_or_default();
        self.has_refused = false;
        self.offer(&shelf, batch, (parent, grown), &addressed);
        self.waiting = Rc::default();
        self.attach();
        Ok(())
    }

    /// Its sources go with it, unless another plan is explained with them too.
    pub fn remove(&mut self, position: usize) {
        let (removed, claim) = (self.plans.remove(position), self.claims.remove(position));
        self.focus = self.focus.saturating_sub(usize::from(self.focus >= position));
        self.holds.remove(&removed.serial());
        self.chosen_pair.take_if(|pair| pair.contains(&removed.serial()));
        for (plan, own) in self.plans.iter().zip(&self.claims) {
            let Some(hold) = self.holds.get_mut(&plan.serial()) else { continue };
            let is_rival =
                own.as_ref().zip(claim.as_ref()).is_some_and(|(a, b)| a.folder() == b.folder());
            if is_rival && plan.sources.is_none() {
                hold.shelf = Rc::default();
            } else if let Some(saved) =
                removed.saved_as.as_ref().filter(|&it| plan.saved_as.as_ref() != Some(it))
            {
                hold.shelf = hold.shelf.without_saved(|path| path == saved).into();
            }
        }
        self.attach();
    }

    /// Compares this earlier plan with this later one, and no others.
    pub fn choose_pair(&mut self, positions: [usize; 2]) {
        self.chosen_pair = Some(positions.map(|position| self.plans[position].serial()));
        self.attach();
    }

    pub fn stacks(&self) -> Stacks {
        Stacks::of(&self.plans, self.chosen_positions())
    }

    fn chosen_positions(&self) -> Option<[usize; 2]> {
        let [earlier, later] = self.chosen_pair?;
        Some([self.position(earlier)?, self.position(later)?])
    }

    /// Where a plan is now, even if a fuller form of it has come since.
    fn position(&self, serial: Serial) -> Option<usize> {
        self.plans.iter().position(|plan| plan.serials().contains(&serial))
    }

    /// That of the plan in focus, or what waits for a plan.
    pub fn shelf(&self) -> &Rc<Shelf> {
        if self.plans.is_empty() { &self.waiting } else { self.shelf_of(self.focus) }
    }

    pub fn shelf_of(&self, position: usize) -> &Rc<Shelf> {
        &self.holds[&self.plans[position].serial()].shelf
    }

    pub fn last_batch(&self) -> usize {
        self.batches.saturating_sub(1)
    }

    /// The plans whose root module came with it.
    pub fn users_of_last_batch(&self) -> impl Iterator<Item = &Plan> {
        let claimed =
            self.plans.iter().zip(&self.claims).filter(|(plan, _)| plan.sources.is_some());
        let is_last = |claim: &Claim| claim.batch == self.last_batch();
        claimed.filter(move |(_, claim)| claim.as_ref().is_some_and(is_last)).map(|(plan, _)| plan)
    }

    pub fn has_refused_last_batch(&self) -> bool {
        self.has_refused
    }

    pub fn at_hand(&self) -> AtHand<'_> {
        self.shelf().at_hand(&self.disk)
    }

    /// About the input as a whole: what is left out, and what is taken for one plan.
    pub fn notices(&self) -> impl Iterator<Item = Draft> {
        let is_unseen = |(_, unread): &&(String, Unread)| {
            self.plans.iter().all(|plan| unread.is_run_of(plan) != Some(true))
        };
        let unread = self.unread.iter().filter(is_unseen).map(|(path, unread)| {
            let InputError { problem, remedy } = unread.about(path);
            problem.words(" Its changes are not read. ").then(remedy)
        });
        let unread = unread.chain(self.joins()).chain(self.companions_left_out());
        self.notices.iter().cloned().chain(unread).chain(self.limits_on_edits())
    }

    fn joins(&self) -> impl Iterator<Item = Draft> {
        let joins = self.plans.iter().filter_map(merge::notice).collect_vec();
        let untold = joins.len().saturating_sub(MAX_JOINS_TOLD);
        let more = (untold > 0)
            .then(|| Draft::new(format!("The same goes for {}.", counted(untold, "plan").more())));
        joins.into_iter().take(MAX_JOINS_TOLD).chain(more)
    }

    /// A pattern such as `*.json` also fits the plans themselves.
    fn companions_left_out(&self) -> Option<Draft> {
        let explained = self.plans.iter().positions(|plan| plan.sources.is_some());
        let shelves = explained.map(|at| self.shelf_of(at)).unique_by(|it| Rc::as_ptr(it));
        let paths = shelves.flat_map(|shelf| {
            shelf.surroundings.left_out.iter().filter(|path| !shelf.paths.contains(path))
        });
        companions::notice(&paths.cloned().collect_vec())
    }

    fn limits_on_edits(&self) -> impl Iterator<Item = Draft> {
        let edited =
            self.plans.iter().zip(&self.claims).filter(|(plan, _)| plan.revision.is_some());
        let notices = edited.filter_map(|(_, claim)| claim.as_ref()).flat_map(|it| &it.notices);
        notices.unique_by(|notice| notice.to_string()).cloned()
    }

    pub fn plan_missing(&self) -> InputError {
        let Shelf { sources, reference, .. } = &**self.shelf();
        let is_diff = reference.as_ref().is_some_and(|(it, _)| matches!(**it, Reference::Diff(_)));
        match self.unread.last() {
            Some((path, unread)) => unread.about(path),
            None if is_diff && sources.is_empty() => refusal::only_a_diff(),
            None => refusal::plan_missing(sources.len()),
        }
    }

    /// Returns the plans that were open already, and that the new ones are another form of.
    fn add_plans(&mut self, plans: Vec<Plan>, batch: usize) -> Vec<Serial> {
        let both = [take(&mut self.plans), plans].into_iter().enumerate();
        let found = both.flat_map(|(group, plans)| {
            plans.into_iter().map(move |plan| FoundPlan { group, plan })
        });
        self.plans = merge::join_runs(found.collect()).into_iter().map(|one| one.plan).collect();
        let mut addressed = Vec::new();
        for plan in self.plans.iter().filter(|plan| plan.serials().any(|(it, _)| it == batch)) {
            // It goes by the name of its fullest form, and keeps what its first form was given.
            let (name, first) = (self.holds[&plan.serial()].name.clone(), plan.serials().min());
            let holds = plan.serials().sorted().filter_map(|it| self.holds.remove(&it));
            if let Some(hold) = holds.reduce(|first, _| first) {
                self.holds.insert(plan.serial(), Hold { name, ..hold });
            }
            addressed.extend(first.filter(|&(first, _)| first < batch).map(|_| plan.serial()));
        }
        addressed
    }

    /// Lays new files over those of each plan that was open before, where they fit at least as
    /// well as what it has. `grown` is one shelf before and after that.
    fn offer(
        &mut self,
        new: &Shelf,
        batch: usize,
        grown: (Rc<Shelf>, Rc<Shelf>),
        addressed: &[Serial],
    ) {
        let is_open_before = |hold: &Hold| hold.batches.last() != Some(&batch);
        let olds =
            self.holds.values().filter(|hold| is_open_before(hold)).map(|hold| hold.shelf.clone());
        for old in olds.unique_by(Rc::as_ptr).collect_vec() {
            let offered = match Rc::ptr_eq(&old, &grown.0) {
                true => Ok(grown.1.clone()),
                false => old.with(&new.clone().without_base()).resolved(&self.disk).map(Rc::new),
            };
            let Ok(offered) = offered else { continue };
            let [had, has] = [&old, &offered].map(|it| Library::new(&it.sources, &it.surroundings));
            let is_harmless = !old.is_overwritten_by(new) && !addressed.is_empty();
            for plan in &self.plans {
                let Some(hold) = self.holds.get_mut(&plan.serial()) else { continue };
                if !is_open_before(hold) || !Rc::ptr_eq(&hold.shelf, &old) {
                    continue;
                }
                let is_addressed = addressed.contains(&plan.serial());
                let misfit = match new.bears_on_fit() {
                    true => has.misfit(plan).cmp(&had.misfit(plan)),
                    false => Ordering::Equal,
                };
                if misfit.is_lt() || misfit.is_eq() && (is_addressed || is_harmless) {
                    hold.shelf = offered.clone();
                    hold.batches.extend(is_addressed.then_some(batch));
                } else {
                    self.has_refused |= is_addressed;
                }
            }
        }
    }

    fn attach(&mut self) {
        for plan in &mut self.plans {
            plan.name.clone_from(&self.holds[&plan.serial()].name);
        }
        names::make_distinct(&mut self.plans);
        let holds = self.plans.iter().map(|plan| &self.holds[&plan.serial()]).collect_vec();
        let stacks = Stacks::members(&self.plans, self.chosen_positions());
        self.claims = ownership::attach(&mut self.plans, &holds, &stacks, &self.unread);
    }
}
