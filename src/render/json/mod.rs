//! `--format json`: a public interface of addresses and plain text, described in docs/command.md.

mod types;

use super::{diff_text, escape};
use crate::review::{self, Action, Diff, InstanceId, PlanReview, Review};
use crate::secret::Sentence;
use types::{
    Acceptance, Cause, Change, Compared, Comparison, Document, Drift, Edit, Edits, Effect, Finding,
    FindingDetail, Fix, Note, Origin, OriginRef, Output, Place, Plan, Problem, Reason, Root,
    RootRef,
};

const FORMAT_VERSION: u32 = 1;

pub fn document(review: &Review, link: Option<&str>) -> String {
    let document = Document {
        format_version: FORMAT_VERSION,
        plans: review.plans.iter().map(|plan| Converter(plan).plan()).collect(),
        comparisons: review.comparisons.iter().map(comparison).collect(),
        notices: review.notices.iter().map(Sentence::to_string).collect(),
        values_shown: review.values_shown,
        link,
    };
    let json = serde_json::to_string_pretty(&document).expect("every key is a string");
    // JSON allows some terminal controls unescaped.
    json.lines().flat_map(|line| [escape::visible(line), "\n".into()]).collect()
}

#[derive(Clone, Copy)]
struct Converter<'a>(&'a PlanReview);

impl<'a> Converter<'a> {
    fn plan(self) -> Plan<'a> {
        let plan = self.0;
        let changed = plan.instances.iter().filter(|instance| instance.is_changed());
        let (replacements, other_changes) = changed
            .map(|instance| self.change(instance))
            .partition(|change| change.action == Action::Replace);
        Plan {
            name: &plan.name,
            tool_version: plan.tool_version.as_deref(),
            verdict: &plan.verdict,
            errored: plan.errored,
            partial: plan.partial,
            invocations: plan.invocations.iter().map(|address| address.as_str()).collect(),
            summary: plan.summary,
            notices: self.texts(&plan.notices),
            problems: plan.problems.iter().map(|problem| self.problem(problem)).collect(),
            findings: self.findings(),
            finding_details: plan.findings.iter().map(|finding| self.detail(finding)).collect(),
            acceptances: plan.acceptances.iter().map(|it| self.acceptance(it)).collect(),
            would_settle: plan.would_settle.as_ref().map(|sentence| plan.text(sentence)),
            origins: self.origins(),
            edits: plan.edits.as_ref().map(|edits| self.edits(edits)),
            roots: plan.roots.iter().map(|root| self.root(root)).collect(),
            replacements,
            other_changes,
            outputs: plan.outputs.iter().map(output).collect(),
            drift: plan.drift.iter().map(drift).collect(),
        }
    }

    fn address(self, id: InstanceId) -> &'a str {
        &self.0.instances[id].address
    }

    fn texts(self, sentences: &[Sentence]) -> Vec<String> {
        sentences.iter().map(|sentence| self.0.text(sentence)).collect()
    }

    fn change(self, instance: &'a review::Instance) -> Change<'a> {
        let cause = |cause: &review::Cause| Cause {
            address: self.address(cause.instance),
            certain: cause.certainty.is_certain(),
            likely: cause.likely,
            certainty: cause.certainty,
            kind: cause.kind,
        };
        let root = |root: &review::RootRef| RootRef {
            address: self.address(root.instance),
            certain: root.certain,
            likely: root.likely,
        };
        let origin =
            |&review::OriginRef { origin, certain, likely }| OriginRef { origin, certain, likely };
        Change {
            address: &instance.address,
            action: instance.action,
            order: instance.order,
            deposed: instance.deposed.as_deref(),
            real_name: instance.real_name.as_deref(),
            moved_from: instance.moved_from.as_deref(),
            imported: instance.imported,
            reasons: instance.reasons.iter().map(|&id| self.reason(&self.0.reasons[id])).collect(),
            causes: instance.causes.iter().map(cause).collect(),
            roots: instance.roots.iter().map(root).collect(),
            origins: instance.origins.iter().map(origin).collect(),
            notes: self.notes(&instance.notes),
            diff: lines(&instance.diff),
        }
    }

    fn reason(self, reason: &'a review::Reason) -> Reason<'a> {
        Reason {
            text: self.0.text(&reason.text),
            certainty: reason.certainty,
            likely: reason.likely,
            place: reason.place.as_ref().map(place),
            cause: reason.cause.map(|cause| self.address(cause.instance)),
            route: self.notes(&reason.route),
        }
    }

    fn notes(self, notes: &'a [review::Note]) -> Vec<Note<'a>> {
        let note = |note: &'a review::Note| Note {
            text: self.0.text(&note.text),
            place: note.place.as_ref().map(place),
        };
        notes.iter().map(note).collect()
    }

    fn root(self, root: &review::Root) -> Root<'a> {
        Root {
            address: self.address(root.instance),
            certain: root.certain,
            likely: root.likely,
            change: self.0.text(&root.change),
            impact: self.0.text(&root.impact),
            replacements: root.replacements,
        }
    }

    fn origins(self) -> Vec<Origin<'a>> {
        let mut origins: Vec<_> = self.0.origins.iter().map(|origin| self.origin(origin)).collect();
        for edit in self.0.edits.iter().flat_map(|edits| &edits.list) {
            // A block may have moved to another file, and an origin names only one.
            let lines = |side: Option<review::Lines>| {
                side.filter(|it| it.file == edit.lines().file).map(|it| [it.first, it.last])
            };
            let origin = &mut origins[edit.origin];
            (origin.old_lines, origin.new_lines) = (lines(edit.old), lines(edit.new));
        }
        origins
    }

    fn edits(self, edits: &'a review::Edits) -> Edits<'a> {
        let effect = |effect: &'a review::Effect| Effect {
            address: self.address(effect.instance),
            after: effect.after.map(|id| self.address(id)),
            through: &effect.through,
            route: self.notes(&effect.route),
            needs_others: effect.needs_others,
            is_beside: effect.is_beside,
        };
        let edit = |edit: &'a review::Edit| Edit {
            origin: edit.origin,
            harmless: edit.effects.is_empty() && edits.proves_harmless(),
            effects: edit.effects.iter().map(effect).collect(),
            inside: self.notes(&edit.inside),
        };
        Edits {
            is_guess: edits.is_guess,
            is_partial: edits.is_partial,
            list: edits.list.iter().map(edit).collect(),
            unread_files: edits.unread_files,
            unrelated_changes: self
                .0
                .unrelated_changes()
                .into_iter()
                .map(|id| self.address(id))
                .collect(),
        }
    }

    fn origin(self, origin: &'a review::Origin) -> Origin<'a> {
        let place = origin.place.as_ref();
        Origin {
            kind: origin.kind,
            text: self.0.text(&origin.text),
            file: place.map(|place| place.file.as_str()),
            old_lines: None,
            new_lines: place.map(|place| [place.line, origin.last_line.unwrap_or(place.line)]),
        }
    }

    fn findings(self) -> Vec<Finding<'a>> {
        let (mut listed, accepted) = (Vec::new(), self.0.accepted());
        for (detail, finding) in self.0.findings.iter().enumerate() {
            for (kind, ids) in finding.concerns() {
                let ids = ids.iter().copied().map(Some).chain(ids.is_empty().then_some(None));
                listed.extend(ids.map(|id| Finding {
                    kind,
                    address: id.map(|id| self.address(id)),
                    severity: finding.severity,
                    detail,
                    accepted: id.is_some_and(|id| accepted.part(finding, kind, id)),
                }));
            }
        }
        listed
    }

    fn acceptance(self, acceptance: &'a review::Acceptance) -> Acceptance<'a> {
        Acceptance {
            kind: &acceptance.kind,
            addresses: acceptance.instances.iter().map(|&id| self.address(id)).collect(),
            reason: acceptance.reason.as_deref(),
            file: acceptance.place.as_ref().map(|place| place.file.as_str()),
            line: acceptance.place.as_ref().map(|place| place.line),
        }
    }

    fn detail(self, finding: &'a review::Finding) -> FindingDetail<'a> {
        let fix = |fix: &'a review::Fix| Fix {
            advice: self.0.text(&fix.advice),
            snippet: fix.snippet.as_ref(),
        };
        FindingDetail {
            kind: &finding.kind,
            also: finding.also.iter().map(|it| it.kind.as_str()).collect(),
            severity: finding.severity,
            title: self.0.text(&finding.title),
            evidence: self.texts(&finding.evidence),
            fixes: finding.fixes.iter().map(fix).collect(),
        }
    }

    fn problem(self, problem: &'a review::Problem) -> Problem<'a> {
        Problem {
            kind: problem.kind,
            summary: &problem.summary,
            detail: &problem.detail,
            address: problem.instance.map(|id| self.address(id)),
            place: problem.place.as_deref(),
        }
    }
}

fn place(place: &review::Place) -> Place<'_> {
    Place { file: &place.file, line: place.line, excerpt: &place.excerpt }
}

fn lines(diff: &Diff) -> Vec<String> {
    diff.0.iter().map(diff_text::whole).collect()
}

fn output(output: &review::Output) -> Output<'_> {
    Output { name: &output.name, action: output.action, diff: lines(&output.diff) }
}

fn drift(drift: &review::Drift) -> Drift<'_> {
    Drift {
        address: &drift.address,
        deleted: drift.deleted,
        noise: drift.is_noise,
        diff: lines(&drift.diff),
    }
}

fn comparison(comparison: &review::Comparison) -> Comparison<'_> {
    Comparison {
        earlier: comparison.earlier,
        later: comparison.later,
        order_is_guess: comparison.order_is_guess,
        verdict: &comparison.verdict,
        notes: comparison.notes.iter().map(Sentence::to_string).collect(),
        deletions: comparison.deletions.iter().map(compared).collect(),
        replacements: comparison.replacements.iter().map(compared).collect(),
        findings: comparison.findings.iter().map(compared).collect(),
    }
}

fn compared(entry: &review::Compared) -> Compared<'_> {
    Compared {
        status: entry.status,
        address: &entry.address,
        kind: entry.kind.as_ref().map(|(kind, _)| kind.as_str()),
    }
}
