//! Follows each changing output into the plans that read it, and on through their outputs.

use std::cell::OnceCell;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::entrances::{ChangingOutput, Doors, Entrance};
use super::readers::{OutputReader, Tracer};
use crate::plan::{Action, Index, InstanceId, Node, Output, Plan, Tolerance, Value};

/// The output whose change a plan makes.
#[derive(Clone, Copy)]
pub struct Start<'p> {
    pub plan: usize,
    pub output: &'p Output,
    /// The changing instance that it is made from.
    pub instance: Option<InstanceId>,
}

/// How one plan takes in an output of another.
pub struct OutputLink<'p> {
    pub start: Start<'p>,
    /// The plan that has the output: that of `start`, or one between.
    pub plan: usize,
    pub output: &'p str,
    pub entrance: Entrance<'p>,
    pub readers: Vec<OutputReader<'p>>,
    /// An instance or an output is seen to read it.
    pub is_read: bool,
    pub is_certain: bool,
}

struct Step<'p> {
    start: Start<'p>,
    plan: usize,
    output: ChangingOutput<'p>,
    is_certain: bool,
}

/// For each plan, what it takes from the others. `current` has the latest plan of each stack.
/// A link is certain if a remote state holds the other plan's old outputs, one of them an id, or if
/// `terragrunt.hcl` sets the input straight from the `dependency`.
pub fn links<'p>(plans: &'p [Plan], current: &[usize]) -> Vec<Vec<OutputLink<'p>>> {
    let mut links = plans.iter().map(|_| Vec::new()).collect_vec();
    if current.len() < 2 {
        return links;
    }
    let indexes = plans.iter().map(|_| OnceCell::new()).collect_vec();
    let tracer = |at: usize| Tracer::new(indexes[at].get_or_init(|| Index::new(&plans[at])));
    let doors = current.iter().map(|&at| (at, Doors::of(&plans[at]))).collect_vec();
    let starts = current.iter().flat_map(|&at| changing(&plans[at]).map(move |it| (at, it)));
    let steps = starts.map(|(plan, output)| {
        let instance = tracer(plan).behind(output);
        let values = Node::new(output.change.before.get(), output.change.after());
        // What is unknown may turn out as it was, unless it is of a new object.
        let is_new = |id: InstanceId| *plans[plan].instances[id].action() != Action::Update;
        Step {
            start: Start { plan, output, instance },
            plan,
            output: ChangingOutput::new(&plans[plan], &output.name, values),
            is_certain: !values.after.has_unknown() || instance.is_some_and(is_new),
        }
    });
    let (mut pending, mut seen) = (VecDeque::from_iter(steps), FxHashSet::default());
    while let Some(Step { start, plan, output, is_certain }) = pending.pop_front() {
        for (taker, doors) in doors.iter().filter(|(at, _)| ![plan, start.plan].contains(at)) {
            for entrance in doors.entrances(&output) {
                let is_certain = is_certain && is_declared(&entrance);
                let tracer = tracer(*taker);
                let readers = tracer.readers(&entrance, &output);
                let passed = tracer.outputs(&entrance, &output);
                for &name in passed.iter().filter(|&&name| seen.insert((*taker, name, start.plan)))
                {
                    let output = passed_on(&plans[*taker], name);
                    pending.push_back(Step { start, plan: *taker, output, is_certain });
                }
                let is_read = !readers.is_empty() || !passed.is_empty();
                if is_read || tracer.may_be_read(&entrance, &output) {
                    // Only the sources show an `ignore_changes`.
                    let is_taken =
                        plans[*taker].sources.is_some() && readers.iter().any(|it| it.is_sure);
                    let is_certain = is_certain && (is_taken || !passed.is_empty());
                    let output = output.name;
                    links[*taker].push(OutputLink {
                        start,
                        plan,
                        output,
                        entrance,
                        readers,
                        is_read,
                        is_certain,
                    });
                }
            }
        }
    }
    links
}

/// Whether the text of one unit may hide that it reads a changing output of another.
pub fn may_read_unseen(taker: &Plan, giver: &Plan) -> bool {
    let is_told = taker.terragrunt.as_ref().is_some_and(|unit| unit.is_complete);
    taker.unit.is_some()
        && giver.unit.is_some()
        && !taker.is_detailed()
        && !(is_told && giver.terragrunt.is_some())
        && changing(giver).any(|output| output.change.action == Action::Update)
}

/// A plan that failed cannot be applied, and a new mark alone changes no value.
fn changing(plan: &Plan) -> impl Iterator<Item = &Output> {
    plan.outputs.iter().filter(|Output { change, .. }| {
        !plan.errored
            && change.action != Action::NoOp
            && !Node::new(change.before.get(), change.after()).is_same(Tolerance::Exact)
    })
}

fn is_declared(entrance: &Entrance) -> bool {
    matches!(
        entrance,
        Entrance::State { is_sure: true, .. } | Entrance::Variable { place: Some(_), .. }
    )
}

fn passed_on<'p>(plan: &'p Plan, name: &'p str) -> ChangingOutput<'p> {
    let output = plan.outputs.iter().find(|output| output.name == name);
    let old = output.map_or(&Value::Null, |output| output.change.before.get());
    ChangingOutput::new(plan, name, Node::new(old, &Value::Unknown))
}
