//! The worlds in which expressions are run to find causes, each with its evaluator.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arguments::is_built_in;
use super::fit::{Leeway, has_same_text};
use crate::eval::trace::{Holds, Trace};
use crate::eval::{Cutoff, Evaluator, Input, OldInputs, Reads, Revised, Time, World, plain_value};
use crate::plan::revision::EditSet;
use crate::plan::{Index, InstanceId};

/// Stands for an old value that the plan lacks. No real value holds it.
pub const GAP: char = '\u{f8ff}';

/// Each experiment starts with nothing worked out, so their sum is bounded: by this many steps,
/// and [`MAX_RERUN_STEPS_PER_INSTANCE`] more for each instance.
const MAX_RERUN_STEPS: usize = 2_000_000;
const MAX_RERUN_STEPS_PER_INSTANCE: usize = 100;
/// Evaluators of experiments that are kept for the next reader of the same change.
const MAX_KEPT: usize = 64;

pub struct Runs<'p> {
    pub index: &'p Index<'p>,
    pub after: Evaluator<'p>,
    /// Old instances, and today's variables and literals.
    pub before: Evaluator<'p>,
    /// Old instances, and the base or else the old inputs that were recovered.
    pub restored: Evaluator<'p>,
    /// The sources with their edits marked, if there is a base.
    pub revised: Option<Revised<'p>>,
    /// Those on the old instances, and the base on the new ones.
    pub with_base: Option<[Evaluator<'p>; 2]>,
    /// As `before`, with [`GAP`] for what the plan lacks.
    pub with_gaps: Evaluator<'p>,
    /// Before and after, whatever values the variables of a text plan have.
    pub unassuming: [Evaluator<'p>; 2],
    pub old_inputs: Rc<OldInputs<'p>>,
    /// Those of them that only fit, and so prove nothing.
    guessed: FxHashSet<Input<'p>>,
    one_changed: RefCell<FxHashMap<(InstanceId, bool), Evaluator<'p>>>,
    steps_left: Cell<usize>,
}

impl<'p> Runs<'p> {
    pub fn new(index: &'p Index<'p>) -> Self {
        let before = Evaluator::new(index, World::at(Time::Before));
        let unassuming =
            |time| Evaluator::new(index, World { assumes_nothing: true, ..World::at(time) });
        let after = Evaluator::new(index, World::at(Time::After));
        let revised = revised(index, &after);
        let variant = |selection, time| {
            let revised = Some(Revised { selection, ..revised.clone()? });
            Some(Evaluator::new(index, World { revised, ..World::at(time) }))
        };
        let with_base =
            variant(EditSet::All, Time::Before).zip(variant(EditSet::None, Time::After));
        Self {
            index,
            after,
            restored: variant(EditSet::None, Time::Before).unwrap_or_else(|| before.clone()),
            with_base: with_base.map(Into::into),
            revised,
            before,
            with_gaps: Evaluator::new(index, World { gap: Some(GAP), ..World::at(Time::Before) }),
            unassuming: [Time::Before, Time::After].map(unassuming),
            old_inputs: Rc::default(),
            guessed: FxHashSet::default(),
            one_changed: RefCell::default(),
            steps_left: Cell::new(Self::allowance(index)),
        }
    }

    pub fn with_old_inputs(
        self,
        old_inputs: Rc<OldInputs<'p>>,
        guessed: FxHashSet<Input<'p>>,
    ) -> Self {
        self.steps_left.set(Self::allowance(self.index));
        if old_inputs.is_empty() {
            self
        } else {
            Self { restored: self.given(old_inputs.clone()), old_inputs, guessed, ..self }
        }
    }

    /// Whether a result of `restored` rests on an old value that only fits.
    pub fn rests_on_a_guess(&self, trace: &Trace<'p>) -> bool {
        let reads = Reads::of(trace, Some(Holds::OLD_INPUT));
        let mut inputs = reads.leaves.iter().filter_map(|read| Input::at(read.leaf()));
        !self.guessed.is_empty()
            && (!reads.wide.is_empty() || inputs.any(|it| self.guessed.contains(&it)))
    }

    fn allowance(index: &Index) -> usize {
        MAX_RERUN_STEPS + MAX_RERUN_STEPS_PER_INSTANCE * index.plan.instances.len()
    }

    /// Old instances, and these inputs.
    pub fn given(&self, old_inputs: Rc<OldInputs<'p>>) -> Evaluator<'p> {
        Evaluator::new(self.index, World { old_inputs, ..World::at(Time::Before) })
    }

    /// Runs `test` where only `changed` has changed yet. `None` once the experiments are used up.
    pub fn with_only<T>(
        &self,
        changed: InstanceId,
        is_restored: bool,
        test: impl FnOnce(&Evaluator<'p>) -> T,
    ) -> Option<T> {
        let mut kept = self.one_changed.borrow_mut();
        if kept.len() == MAX_KEPT && !kept.contains_key(&(changed, is_restored)) {
            kept.clear();
        }
        let evaluator = kept.entry((changed, is_restored)).or_insert_with(|| {
            let old_inputs = if is_restored { self.old_inputs.clone() } else { Rc::default() };
            let revised = self.revised.clone().filter(|_| is_restored);
            let revised = revised.map(|head| Revised { selection: EditSet::None, ..head });
            Evaluator::new(
                self.index,
                World { changed: Some(changed), old_inputs, revised, ..World::at(Time::Before) },
            )
        });
        self.experiment(evaluator, test)
    }

    /// `None` once the experiments are used up.
    pub fn experiment<T>(
        &self,
        evaluator: &Evaluator<'p>,
        test: impl FnOnce(&Evaluator<'p>) -> T,
    ) -> Option<T> {
        let (left, spent) = (self.steps_left.get(), evaluator.spent());
        if left == 0 {
            Cutoff::RerunSteps.note(Self::allowance(self.index));
            return None;
        }
        let result = test(evaluator);
        self.steps_left.set(left.saturating_sub(evaluator.spent() - spent));
        Some(result)
    }

    pub fn leeway(&self, id: InstanceId) -> Leeway {
        Leeway {
            has_provider: !is_built_in(self.index.instance(id)),
            is_abridged: !self.index.plan.is_detailed(),
        }
    }
}

/// The head of a plan's revision, if it has a base.
fn revised<'p>(index: &'p Index<'p>, planned: &Evaluator<'p>) -> Option<Revised<'p>> {
    let variants = index.plan.revision.as_ref()?.variants.as_ref()?;
    let head =
        Revised { variants, selection: EditSet::All, overridden: Rc::default(), rehearsal: None };
    let written = Evaluator::new(index, World { revised: Some(head.clone()), ..World::default() });
    let is_overridden = |name: &&'p str| {
        let [written, planned] = [&written, planned].map(|run| plain_value(&run.variable(name)));

        // A `-var` is text, where a file may have a number.
        Leeway::NONE.fit(&written, &planned).differs() && !has_same_text(&written, &planned)
    };
    let overridden: FxHashSet<_> =
        index.plan.variables.keys().map(String::as_str).filter(is_overridden).collect();
    Some(Revised { overridden: Rc::new(overridden), ..head })
}
