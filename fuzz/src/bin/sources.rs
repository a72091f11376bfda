//! One file of each kind of source beside a real plan, through to the review.
#![no_main]

use whyplan_fuzz::{PLAN, file, parts, review};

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
    review(sources.chain([file("plan.json", PLAN)]).collect());
});
