//! The page. It sees reviews, scenes and rendered outputs, and never the raw plan.

mod address_link;
mod answer;
mod app;
mod archive;
mod browser;
mod canvas;
mod detail;
mod edits;
mod export;
mod failure;
mod focus;
mod folds;
mod header;
mod host;
mod intake;
mod list;
mod location;
mod notices;
mod plans;
mod resizer;
mod search;
mod selection;
mod session;
mod shell;
mod shortcuts;
mod text;
mod viewpoint;
mod welcome;
mod widgets;
mod window;
mod workbench;

pub use host::Host;

pub fn start(host: Host) {
    failure::watch();
    leptos::mount::mount_to_body(move || shell::shell(host));
}
