//! Reads the configuration's source files, and matches them to plans.

mod accepts;
mod assemble;
mod choice;
mod declarations;
mod excerpts;
mod folders;
mod given;
mod hcl;
mod json_syntax;
mod layout;
mod library;
mod lifecycle;
mod mismatch;
mod names;
mod native_syntax;
mod nearness;
mod overrides;
mod revision;
mod syntax;
mod terragrunt;
mod tfvars;
mod variables;

pub(super) use folders::blocks_of;
pub use given::{SourceFile, Surroundings};
pub(super) use layout::Texts;
pub use library::{Claim, Library};
pub(super) use names::{is_made_up_name, made_up_name};
pub use names::{is_source_path, is_tfvars_path, split as split_path};
pub use native_syntax::parse_template;
pub use terragrunt::is_unit_file;
