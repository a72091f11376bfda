//! Joins the JSON, the saved plan, the text and the stream of one run into one plan.

use std::mem::{discriminant, take};

use rustc_hash::{FxHashMap, FxHashSet};

use super::saved;
use super::sources::split_path;
use crate::plan::{Action, Detail, Form, Instance, Plan, Value};
use crate::prose::Draft;

pub struct FoundPlan {
    /// The plans of one format in one file are different runs, however alike they look.
    pub group: usize,
    pub plan: Plan,
}

/// The fullest form of a run stays, and gains the errors and the apply log of the others.
pub fn join_runs(mut found: Vec<FoundPlan>) -> Vec<FoundPlan> {
    let mut is_joined = vec![false; found.len()];
    for (json, saved) in saved::pairs(&found.iter().map(|one| &one.plan).collect::<Vec<_>>()) {
        is_joined[saved] = true;
        let saved = take(&mut found[saved].plan);
        add_saved(&mut found[json].plan, saved);
    }
    for detail in [Detail::Full, Detail::ChangesOnly] {
        for fuller in 0..found.len() {
            if is_joined[fuller] || found[fuller].plan.detail != detail {
                continue;
            }
            for lesser in other_forms(&found, &is_joined, fuller) {
                is_joined[lesser] = true;
                let lesser = take(&mut found[lesser].plan);
                add_outcome(&mut found[fuller].plan, lesser);
            }
        }
    }
    found.into_iter().zip(is_joined).filter(|(_, joined)| !joined).map(|(one, _)| one).collect()
}

/// Whether [`join_runs`] would join two plans of different files.
pub fn are_one_run(a: &Plan, b: &Plan) -> bool {
    let has_as_lesser_form = |fuller: &Plan, other: &Plan| {
        other.detail > fuller.detail && FullerForm::new(fuller).is_also(other)
    };
    has_as_lesser_form(a, b) || has_as_lesser_form(b, a) || !saved::pairs(&[a, b]).is_empty()
}

/// Text has no timestamp, so a second run that changes the same would be joined too.
pub fn notice(plan: &Plan) -> Option<Draft> {
    let mut forms = plan.other_forms.iter();
    let form = forms.find(|form| form.detail != Detail::Full && form.file != plan.file)?;
    let names = Draft::default().code(split_path(&form.file).1).words(" and ").code(&plan.name);
    Some(names.words(" are taken for one plan, since no change or value differs between them."))
}

/// At most one from each group: the last, since a plan is often printed again to be applied.
fn other_forms(found: &[FoundPlan], is_joined: &[bool], fuller: usize) -> Vec<usize> {
    let FoundPlan { group, plan } = &found[fuller];
    let is_lesser = |other: &Plan| other.detail > plan.detail;
    let mut candidates = (0..found.len())
        .rev()
        .filter(|&at| !is_joined[at] && found[at].group != *group && is_lesser(&found[at].plan))
        .peekable();
    if candidates.peek().is_none() {
        return Vec::new();
    }
    let run = FullerForm::new(plan);
    let mut groups = FxHashSet::default();
    candidates
        .filter(|&at| run.is_also(&found[at].plan) && groups.insert(found[at].group))
        .collect()
}

/// The JSON stays, since it has the marks of the providers' schemas.
fn add_saved(plan: &mut Plan, mut saved: Plan) {
    plan.request = take(&mut saved.request);
    plan.saved_as = saved.saved_as.take();
    // The JSON only lets the tool be inferred.
    (plan.tool, plan.creation_fires_triggers) = (saved.tool, saved.creation_fires_triggers);
    add_outcome(plan, saved);
}

fn add_outcome(plan: &mut Plan, lesser: Plan) {
    plan.other_forms.push(Form {
        serial: lesser.serial(),
        file: lesser.file,
        detail: lesser.detail,
    });
    plan.other_forms.extend(lesser.other_forms);
    if plan.diagnostics.len() < lesser.diagnostics.len() {
        plan.diagnostics = lesser.diagnostics;
    }
    if plan.apply_log.len() < lesser.apply_log.len() {
        plan.apply_log = lesser.apply_log;
    }
    plan.errored |= lesser.errored;
    plan.incomplete |= lesser.incomplete;
    plan.tool = plan.tool.or(lesser.tool);
    plan.tool_version = plan.tool_version.take().or(lesser.tool_version);
}

struct FullerForm<'a> {
    instances: FxHashMap<(&'a str, Option<&'a str>), &'a Instance>,
    changes: usize,
}

impl<'a> FullerForm<'a> {
    fn new(plan: &'a Plan) -> Self {
        let instances = plan.instances.iter().map(|instance| (key(instance), instance));
        Self { instances: instances.collect(), changes: count_changes(plan) }
    }

    fn is_also(&self, other: &Plan) -> bool {
        let changes = count_changes(other);
        if changes != self.changes && !other.excerpt {
            return false;
        }
        let agrees = |instance: &Instance| match self.instances.get(&key(instance)) {
            Some(own) => is_same_change(own, instance),
            // Not every form lists what is unchanged.
            None => !is_change(instance) && changes > 0,
        };
        let is_known = |address: &str| self.instances.contains_key(&(address, None));
        let mut blamed = other.diagnostics.iter().filter_map(|error| error.address.as_deref());
        let has_evidence = !other.excerpt || changes > 0 || blamed.any(is_known);
        has_evidence && other.instances.iter().all(agrees)
    }
}

fn key(instance: &Instance) -> (&str, Option<&str>) {
    (instance.address.as_str(), instance.deposed.as_deref())
}

fn is_change(instance: &Instance) -> bool {
    !matches!(instance.action(), Action::NoOp | Action::Open | Action::Read)
}

fn count_changes(plan: &Plan) -> usize {
    plan.instances.iter().filter(|instance| is_change(instance)).count()
}

fn is_same_change(full: &Instance, partial: &Instance) -> bool {
    if !is_change(full) && !is_change(partial) {
        // A data source's id may differ each time that it is read.
        return full.address.mode != crate::plan::Mode::Managed
            || may_be_equal(full.before(), partial.before());
    }
    discriminant(full.action()) == discriminant(partial.action())
        && may_be_equal(full.before(), partial.before())
        && may_be_equal(full.after(), partial.after())
}

/// Compares only what text shows exactly: attributes that are plain values.
fn may_be_equal(full: &Value, partial: &Value) -> bool {
    let is_exact = |text: &&str| !text.contains('\n') && !text.trim_start().starts_with(['{', '[']);
    let mut members = partial.as_object().into_iter().flat_map(|members| members.iter());
    members.all(|(name, shown)| match (full.attribute(name).unmarked(), shown) {
        (Value::String(own), Value::String(shown)) if is_exact(&own.as_str()) => {
            own.trim() == shown.trim()
        }
        (Value::Bool(own), Value::Bool(shown)) => own == shown,
        (Value::Number(own), Value::Number(shown)) => {
            own.parse::<i64>().ok().zip(shown.parse::<i64>().ok()).is_none_or(|(a, b)| a == b)
        }
        (Value::Object(_), Value::Object(_)) => may_be_equal(full.attribute(name), shown),
        _ => true,
    })
}
