//! What the command tells on standard error, and with which status it ends.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

use crate::input::InputError;
use crate::render::escape;

pub enum CommandError {
    Unusable(String),
    Usage(String),
    Gate(String),
}

impl From<InputError> for CommandError {
    fn from(error: InputError) -> Self {
        CommandError::Unusable(format!("{}\n{}", error.problem, error.remedy))
    }
}

impl CommandError {
    pub fn report(self) -> ExitCode {
        let (status, label, message) = match self {
            CommandError::Unusable(message) => (1, "error", message),
            CommandError::Usage(message) => (2, "error", message),
            CommandError::Gate(message) => (3, "--fail-on matched", message),
        };
        tell(AnsiColor::Red.on_default(), label, &message);
        status.into()
    }
}

pub fn warn(message: impl Display) {
    tell(AnsiColor::Yellow.on_default(), "note", &message.to_string());
}

/// Messages may quote the input, so they are escaped like any output.
fn tell(colour: Style, label: &str, message: &str) {
    let lines: Vec<_> = message.trim_end().lines().map(escape::visible).collect();
    let style = colour.bold();
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}
