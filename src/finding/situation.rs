//! What every check may look at, and the only way by which values reach a finding.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;

use super::failure::Failure;
use super::fix::Reasons;
use super::order::ApplyOrder;
use super::stale_input::OutputLink;
use super::tie::Tie;
use crate::cause::{Causes, forcing_paths};
use crate::graph::Graph;
use crate::plan::config::{Lifecycle, Source};
use crate::plan::{
    Action, ActionReason, Change, Detail, Index, Instance, InstanceId, Key, Mode, Path, Plan,
};
use crate::provider::{Conditions, GUARDS, Guard, GuardEffect, value_at};
use crate::secret::{
    Redacted, RedactedInstances, Redactor, Sentence, Shown, bare_value, brief_change, shown,
};

const MAX_QUOTATION: usize = 300;

/// What the other plans have to do with this one.
#[derive(Clone, Copy)]
pub struct Neighbours<'a> {
    pub plans: &'a [Plan],
    /// The plan of the same stack that came before.
    pub earlier: Option<&'a Plan>,
    /// What it takes from other stacks, whose plans change it.
    pub links: &'a [OutputLink<'a>],
    /// Why an instance of one of those changes.
    pub why: &'a dyn Fn(usize, InstanceId) -> Sentence,
}

pub struct Situation<'a> {
    pub plan: &'a Plan,
    pub neighbours: Neighbours<'a>,
    pub graph: &'a Graph<'a>,
    pub index: &'a Index<'a>,
    pub causes: &'a Causes<'a>,
    pub redactor: &'a Redactor,
    /// These two are found before any check runs, in this order.
    pub ties: Vec<Tie>,
    pub failures: Vec<Failure>,
    pub limits: RefCell<BTreeSet<Shown>>,
    values: &'a RedactedInstances<'a>,
    changed: Vec<InstanceId>,
    shared: Shared,
}

type Guards = Rc<[&'static Guard]>;

/// What several checks need, worked out when the first asks.
#[derive(Default)]
struct Shared {
    order: OnceCell<ApplyOrder>,
    reasons: OnceCell<Reasons>,
    guards_of_type: RefCell<FxHashMap<CompactString, Guards>>,
    guards: RefCell<FxHashMap<InstanceId, Guards>>,
}

impl<'a> Situation<'a> {
    pub fn new(
        plan: &'a Plan,
        neighbours: Neighbours<'a>,
        graph: &'a Graph<'a>,
        causes: &'a Causes<'a>,
        values: &'a RedactedInstances<'a>,
    ) -> Self {
        let is_changed =
            |one: &Instance| one.address.mode == Mode::Managed && *one.action() != Action::NoOp;
        let changed =
            (0..plan.instances.len()).filter(|&id| is_changed(&plan.instances[id])).collect();
        Self {
            plan,
            neighbours,
            graph,
            index: &graph.index,
            causes,
            redactor: values.redactor,
            ties: Vec::new(),
            failures: Vec::new(),
            limits: RefCell::default(),
            values,
            changed,
            shared: Shared::default(),
        }
    }

    pub fn order(&self) -> &ApplyOrder {
        self.shared.order.get_or_init(|| ApplyOrder::new(self.graph, self.causes))
    }

    pub fn reasons(&self) -> &Reasons {
        self.shared.reasons.get_or_init(|| {
            let destroyed = self.changed().filter(|(_, one)| one.action().destroys());
            Reasons::new(self.causes, destroyed.map(|(id, _)| id).collect())
        })
    }

    /// Says in the review that a check was cut short.
    pub fn note_limit(&self, notice: Shown) {
        self.limits.borrow_mut().insert(notice);
    }

    pub fn instance(&self, id: InstanceId) -> &'a Instance {
        &self.plan.instances[id]
    }

    pub fn resource_type(&self, id: InstanceId) -> &'a str {
        self.instance(id).address.resource_type()
    }

    /// The managed instances, without deposed objects.
    pub fn current(&self) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        let instances = self.plan.instances.iter().enumerate();
        instances.filter(|(_, one)| one.address.mode == Mode::Managed && one.deposed.is_none())
    }

    /// The managed instances that the plan acts on.
    pub fn changed(&self) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        self.changed.iter().map(|&id| (id, self.instance(id)))
    }

    pub fn replaced(&self) -> impl Iterator<Item = (InstanceId, &'a Instance)> {
        self.changed().filter(|(_, instance)| instance.action().is_replace())
    }

    /// The instances that only their forcing attributes replace, each with those.
    pub fn forced(&self) -> impl Iterator<Item = (InstanceId, &'a Instance, Vec<Path>)> {
        let has_no_other_reason = |one: &Instance| {
            !one.tainted && matches!(one.reason, None | Some(ActionReason::CannotUpdate))
        };
        let candidates = self.replaced().filter(move |(_, one)| has_no_other_reason(one));
        candidates
            .map(|(id, one)| (id, one, forcing_paths(self.index, id)))
            .filter(|(.., paths)| !paths.is_empty())
    }

    /// Whether the input has the dependencies that put the steps of an apply in order.
    pub fn knows_order(&self) -> bool {
        self.plan.config().is_some() || self.plan.is_detailed()
    }

    /// `None` without the block's source.
    pub fn lifecycle(&self, id: InstanceId) -> Option<&'a Lifecycle> {
        self.index.resource_of(id).config?.lifecycle.as_ref()
    }

    pub fn has_prevent_destroy(&self, id: InstanceId) -> bool {
        self.lifecycle(id).is_some_and(|lifecycle| lifecycle.prevent_destroy)
    }

    /// `None` if that turns on a value which is hidden. Plan text shows all only of what it deletes.
    pub fn state_meets(&self, id: InstanceId, conditions: Conditions) -> Option<bool> {
        let one = self.instance(id);
        let is_whole = match self.plan.detail {
            Detail::Full => true,
            Detail::ChangesOnly => *one.action() == Action::Delete && !self.plan.excerpt,
            Detail::ActionsOnly => false,
        };
        conditions.hold(one.before(), is_whole)
    }

    /// The guards that are known to hold of an instance.
    pub fn guards(&self, id: InstanceId) -> impl Iterator<Item = &'static Guard> {
        let mut known = self.shared.guards.borrow_mut();
        let own = known.entry(id).or_insert_with(|| {
            let mut by_type = self.shared.guards_of_type.borrow_mut();
            let all = by_type.entry(self.resource_type(id).into());
            let all = all.or_insert_with_key(|name| GUARDS.of_type(name).collect()).iter().copied();
            all.filter(|guard| self.state_meets(id, guard.conditions) == Some(true)).collect()
        });
        let own = own.clone();
        (0..own.len()).map(move |position| own[position])
    }

    /// Whether a destroy leaves the object on the platform.
    pub fn is_kept(&self, id: InstanceId) -> bool {
        self.guards(id).any(|guard| guard.effect == GuardEffect::Keeps)
    }

    pub fn redacted(&self, id: InstanceId) -> Redacted<'a> {
        self.values.of(id)
    }

    pub fn text(&self, text: &str) -> Shown {
        self.redactor.text(text)
    }

    /// `main.tf:12`.
    pub fn place(&self, source: &Source) -> Shown {
        shown!("{}:{}", self.text(&source.file), source.line)
    }

    pub fn path(&self, id: InstanceId, path: &[Key]) -> Shown {
        self.redactor.path(&self.instance(id).change, path)
    }

    /// Whether a secret changes at one of `paths`, so that a finding must not tell how they differ.
    pub fn changes_a_secret(&self, id: InstanceId, paths: &[Path]) -> bool {
        let values = self.redacted(id);
        paths.iter().any(|path| values.changes_a_secret(path))
    }

    /// A tool's message on one line.
    pub fn quotation(&self, message: &str) -> Sentence {
        let message = self.redactor.message(message);
        let line =
            Shown::join(message.borrowed().pieces(|text| text.split_whitespace().collect()), " ");
        let start = line.borrowed().cut(MAX_QUOTATION);
        Sentence::new(shown!("“{}{}”", start, if start.len() < line.len() { "…" } else { "" }))
    }

    /// An attribute's old value, by a table's dotted path, unless it is hidden or empty.
    pub fn old_value(&self, id: InstanceId, path: &str) -> Option<Shown> {
        bare_value(self.redacted(id).before().part(|before| value_at(before, path)))
    }

    /// "`size` changes from `1` to `2`", or without the values if they are hidden.
    pub fn change_at(&self, id: InstanceId, path: &[Key]) -> Sentence {
        self.told(&self.redacted(id), &self.instance(id).change, path, " changes")
    }

    pub fn change_in(
        &self,
        id: InstanceId,
        change: &Change,
        path: &[Key],
        verb: &'static str,
    ) -> Sentence {
        self.told(&self.redactor.change(self.resource_type(id), change), change, path, verb)
    }

    fn told(
        &self,
        values: &Redacted,
        change: &Change,
        path: &[Key],
        verb: &'static str,
    ) -> Sentence {
        let sentence = Sentence::default().code(self.redactor.path(change, path)).words(verb);
        let (before, after) = brief_change(values.at(path));
        if before == after || values.hides(path) {
            return sentence;
        }
        let [old, new] = values.at(path);
        if old.is_null() != new.is_null() && verb == " changes" {
            let sentence = Sentence::default().code(self.redactor.path(change, path));
            return match old.is_null() {
                true => sentence.words(" is set to ").code(after),
                false => sentence.words(" is no longer ").code(before),
            };
        }
        sentence.words(" from ").code(before).words(" to ").code(after)
    }
}
