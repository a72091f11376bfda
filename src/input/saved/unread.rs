//! Says why the changes of a saved plan cannot be read, and what to run.

use super::maker::{self, Maker, ToolVersion};
use super::wire::Preamble;
use crate::input::InputError;
use crate::input::refusal::Refusal;
use crate::input::sources::split_path;
use crate::plan::{Plan, Tool};
use crate::prose::Draft;

/// Anything longer is no version.
const MAX_VERSION_LENGTH: usize = 29;

/// A saved plan that only its own tool can read: encrypted, remote, or of an unknown version.
#[derive(Default)]
pub struct Unread {
    /// Why not even its sources can be read.
    refusal: Option<Refusal>,
    tool: Option<Tool>,
    version: Option<String>,
    timestamp: Option<String>,
}

impl Unread {
    pub(in crate::input) fn opaque(refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..Self::default() }
    }

    /// Whether it gives not even sources.
    pub fn is_opaque(&self) -> bool {
        self.refusal.is_some()
    }

    pub(super) fn new(preamble: &Preamble, maker: Maker) -> Self {
        // A message quotes nothing else of a file.
        let is_version = |text: &String| {
            maker.version != (0, 0)
                && text.len() <= MAX_VERSION_LENGTH
                && text.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
        };
        Self {
            refusal: None,
            tool: maker.tool,
            version: Some(preamble.tool_version.clone()).filter(is_version),
            timestamp: Some(preamble.timestamp.clone()).filter(|text| !text.is_empty()),
        }
    }

    /// Whether `plan` is of the same run, where both have enough of a version and a time to tell.
    pub fn is_run_of(&self, plan: &Plan) -> Option<bool> {
        let agree = |own: &Option<String>, other: &Option<String>| {
            own.as_ref().zip(other.as_ref()).map(|(own, other)| own == other)
        };
        match agree(&self.version, &plan.tool_version) {
            Some(false) => Some(false),
            _ => agree(&self.timestamp, &plan.timestamp),
        }
    }

    /// The cause, and what to run.
    pub fn about(&self, path: &str) -> InputError {
        if let Some(refusal) = self.refusal {
            return refusal.about(path);
        }
        let name = split_path(path).1;
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        // The command is there to be copied, so a name that a shell would interpret stays out of it.
        let name = if is_plain { name } else { "FILE" };
        let (tool, command, alternative) = match self.tool {
            Some(Tool::Terraform) => ("Terraform", "terraform", ""),
            Some(Tool::OpenTofu) => ("OpenTofu", "tofu", ""),
            None => ("version", "terraform", " (or `tofu show`)"),
        };
        let made_by = match &self.version {
            Some(version) => format!("from {tool} {version}"),
            None => "that does not say which version made it".into(),
        };
        let range = |(major, first): ToolVersion, (_, last): ToolVersion| {
            format!("{major}.{first} to {major}.{last}")
        };
        InputError {
            problem: Draft::default().code(path).words(format!(
                " is a saved plan {made_by}. Its format is private, and whyplan knows it for \
                 Terraform {} and OpenTofu {}.",
                range(maker::OLDEST, maker::NEWEST_TERRAFORM),
                range(maker::OLDEST_OPENTOFU, maker::NEWEST_OPENTOFU),
            )),
            remedy: Draft::new("Run ")
                .code(format!("{command} show -json {name} > plan.json"))
                .then(Draft::marked(alternative))
                .then(Draft::marked(", and give `plan.json` together with it.")),
        }
    }
}
