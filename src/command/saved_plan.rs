//! Asks Terraform or OpenTofu for the JSON of a saved plan that cannot be read directly, and finds
//! the folder that a saved plan was made in.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use super::error::{CommandError, warn};
use super::files;
use crate::input::{self, sources::split_path};
use crate::workspace::{Given, InputFile};

/// Enough for the first error that a tool prints.
const MAX_COMPLAINT_LINES: usize = 8;

/// The sources in the plan's folder, or else in this one, if it was made there.
pub fn sources_near(plan: &InputFile, without: Option<&str>) -> Result<Given, CommandError> {
    let saved = input::saved::sources(plan);
    let is_home = |folder: &&Path| {
        let mut root = saved.iter().filter(|it| split_path(&it.path).0.ends_with("/tfconfig/m-"));
        root.any(|it| {
            let path = folder.join(split_path(&it.path).1);
            path.metadata().is_ok_and(|facts| facts.len() == it.text.len() as u64)
                && std::fs::read_to_string(path).is_ok_and(|text| text == it.text)
        })
    };
    let beside = Path::new(&plan.path).parent().filter(|folder| folder.is_dir());
    let home = beside.into_iter().chain([Path::new(".")]).find(is_home);
    home.map_or(Ok(Given::default()), |home| files::read_sources(home, without))
}

/// Adds the JSON of each saved plan that cannot be read, unless another file has its changes.
pub fn with_shown(mut given: Given) -> Result<Given, CommandError> {
    given.files.iter().try_for_each(check_archive)?;
    let unread =
        given.files.iter().filter_map(|it| Some((it.path.clone(), input::unread_plan(it)?)));
    let unread = unread.collect_vec();
    if unread.is_empty() {
        return Ok(given);
    }
    given.files.retain(|it| !unread.iter().any(|(path, why)| *path == it.path && why.is_opaque()));
    // Reading twice costs little in a case as rare as this.
    let mut others = input::read(given.files.clone()).map(|it| it.plans).unwrap_or_default();
    others.retain(|plan| plan.saved_as.is_none());
    // The file of a plan that is not opaque has at least its version to agree with.
    let is_lone_pair = unread.len() == 1 && others.len() == 1 && !unread[0].1.is_opaque();
    for (path, why) in unread {
        let stated = others.iter().position(|plan| why.is_run_of(plan) == Some(true));
        let named = || {
            let position = others.iter().position(|plan| {
                why.is_run_of(plan).is_none() && (is_lone_pair || stem(&plan.file) == stem(&path))
            })?;
            let other = &others[position].file;
            warn(format!("{} `{other}` is taken to be the same plan.", why.about(&path).problem));
            Some(position)
        };
        if let Some(position) = stated.or_else(named) {
            others.remove(position);
            continue;
        }
        let shown = show(&path).map_err(|complaints| {
            let error = why.about(&path);
            CommandError::Unusable(format!("{}\n{}\n\n{complaints}", error.problem, error.remedy))
        })?;
        if !given.files.iter().any(|it| it.bytes.trim_ascii() == shown.bytes.trim_ascii()) {
            given.files.push(shown);
        }
    }
    Ok(given)
}

/// No tool can show a saved plan inside an archive, so the archive must have its changes too.
fn check_archive(file: &InputFile) -> Result<(), CommandError> {
    if !input::saved::may_be_within(&file.bytes) {
        return Ok(());
    }
    let Ok(read) = input::read(vec![file.clone()]) else { return Ok(()) };
    let others = read.plans.iter().filter(|plan| plan.saved_as.is_none()).count();
    match read.unread.len() > others {
        true => Err(read.unread[0].1.about(&read.unread[0].0).into()),
        false => Ok(()),
    }
}

/// What `plan.json`, `plan.tfplan` and `tfplan` in one folder have in common.
fn stem(path: &str) -> (&str, &str) {
    let (folder, name) = split_path(path);
    let name = name.strip_suffix(".gz").unwrap_or(name);
    let name = name.strip_suffix(".json").unwrap_or(name);
    let stem = name.rsplit_once('.').filter(|_| input::is_plan_name(name)).map_or(name, |it| it.0);
    (folder, if stem == "tfplan" { "plan" } else { stem })
}

/// The error says what each attempt printed.
fn show(plan: &str) -> Result<InputFile, String> {
    if !Path::new(plan).is_file() {
        return Err("`show -json` needs it as a file.".into());
    }
    let file = std::path::absolute(plan).map_err(|error| error.to_string())?;
    // The providers are in the folder where `init` ran: usually the plan's, or else this one.
    let folders = [file.parent().unwrap_or(&file), Path::new(".")];
    let mut complaints = Vec::new();
    for tool in ["terraform", "tofu"] {
        match run(tool, &file, &folders) {
            Ok(bytes) => return Ok(InputFile { path: plan.into(), bytes }),
            Err(complaint) => complaints.push(complaint),
        }
    }
    Err(complaints.join("\n"))
}

fn run(tool: &str, file: &Path, folders: &[&Path]) -> Result<Vec<u8>, String> {
    let mut said = String::new();
    for folder in folders {
        let mut command = Command::new(tool);
        command.args(["show", "-json", "-no-color"]).arg(file).current_dir(folder);
        match command.env("CHECKPOINT_DISABLE", "1").output() {
            Ok(output) if output.status.success() => return Ok(output.stdout),
            Ok(output) if said.is_empty() => said = String::from_utf8_lossy(&output.stderr).into(),
            Ok(_) => {}
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(format!("`{tool}` is not on the PATH."));
            }
            Err(error) => return Err(format!("`{tool}` did not start: {error}.")),
        }
    }
    let from_the_error = &said[said.find("Error: ").unwrap_or(0)..];
    let lines = from_the_error.lines().filter(|line| !line.trim().is_empty());
    let more = lines.clone().nth(MAX_COMPLAINT_LINES).map(|_| "…");
    let lines = lines.take(MAX_COMPLAINT_LINES).chain(more);
    Err(format!("`{tool} show -json` failed:\n  {}", lines.format("\n  ")))
}
