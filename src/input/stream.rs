//! Reads the messages that `plan -json` and `apply -json` stream.

use std::mem::take;

use memchr::memmem;

use super::json;
use super::refusal::{Refusal, check_plan_count};
use super::run::{Refreshed, Run, RunCounts, Tally, unseen_change};
use crate::plan::{
    Action, ActionReason, Address, ApplyEvent, Change, Diagnostic, Drift, Instance, Order, Output,
    Tool, Value,
};
use crate::prose::Draft;

/// Once this many runs are mixed up, the rest are not counted again to part them.
const MAX_ENTANGLED: usize = 64;

const FIRST_KEY: &str = "\"@level\"";

/// Whether this, the text after an opening brace, is a message.
pub fn starts_message(inside: &str) -> bool {
    inside.starts_with(FIRST_KEY)
}

/// The runs of one unit.
pub fn read(unit: &str, text: &str) -> Result<Vec<Run>, Refusal> {
    let mut reader = Reader::default();
    for message in messages(text) {
        reader.follow(message);
        check_plan_count(reader.runs.len() + reader.unsummarised)?;
    }
    reader.end_run();
    reader.runs.iter_mut().for_each(|run| run.plan.name = unit.into());
    Ok(reader.runs)
}

/// Terragrunt passes on the messages of parallel units without their names. A run's changes all
/// come before its summary, so where they add up to it, no other run's are among them.
#[derive(Default)]
struct Reader {
    runs: Vec<Run>,
    current: Run,
    /// How many runs have begun, and have not yet given their summary.
    unsummarised: usize,
    is_shared: bool,
    /// How many summaries `current` has.
    summaries: usize,
    /// Its last summary was one that its changes add up to.
    is_complete: bool,
    /// It has only what a plan's stream starts with, unlike that of `init -json` or `test -json`.
    is_beginning: bool,
}

impl Reader {
    fn follow(&mut self, message: Option<Value>) {
        let Some(message) = message else {
            self.current.damaged += 1;
            return;
        };
        let kind = word(&message, "type");
        let summary = summary(&message);
        let is_of_a_plan =
            summary.is_some() || kind.starts_with("planned_") || kind == "resource_drift";
        if self.is_complete && is_of_a_plan && self.unsummarised > 0 {
            self.hand_over();
        }
        if kind == "version" {
            self.begin_run();
        }
        if let Some(summary) = summary {
            let run = &mut self.current;
            run.stated = Some(run.stated.map_or(summary, |earlier| earlier.plus(summary)));
            self.summaries += 1;
            self.unsummarised = self.unsummarised.saturating_sub(1);
            self.is_complete = self.summaries <= MAX_ENTANGLED && run.adds_up();
        }
        self.is_beginning &= !["init", "test", "list"].iter().any(|it| kind.starts_with(it));
        record(&mut self.current, &message);
    }

    fn begin_run(&mut self) {
        let run = &self.current;
        let has_failed = run.plan.diagnostics.iter().any(|one| one.is_error);
        let is_over = has_failed || run.is_applying || !self.is_beginning;
        if self.unsummarised == 0 || self.unsummarised == 1 && self.summaries == 0 && is_over {
            self.end_run();
        }
        self.unsummarised += 1;
        self.is_shared |= self.unsummarised > 1;
        self.is_beginning = true;
    }

    /// Ends a run that is complete while others go on. It has not failed, so errors are theirs.
    fn hand_over(&mut self) {
        let plan = &mut self.current.plan;
        let (errors, warnings) =
            take(&mut plan.diagnostics).into_iter().partition(|it| it.is_error);
        plan.diagnostics = warnings;
        let (tool, tool_version) = (plan.tool, plan.tool_version.clone());
        self.keep_current();
        let next = &mut self.current.plan;
        (next.diagnostics, next.tool, next.tool_version) = (errors, tool, tool_version);
    }

    fn end_run(&mut self) {
        if self.unsummarised > 0 && self.summaries > 0 {
            self.hand_over();
        }
        let Run { plan, stated, damaged, .. } = &self.current;
        let says_something = stated.is_some()
            || !plan.instances.is_empty()
            || !plan.diagnostics.is_empty()
            || self.is_beginning && plan.apply_log.is_empty()
            || *damaged > 0;
        if says_something {
            self.keep_current();
        }
        *self = Self { runs: take(&mut self.runs), ..Self::default() };
    }

    fn keep_current(&mut self) {
        let mut run = take(&mut self.current);
        if self.is_shared {
            // Nothing tells whose they are.
            run.refreshed.clear();
            run.plan.is_parallel = true;
            run.plan.notices.push(Draft::new(match self.summaries {
                0 | 1 => {
                    "Several runs wrote to this stream without their names, so a warning, drift \
                     or a move may be another run's."
                        .into()
                }
                count => format!(
                    "{count} runs wrote to this stream at once, without their names, so their \
                     changes are shown as one plan."
                ),
            }));
        }
        self.runs.push(run);
        (self.summaries, self.is_complete) = (0, false);
    }
}

/// `None` for a message that is cut off or broken.
fn messages(text: &str) -> impl Iterator<Item = Option<Value>> {
    let starts = memmem::find_iter(text.as_bytes(), FIRST_KEY)
        .filter_map(|key| Some(text[..key].trim_end().strip_suffix('{')?.len()));
    let mut starts = starts.peekable();
    let spans = std::iter::from_fn(move || {
        Some(starts.next()?..starts.peek().copied().unwrap_or(text.len()))
    });
    spans.map(|span| serde_json::Deserializer::from_str(&text[span]).into_iter().next()?.ok())
}

fn word<'a>(object: &'a Value, name: &str) -> &'a str {
    object.attribute(name).scalar_text().unwrap_or_default()
}

fn address(object: &Value) -> Option<Address> {
    let text = object.attribute("resource").attribute("addr").as_str()?;
    Some(Address::parse_or_keep(text))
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
        "planned_action_invocation" => {
            let action = message.attribute("invocation").attribute("action_addr");
            plan.invocations.extend(action.attribute("addr").as_str().map(String::from));
        }
        "change_summary" if summary(message).is_none() => plan.apply_log.push(ApplyEvent::Complete),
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

fn summary(message: &Value) -> Option<RunCounts> {
    let changes = message.attribute("changes");
    let count = |name| word(changes, name).parse().ok();
    let [add, change, destroy] = ["add", "change", "remove"].map(|name| count(name).unwrap_or(0));
    (word(message, "type") == "change_summary" && word(changes, "operation") == "plan").then(|| {
        RunCounts {
            tally: Tally { add, change, destroy },
            import: count("import"),
            forget: count("forget"),
            invoke: count("action_invocation"),
        }
    })
}

fn instance(change: &Value) -> Option<Instance> {
    use ActionReason::{CannotUpdate, Requested, Tainted, Triggered};
    let reason = reason(word(change, "reason"));
    let planned = match (word(change, "action"), &reason) {
        // OpenTofu has no word for a replacement that keeps the old object.
        ("noop", Some(CannotUpdate | Requested | Tainted | Triggered)) => {
            unseen_change(Action::Replace(Order::KeepOld))
        }
        (action, _) => without_values(action),
    };
    let importing = change.attribute("importing");
    Some(Instance {
        reason,
        tainted: word(change, "reason") == "tainted",
        moved_from: change
            .attribute("previous_resource")
            .attribute("addr")
            .as_str()
            .map(Into::into),
        importing: (!importing.is_null()).then(|| word(importing, "id").into()),
        ..Instance::new(address(change)?, planned)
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
