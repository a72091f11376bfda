//! What a transcript says about one run, whether as text or as a stream, and the plan it makes.

use rustc_hash::FxHashSet;

pub use crate::plan::Tally;
use crate::plan::{
    Action, Address, Change, Detail, Diagnostic, Instance, Mode, Order, Plan, Side, Value,
};
use crate::prose::{Draft, counted};

impl Tally {
    fn of(instances: &[Instance]) -> Self {
        let count = |test: fn(&Action) -> bool| {
            instances.iter().filter(|instance| test(instance.action())).count()
        };
        Self {
            add: count(|action| *action == Action::Create || action.is_replace()),
            change: count(|action| *action == Action::Update),
            destroy: count(Action::destroys),
        }
    }

    fn text(self) -> String {
        format!("{} to add, {} to change and {} to destroy", self.add, self.change, self.destroy)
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
    pub stated: Option<Tally>,
    /// How many changes are cut short, or have lines that make no sense.
    pub damaged: usize,
    pub is_applying: bool,
}

impl Run {
    pub fn into_plan(mut self, detail: Detail) -> Plan {
        self.plan.detail = detail;
        self.plan.stated = self.stated;
        self.plan.errored |= self.stated.is_none()
            && self.plan.diagnostics.iter().any(|one| one.is_error && !one.during_apply);
        self.plan.incomplete |= self.plan.diagnostics.iter().any(is_targeting_warning);
        self.plan.diagnostics.dedup();
        let gaps = self.gaps();
        self.plan.excerpt = !gaps.is_empty() || self.stated.is_none();
        self.plan.notices.extend(gaps);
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

    fn gaps(&self) -> Vec<Draft> {
        let instances = &self.plan.instances;
        let present = Tally::of(instances);
        let keeps_old = |one: &Instance| *one.action() == Action::Replace(Order::KeepOld);
        let mut gaps = Vec::new();
        match self.stated {
            // The two tools count a replacement that keeps the old object differently.
            Some(stated) if stated != present && !instances.iter().any(keeps_old) => {
                gaps.push(format!(
                    "This is only part of the plan: its summary counts {}, but the changes here \
                     come to {}.",
                    stated.text(),
                    present.text()
                ));
            }
            None if !self.plan.errored => {
                gaps.push("This may be only part of the plan: its summary is missing.".into());
            }
            _ => {}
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
    diagnostic.summary.starts_with("Resource targeting is in effect")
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
