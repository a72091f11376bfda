//! Renders a review for a destination, and writes it there.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anstream::AutoStream;
use clap::ColorChoice;

use super::arguments::{Arguments, Destination, Format};
use super::checkout::Checkout;
use super::error::{CommandError, warn};
use super::lookup;
use crate::render::outline::Limits;
use crate::render::{html, json, markdown, sarif, svg, terminal};
use crate::review::Review;
use crate::stored;
use crate::workspace::{InputFile, Workspace};

const NO_VIEWER: &str = "This whyplan was built without its viewer. Run `rustup target add \
    wasm32-unknown-unknown` and install it again, or use `./dev build` in a checkout.";

pub fn write_offline_page(page: &str, destinations: &[Destination]) -> Result<(), CommandError> {
    if page.is_empty() {
        return Err(CommandError::Unusable(NO_VIEWER.into()));
    }
    destinations.iter().try_for_each(|destination| write(destination.file, page))
}

pub fn deliver(
    review: &Review,
    to: &Destination,
    arguments: &Arguments,
    workspace: &Workspace,
    page: &str,
) -> Result<(), CommandError> {
    let link = || arguments.viewer_url.as_ref().map(|url| stored::link(url, review));
    let optional_link = || link()?.inspect_err(|error| warn(error)).ok();
    let rendered = match to.format {
        Format::Text => text(review, to, arguments, optional_link())?,
        Format::Json => json::document(review, optional_link().as_deref()),
        Format::Markdown => markdown::comment(review, optional_link().as_deref()),
        Format::Html => report(review, page),
        Format::Svg => picture(review),
        Format::Sarif => sarif::log(review, &Checkout::new(workspace.at_hand())),
        Format::Link => {
            let link = link().expect("--format link requires --viewer-url");
            let link = link.map_err(|error| CommandError::Unusable(error.to_string()))?;
            warn(stored::PRIVACY_NOTE);
            link + "\n"
        }
    };
    write(to.file, &rendered)
}

fn text(
    review: &Review,
    to: &Destination,
    arguments: &Arguments,
    link: Option<String>,
) -> Result<String, CommandError> {
    let width = to.file.map_or_else(terminal_width, |_| None);
    let mut text = match &arguments.explain {
        Some(address) => terminal::explanations(&lookup::instances(review, address)?, width),
        None if arguments.all => terminal::summary(review, Limits::NONE, width),
        None => terminal::summary(review, Limits::BRIEF, width),
    };
    if let Some(link) = link {
        text += &format!("\n{}\n{link}\n", stored::PRIVACY_NOTE);
    }
    let coloured = match arguments.color {
        ColorChoice::Auto => {
            to.file.is_none() && AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
        }
        choice => choice == ColorChoice::Always,
    };
    Ok(if coloured { text } else { anstream::adapter::strip_str(&text).to_string() })
}

fn terminal_width() -> Option<usize> {
    let asked = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured =
        || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into());
    asked.filter(|&columns| columns > 0).or_else(measured)
}

fn report(review: &Review, page: &str) -> String {
    let viewer = html::Viewer::in_page(page);
    if viewer.is_none() {
        warn(format!("The report holds only a summary. {NO_VIEWER}"));
    }
    html::report(review, viewer.as_ref())
}

fn picture(review: &Review) -> String {
    let plan = &review.plans[review.opening_plan];
    if review.plans.len() > 1 {
        warn(format!("The picture shows one plan only: `{}`.", plan.name));
    }
    svg::render(plan)
}

/// Guards against a slip such as `whyplan . -o plan.json`.
pub fn refuse_overwriting(
    inputs: &[InputFile],
    outputs: &[Destination],
) -> Result<(), CommandError> {
    let existing = outputs.iter().filter_map(|output| output.file?.canonicalize().ok());
    for output in existing.filter(|output| output.is_file()) {
        let is_output =
            |path: &&String| Path::new(path).canonicalize().is_ok_and(|it| it == output);
        if let Some(path) = inputs.iter().map(|input| &input.path).find(is_output) {
            return Err(CommandError::Usage(format!(
                "Writing to `{path}` would overwrite an input."
            )));
        }
    }
    Ok(())
}

/// A reader that stops early, such as `head`, is no error.
fn write(file: Option<&Path>, text: &str) -> Result<(), CommandError> {
    let written = match file {
        Some(file) => std::fs::write(file, text),
        None => {
            let mut stdout = AutoStream::always(io::stdout().lock());
            stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
        }
    };
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            let name = file.unwrap_or(Path::new("standard output")).display();
            Err(CommandError::Unusable(format!("Cannot write to {name}: {error}.")))
        }
        _ => Ok(()),
    }
}
