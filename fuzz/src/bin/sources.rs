//! One file of each kind of source beside a plan.
#![no_main]

use whyplan_fuzz::{beside_a_plan, file, parts};

const NAMES: [&str; 8] = [
    "main.tf",
    "more.tf.json",
    "terraform.tfvars",
    "more.auto.tfvars.json",
    "terragrunt.hcl",
    "override.tf",
    "inner/main.tf",
    "text.tftpl",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let sources = NAMES.into_iter().zip(parts::<8>(data)).filter(|(_, bytes)| !bytes.is_empty());
    let sources = sources.map(|(name, bytes)| file(name, bytes));
    beside_a_plan(data, sources.collect());
});
