//! Assembles a review from plans. Everything taken from a plan passes through the redactor here.

mod circumstances;
mod event_words;
mod notes;
mod reasons;
mod roots;
mod route_words;
mod structure;
mod value_words;
mod verdict;

use compact_str::CompactString;

use super::{FORMAT_VERSION, Options, Place, PlanReview, Review, comparison};
use crate::cause::Causes;
use crate::finding;
use crate::graph::{Graph, Index};
use crate::input::Inputs;
use crate::plan::config::Source;
use crate::plan::{InstanceId, Key, Plan, path_text};
use crate::prose::{Sentence, Span};
use crate::secret::{Redacted, Redactor, cut};

const MAX_EXCERPT_LINES: usize = 12;
const MAX_EXCERPT_WIDTH: usize = 200;

pub fn review(inputs: &Inputs, options: Options) -> Review {
    let redactor = Redactor::new(&inputs.plans, options.show_values);
    let review_of = |position| plan_review(&inputs.plans, position, &redactor);
    let plans: Vec<_> = (0..inputs.plans.len()).map(review_of).collect();
    Review {
        format_version: FORMAT_VERSION,
        opening_plan: verdict::weightiest(&plans),
        comparisons: comparison::between(&inputs.plans, &plans),
        plans,
        notices: inputs.notices.iter().map(|notice| redacted_sentence(notice, &redactor)).collect(),
        values_shown: options.show_values,
    }
}

fn plan_review(plans: &[Plan], position: usize, redactor: &Redactor) -> PlanReview {
    let plan = &plans[position];
    let graph = Graph::new(plan);
    let causes = Causes::new(&graph);
    let case = Case { plan, graph: &graph, index: &graph.index, causes: &causes, redactor };
    let mut review = PlanReview {
        name: redactor.text(&plan.name).into(),
        tool_version: plan.tool_version.as_ref().map(|version| redactor.text(version).into()),
        errored: plan.errored,
        notices: case.notices(),
        modules: case.modules(),
        resources: case.resources(),
        instances: (0..plan.instances.len()).map(|id| case.instance(id)).collect(),
        outputs: case.outputs(),
        drift: case.drift(),
        problems: case.problems(),
        ..PlanReview::default()
    };
    case.add_reasons(&mut review);
    case.add_roots(&mut review);
    review.add_findings(finding::of(plans, position, &graph, &causes, redactor));
    verdict::conclude(&mut review, plan);
    review
}

/// All that is known about one plan.
struct Case<'a, 'p> {
    plan: &'p Plan,
    graph: &'a Graph<'p>,
    index: &'a Index<'p>,
    causes: &'a Causes<'p>,
    redactor: &'a Redactor,
}

impl<'p> Case<'_, 'p> {
    fn values(&self, id: InstanceId) -> Redacted<'p> {
        let instance = self.index.instance(id);
        self.redactor.change(instance.address.resource_type(), &instance.change)
    }

    fn name(&self, text: &str) -> CompactString {
        self.redactor.text(text).into()
    }

    fn path(&self, path: &[Key]) -> CompactString {
        self.name(&path_text(path))
    }

    fn place(&self, source: &Source, feeds_secret: bool) -> Place {
        // Cut only after redaction, which would not know half a secret.
        let whole = self.redactor.excerpt(source, feeds_secret);
        let mut lines: Vec<_> = whole
            .lines()
            .take(MAX_EXCERPT_LINES + 1)
            .map(|line| cut(line, MAX_EXCERPT_WIDTH))
            .collect();
        if let Some(extra) = lines.get_mut(MAX_EXCERPT_LINES) {
            *extra = "…";
        }
        Place { excerpt: lines.join("\n"), ..self.position(source) }
    }

    fn position(&self, source: &Source) -> Place {
        Place { file: self.name(&source.file), line: source.line, excerpt: String::new() }
    }
}

fn redacted_sentence(sentence: &Sentence, redactor: &Redactor) -> Sentence {
    let spans = sentence.0.iter().map(|span| match span {
        Span::Words(words) => Span::Words(redactor.text(words).into()),
        Span::Code(code) => Span::Code(redactor.text(code).into()),
        Span::Instance(id) => Span::Instance(*id),
    });
    Sentence(spans.collect())
}
