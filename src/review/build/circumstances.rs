//! What a plan says beside its changes: outputs, drift, errors and its own limits.

use super::{Case, structure};
use crate::eval::{Cutoff, Shortfall};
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
        let mut cutoffs = self.graph.cutoffs.clone();
        cutoffs.extend(&self.causes.cutoffs);
        let limits = cutoffs.into_iter().map(|(cutoff, limit)| cutoff_notice(cutoff, limit));
        own.into_iter().chain(self.request_notices()).chain(read).chain(limits).collect()
    }
}

fn cutoff_notice(cutoff: Cutoff, limit: usize) -> Sentence {
    let what = match cutoff {
        Cutoff::ExpressionDepth => "levels in one expression, through locals and modules",
        Cutoff::ExpressionSteps => "steps for one argument",
        Cutoff::ValueNesting => "levels in one value",
        Cutoff::ValueParts => "parts in one value",
        Cutoff::TextBytes => "bytes in one string",
        Cutoff::KeyBytes => "bytes in one key",
        Cutoff::FormatWidth => "columns in a `format`",
        Cutoff::PatternBytes => "bytes for one regular expression",
        Cutoff::Wildcards => "wildcards in a `fileset`",
        Cutoff::Count => "instances of one `count`",
        Cutoff::Digits => "digits in one number",
        Cutoff::TraceSteps => "steps back from one value",
        Cutoff::DependenciesOfEntry => "resources for one dependency",
        Cutoff::DependenciesSearched => "dependencies of one resource",
        Cutoff::Options => "values that one unknown choice may give",
        Cutoff::Witnesses => "instances that are compared to rule out a trigger",
        Cutoff::RerunSteps => "steps for all reruns",
        Cutoff::ChangesRerun => "changes in one value that are each rerun",
        Cutoff::ElementsSearched => "elements of one list that are compared",
        Cutoff::ValuesCompared => "values that are compared with one",
        Cutoff::HoldersOfId => "instances that hold one id",
        Cutoff::Candidates => "candidates for one cause",
        Cutoff::Resemblances => "differences that are compared for a guess",
        Cutoff::OldValuesTried => "old values that are tried",
        Cutoff::InputsTried => "inputs that are tried",
        Cutoff::ChainEnds => "roots or origins for one change",
        Cutoff::PassesOverCycle => "passes over a cycle of candidates",
        Cutoff::InstancesWatched => "instances for one trigger or wait",
        Cutoff::ReadsKept => "reads of one collection",
        Cutoff::OriginsOutside => "origins outside the pull request for one value",
        Cutoff::GroupsOfEdits => "edits that are each run alone",
        Cutoff::EditsCompared => "edits that are compared without sources",
    };
    let meaning = match cutoff.shortfall() {
        Shortfall::NoValue => "a value is not worked out, and its causes are less sure",
        Shortfall::Doubt => "some causes stay possible that might have been proven or ruled out",
        Shortfall::MissingCauses => "some possible causes may be missing",
        Shortfall::MissingDependencies => {
            "causes and warnings that rest on the others may be missing"
        }
        Shortfall::MissingEnds => "the others are not listed, and counts may be too low",
        Shortfall::WorseGuess => "a best guess may be wrong",
        Shortfall::SharedBlame => "neighbouring edits are run together, and share the blame",
        Shortfall::UnmatchedEdits => {
            "the others are matched to no change, although they may cause one"
        }
    };
    Sentence::new(shown!("This plan passes the limit of {} ", limit))
        .then(Sentence::marked(what))
        .words(shown!(", so {}.", meaning))
}
