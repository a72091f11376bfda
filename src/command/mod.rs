//! The `whyplan` command.

mod arguments;
mod base;
mod checkout;
mod error;
mod files;
mod gate;
mod lookup;
mod output;
mod places;
mod saved_plan;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::Parser;

use crate::input::{self, Given};
use crate::review::Options;
use crate::workspace::Workspace;
use arguments::{Arguments, Destination};
use error::CommandError;

/// `page` is the offline page, or empty in a build without the viewer.
pub fn main(page: &str) -> ExitCode {
    run(&Arguments::parse(), page).map_or_else(CommandError::report, |()| ExitCode::SUCCESS)
}

fn run(arguments: &Arguments, page: &str) -> Result<(), CommandError> {
    let destinations = arguments.destinations()?;
    if arguments.offline_page {
        return output::write_offline_page(page, &destinations);
    }
    // Freeing a large plan piece by piece takes time, and the process is about to end.
    let workspace = ManuallyDrop::new(workspace(arguments, &destinations)?);
    let mut review = workspace.review(Options { show_values: !arguments.no_values })?;
    review.accept(&arguments.accept);
    let review = ManuallyDrop::new(review);
    gate::check_usable(&review, &arguments.fail_on, &workspace)?;
    for destination in &destinations {
        output::deliver(&review, destination, arguments, &workspace, page)?;
    }
    gate::matches(&review, &arguments.fail_on).map_or(Ok(()), |it| Err(CommandError::Gate(it)))
}

fn workspace(
    arguments: &Arguments,
    destinations: &[Destination],
) -> Result<Workspace, CommandError> {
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
fn read(arguments: &Arguments) -> Result<Given, CommandError> {
    let base = arguments.base.as_deref();
    let mut given = files::read(&arguments.inputs, base)?;
    let saved = given.files.iter().find(|file| input::is_saved_plan(&file.bytes));
    let has_sources = given.files.iter().any(|file| input::sources::is_source_path(&file.path));
    let is_compared = || base.is_some() || given.files.iter().any(input::is_diff);
    if let Some(saved) = saved.filter(|_| !has_sources && is_compared()) {
        let beside = saved_plan::sources_near(saved, base)?;
        given.left_out.extend(beside.left_out);
        given.files.extend(beside.files);
        given.companions.extend(beside.companions);
        given.folders.extend(beside.folders);
    }
    Ok(given)
}
