//! Every form of input gives the plan that the clean one gives, or a message that names the cause.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../core/support.rs"]
pub mod support;

#[path = "../command/repository.rs"]
mod repository;

mod bases;
mod companions;
mod configuration;
mod cut_offs;
mod decorations;
mod diffs;
mod files;
mod json_forms;
mod partial_plans;
mod properties;
mod refusals;
mod saved_plans;
mod streams;
mod text_changes;
mod text_matches_json;
mod transcripts;

use whyplan::input::{self, InputFile};
use whyplan::plan::{Action, Instance, Plan};

/// One real OpenTofu run, with awkward values of every shape, in its three forms.
const TEXT: &str = include_str!("shapes/plan.txt");
const JSON: &str = include_str!("shapes/plan.json");
const STREAM: &str = include_str!("shapes/plan.jsonl");

fn plans_in(files: Vec<InputFile>) -> Vec<Plan> {
    let mut inputs = input::Inputs::default();
    inputs.absorb(input::read(files).unwrap()).unwrap();
    inputs.plans
}

fn plans(content: impl Into<Vec<u8>>) -> Vec<Plan> {
    plans_in(vec![support::file("pasted text", content)])
}

#[track_caller]
fn plan(content: impl Into<Vec<u8>>) -> Plan {
    let mut plans = plans(content);
    assert_eq!(plans.len(), 1, "{:?}", names(&plans));
    plans.remove(0)
}

fn names(plans: &[Plan]) -> Vec<&str> {
    plans.iter().map(|plan| plan.name.as_str()).collect()
}

fn changes(plan: &Plan) -> impl Iterator<Item = &Instance> {
    plan.instances.iter().filter(|instance| *instance.action() != Action::NoOp)
}

/// All that was read, for comparing two forms of one input.
fn content(plan: Plan) -> String {
    format!("{:#?}", Plan { name: String::new(), ..plan })
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(number, line)| change(number, line) + "\n").collect()
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, content.as_ref()).unwrap();
    encoder.finish().unwrap()
}
