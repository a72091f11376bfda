//! The page that `build/` provides. It is empty in a build without the viewer.

pub const PAGE: &str = include_str!(env!("WHYPLAN_PAGE"));

pub const MISSING: &str = "This whyplan was built without its viewer. Run `rustup target add \
    wasm32-unknown-unknown` and install it again, or use `./dev build` in a checkout.";
