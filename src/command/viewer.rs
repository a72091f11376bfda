//! The viewer that build.rs provides.

use crate::render::html::Viewer;

const GLUE: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.js"));
const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/viewer_bg.wasm"));
const STYLE: &str = include_str!(concat!(env!("OUT_DIR"), "/viewer.css"));

pub const MISSING: &str = "This whyplan was built without its viewer. Run `rustup target add \
    wasm32-unknown-unknown` and install it again, or use `./dev build` in a checkout.";

pub fn embedded() -> Option<Viewer> {
    (!WASM.is_empty()).then(|| Viewer::from_build(GLUE, WASM, STYLE))
}
