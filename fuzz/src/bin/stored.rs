//! A stored review through to each output. Its JSON is the second part, since a mutated link would
//! only fail its checksum. The others stand around the link, and the first ends with its version.
#![no_main]

use std::io::Write;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::{Compression, write::ZlibEncoder};
use whyplan::render::outline::Limits;
use whyplan::render::{html, json, markdown, svg, terminal};
use whyplan_fuzz::{file, parts};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [before, json, after] = parts(data);
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::none());
    zlib.write_all(json).unwrap();
    let packed = BASE64_URL_SAFE_NO_PAD.encode(zlib.finish().unwrap());
    let link = file("link", [before, b".", packed.as_bytes(), after].concat());
    let Some(review) = whyplan_fuzz::review(vec![link]) else { return };
    terminal::summary(&review, Limits::NONE, Some(80));
    markdown::comment(&review, None);
    json::document(&review, None);
    html::report(&review, None);
    svg::render(&review.plans[review.opening_plan]);
});
