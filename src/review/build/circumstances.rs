//! What a plan says beside its changes: outputs, drift, errors and its own limits.

use super::{Case, structure};
use crate::plan::{Action, Change, RunMode};
use crate::prose::counted;
use crate::review::{Diff, Drift, Output, Problem, ProblemKind};
use crate::secret::{Sentence, shown};

impl Case<'_, '_> {
    fn diff(&self, owner: &str, change: &Change) -> Diff {
        Diff::of(&self.redactor.change(owner, change), &[], false)
    }

    pub(super) fn outputs(&self) -> Vec<Output> {
        let changed =
            self.plan.outputs.iter().filter(|output| output.change.action != Action::NoOp);
        let outputs = changed.map(|output| Output {
            name: self.name(&output.name),
            action: structure::action(&output.change.action),
            diff: self.diff(&output.name, &output.change),
        });
        outputs.collect()
    }

    pub(super) fn drift(&self) -> Vec<Drift> {
        let drift = self.plan.drift.iter().map(|drift| Drift {
            address: self.name(drift.address.as_str()),
            instance: self.index.instance_at(drift.address.as_str()),
            deleted: drift.change.action == Action::Delete,
            is_noise: false,
            diff: self.diff(drift.address.resource_type(), &drift.change),
        });
        drift.collect()
    }

    pub(super) fn problems(&self) -> Vec<Problem> {
        let diagnostics = self.plan.diagnostics.iter().map(|diagnostic| Problem {
            kind: match (diagnostic.is_error, diagnostic.during_apply) {
                (true, true) => ProblemKind::ApplyError,
                (true, false) => ProblemKind::PlanError,
                (false, _) => ProblemKind::Warning,
            },
            summary: self.redactor.message(&diagnostic.summary),
            detail: self.redactor.message(&diagnostic.detail),
            instance: diagnostic
                .address
                .as_ref()
                .and_then(|address| self.index.instance_at(address)),
            place: diagnostic.place.as_ref().map(|place| self.name(place)),
        });
        let checks = self.plan.failed_checks.iter().map(|check| Problem {
            kind: ProblemKind::FailedCheck,
            summary: shown!("A check of {} fails", self.name(&check.address)),
            detail: self.redactor.message(&check.messages.join("\n")),
            instance: self.index.instance_at(&check.address),
            place: None,
        });
        diagnostics.chain(checks).collect()
    }

    pub(super) fn notices(&self) -> Vec<Sentence> {
        let plan = self.plan;
        let deferred = plan.instances.iter().filter(|instance| instance.deferred.is_some()).count();
        let own = match () {
            _ if plan.errored => Some(Sentence::new(
                "Planning failed, so this plan cannot be applied. It stops at the error: further changes may be missing.",
            )),
            _ if deferred > 0 => Some(Sentence::new(shown!(
                "This plan puts off {} until a later one.",
                counted(deferred, "change")
            ))),
            _ if plan.incomplete
                && !plan.request.is_narrowed()
                && plan.request.mode != RunMode::Invoke =>
            {
                Some(Sentence::marked(
                    "This plan is incomplete, as after `-target`: a full plan may change more.",
                ))
            }
            _ => None,
        };
        let read = plan.notices.iter().chain(&plan.source_notices);
        let read = read.map(|notice| self.redactor.sentence(notice));
        own.into_iter().chain(self.request_notices()).chain(read).collect()
    }
}
