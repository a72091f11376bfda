//! Reads what is to be accepted, and finds the changes and findings that it covers.

use std::str::FromStr;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Acceptance, Action, FINDING_KINDS, Finding, InstanceId, Note, PlanReview, Review, Severity,
};
use crate::plan::without_keys;
use crate::secret::{Redactor, Sentence, Shown, shown};
use crate::wildcard;

const ACTIONS: [(&str, Action); 5] = [
    ("replace", Action::Replace),
    ("delete", Action::Delete),
    ("update", Action::Update),
    ("create", Action::Create),
    ("forget", Action::Forget),
];
pub const UNRELATED: &str = "unrelated";
pub const DANGER: &str = "danger";

/// All that an instance can have, and that can so be accepted.
pub fn instance_kinds() -> impl Iterator<Item = &'static str> {
    let actions = ACTIONS.into_iter().map(|(kind, _)| kind);
    actions.chain([UNRELATED, DANGER]).chain(FINDING_KINDS.iter().copied())
}

/// The kinds of a comma-separated list, or the first word that is none.
pub(super) fn kinds_in(list: &str) -> Result<Vec<&'static str>, &str> {
    list.split(',').map(|word| instance_kinds().find(|&kind| kind == word).ok_or(word)).collect()
}

/// `KIND:ADDRESS`, with several kinds between commas and a reason after ` # ` if there is one.
#[derive(Clone, Debug)]
pub struct AcceptanceRule {
    kinds: Vec<&'static str>,
    pattern: String,
    reason: Option<String>,
}

impl FromStr for AcceptanceRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_outside_keys =
            |&at: &usize| text[..at].replace("\\\"", "").matches('"').count().is_multiple_of(2);
        let end = text.match_indices(" #").map(|(at, _)| at).find(is_outside_keys);
        let (rule, reason) = end.map_or((text, ""), |at| (&text[..at], &text[at + 2..]));
        let (kinds, pattern) = (rule.trim().split_once(':'))
            .filter(|(_, pattern)| !pattern.trim().is_empty())
            .ok_or("write it as KIND:ADDRESS, such as replace:aws_instance.web or data_loss:module.cache.*")?;
        let kinds = kinds_in(kinds).map_err(|word| {
            format!("`{word}` is no kind. The kinds are {}", instance_kinds().join(", "))
        })?;
        let reason = Some(reason.trim().to_owned()).filter(|reason| !reason.is_empty());
        Ok(Self { kinds, pattern: pattern.trim().into(), reason })
    }
}

impl AcceptanceRule {
    /// An address also stands for what is within it, and one without keys for all its instances.
    fn covers(&self, address: &str, matches: fn(&str, &str) -> bool) -> bool {
        [address.into(), without_keys(address)].iter().any(|address| {
            let ends = address.match_indices(['.', '[']).map(|(at, _)| at);
            ends.chain([address.len()]).any(|end| matches(&self.pattern, &address[..end]))
        })
    }
}

impl Review {
    pub fn accept(&mut self, requests: &[AcceptanceRule]) {
        let redactor = Redactor::new(&[], true);
        for (request, &kind) in
            requests.iter().flat_map(|it| it.kinds.iter().map(move |kind| (it, kind)))
        {
            let mut is_used = false;
            for plan in &mut self.plans {
                let mut instances = plan.having(kind);
                // A key may have a star of its own.
                let is_exact = request.pattern.contains('"')
                    && plan.instances.iter().any(|it| request.covers(&it.address, str::eq));
                let matches = if is_exact { str::eq } else { wildcard::matches };
                instances.retain(|&id| request.covers(&plan.instances[id].address, matches));
                let reason = request.reason.as_deref().map(|reason| redactor.text(reason));
                is_used |= plan.add_acceptance(Acceptance {
                    kind: kind.into(),
                    instances,
                    reason,
                    place: None,
                });
            }
            if !is_used {
                let option = shown!("--accept {}:{}", kind, redactor.text(&request.pattern));
                self.notices.push(Sentence::default().code(option).words(" matches nothing."));
            }
        }
    }
}

impl PlanReview {
    /// The instances that have an action or a finding of this kind, accepted or not.
    pub fn having(&self, kind: &str) -> Vec<InstanceId> {
        if let Some(&(_, action)) = ACTIONS.iter().find(|(name, _)| *name == kind) {
            return self.instances.iter().positions(|it| it.action == action).collect();
        }
        if kind == UNRELATED {
            return self.unrelated_changes();
        }
        let concerns = self.findings.iter().flat_map(|finding| {
            let is_danger = kind == DANGER && finding.severity == Severity::Danger;
            finding.concerns().filter(move |(own, _)| is_danger || **own == kind)
        });
        concerns.flat_map(|(_, ids)| ids).copied().sorted().dedup().collect()
    }

    /// False if it has no instances.
    pub(super) fn add_acceptance(&mut self, acceptance: Acceptance) -> bool {
        if acceptance.instances.is_empty() {
            return false;
        }
        let text = Sentence::default()
            .code(&acceptance.kind)
            .words(" is accepted")
            .words(acceptance.because());
        for &id in &acceptance.instances {
            self.instances[id]
                .notes
                .push(Note { text: text.clone(), place: acceptance.place.clone() });
        }
        self.acceptances.push(acceptance);
        let mut findings = std::mem::take(&mut self.findings);
        let accepted = self.accepted();
        let mut keyed = findings.drain(..).map(|it| (accepted.whole(&it), it)).collect_vec();
        keyed.sort_by_key(|(is_accepted, _)| *is_accepted);
        self.findings = keyed.into_iter().map(|(_, finding)| finding).collect();
        true
    }

    pub fn accepted(&self) -> Accepted<'_> {
        let each = self
            .acceptances
            .iter()
            .flat_map(|it| it.instances.iter().map(|&id| (it.kind.as_str(), id)));
        Accepted(each.collect())
    }

    /// The severity and the label to show a finding with.
    pub fn standing(&self, finding: &Finding) -> (Severity, Shown) {
        match self.accepted().whole(finding) {
            true => (Severity::Note, shown!("{}, accepted", &finding.label)),
            false => (finding.severity, finding.label.clone()),
        }
    }

    /// Those that bear on a finding.
    pub fn acceptances_of<'a>(
        &'a self,
        finding: &'a Finding,
    ) -> impl Iterator<Item = &'a Acceptance> {
        self.acceptances.iter().filter(|acceptance| {
            let is_danger = acceptance.kind == DANGER && finding.severity == Severity::Danger;
            let mut concerns =
                finding.concerns().filter(|(kind, _)| is_danger || **kind == acceptance.kind);
            concerns
                .any(|(_, ids)| ids.iter().any(|id| acceptance.instances.binary_search(id).is_ok()))
        })
    }
}

/// Each accepted kind and instance.
pub struct Accepted<'a>(FxHashSet<(&'a str, InstanceId)>);

impl Accepted<'_> {
    pub fn has(&self, kind: &str, id: InstanceId) -> bool {
        self.0.contains(&(kind, id))
    }

    /// Whether a finding is accepted for one instance, as `kind` or as a danger.
    pub fn part(&self, finding: &Finding, kind: &str, id: InstanceId) -> bool {
        self.has(kind, id) || finding.severity == Severity::Danger && self.has(DANGER, id)
    }

    /// Whether all of a finding is.
    pub fn whole(&self, finding: &Finding) -> bool {
        let is_accepted =
            |(kind, ids): (&Shown, &[_])| ids.iter().all(|&id| self.part(finding, kind, id));
        !finding.instances.is_empty() && finding.concerns().all(is_accepted)
    }
}
