//! Asks Terraform or OpenTofu for the JSON of a saved plan, whose own format is private to them,
//! and finds the folder that it was made in.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use super::{Failure, files};
use crate::input::{self, sources::split_path};
use crate::workspace::{Given, InputFile};

/// The sources in the plan's folder, or else in this one, if it was made there.
pub fn sources_near(plan: &InputFile, without: Option<&str>) -> Result<Given, Failure> {
    let saved = input::read(vec![plan.clone()])?.shelf.sources;
    let is_home = |folder: &&Path| {
        let mut root = saved.iter().filter(|it| split_path(&it.path).0.ends_with("/tfconfig/m-"));
        root.any(|it| {
            let text = std::fs::read_to_string(folder.join(split_path(&it.path).1));
            text.is_ok_and(|text| text == it.text)
        })
    };
    let beside = Path::new(&plan.path).parent().filter(|folder| folder.is_dir());
    let home = beside.into_iter().chain([Path::new(".")]).find(is_home);
    home.map_or(Ok(Given::default()), |home| files::read_sources(home, without))
}

/// The error says what each attempt printed.
pub fn show(plan: &str) -> Result<InputFile, String> {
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
    let lines = from_the_error.lines().filter(|line| !line.trim().is_empty()).take(8);
    Err(format!("`{tool} show -json` failed:\n  {}", lines.format("\n  ")))
}
