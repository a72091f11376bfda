//! The `whyplan` command.

mod arguments;
mod base;
mod checkout;
mod files;
mod gate;
mod lookup;
mod output;
mod places;
mod saved_plan;
mod viewer;

use std::fmt::Display;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use clap::Parser;

use crate::input;
use crate::render::{escape, html};
use crate::review::Options;
use crate::workspace::{Given, InputError, Workspace};
use arguments::{Arguments, Destination};

enum Failure {
    Unusable(String),
    Usage(String),
    Gate(String),
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Self {
        Failure::Unusable(format!("{}\n{}", error.problem, error.remedy))
    }
}

pub fn main() -> ExitCode {
    let (status, label, message) = match run(&Arguments::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Unusable(message)) => (1, "error", message),
        Err(Failure::Usage(message)) => (2, "error", message),
        Err(Failure::Gate(message)) => (3, "--fail-on matched", message),
    };
    tell(AnsiColor::Red.on_default(), label, &message);
    status.into()
}

fn run(arguments: &Arguments) -> Result<(), Failure> {
    let destinations = arguments.destinations()?;
    if arguments.offline_page {
        return write_offline_page(&destinations);
    }
    // Freeing a large plan piece by piece takes time, and the process is about to end.
    let workspace = ManuallyDrop::new(workspace(arguments, &destinations)?);
    let mut review = workspace.review(Options { show_values: !arguments.no_values })?;
    review.accept(&arguments.accept);
    let review = ManuallyDrop::new(review);
    gate::check_usable(&review, &arguments.fail_on, &workspace)?;
    for destination in &destinations {
        output::deliver(&review, destination, arguments, &workspace)?;
    }
    gate::matches(&review, &arguments.fail_on).map_or(Ok(()), |it| Err(Failure::Gate(it)))
}

fn write_offline_page(destinations: &[Destination]) -> Result<(), Failure> {
    let page = Some(viewer::PAGE)
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Failure::Unusable(viewer::MISSING.into()))?;
    destinations.iter().try_for_each(|destination| output::write(destination.file, page))
}

fn workspace(arguments: &Arguments, destinations: &[Destination]) -> Result<Workspace, Failure> {
    let given = read(arguments)?;
    output::refuse_overwriting(&given.files, destinations)?;
    let folders = places::source_folders(&given);
    let given = saved_plan::with_shown(given)?;
    let mut workspace = Workspace::on(places::disk(&given));
    workspace.open(given)?;
    if let [earlier, later] = &arguments.compare[..] {
        workspace.choose_pair(lookup::pair(&workspace, [earlier, later])?);
    }
    if let Some(base) = &arguments.base {
        base::add(&mut workspace, base, &folders)?;
    }
    Ok(workspace)
}

/// A saved plan lacks the tfvars and templates that a base or a diff has, so its folder is read too.
fn read(arguments: &Arguments) -> Result<Given, Failure> {
    let base = arguments.base.as_deref();
    let mut given = files::read(&arguments.inputs, base)?;
    let saved = given.files.iter().find(|file| input::is_saved_plan(&file.bytes));
    let has_sources = given.files.iter().any(|file| input::sources::is_source_path(&file.path));
    let is_compared = || base.is_some() || given.files.iter().any(input::is_diff);
    if let Some(saved) = saved.filter(|_| !has_sources && is_compared()) {
        let beside = saved_plan::sources_near(saved, base)?;
        given.files.extend(beside.files);
        given.companions.extend(beside.companions);
        given.folders.extend(beside.folders);
    }
    Ok(given)
}

fn warn(message: impl Display) {
    tell(AnsiColor::Yellow.on_default(), "note", &message.to_string());
}

/// Messages may quote the input, so they are escaped like any output.
fn tell(colour: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.trim_end().lines().map(escape::visible).collect();
    let style = colour.bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}
