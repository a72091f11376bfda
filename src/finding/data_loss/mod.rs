//! Something that holds data is destroyed.

mod juju;
mod keeping;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::situation::Situation;
use super::wording::{agree, fate, first_few, instance, subject};
use super::{Clause, Finding, Fix, Severity};
use crate::grouping::grouped;
use crate::plan::InstanceId;
use crate::provider::{Guard, GuardEffect, HOLDS_DATA, Holder, text_at};
use crate::secret::{Sentence, Span, shown};

/// The kinds of finding whose fix avoids a destroy.
pub const REMEDIES: [&str; 14] = [
    "missing_move",
    "index_shift",
    "deferred_read",
    "only_grows",
    "always_replaced",
    "cosmetic_change",
    "after_import",
    "unrecorded_value",
    "provider_upgrade",
    "module_default",
    "platform_value",
    "newer_image",
    "drift",
    "tainted",
];

const REFERRAL: &str = "See “";

pub fn check(situation: &Situation) -> Vec<Finding> {
    let told = situation.failures.iter().filter(|failure| failure.tells_loss());
    let told: FxHashSet<_> = told.map(|failure| failure.instance()).collect();
    let destroyed =
        situation.changed().filter(|(id, one)| one.action().destroys() && !told.contains(id));
    let mut findings = Vec::new();
    for (resource_type, mut ids) in
        grouped(destroyed.map(|(id, _)| (situation.resource_type(id), id)))
    {
        if resource_type == juju::APPLICATION {
            findings.extend(juju::check(situation, &ids));
        } else if let Some(holder) = HOLDS_DATA.first(resource_type) {
            ids.retain(|&id| holds_data(situation, holder, id));
            findings.extend((!ids.is_empty()).then(|| finding(situation, holder, ids)));
        }
    }
    findings.extend(juju::scaled_in(situation));
    findings
}

pub struct Loss {
    pub severity: Severity,
    pub line: Sentence,
}

/// What destroying one instance loses.
pub fn of(situation: &Situation, id: InstanceId) -> Option<Loss> {
    if !situation.instance(id).action().destroys() {
        return None;
    }
    if situation.resource_type(id) == juju::APPLICATION {
        let found = juju::check(situation, &[id]).pop()?;
        return Some(Loss { severity: found.severity, line: found.evidence.into_iter().next()? });
    }
    let holder =
        HOLDS_DATA.first(situation.resource_type(id)).filter(|it| holds_data(situation, it, id))?;
    Some(Loss { severity: severity(holder), line: loss(situation, holder, id) })
}

fn severity(holder: &Holder) -> Severity {
    if holder.is_minor { Severity::Warning } else { Severity::Danger }
}

fn holds_data(situation: &Situation, holder: &Holder, id: InstanceId) -> bool {
    let is_derived = situation.guards(id).any(|guard| guard.effect == GuardEffect::Derived);
    let is_allowed = holder.provider_setting.0.is_empty() || {
        let provider = situation.resource_type(id).split('_').next().unwrap_or_default();
        let mut settings = situation.plan.provider_settings(provider);
        settings.any(|it| holder.provider_setting.hold(&it, true) == Some(true))
    };
    !is_derived && is_allowed && !situation.is_kept(id)
}

fn finding(situation: &Situation, holder: &Holder, ids: Vec<InstanceId>) -> Finding {
    let title = match &ids[..] {
        [only] => instance(*only)
            .words(" is ")
            .words(fate(situation, &ids))
            .words(", which loses ")
            .words(holder.loss),
        _ => subject(situation, &ids)
            .words(shown!(" are {}, with their data", fate(situation, &ids))),
    };
    let (lines, fixes) =
        (first_few(&ids, |&id| loss(situation, holder, id)), keeping::fixes(situation, &ids));
    let gist = gist(situation, holder, &ids);
    Finding { gist, ..Finding::new(severity(holder), title, ids) }.because(lines).fixes(fixes)
}

/// It tells of a size or a safeguard only if that holds for all of `ids`.
fn gist(situation: &Situation, holder: &Holder, ids: &[InstanceId]) -> Vec<Clause> {
    let size = ids.iter().map(|&id| size(situation, holder, id)).all_equal_value().ok().flatten();
    let each = agree(ids, "", " each");
    let size = size.map(|size| Sentence::new(", ").then(size).words(each)).unwrap_or_default();
    let told =
        ids.iter().map(|&id| telling_guards(situation, id).map(|it| it.meaning).collect_vec());
    let meanings = told.reduce(|mut all, next| {
        all.retain(|meaning| next.contains(meaning));
        all
    });
    let meanings = meanings.into_iter().flatten().map(|meaning| shown!("; {}", meaning));
    let words = Sentence::new(if size.is_empty() { "" } else { "," })
        .words(shown!("{}{}", agree(ids, " is ", " are "), fate(situation, ids)))
        .words(match (ids.iter().all(|&id| restores(situation, id)), ids) {
            (true, _) => " from a copy, without what was written since".into(),
            (false, [_]) => shown!(", which loses {}", holder.loss),
            (false, _) => ", with their data".into(),
        });
    vec![Clause {
        instances: ids.to_vec(),
        words: meanings.fold(size.then(words), Sentence::words),
    }]
}

fn size(situation: &Situation, holder: &Holder, id: InstanceId) -> Option<Sentence> {
    let (attribute, unit) = holder.size?;
    let size = situation.old_value(id, attribute).filter(|size| size.parse::<f64>().is_ok())?;
    Some(Sentence::new(shown!("{} {}", size, unit)))
}

fn restores(situation: &Situation, id: InstanceId) -> bool {
    ["snapshot_id", "snapshot_identifier", "snapshot", "source_resource_id"]
        .iter()
        .any(|name| text_at(situation.instance(id).after(), name).is_some())
}

fn telling_guards(situation: &Situation, id: InstanceId) -> impl Iterator<Item = &'static Guard> {
    situation
        .guards(id)
        .filter(|guard| guard.effect == GuardEffect::Tells)
        .unique_by(|guard| guard.meaning)
}

fn loss(situation: &Situation, holder: &Holder, id: InstanceId) -> Sentence {
    let mut line = instance(id);
    let name = situation.old_value(id, holder.name).map(|name| Sentence::default().code(name));
    line = match (name, size(situation, holder, id)) {
        (Some(name), Some(size)) => line.words(" (").then(name).words(", ").then(size).words(")"),
        (Some(only), None) | (None, Some(only)) => line.words(" (").then(only).words(")"),
        (None, None) => line,
    };
    line =
        line.words(match (situation.instance(id).action().is_replace(), restores(situation, id)) {
            (false, _) => " is deleted.",
            (true, true) => {
                " is destroyed. The new one starts from a copy, without what was written since."
            }
            (true, false) => " is destroyed, and nothing is copied to the new one.",
        });
    telling_guards(situation, id).fold(line, |line, guard| {
        let Some((path, ..)) = guard.conditions.each().next() else {
            return line.words(shown!(" Note that {}.", guard.meaning));
        };
        let Some(value) = situation.old_value(id, path) else { return line };
        line.words(" With ")
            .code(shown!("{} = {}", path, value))
            .words(shown!(", {}.", guard.meaning))
    })
}

/// Where another finding tells how to avoid a loss, that is better than general advice.
pub fn refer_to_remedies(findings: &mut [Finding]) {
    let (losses, others): (Vec<_>, Vec<_>) =
        findings.iter_mut().partition(|one| one.kind == "data_loss");
    let remedies = others.iter().filter(|one| REMEDIES.contains(&one.kind.as_str())).rev();
    let labels: FxHashMap<_, _> =
        remedies.flat_map(|one| one.instances.iter().map(|&id| (id, &one.label))).collect();
    for loss in losses {
        let Some(label) = loss.instances.iter().find_map(|id| labels.get(id)) else { continue };
        let is_whole = loss.instances.iter().all(|id| labels.contains_key(id));
        if is_whole {
            // The backup still helps. How to force the destroy through does not.
            loss.fixes.truncate(usize::from(loss.also.is_empty()));
        }
        let advice = shown!(
            "{}{}” for how {} may be avoided.",
            REFERRAL,
            *label,
            if is_whole { "this" } else { "part of this" }
        );
        loss.fixes.insert(0, Fix::words(Sentence::new(advice)));
    }
}

/// Whether a fix only points at another finding's.
pub fn is_referral(fix: &Fix) -> bool {
    matches!(fix.advice.0.first(), Some(Span::Words(words)) if words.starts_with(REFERRAL))
}
