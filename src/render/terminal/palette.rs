//! Colours from the terminal's own sixteen, so that they suit its theme.

use anstyle::{AnsiColor, Style};

use crate::render::outline::Marker;
use crate::review::{Action, Mark, Severity};

pub const PLAIN: Style = Style::new();
pub const HEADING: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const CODE: Style = AnsiColor::Cyan.on_default();

pub fn action(action: Action) -> Style {
    match action {
        Action::Replace | Action::Unfamiliar => AnsiColor::Magenta.on_default(),
        Action::Delete => AnsiColor::Red.on_default(),
        Action::Update => AnsiColor::Yellow.on_default(),
        Action::Create => AnsiColor::Green.on_default(),
        Action::Read => AnsiColor::Cyan.on_default(),
        Action::Forget | Action::NoOp => PLAIN,
    }
}

pub fn marker(marker: Marker) -> Style {
    match marker {
        Marker::Action(kind, _) => action(kind),
        Marker::Severity(Severity::Danger) => AnsiColor::Red.on_default(),
        Marker::Severity(Severity::Warning) => AnsiColor::Yellow.on_default(),
        Marker::Severity(Severity::Note) | Marker::Plain => PLAIN,
    }
}

pub fn mark(mark: Mark) -> Style {
    action(match mark {
        Mark::Same => Action::NoOp,
        Mark::Added => Action::Create,
        Mark::Removed => Action::Delete,
        Mark::Changed => Action::Update,
    })
}
