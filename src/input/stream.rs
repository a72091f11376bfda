//! Reads the messages that `plan -json` and `apply -json` stream.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::refusal::{Refusal, check_plan_count};
use super::run::{Refreshed, Run, Tally, unseen_change};
use super::{json, log};
use crate::plan::{
    Action, ActionReason, Address, ApplyEvent, Change, Detail, Diagnostic, Drift, Instance, Order,
    Output, Plan, Tool, Value,
};

const FIRST_KEY: &str = "\"@level\"";

/// Whether this, the text after an opening brace, is a message.
pub fn starts_message(inside: &str) -> bool {
    inside.starts_with(FIRST_KEY)
}

pub fn read(text: &str) -> Result<Vec<Plan>, Refusal> {
    let mut runs = Vec::<Run>::new();
    let mut current = FxHashMap::default();
    for (unit, message) in messages(text) {
        if word(&message, "type") == "version" {
            current.remove(&unit);
        }
        let position = *current.entry(unit).or_insert_with_key(|unit| {
            let plan = Plan { name: unit.clone(), ..Plan::default() };
            runs.push(Run { plan, ..Run::default() });
            runs.len() - 1
        });
        record(&mut runs[position], &message);
        check_plan_count(runs.len())?;
    }
    let says_something = |run: &Run| {
        run.stated.is_some() || !run.plan.instances.is_empty() || !run.plan.diagnostics.is_empty()
    };
    runs.retain(says_something);
    Ok(runs.into_iter().map(|run| run.into_plan(Detail::ActionsOnly)).collect())
}

/// Each message with its unit. One that is cut off is skipped, and the summary then tells.
fn messages(text: &str) -> impl Iterator<Item = (String, Value)> {
    let starts = memmem::find_iter(text.as_bytes(), FIRST_KEY)
        .filter_map(|key| Some(text[..key].trim_end().strip_suffix('{')?.len()));
    let mut starts = starts.peekable();
    let spans = std::iter::from_fn(move || {
        Some(starts.next()?..starts.peek().copied().unwrap_or(text.len()))
    });
    spans.filter_map(|span| {
        let unit = log::unit_before(text, span.start);
        let mut values = serde_json::Deserializer::from_str(&text[span]).into_iter();
        Some((unit, values.next()?.ok()?))
    })
}

fn word<'a>(object: &'a Value, name: &str) -> &'a str {
    object.attribute(name).scalar_text().unwrap_or_default()
}

fn address(object: &Value) -> Option<Address> {
    let text = object.attribute("resource").attribute("addr").as_str()?;
    Some(Address::parse(text).unwrap_or_else(|| Address::unfamiliar(text)))
}

fn record(run: &mut Run, message: &Value) {
    let plan = &mut run.plan;
    let (change, hook) = (message.attribute("change"), message.attribute("hook"));
    match word(message, "type") {
        "version" => {
            let tools = [("terraform", Tool::Terraform), ("tofu", Tool::OpenTofu)];
            let named = tools.into_iter().find(|(name, _)| !word(message, name).is_empty());
            (plan.tool_version, plan.tool) =
                named.map(|(name, tool)| (word(message, name).into(), tool)).unzip();
        }
        "planned_change" => plan.instances.extend(instance(change)),
        "resource_drift" => plan
            .drift
            .extend(instance(change).map(|one| Drift { address: one.address, change: one.change })),
        "refresh_start" => run.refreshed.extend(address(hook).map(|address| Refreshed {
            address,
            id: (word(hook, "id_key") == "id").then(|| hook.attribute("id_value").clone()),
        })),
        "change_summary" => {
            let changes = message.attribute("changes");
            let count = |name| word(changes, name).parse().unwrap_or_default();
            if word(changes, "operation") == "plan" {
                let (add, change, destroy) = (count("add"), count("change"), count("remove"));
                run.stated = Some(Tally { add, change, destroy });
            } else {
                plan.apply_log.push(ApplyEvent::Complete);
            }
        }
        "outputs" => plan.outputs.extend(outputs(message.attribute("outputs"))),
        "diagnostic" => {
            plan.diagnostics.push(diagnostic(message.attribute("diagnostic"), run.is_applying));
        }
        stage => {
            run.is_applying |= stage == "apply_start" && word(hook, "action") != "read";
            plan.apply_log.extend(apply_event(stage, hook));
        }
    }
}

fn instance(change: &Value) -> Option<Instance> {
    let importing = change.attribute("importing");
    Some(Instance {
        reason: reason(word(change, "reason")),
        tainted: word(change, "reason") == "tainted",
        moved_from: change
            .attribute("previous_resource")
            .attribute("addr")
            .as_str()
            .map(Into::into),
        importing: (!importing.is_null()).then(|| word(importing, "id").into()),
        ..Instance::new(address(change)?, without_values(word(change, "action")))
    })
}

fn without_values(action: &str) -> Change {
    let action = match action {
        "noop" | "move" | "import" => Action::NoOp,
        "create" => Action::Create,
        "read" => Action::Read,
        "update" => Action::Update,
        "replace" => Action::Replace(Order::Unstated),
        "delete" => Action::Delete,
        "remove" => Action::Forget,
        "open" => Action::Open,
        other => Action::Unfamiliar(other.into()),
    };
    unseen_change(action)
}

fn reason(name: &str) -> Option<ActionReason> {
    Some(match name {
        "" | "unknown" => return None,
        "tainted" => ActionReason::Tainted,
        "requested" => ActionReason::Requested,
        "replace_triggered_by" => ActionReason::Triggered,
        "cannot_update" => ActionReason::CannotUpdate,
        other => json::action_reason(other),
    })
}

/// After an apply, outputs come with values in place of actions.
fn outputs(outputs: &Value) -> impl Iterator<Item = Output> {
    let all = outputs.as_object().into_iter().flat_map(|members| members.iter());
    all.filter_map(|(name, output)| {
        let action = output.attribute("action").as_str()?;
        Some(Output { name: name.into(), change: without_values(action) })
    })
}

fn diagnostic(diagnostic: &Value, during_apply: bool) -> Diagnostic {
    let range = diagnostic.attribute("range");
    let line = word(range.attribute("start"), "line");
    Diagnostic {
        is_error: word(diagnostic, "severity") == "error",
        summary: word(diagnostic, "summary").into(),
        detail: word(diagnostic, "detail").into(),
        address: diagnostic.attribute("address").as_str().map(String::from),
        place: range.attribute("filename").as_str().map(|file| format!("{file}:{line}")),
        during_apply,
    }
}

fn apply_event(stage: &str, hook: &Value) -> Option<ApplyEvent> {
    let event = match (stage, word(hook, "action")) {
        ("apply_start", "create") => ApplyEvent::Creating,
        ("apply_complete", "create") => ApplyEvent::Created,
        ("apply_complete", "update") => ApplyEvent::Modified,
        ("apply_complete", "delete") => ApplyEvent::Destroyed,
        _ => return None,
    };
    Some(event(address(hook)?.to_string()))
}
