//! The tool and version that made a saved plan, and what follows from them.

use crate::input::json::minor_version;
use crate::plan::Tool;

pub type ToolVersion = (u32, u32);

/// Before it, addresses had other fields.
pub const OLDEST: ToolVersion = (1, 1);
pub const OLDEST_OPENTOFU: ToolVersion = (1, 6);
/// Compared with `show -json` on real plans: Terraform 1.1 to 1.5, 1.7 to 1.11, 1.13 and 1.15, and
/// OpenTofu 1.9 and 1.11. The others, and deferred changes, are known from their source code.
pub const NEWEST_TERRAFORM: ToolVersion = (1, 16);
pub const NEWEST_OPENTOFU: ToolVersion = (1, 12);

#[derive(Clone, Copy)]
pub struct Maker {
    pub tool: Option<Tool>,
    pub version: ToolVersion,
}

impl Maker {
    /// Nothing names the tool but the comment that it writes above the provider locks.
    pub fn new(version: &str, locks: &[u8]) -> Self {
        let comment = locks.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let names = |command: &[u8]| memchr::memmem::find(comment, command).is_some();
        let tool = match () {
            _ if names(b"\"tofu init\"") => Some(Tool::OpenTofu),
            _ if names(b"\"terraform init\"") => Some(Tool::Terraform),
            _ => None,
        };
        Self { tool, version: minor_version(version) }
    }

    pub fn is_known(self) -> bool {
        match self.tool {
            Some(Tool::Terraform) => (OLDEST..=NEWEST_TERRAFORM).contains(&self.version),
            Some(Tool::OpenTofu) => (OLDEST_OPENTOFU..=NEWEST_OPENTOFU).contains(&self.version),
            None => false,
        }
    }

    pub fn is_opentofu(self) -> bool {
        self.tool == Some(Tool::OpenTofu)
    }

    pub fn creation_fires_triggers(self) -> bool {
        self.is_opentofu() && self.version >= (1, 12)
    }

    pub fn says_if_complete(self) -> bool {
        !self.is_opentofu() && self.version >= (1, 8)
    }

    pub fn has_timestamp(self) -> bool {
        self.version >= (1, 5)
    }

    pub fn has_flat_checks(self) -> bool {
        self.version < (1, 3)
    }

    /// Whether it stores what a provider's schema marks, for an object that it plans or refreshes.
    pub fn stores_schema_marks(self, is_data_source: bool) -> bool {
        self.version >= (1, 8) && !(self.is_opentofu() && is_data_source)
    }
}
