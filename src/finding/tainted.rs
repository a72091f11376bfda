//! Objects that a failed create has marked for replacement, or is about to.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::fix::{Aftermath, Cure};
use super::situation::Situation;
use super::wording::{agree, first_few, instance, some_of, subject};
use super::{Finding, Severity, changed_parts};
use crate::cause::{Link, Why};
use crate::plan::{Action, Diagnostic, InstanceId, Key, Plan, Value};
use crate::secret::{Sentence, Shown, brief_value, open_part};

const MEANING: &str = "Terraform taints an object when creating it fails part-way, or on \
    `terraform taint`, and then replaces it whatever the configuration says.";
const UNTAINT: &str = "If the object is healthy, untaint it and plan again.";
const ASK_FOR_THE_RESULT: &str = "Set that attribute to what the platform gave, or report the \
    provider's bug. Otherwise each new object is likely to be tainted in turn.";

pub fn check(situation: &Situation) -> Vec<Finding> {
    [marked(situation), predicted(situation)].into_iter().flatten().collect()
}

fn marked(situation: &Situation) -> Option<Finding> {
    let ids: Vec<_> =
        situation.replaced().filter(|(_, one)| one.tainted).map(|(id, _)| id).collect();
    let errors = situation.neighbours.earlier.map(inconsistent_results).unwrap_or_default();
    let error_of = |id: InstanceId| errors.get(situation.instance(id).address.as_str());
    let title = subject(situation, &ids).words(agree(
        &ids,
        " is replaced because it is tainted",
        " are replaced because they are tainted",
    ));
    let explained: Vec<_> = (ids.iter())
        .filter(|&&id| {
            error_of(id).is_some() || !changed_parts::of(situation.instance(id)).is_empty()
        })
        .collect();
    let lines = first_few(&explained, |&&id| match error_of(id) {
        Some(error) => failure(situation, id, error),
        None => difference(situation, id),
    });
    let has_differences = !explained.is_empty();
    let is_inconsistent = ids.iter().any(|&id| error_of(id).is_some());
    let mut finding = Finding::new(Severity::Warning, title, ids)
        .because([Sentence::marked(MEANING)])
        .because(lines);
    if is_inconsistent {
        finding = finding.fix(Sentence::new(ASK_FOR_THE_RESULT), None);
    }
    let is_taint = |_, link: &Link| matches!(link.why, Why::Tainted);
    // A taint hides whether the differences force a replacement too.
    let aftermath = Aftermath::of(situation, &finding.instances, Cure::Links(&is_taint));
    let advice = Sentence::new(UNTAINT)
        .words(" ")
        .then(aftermath.doubted(has_differences).sentence(situation));
    with_untaint(situation, finding, advice)
}

fn predicted(situation: &Situation) -> Option<Finding> {
    let errors = inconsistent_results(situation.plan);
    let failed: Vec<_> = (situation.changed())
        .filter(|(_, one)| {
            !one.tainted && (*one.action() == Action::Create || one.action().is_replace())
        })
        .filter_map(|(id, one)| Some((id, *errors.get(one.address.as_str())?)))
        .collect();
    let ids: Vec<_> = failed.iter().map(|&(id, _)| id).collect();
    let title = subject(situation, &ids).words(agree(
        &ids,
        " is now tainted, so the next plan will replace it",
        " are now tainted, so the next plan will replace them",
    ));
    let finding = Finding::new(Severity::Warning, title, ids)
        .because(first_few(&failed, |&(id, error)| failure(situation, id, error)))
        .because([Sentence::marked(MEANING)])
        .fix(Sentence::new(ASK_FOR_THE_RESULT), None);
    with_untaint(situation, finding, Sentence::new(UNTAINT))
}

/// `None` if the finding concerns nothing.
fn with_untaint(situation: &Situation, finding: Finding, advice: Sentence) -> Option<Finding> {
    let commands = situation.shell_addresses(&finding.instances).and_then(|addresses| {
        let lines: Vec<_> =
            addresses.iter().map(|address| format!("terraform untaint {address}")).collect();
        situation.shell(&lines.join("\n"))
    });
    (!finding.instances.is_empty()).then(|| finding.fix(advice, commands))
}

fn inconsistent_results(plan: &Plan) -> FxHashMap<&str, &Diagnostic> {
    let errors = plan
        .diagnostics
        .iter()
        .filter(|error| error.summary.contains("inconsistent result after apply"));
    errors.filter_map(|error| Some((error.address.as_deref()?, error))).collect()
}

fn failure(situation: &Situation, id: InstanceId, error: &Diagnostic) -> Sentence {
    let line = Sentence::new("Creating ")
        .instance(id)
        .words(" failed with “Provider produced inconsistent result after apply”");
    let words: Vec<_> = error.detail.split_whitespace().collect();
    let detail = words.join(" ");
    let Some((_, complaint)) = detail.split_once("unexpected new value: ") else {
        return line.words(".");
    };
    let complaint = complaint.split(" This is a bug").next().unwrap_or_default();
    let Some((path, values)) = complaint.strip_prefix('.').and_then(|rest| rest.split_once(": "))
    else {
        return line.words(": ").then(situation.quotation(complaint));
    };
    let line = line.words(", over ").code(situation.text(path));
    match asked_and_given(situation, id, path, values) {
        Some((asked, given)) => {
            line.words(": it asked for ").code(asked).words(" and got ").code(given).words(".")
        }
        None => line.words("."),
    }
}

/// Reads `was cty.StringVal("a"), but now cty.StringVal("b")`.
fn asked_and_given(
    situation: &Situation,
    id: InstanceId,
    path: &str,
    values: &str,
) -> Option<(Shown, Shown)> {
    let string = |text: &str| {
        Some(Value::String(Key::parse_quoted(text.split_once("cty.StringVal(")?.1)?.0))
    };
    let (asked, given) = values.split_once(", but now ")?;
    let (asked, given) = (string(asked)?, string(given)?);
    let attribute = path.split(['.', '[']).next()?;
    let values = situation.redactor.named(path, &asked, &given);
    (!values.hides(&[]) && !situation.redacted(id).hides(&[attribute.into()]))
        .then(|| (brief_value(values.before()), brief_value(values.after())))
}

/// A tainted object's plan lists no forcing attributes, so what its differences would do is open.
fn difference(situation: &Situation, id: InstanceId) -> Sentence {
    let (one, edits) = (situation.instance(id), changed_parts::of(situation.instance(id)));
    let paths = edits.iter().map(|edit| open_part(&one.change, &edit.path)).unique().collect_vec();
    let changes = some_of(&paths, |path| situation.change_at(id, path));
    Sentence::new("In ").then(instance(id)).words(", ").then(changes).words(
        ". That is not the reason given. If nobody edited it, the platform may have given something \
         other than was asked for, and the new object may fail and be tainted in the same way.",
    )
}
