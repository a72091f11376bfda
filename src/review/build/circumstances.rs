//! What a plan says beside its changes: outputs, drift, errors and its own limits.

use super::{Case, structure};
use crate::eval::Cutoff;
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
    const NOT_RUN: &str = "a value is not worked out, and its causes are less sure";
    const LESS_SURE: &str = "some causes stay possible that might have been proven or ruled out";
    const MISSING: &str = "some possible causes may be missing";
    const GUESS: &str = "a best guess may be wrong";
    let (what, meaning) = match cutoff {
        Cutoff::ExpressionDepth => {
            ("levels in one expression, through locals and modules", NOT_RUN)
        }
        Cutoff::ExpressionSteps => ("steps for one argument", NOT_RUN),
        Cutoff::ValueNesting => ("levels in one value", NOT_RUN),
        Cutoff::ValueParts => ("parts in one value", NOT_RUN),
        Cutoff::TextBytes => ("bytes in one string", NOT_RUN),
        Cutoff::KeyBytes => ("bytes in one key", NOT_RUN),
        Cutoff::FormatWidth => ("columns in a `format`", NOT_RUN),
        Cutoff::PatternBytes => ("bytes for one regular expression", NOT_RUN),
        Cutoff::Wildcards => ("wildcards in a `fileset`", NOT_RUN),
        Cutoff::Count => ("instances of one `count`", NOT_RUN),
        Cutoff::Digits => ("digits in one number", NOT_RUN),
        Cutoff::TraceSteps => ("steps back from one value", NOT_RUN),
        Cutoff::DependenciesOfEntry => (
            "resources for one dependency",
            "causes and warnings that rest on the others may be missing",
        ),
        Cutoff::DependenciesSearched => ("dependencies of one resource", LESS_SURE),
        Cutoff::Options => ("values that one unknown choice may give", LESS_SURE),
        Cutoff::Witnesses => ("instances that are compared to rule out a trigger", LESS_SURE),
        Cutoff::RerunSteps => ("steps for all reruns", LESS_SURE),
        Cutoff::ChangesRerun => ("changes in one value that are each rerun", LESS_SURE),
        Cutoff::ElementsSearched => ("elements of one list that are compared", LESS_SURE),
        Cutoff::ValuesCompared => ("values that are compared with one", LESS_SURE),
        Cutoff::HoldersOfId => ("instances that hold one id", MISSING),
        Cutoff::Candidates => ("candidates for one cause", MISSING),
        Cutoff::Resemblances => ("differences that are compared for a guess", GUESS),
        Cutoff::OldValuesTried => ("old values that are tried", GUESS),
        Cutoff::InputsTried => ("inputs that are tried", GUESS),
        Cutoff::ChainEnds => (
            "roots or origins for one change",
            "the others are not listed, and counts may be too low",
        ),
        Cutoff::PassesOverCycle => ("passes over a cycle of candidates", LESS_SURE),
        Cutoff::InstancesWatched => ("instances for one trigger or wait", LESS_SURE),
        Cutoff::ReadsKept => ("reads of one collection", MISSING),
        Cutoff::OriginsOutside => ("origins outside the pull request for one value", MISSING),
        Cutoff::GroupsOfEdits => (
            "edits that are each run alone",
            "neighbouring edits are run together, and share the blame",
        ),
        Cutoff::EditsCompared => (
            "edits that are compared without sources",
            "the others are matched to no change, although they may cause one",
        ),
    };
    Sentence::new(shown!("This plan passes the limit of {} ", limit))
        .then(Sentence::marked(what))
        .words(shown!(", so {}.", meaning))
}
