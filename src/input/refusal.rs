//! Names what is wrong with a file, and the command that makes the right one. It never quotes the
//! file, which may hold secrets.

use super::json::MAX_DEPTH;
use super::{InputError, folder};
use crate::prose::{Draft, counted};

/// How much input is read at once, counting what is inflated.
pub const MAX_BYTES: u64 = 500_000_000;
/// Each line takes dozens of bytes in memory, even an empty one.
const MAX_LINES: usize = 20_000_000;
/// Each plan is matched to the sources, and to the plans before it.
const MAX_PLANS: usize = 5000;
/// Enough for a saved plan in a zipped CI artifact that was gzipped again.
pub const MAX_ARCHIVE_DEPTH: usize = 3;
/// Of one protobuf message. An empty field takes two bytes in the file, and dozens in memory.
pub const MAX_FIELDS: usize = 2_000_000;
/// The kinds of prefix that are learnt from one log.
pub const MAX_FRAMES: usize = 1000;

/// Carriage returns break the lines of a text that has no other break.
pub fn check_line_count(text: &[u8]) -> Result<(), Refusal> {
    let has_newline = || memchr::memchr(b'\n', text.trim_ascii_end()).is_some();
    let breaks = |mark| memchr::memchr_iter(mark, text).count();
    let has_too_many = text.len() > MAX_LINES
        && (breaks(b'\n') > MAX_LINES || breaks(b'\r') > MAX_LINES && !has_newline());
    if has_too_many { Err(Refusal::TooManyLines) } else { Ok(()) }
}

pub fn check_plan_count(count: usize) -> Result<(), Refusal> {
    if count > MAX_PLANS { Err(Refusal::TooManyPlans) } else { Ok(()) }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Empty,
    TooLarge,
    TooDeep,
    TooManyLines,
    TooManyPlans,
    TooManyArchives,
    TooManyFields,
    TooManyFrames,
    CutOff(Position),
    BrokenJson(Position),
    MisshapenJson(Position),
    MajorVersion(u32),
    Encrypted,
    Remote,
    OldText,
    SummaryOnly,
    DamagedArchive,
    /// At this line.
    DamagedDiff(usize),
    CombinedDiff,
    LfsPointer,
    WebPage,
    State,
    Report,
    Stored,
    JsonConfiguration,
    OtherJson,
    OtherArchive,
    Picture,
    Binary,
    Unrecognised,
}

const MAKE_JSON: &str = "Run `terraform plan -out=tfplan`, then `terraform show -json tfplan > \
    plan.json` (or the same with `tofu`), and open `plan.json`.";

impl Refusal {
    /// Whether a plan or a diff was meant to be here, so that going on without it would mislead.
    pub fn stands_for_a_plan(self, path: &str) -> bool {
        use Refusal::*;
        match self {
            State | Report | Stored | JsonConfiguration | OtherJson | OtherArchive | Picture
            | Binary | Unrecognised => false,
            Empty | LfsPointer | WebPage => folder::is_plan_name(path),
            _ => true,
        }
    }

    pub fn about(self, path: &str) -> InputError {
        let problem = Draft::default().code(path).words(" ").then(self.problem());
        InputError { problem, remedy: Draft::marked(self.remedy()) }
    }

    fn problem(self) -> Draft {
        let at = |what: &str, Position { line, column }| {
            format!("{what} at line {line}, column {column}.")
        };
        Draft::new(match self {
            Refusal::Empty => "is empty.".into(),
            Refusal::TooLarge => format!(
                "takes the input past the limit of {} MB, which also counts what is inflated.",
                MAX_BYTES / 1_000_000
            ),
            Refusal::TooDeep => format!("nests values past the limit of {MAX_DEPTH} levels."),
            Refusal::TooManyLines => {
                format!("is past the limit of {} million lines.", MAX_LINES / 1_000_000)
            }
            Refusal::TooManyPlans => {
                format!("takes the input past the limit of {MAX_PLANS} plans.")
            }
            Refusal::TooManyArchives => {
                format!("is past the limit of {MAX_ARCHIVE_DEPTH} archives within archives.")
            }
            Refusal::TooManyFields => format!(
                "is a saved plan past the limit of {} million fields in one message.",
                MAX_FIELDS / 1_000_000
            ),
            Refusal::TooManyFrames => {
                format!("is a log past the limit of {MAX_FRAMES} kinds of prefix before its lines.")
            }
            Refusal::CutOff(position) => at("is cut off: its JSON ends early,", position),
            Refusal::BrokenJson(position) => at("is not valid JSON: it breaks", position),
            Refusal::MisshapenJson(position) => at("has a value of the wrong type", position),
            Refusal::MajorVersion(major) => {
                format!("is plan JSON of format version {major}, and whyplan knows 0 and 1.")
            }
            Refusal::Encrypted => "is encrypted by OpenTofu.".into(),
            Refusal::Remote => "only points to a plan that is kept in HCP Terraform.".into(),
            Refusal::OldText => "is a plan from Terraform 0.11 or earlier.".into(),
            Refusal::SummaryOnly => "has a plan's summary, but none of its changes.".into(),
            Refusal::DamagedArchive => "is a zip or gzip file that is cut off or damaged.".into(),
            Refusal::DamagedDiff(line) => {
                format!("is a diff that is cut off or damaged, at line {line}.")
            }
            Refusal::CombinedDiff => "is the diff of a merge, which has several bases.".into(),
            Refusal::LfsPointer => "is a Git LFS pointer, not the file itself.".into(),
            Refusal::WebPage => "is a web page, perhaps a sign-in page, not a plan.".into(),
            Refusal::State => "is a state, which says what exists, not what changes.".into(),
            Refusal::Report => "is whyplan's own output, not a plan.".into(),
            Refusal::Stored => "is a finished review, which takes no plans or sources.".into(),
            Refusal::JsonConfiguration | Refusal::OtherJson => "is JSON, but not a plan.".into(),
            Refusal::OtherArchive => "is a zip file with no plan or configuration in it.".into(),
            Refusal::Picture => "is a picture, and whyplan cannot read a plan from one.".into(),
            Refusal::Binary => "is binary, or UTF-16 without a byte-order mark.".into(),
            Refusal::Unrecognised => "is not a Terraform or OpenTofu plan.".into(),
        })
    }

    fn remedy(self) -> &'static str {
        match self {
            Refusal::Empty => {
                "The command that wrote it may have failed. Run `terraform show -json tfplan > \
                 plan.json` again, and check for errors."
            }
            Refusal::TooLarge => {
                "Open fewer plans at once, or use the text from `terraform show -no-color tfplan`, \
                 which is far smaller."
            }
            Refusal::TooManyLines | Refusal::TooManyPlans | Refusal::TooManyFrames => {
                "Open one part of it at a time."
            }
            Refusal::TooManyArchives => "Unpack it first.",
            Refusal::CutOff(_) | Refusal::BrokenJson(_) | Refusal::MisshapenJson(_) => {
                "Terminals and logs cut and wrap long lines, so write it straight to a file: \
                 `terraform show -json tfplan > plan.json`."
            }
            Refusal::MajorVersion(_) => {
                "Update whyplan, or use the text from `terraform show -no-color tfplan`."
            }
            Refusal::Encrypted => {
                "Where its key is configured, run `tofu show -json tfplan > plan.json`, and open \
                 `plan.json`."
            }
            Refusal::Remote => {
                "After `terraform login`, run `terraform show -json tfplan > plan.json`, and open \
                 `plan.json`."
            }
            Refusal::OldText => "Run `terraform plan` with 0.12 or later, or `tofu plan`.",
            Refusal::SummaryOnly => "Copy all that `terraform plan` printed above that line too.",
            Refusal::DamagedArchive => {
                "Copy it again as a binary file, or run `terraform show -json tfplan > plan.json` \
                 where it was made."
            }
            Refusal::DamagedDiff(_) | Refusal::CombinedDiff => {
                "Write a plain diff straight to a file: `git diff --merge-base origin/main > \
                 change.diff`."
            }
            Refusal::LfsPointer => "Run `git lfs pull`, and open it again.",
            Refusal::WebPage => {
                "Sign in and download the raw file, or run `terraform show -json tfplan > \
                 plan.json`."
            }
            Refusal::Picture => "Copy the plan's text instead, or give the saved plan file.",
            Refusal::Stored => "Open it by itself.",
            _ => MAKE_JSON,
        }
    }
}

pub fn stored_among_others(path: &str) -> InputError {
    Refusal::Stored.about(path)
}

pub fn only_a_diff() -> InputError {
    InputError {
        problem: Draft::new("Found a diff, but no plan."),
        remedy: Draft::marked(MAKE_JSON).words(" Give it together with the diff."),
    }
}

pub fn plan_missing(sources: usize) -> InputError {
    let problem = match sources {
        0 => "There is no plan and no configuration among these files.".into(),
        count => format!("Found {}, but no plan.", counted(count, "configuration file")),
    };
    InputError {
        problem: Draft::new(problem),
        remedy: Draft::marked(MAKE_JSON).words(" Give it together with the configuration."),
    }
}

pub fn unused_notices(unused: &[(String, Refusal)]) -> Vec<Draft> {
    const MAX_NAMED: usize = 5;
    let named = unused.iter().take(MAX_NAMED);
    let mut notices: Vec<_> = named
        .map(|(path, refusal)| refusal.about(path).problem.words(" It is left out."))
        .collect();
    if unused.len() > MAX_NAMED {
        let others = counted(unused.len() - MAX_NAMED, "other file");
        notices.push(Draft::new(format!("Also left out: {others} without a plan.")));
    }
    notices
}

/// Refuses a file that is too large, without the cost of reading it.
pub fn check_size(path: &str, bytes: u64) -> Result<(), InputError> {
    if bytes > MAX_BYTES { Err(Refusal::TooLarge.about(path)) } else { Ok(()) }
}

/// The size of the files so far, against the limit on all input.
#[derive(Default)]
pub struct Total(u64);

impl Total {
    pub fn add(&mut self, path: &str, bytes: u64) -> Result<(), InputError> {
        self.0 = self.0.saturating_add(bytes);
        check_size(path, self.0)
    }
}

/// Refuses a source that has too many lines to be parsed.
pub fn check_lines(path: &str, text: &[u8]) -> Result<(), InputError> {
    check_line_count(text).map_err(|refusal| refusal.about(path))
}
