//! Reads the file that `plan -out` writes.

use super::archive::{self, Allowance};
use super::content::decode;
use super::refusal::Refusal;
use super::sources::SourceFile;
use super::{InputError, InputFile};
use crate::plan::Plan;
use crate::prose::Draft;

pub struct Saved {
    pub plan: Result<Plan, Unread>,
    /// Every module's files, which can be read even where the changes cannot.
    pub sources: Vec<SourceFile>,
}

/// Why the changes of a saved plan cannot be read.
pub struct Unread;

impl Unread {
    /// The cause, and what to run.
    pub fn about(&self, path: &str) -> InputError {
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        // The command is there to be copied, so a name that a shell would interpret stays out of it.
        let name = if is_plain { name } else { "FILE" };
        InputError {
            problem: Draft::default().code(path).words(
                " is a saved plan. It holds the sources, but its changes are in a private format.",
            ),
            remedy: Draft::new("Run ")
                .code(format!("terraform show -json {name} > plan.json"))
                .then(Draft::marked(" (or `tofu show`), and give `plan.json` together with it.")),
        }
    }
}

pub fn read(file: &InputFile, allowance: &mut Allowance) -> Result<Saved, Refusal> {
    let members = archive::unzip(file, &|name| name.starts_with("tfconfig/"), allowance)?;
    let source = |it: InputFile| SourceFile { text: decode(&it.bytes).into(), path: it.path };
    Ok(Saved { plan: Err(Unread), sources: members.into_iter().map(source).collect() })
}
