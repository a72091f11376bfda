//! Finds a plan's secrets, and hides them in whatever is about to be shown.

mod announced;
mod context;
mod counterparts;
mod edited;
mod encodings;
mod escapes;
mod excerpt;
mod flow;
mod instances;
mod json;
mod known;
mod learn;
mod markers;
mod marks;
mod members;
mod memo;
mod messages;
mod names;
mod redacted;
mod redactor;
mod show;
mod showable;
mod shown;
mod sieve;
mod signs;
mod spans;
mod strings;
#[cfg(test)]
mod tests;
mod tokens;
mod values;

pub use edited::ShownLine;
pub use encodings::decoded_text;
pub use instances::RedactedInstances;
pub use json::embedded_json;
pub use markers::UNKNOWN;
pub use marks::open_part;
pub use redacted::{OpenTexts, Redacted, ShownValue};
pub use redactor::Redactor;
pub use show::{
    bare_text, bare_value, brief_change, brief_value, contrast, key_text, line_within,
    member_lines, value_within,
};
pub use showable::Showable;
pub(crate) use shown::shown;
pub use shown::{Sentence, Shown, ShownStr, Span};

use crate::looks::{self, words};
