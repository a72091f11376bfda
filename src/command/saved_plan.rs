//! Asks Terraform or OpenTofu for the JSON of a saved plan, whose own format is private to them.

use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;

use crate::workspace::InputFile;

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
