//! `--format sarif`: findings and destructive edits on their lines, in SARIF 2.1.0.

mod places;
mod results;

use std::cmp::Reverse;
use std::fmt::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use super::escape;
use crate::review::{Review, Severity};
pub use places::Sources;
use results::Remark;

/// GitHub shows no more than this of one run.
const MAX_RESULTS: usize = 5000;

pub fn log(review: &Review, sources: &dyn Sources) -> String {
    let is_named = review.plans.len() > 1;
    let remarks = review.plans.iter().flat_map(|plan| results::of(plan, is_named, sources));
    let remarks = remarks.sorted_by_key(|it| Reverse((it.severity, it.weight)));
    let left_out = remarks.len().saturating_sub(MAX_RESULTS);
    let (results, others): (Vec<_>, Vec<_>) =
        remarks.take(MAX_RESULTS).partition(|it| it.rule.id != results::OTHER_EDIT);
    let rules = results.iter().unique_by(|it| &it.rule.id).collect_vec();
    let indexed = |remark: &Remark| {
        let mut result = result(remark, sources);
        result["ruleIndex"] = json!(rules.iter().position(|it| it.rule.id == remark.rule.id));
        result
    };
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "whyplan",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|worst| rule(worst)).collect_vec(),
            }},
            "results": results.iter().map(indexed).collect_vec(),
            // These are worth an annotation, but are nothing to raise an alert for.
            "properties": {"otherEdits": others.iter().map(|it| result(it, sources)).collect_vec()},
        }],
    });
    if left_out > 0 {
        let text = format!("The {left_out} least severe results are left out, past {MAX_RESULTS}.");
        let notification = json!({"level": "warning", "message": {"text": text}});
        log["runs"][0]["invocations"] =
            json!([{"executionSuccessful": true, "toolExecutionNotifications": [notification]}]);
    }
    // JSON allows some terminal controls unescaped.
    format!("{log:#}").lines().flat_map(|line| [escape::visible(line), "\n".into()]).collect()
}

fn rule(Remark { rule, severity, .. }: &Remark) -> Value {
    json!({
        "id": rule.id,
        "name": rule.label,
        "shortDescription": {"text": rule.label},
        "fullDescription": {"text": rule.description},
        "help": {"text": rule.description},
        "defaultConfiguration": {"level": level(*severity)},
    })
}

fn result(remark: &Remark, sources: &dyn Sources) -> Value {
    let spot = &remark.spot;
    let mut result = json!({
        "ruleId": remark.rule.id,
        "level": level(remark.severity),
        "message": {"text": message(&remark.lines)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(&sources.path(&spot.file))},
            "region": {"startLine": spot.first.max(1), "endLine": spot.last.max(spot.first).max(1)},
        }}],
        "properties": {"title": remark.rule.label, "onEdit": remark.is_on_edit},
    });
    if !remark.acceptances.is_empty() {
        let suppression = |(text, is_comment): &(String, bool)| json!({"kind": if *is_comment { "inSource" } else { "external" }, "justification": text});
        result["suppressions"] = remark.acceptances.iter().map(suppression).collect();
    }
    result
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Danger => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

/// `{0}` would be a placeholder, and `[a](b)` a link. Other brackets are left, for addresses' sake.
fn message(lines: &[String]) -> String {
    let text = lines.iter().map(|line| escape::visible(line)).join("\n");
    let text = text.replace('{', "{{").replace('}', "}}");
    match text.contains("](") {
        true => text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]"),
        false => text,
    }
}

fn uri(path: &str) -> String {
    path.trim_start_matches('/').bytes().fold(String::new(), |mut uri, byte| {
        match byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) {
            true => uri.push(byte.into()),
            false => _ = write!(uri, "%{byte:02X}"),
        }
        uri
    })
}
