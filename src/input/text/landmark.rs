//! The lines that give a transcript its structure.

use super::header::{self, Header};
use super::line::{Sign, SignedLine};
use crate::input::run::{Refreshed, RunCounts, TARGETING, Tally};
use crate::plan::{Address, ApplyEvent, RunMode, Tool};

pub enum Landmark<'a> {
    /// Planning has begun, and perhaps refreshed this.
    Refresh(Option<Refreshed>),
    /// Happens both while planning and while applying.
    DataRead(Option<Refreshed>),
    /// What was refreshed was not for a plan.
    Imported,
    DriftSection,
    ChangesSection {
        failed: bool,
        tool: Option<Tool>,
    },
    Header(Header<'a>),
    /// A block whose header was left out of the paste.
    Block,
    /// The header of an action to invoke, with its address.
    Invocation(&'a str),
    /// The line above the actions that the last change triggers.
    TriggeredActions,
    Summary(RunCounts),
    /// Nothing is to be done to any resource.
    NoChanges(RunMode),
    /// The same, said after the drift or the outputs that are all that the plan has.
    NothingElse(RunMode),
    Outputs,
    Deferrals,
    PlanningFailed,
    Diagnostic,
    /// The warning about `-target`, as `-compact-warnings` lists it.
    Targeted,
    Apply(Option<ApplyEvent>),
    /// Atlantis's name for the plan that follows.
    Project(&'a str),
    /// A change as Terraform 0.11 printed it.
    OldChange,
}

pub fn landmark(text: &str) -> Option<Landmark<'_>> {
    let line = SignedLine::new(text);
    if header::block_address(line.content).is_some() {
        // Without a sign, this is configuration or state.
        return (line.sign != Sign::None).then_some(Landmark::Block);
    }
    if line.sign == Sign::Remove && line.content.starts_with(TARGETING) {
        return Some(Landmark::Targeted);
    }
    if line.sign != Sign::None {
        return is_old_change(line).then_some(Landmark::OldChange);
    }
    let text = line.content;
    // Without its `#`, a header is only known by the block that follows it.
    let header = text.starts_with('#').then(|| Header::parse(text)).flatten();
    (header.filter(Header::is_familiar).map(Landmark::Header))
        .or_else(|| invocation(text))
        .or_else(|| statement(text))
        .or_else(|| summary(text).map(Landmark::Summary))
        .or_else(|| progress(text))
        .or_else(|| project(text).map(Landmark::Project))
}

fn invocation(text: &str) -> Option<Landmark<'_>> {
    let text = text.strip_prefix("# ").unwrap_or(text);
    if text.starts_with("Actions to be invoked ") {
        return Some(Landmark::TriggeredActions);
    }
    let address = text.strip_suffix(" will be invoked")?;
    let is_action = address.starts_with("action.") || address.starts_with("module.");
    is_action.then_some(Landmark::Invocation(address))
}

fn statement(text: &str) -> Option<Landmark<'static>> {
    let starts = |openings: &[&str]| openings.iter().any(|opening| text.starts_with(opening));
    if let Some(rest) = text.strip_prefix("Terraform ").or(text.strip_prefix("OpenTofu ")) {
        let tool = Some(if starts(&["OpenTofu"]) { Tool::OpenTofu } else { Tool::Terraform });
        let says = |words| rest.starts_with(words);
        return if says("will perform the following") || says("used the selected providers") {
            Some(Landmark::ChangesSection { failed: false, tool })
        } else if says("planned the following actions") {
            Some(Landmark::ChangesSection { failed: true, tool })
        } else {
            says("detected the following changes").then_some(Landmark::DriftSection)
        };
    }
    Some(if starts(&["An execution plan has been generated"]) {
        Landmark::ChangesSection { failed: false, tool: None }
    } else if starts(&["Note: Objects have changed outside"]) {
        Landmark::DriftSection
    } else if starts(&["Refreshing Terraform state in-memory"]) {
        Landmark::Refresh(None)
    } else if starts(&["No changes. Your infrastructure still"]) {
        Landmark::NoChanges(RunMode::RefreshOnly)
    } else if starts(&["No changes. No objects"]) {
        Landmark::NoChanges(RunMode::Destroy)
    } else if starts(&["No changes. Your infra", "No changes. Infra", "No current changes. "]) {
        Landmark::NoChanges(RunMode::Normal)
    } else if starts(&["This is a refresh-only plan"]) {
        Landmark::NothingElse(RunMode::RefreshOnly)
    } else if starts(&["You can apply this plan to save"]) {
        Landmark::NothingElse(RunMode::Normal)
    } else if text == "Changes to Outputs:" {
        Landmark::Outputs
    } else if starts(&["Note: This is a partial plan"]) {
        Landmark::Deferrals
    } else if starts(&["Planning failed."]) {
        Landmark::PlanningFailed
    } else if starts(&["Error: ", "Warning: ", "│ Error: ", "│ Warning: "]) {
        Landmark::Diagnostic
    } else if starts(&["Apply complete!", "Destroy complete!"]) {
        Landmark::Apply(Some(ApplyEvent::Complete))
    } else if text == "Import successful!" {
        Landmark::Imported
    } else if text == "Enter a value: yes" {
        Landmark::Apply(None)
    } else {
        return None;
    })
}

fn summary(text: &str) -> Option<RunCounts> {
    let parts = text.strip_prefix("Plan: ")?;
    let count = |verb| {
        let (before, _) = parts.split_once(verb)?;
        before.rsplit(' ').next()?.parse().ok()
    };
    Some(RunCounts {
        tally: Tally {
            add: count(" to add")?,
            change: count(" to change")?,
            destroy: count(" to destroy")?,
        },
        import: count(" to import"),
        forget: count(" to forget"),
        invoke: count(" to invoke"),
    })
}

fn progress(text: &str) -> Option<Landmark<'static>> {
    let (address, rest) = Address::parse_prefix(text)?;
    let (deposed, rest) = header::split_deposed(rest);
    let news = rest.strip_prefix(": ")?;
    let says = |words| news.starts_with(words);
    let applied = |event: fn(String) -> ApplyEvent| {
        Landmark::Apply(deposed.is_none().then(|| event(address.to_string())))
    };
    let refreshed = || {
        let id = news.split_once(" [id=").and_then(|(_, id)| id.strip_suffix(']'));
        Refreshed { address: address.clone(), id: id.map(Into::into) }
    };
    Some(if says("Refreshing state...") {
        Landmark::Refresh(deposed.is_none().then(refreshed))
    } else if says("Read complete") {
        Landmark::DataRead(Some(refreshed()))
    } else if says("Reading...") {
        Landmark::DataRead(None)
    } else if says("Creating...") {
        applied(ApplyEvent::Creating)
    } else if says("Creation complete") {
        applied(ApplyEvent::Created)
    } else if says("Modifications complete") {
        applied(ApplyEvent::Modified)
    } else if says("Destruction complete") {
        applied(ApplyEvent::Destroyed)
    } else if says("Destroying...") || says("Modifying...") || says("Still ") && !says("Still read")
    {
        Landmark::Apply(None)
    } else {
        return None;
    })
}

/// ``### 1. project: `app` dir: `.` workspace: `default` ``, with or without its Markdown.
fn project(text: &str) -> Option<&str> {
    let heading = text.trim_start_matches(|c: char| c.is_ascii_digit() || "#. ".contains(c));
    let fields = heading.strip_prefix("Ran Plan for ").unwrap_or(heading);
    let named = fields.strip_prefix("project: ").or(fields.strip_prefix("dir: "))?;
    let (name, _) = named.split_once(" dir: ").or(named.split_once(" workspace: "))?;
    Some(name.trim_matches('`'))
}

fn is_old_change(line: SignedLine) -> bool {
    Address::parse_prefix(line.content).is_some_and(|(address, rest)| {
        address.resource_type().contains('_')
            && (rest.is_empty() || rest.ends_with("(new resource required)"))
    })
}
