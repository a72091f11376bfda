//! Any file, or any two, from their bytes to the review.
#![no_main]

use whyplan_fuzz::{file, parts, review};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [one, two] = parts(data);
    review(vec![file("one", one), file("two", two)]);
});
