//! What a transcript says about one run, whether as text or as a stream, and the plan it makes.

use itertools::Itertools;
use rustc_hash::FxHashSet;

pub use crate::plan::Tally;
use crate::plan::{
    Action, Address, Change, Detail, Diagnostic, Instance, Mode, Order, Plan, Side, Value,
};
use crate::prose::{Draft, counted};

/// The address of a change whose header is missing. It has no type, unlike any real one.
pub const UNNAMED: &str = "(unnamed resource)";
/// The title of the warning about `-target`.
pub const TARGETING: &str = "Resource targeting is in effect";

/// All that a plan's summary counts. Not every tool and version counts the last three.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RunCounts {
    pub tally: Tally,
    pub import: Option<usize>,
    pub forget: Option<usize>,
    pub invoke: Option<usize>,
}

impl RunCounts {
    /// Counts what `like` counts.
    fn of(plan: &Plan, like: &RunCounts) -> Self {
        let count =
            |test: fn(&Instance) -> bool| plan.instances.iter().filter(|it| test(it)).count();
        let kept = count(|it| *it.action() == Action::Replace(Order::KeepOld));
        let add = count(|it| *it.action() == Action::Create || it.action().is_replace());
        // OpenTofu counts a replacement that keeps the old object as one to add and one to forget.
        let omits_kept = like.forget.is_none() && like.tally.add == add - kept;
        Self {
            tally: Tally {
                add: if omits_kept { add - kept } else { add },
                change: count(|it| *it.action() == Action::Update),
                destroy: count(|it| it.action().destroys()),
            },
            import: like.import.map(|_| count(|it| it.importing.is_some())),
            forget: like.forget.map(|_| kept + count(|it| *it.action() == Action::Forget)),
            invoke: like.invoke.map(|_| plan.invocations.len()),
        }
    }

    pub fn plus(self, other: Self) -> Self {
        let sum = |a: Option<usize>, b: Option<usize>| {
            a.into_iter().chain(b).reduce(usize::saturating_add)
        };
        let (a, b) = (self.tally, other.tally);
        Self {
            tally: Tally {
                add: a.add.saturating_add(b.add),
                change: a.change.saturating_add(b.change),
                destroy: a.destroy.saturating_add(b.destroy),
            },
            import: sum(self.import, other.import),
            forget: sum(self.forget, other.forget),
            invoke: sum(self.invoke, other.invoke),
        }
    }

    /// Leaves out the rarer counts where `other` has the same.
    fn text(self, other: Self) -> String {
        let Tally { add, change, destroy } = self.tally;
        let rare = [
            (self.import, other.import, "import"),
            (self.forget, other.forget, "forget"),
            (self.invoke, other.invoke, "invoke"),
        ];
        let rare = rare.into_iter().filter(|(own, other, _)| own != other);
        let mut counts = vec![(add, "add"), (change, "change"), (destroy, "destroy")];
        counts.extend(rare.filter_map(|(count, _, verb)| Some((count?, verb))));
        let mut parts = counts.iter().map(|(count, verb)| format!("{count} to {verb}"));
        let last = parts.next_back().unwrap_or_default();
        format!("{} and {last}", parts.join(", "))
    }
}

/// An object that was refreshed or read while planning.
pub struct Refreshed {
    pub address: Address,
    pub id: Option<Value>,
}

#[derive(Default)]
pub struct Run {
    pub plan: Plan,
    pub refreshed: Vec<Refreshed>,
    pub stated: Option<RunCounts>,
    /// It is only a summary or a few attributes, which may be quoted from a plan nearby.
    pub is_remnant: bool,
    /// Its summary comes with nothing before it, so there may be changes that no summary counts.
    pub starts_at_summary: bool,
    /// How many changes are cut short, or have lines that make no sense.
    pub damaged: usize,
    pub is_applying: bool,
}

impl Run {
    pub fn into_plan(mut self, detail: Detail) -> Plan {
        self.plan.detail = detail;
        self.plan.stated = self.stated.map(|stated| stated.tally);
        // Unlike text, a stream gives a summary of what was planned before an error.
        self.plan.errored |= (self.stated.is_none() || detail == Detail::ActionsOnly)
            && self.plan.diagnostics.iter().any(|one| one.is_error && !one.during_apply);
        self.plan.incomplete |= self.plan.diagnostics.iter().any(is_targeting_warning);
        self.plan.diagnostics.dedup();
        let gaps = self.gaps();
        self.plan.excerpt = !gaps.is_empty() || self.stated.is_none();
        self.plan.notices.splice(..0, gaps);
        self.plan.invocations = self.plan.invocations.drain(..).unique().collect();
        self.plan.notices.push(Draft::marked(match detail {
            Detail::ActionsOnly => {
                "This is the stream from `plan -json`, which has actions and reasons, but no \
                 values or dependencies to trace causes with. For the full picture, run \
                 `terraform plan -out=tfplan`, then `terraform show -json tfplan`."
            }
            _ => {
                "Plan text hides unchanged resources and values, dependencies and some drift. \
                 `terraform show -json tfplan` has them all."
            }
        }));
        self.add_unchanged();
        blame_instances(&mut self.plan);
        self.plan
    }

    /// Whether the changes so far are all that the summary counts.
    pub fn adds_up(&self) -> bool {
        self.stated.is_some_and(|stated| stated == RunCounts::of(&self.plan, &stated))
    }

    fn gaps(&self) -> Vec<Draft> {
        let mut gaps = Vec::new();
        match self.stated {
            Some(stated) if self.starts_at_summary => gaps.push(format!(
                "This is only part of the plan: its summary counts {}, but none of its changes \
                 are here. Copy all that was printed above that line too.",
                stated.text(RunCounts::default())
            )),
            Some(stated) if !self.adds_up() => {
                let present = RunCounts::of(&self.plan, &stated);
                gaps.push(format!(
                    "This is only part of the plan: its summary counts {}, but the changes here \
                     come to {}.",
                    stated.text(present),
                    present.text(stated)
                ));
            }
            // Planning that fails before the first change prints no summary.
            None if !self.plan.errored || !self.plan.instances.is_empty() => {
                gaps.push("This may be only part of the plan: its summary is missing.".into());
            }
            _ => {}
        }
        if self.plan.instances.iter().any(|instance| instance.address.as_str() == UNNAMED) {
            gaps.push(
                "The text starts inside a block, so it does not name the resource, and the \
                 attributes may belong to a nested block. Copy from the header above them."
                    .into(),
            );
        }
        if self.damaged > 0 {
            let changes = counted(self.damaged, "change");
            gaps.push(format!(
                "This is only part of the plan: {changes} could not be read in full."
            ));
        }
        gaps.into_iter().map(Draft::new).collect()
    }

    /// In an excerpt, a refreshed resource without a change may only have had it cut off.
    fn add_unchanged(&mut self) {
        let plan = &mut self.plan;
        let names = |one: &Instance| [Some(one.address.to_string()), one.moved_from.clone()];
        let current = plan.instances.iter().filter(|one| one.deposed.is_none());
        let mut listed: FxHashSet<_> = current.flat_map(names).flatten().collect();
        let deleted = plan.drift.iter().filter(|drift| drift.change.action == Action::Delete);
        listed.extend(deleted.map(|drift| drift.address.to_string()));
        for Refreshed { address, id } in self.refreshed.drain(..) {
            if (!plan.excerpt || address.mode == Mode::Data) && listed.insert(address.to_string()) {
                let before = Value::Object(id.map(|id| ("id", id)).into_iter().collect());
                let change = Change { action: Action::NoOp, before: before.into(), after: None };
                plan.instances.push(Instance::new(address, change));
            }
        }
    }
}

fn is_targeting_warning(diagnostic: &Diagnostic) -> bool {
    diagnostic.summary.starts_with(TARGETING)
}

/// Terraform's own errors name their instance in the running text only.
fn blame_instances(plan: &mut Plan) {
    const LEADS: [&str; 4] = [
        "When applying changes to ",
        "When expanding the plan for ",
        "Resource instance ",
        "Resource ",
    ];
    for diagnostic in plan.diagnostics.iter_mut().filter(|one| one.address.is_none()) {
        let named = LEADS
            .iter()
            .find_map(|lead| Address::parse_prefix(diagnostic.detail.strip_prefix(lead)?));
        diagnostic.address = named.map(|(address, _)| address.to_string());
    }
}

/// A change whose values the input does not have.
pub fn unseen_change(action: Action) -> Change {
    let (before, after) = (Value::Withheld(Side::Before), Value::Withheld(Side::After));
    match action {
        Action::NoOp => {
            Change::new(action, Value::Withheld(Side::Both), Value::Withheld(Side::Both))
        }
        _ => change_between(action, before, after),
    }
}

/// Leaves out the side on which the object does not exist.
pub fn change_between(action: Action, before: Value, after: Value) -> Change {
    match action {
        Action::Create | Action::Read | Action::Open => Change::new(action, Value::Null, after),
        Action::Delete | Action::Forget => Change::new(action, before, Value::Null),
        _ => Change::new(action, before, after),
    }
}
