//! The answer in a few lines: what is lost, will it apply, what goes down, why, and what to do.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{Limits, Marker, Row, RowContent, Section, Topic, and_more};
use super::{names, pull_request, warnings};
use crate::review::{
    Action, Clause, Confidence, Edit, Finding, Fix, InstanceId, Origin, OriginId, OriginKind,
    Outcome, Place, PlanReview, Question, Severity,
};
use crate::secret::{Sentence, Shown, Span, shown};

/// Of findings with one label. The rest share a line, so that the cause stays in sight.
const MAX_ALIKE: usize = 4;
/// Of origins that destroy nothing.
const MAX_MILD: usize = 3;

/// One line of the answer. Its text has at least one of a finding and an origin behind it, unless it
/// only counts or sums up.
#[derive(Default)]
pub struct LeadPoint<'a> {
    pub severity: Option<Severity>,
    /// Empty for a remark that stands apart.
    pub label: Shown,
    pub text: Sentence,
    /// A position among the plan's findings.
    pub finding: Option<usize>,
    pub origin: Option<OriginId>,
    pub fix: Option<&'a Fix>,
}

type Open<'a> = (usize, &'a Finding);

pub fn points(plan: &PlanReview, limits: Limits) -> Vec<LeadPoint<'_>> {
    let (causes, harms): (Vec<_>, Vec<_>) =
        plan.open_findings().into_iter().partition(|(_, it)| it.question() == Question::Why);
    let mut lead = Lead { plan, limits, points: Vec::new(), causes: causes.clone() };
    lead.findings(&harms, false);
    let outcomes = plan.outcomes().into_iter().filter(|it| it.confidence().is_answer());
    let (grave, mild): (Vec<_>, Vec<_>) = outcomes.partition(|it| it.worst() >= Action::Delete);
    lead.grave_origins(&grave, &harms);
    let (notes, warnings): (Vec<_>, Vec<_>) = std::mem::take(&mut lead.causes)
        .into_iter()
        .partition(|(_, it)| it.severity == Severity::Note);
    lead.findings(&warnings, true);
    lead.mild_origins(&mild, if grave.is_empty() { "Why" } else { "Also" });
    lead.fixes(&harms, &causes);
    lead.findings(&notes, false);
    lead.nothing_unrelated();
    lead.points
}

pub fn section(points: Vec<LeadPoint<'_>>, limits: Limits) -> Section<'_> {
    let entries = points.into_iter().map(|LeadPoint { severity, label, text, fix, .. }| {
        let marker = severity.map_or(Marker::Plain, Marker::Severity);
        let point = Row::new(0, RowContent::Point(marker, label, text));
        [point].into_iter().chain(fix.and_then(|fix| warnings::snippet_row(fix, limits))).collect()
    });
    Section::whole(Topic::Lead, entries)
}

struct Lead<'a> {
    plan: &'a PlanReview,
    limits: Limits,
    points: Vec<LeadPoint<'a>>,
    /// The findings that say why, and that are not told yet.
    causes: Vec<Open<'a>>,
}

impl<'a> Lead<'a> {
    fn findings(&mut self, findings: &[Open<'a>], with_fixes: bool) {
        let labels = findings.iter().map(|(_, finding)| &finding.label).unique();
        for label in labels {
            let alike = findings.iter().filter(|(_, it)| it.label == *label).collect_vec();
            let (told, rest) =
                alike.split_at(if alike.len() > MAX_ALIKE + 1 { MAX_ALIKE } else { alike.len() });
            for &&(position, finding) in told {
                self.points.push(point_of(position, finding, self.gist(finding)));
                self.points.extend(own_fix(position, finding).filter(|_| with_fixes));
            }
            if let Some(&&(position, finding)) = rest.first() {
                let ids =
                    rest.iter().flat_map(|(_, it)| &it.instances).copied().unique().collect_vec();
                let text = Sentence::new("Also ").then(names::group(self.plan, &ids, self.limits));
                self.points.push(point_of(position, finding, text.words(".")));
            }
        }
    }

    fn gist(&self, finding: &Finding) -> Sentence {
        let name = if finding.question() == Question::Loss {
            names::group_with_real_names
        } else {
            names::group
        };
        let clause =
            |it: &Clause| name(self.plan, &it.instances, self.limits).then(it.words.clone());
        let text = finding.gist.iter().map(clause).reduce(Sentence::then);
        let text = text.unwrap_or_else(|| finding.title.clone());
        let is_ended = matches!(text.0.last(), Some(Span::Words(words)) if words.ends_with('.'));
        text.words(if is_ended { "" } else { "." })
    }

    /// Each origin that destroys something, with the findings that explain it.
    fn grave_origins(&mut self, outcomes: &[Outcome], harms: &[Open]) {
        let harmed = harms
            .iter()
            .rev()
            .flat_map(|(_, it)| it.instances.iter().map(|&id| (id, it.question())));
        let harmed: FxHashMap<_, _> = harmed.collect();
        // What loses a database comes before what replaces a hundred rules.
        let worst_harm = |outcome: &Outcome| {
            let harms = outcome.told().iter().filter_map(|(.., id)| harmed.get(id).copied());
            harms.min().unwrap_or(Question::Why)
        };
        let outcomes =
            outcomes.iter().map(|it| (worst_harm(it), it)).sorted_by_key(|(harm, _)| *harm);
        let outcomes = outcomes.map(|(_, outcome)| outcome).collect_vec();
        let (told, rest) = outcomes.split_at(outcomes.len().min(self.limits.details));
        let behind: FxHashMap<_, _> =
            self.causes.iter().map(|&(at, it)| (at, self.plan.origins_behind(it))).collect();
        let last_behind =
            |at: &usize| told.iter().map(|it| it.origin).rfind(|it| behind[at].contains(it));
        let mut last_victims = Sentence::default();
        for outcome in told {
            // Among several origins, a reader must know which to undo.
            let victims = if outcomes.len() > 1 {
                self.victims(outcome, &harmed)
            } else {
                Sentence::default()
            };
            let is_same = victims == last_victims && outcome.confidence() == Confidence::Certain;
            let text = self.origin_text(outcome).then(match is_same && !victims.is_empty() {
                true => Sentence::new(" It reaches the same."),
                false => victims.clone(),
            });
            last_victims = victims;
            let is_own = |(at, it): &mut Open| {
                it.severity > Severity::Note && last_behind(at) == Some(outcome.origin)
            };
            let mut own = self.causes.extract_if(.., is_own).collect_vec();
            let origin = &self.plan.origins[outcome.origin];
            let restating =
                own.iter().position(|(at, it)| restates(it, origin) && behind[at].len() == 1);
            let point = match restating.map(|at| own.remove(at)) {
                Some((at, finding)) => [Some(point_of(at, finding, text)), own_fix(at, finding)],
                None => {
                    [Some(LeadPoint { label: "Why".into(), text, ..LeadPoint::default() }), None]
                }
            };
            self.points.extend(
                point
                    .into_iter()
                    .flatten()
                    .map(|it| LeadPoint { origin: Some(outcome.origin), ..it }),
            );
            self.findings(&own, true);
        }
        self.count(rest.len(), "Why");
    }

    /// " It reaches `db`.", unless the origin is about just that instance.
    fn victims(&self, outcome: &Outcome, harmed: &FxHashMap<InstanceId, Question>) -> Sentence {
        let changes = outcome.told().iter().filter(|(.., id)| harmed.contains_key(id));
        let surest = changes.max_set_by_key(|(confidence, ..)| *confidence);
        let victims =
            surest.iter().map(|(.., id)| *id).sorted_by_key(|id| harmed[id]).collect_vec();
        let opening = match surest.first() {
            _ if victims == self.plan.origins[outcome.origin].instance.as_slice() => None,
            Some((Confidence::Certain, ..)) => Some(" It reaches "),
            Some(_) => Some(" It probably reaches "),
            None => None,
        };
        let names =
            |opening| Sentence::new(opening).then(names::group(self.plan, &victims, self.limits));
        opening.map(|it| names(it).words(".")).unwrap_or_default()
    }

    /// Without a base, the row of an update says as much as an origin that reaches only that.
    fn mild_origins(&mut self, outcomes: &[Outcome], label: &'static str) {
        let plan = self.plan;
        let is_telling =
            |outcome: &&Outcome| plan.edits.is_some() || label == "Why" && outcome.told().len() > 1;
        let texts = outcomes.iter().filter(is_telling).map(|it| (it.origin, Some(it)));
        let beside = plan.edits.iter().flat_map(pull_request::beside).map(|it| (it.origin, None));
        let mut all = texts.chain(beside);
        for (origin, outcome) in all.by_ref().take(MAX_MILD) {
            let text = match outcome {
                Some(outcome) => self.origin_text(outcome),
                None => self.sentence(origin, &[]),
            };
            self.points.push(LeadPoint {
                label: label.into(),
                text,
                origin: Some(origin),
                ..LeadPoint::default()
            });
        }
        self.count(all.count(), label);
    }

    fn count(&mut self, origins: usize, label: &'static str) {
        let text = Sentence::new(and_more(origins, "origin"));
        self.points.extend((origins > 0).then(|| LeadPoint {
            label: label.into(),
            text,
            ..LeadPoint::default()
        }));
    }

    fn origin_text(&self, outcome: &Outcome) -> Sentence {
        self.sentence(outcome.origin, std::slice::from_ref(outcome))
    }

    /// "`main.tf:3`: `var.a` changes from 1 to 2. Replaces 4."
    fn sentence(&self, id: OriginId, outcome: &[Outcome]) -> Sentence {
        let (plan, origin) = (self.plan, &self.plan.origins[id]);
        let edit = plan.edits.as_ref().and_then(|edits| edits.of_origin(id)).map(|(_, edit)| edit);
        let topic = plan
            .edits
            .as_ref()
            .filter(|_| origin.kind.is_unrelated())
            .map(pull_request::unrelated_topic);
        let start =
            match (topic.and_then(Topic::title), origin.place.as_ref().filter(|it| is_own(it))) {
                (Some(title), _) => Sentence::new(shown!("{}: ", title)),
                (None, Some(place)) => Sentence::default().code(place.file_and_line()).words(": "),
                (None, None) => Sentence::default(),
            };
        let consequences = match edit {
            Some(edit) => plan.consequences_of(edit, outcome),
            None => Shown::join(outcome.iter().map(Outcome::words), " "),
        };
        let effects = edit.iter().flat_map(|it| &it.effects).filter(|it| !it.is_beside);
        let partners =
            match effects.clone().next().filter(|_| effects.clone().all(|it| it.needs_others)) {
                Some(it) => Sentence::new(" That holds only ")
                    .then(pull_request::together(plan, id, it.instance))
                    .words("."),
                None => Sentence::default(),
            };
        start
            .then(origin.text.clone())
            .then(edit.map(relay).unwrap_or_default())
            .words(" ")
            .words(consequences)
            .then(partners)
    }

    fn nothing_unrelated(&mut self) {
        let Some(edits) = &self.plan.edits else { return };
        let (caused, others) = self.plan.outcomes_by_side();
        if !caused.is_empty() && others.is_empty() {
            let title = pull_request::unrelated_topic(edits).title().unwrap_or_default();
            let nothing = Shown::join(self.plan.nothing_unrelated().split(": "), ", as ");
            let text = shown!("{}: {}", title, nothing.in_lower_case());
            self.points.push(LeadPoint { text: Sentence::new(text), ..LeadPoint::default() });
        }
    }

    /// The first fix for each harm that no fix above would avoid.
    fn fixes(&mut self, harms: &[Open<'a>], causes: &[Open]) {
        let remedies =
            causes.iter().filter(|(_, it)| it.is_remedy() && it.severity > Severity::Note);
        let avoidable: FxHashSet<_> = remedies.flat_map(|(_, it)| &it.instances).collect();
        let left =
            harms.iter().filter(|(_, it)| !it.instances.iter().all(|id| avoidable.contains(id)));
        let fixes = left.filter_map(|&(position, finding)| {
            let point = own_fix(position, finding)?;
            // That an outage can be scheduled goes without saying.
            if finding.question() == Question::Outage && point.fix?.snippet.is_none() {
                return None;
            }
            Some(LeadPoint {
                text: Sentence::new(&finding.label).words(": ").then(point.text),
                ..point
            })
        });
        self.points.extend(fixes.unique_by(|point| point.text.clone()).take(self.limits.details));
    }
}

fn point_of<'a>(position: usize, finding: &Finding, text: Sentence) -> LeadPoint<'a> {
    let (severity, label) = (Some(finding.severity), finding.label.clone());
    LeadPoint { severity, label, text, finding: Some(position), ..LeadPoint::default() }
}

fn own_fix(position: usize, finding: &Finding) -> Option<LeadPoint<'_>> {
    let fix = finding.first_fix()?;
    let (label, text) = ("Fix".into(), fix.advice.clone());
    Some(LeadPoint { label, text, finding: Some(position), fix: Some(fix), ..LeadPoint::default() })
}

/// Whether a finding and an origin tell of the same event.
fn restates(finding: &Finding, origin: &Origin) -> bool {
    matches!(
        (finding.kind.as_str(), origin.kind),
        ("drift", OriginKind::Drift) | ("tainted", OriginKind::Taint)
    )
}

fn is_own(place: &Place) -> bool {
    !place.file.contains(".terraform/")
}

/// " It passes through `module.label`.", if a module hands the value on to most of what it reaches.
fn relay(edit: &Edit) -> Sentence {
    let direct = edit.effects.iter().filter(|effect| effect.after.is_none()).collect_vec();
    let relays = direct.iter().filter_map(|effect| effect.relay()).counts();
    match relays.into_iter().find(|(_, count)| 2 * count > direct.len()) {
        Some((module, _)) => Sentence::new(" It passes through ").code(module).words("."),
        None => Sentence::default(),
    }
}
