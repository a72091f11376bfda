//! The command line. Flags and their values are a public interface.

use std::path::{Path, PathBuf};

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use clap::{ArgAction, ColorChoice, Parser, ValueEnum};

use super::error::CommandError;
use super::gate;
use crate::review::AcceptanceRule;

const EXAMPLES: &str = "\
Examples:
  terraform plan -out plan.tfplan
  whyplan plan.tfplan                      # exact causes, with file and line
  tofu show -json plan.tfplan | whyplan - .
  whyplan plan.json . --base origin/main   # which edit causes what
  whyplan plan.json . change.diff          # the same, from a diff
  whyplan ci-log.txt                       # plan text works too
  whyplan plan.json . --explain aws_db_instance.main
  whyplan plan.json . -o report.html -o comment.md
  whyplan plan.json --fail-on data_loss,left_behind
  whyplan plan.json --fail-on replace --accept 'replace:module.web # new image'
  whyplan before.json after.json           # did the fix work?
  whyplan report.html -f markdown          # a report or a share link, in another format

Exit status:
  0  success
  1  unusable input, or output that cannot be written
  2  wrong usage
  3  --fail-on matched";

/// Explains why a Terraform or OpenTofu plan replaces what it does.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, arg_required_else_help = true, max_term_width = 100)]
#[command(override_usage = "whyplan <INPUT>... [OPTIONS]")]
pub struct Arguments {
    /// Plans (JSON, text or a saved plan file), their .tf sources and a diff, in any order: files,
    /// folders, or - for standard input. Or a report or a share link, to open its review again
    #[arg(value_name = "INPUT", required_unless_present = "offline_page")]
    pub inputs: Vec<PathBuf>,

    /// Tie each change to the edit that causes it, by comparing the sources with a git revision
    /// (from its merge base with HEAD) or with a folder. A diff among the inputs does the same
    #[arg(long, value_name = "REV|FOLDER", value_parser = NonEmptyStringValueParser::new())]
    pub base: Option<String>,

    /// Compare these two of the plans, in this order, and no others. Each is a plan's name or file
    #[arg(long, num_args = 2, value_names = ["EARLIER", "LATER"], action = ArgAction::Set)]
    pub compare: Vec<String>,

    /// What to write [default: text, or what the extension of -o implies]
    #[arg(short, long, value_enum)]
    format: Option<Format>,

    /// Write to a file: .txt, .json, .md, .html, .svg or .sarif. May be repeated
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,

    /// Show the whole chain of causes, the findings and the diff of one resource. The end of its
    /// address is enough
    #[arg(short, long, value_name = "ADDRESS")]
    pub explain: Option<String>,

    /// List every instance in the text, without folding or shortening
    #[arg(short, long, conflicts_with = "explain")]
    pub all: bool,

    /// Exit with 3 if a plan has one of these actions or findings. `unrelated` is any change that
    /// no edit causes, and needs --base or a diff
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(gate::kinds()))]
    pub fail_on: Vec<String>,

    /// Let --fail-on pass this kind for this address, in which * is any text. It stays in the
    /// review, with the reason that follows " # ". May be repeated
    #[arg(long, value_name = "KIND:ADDRESS")]
    pub accept: Vec<AcceptanceRule>,

    /// Leave out all values, keeping structure and causes. Safest for what you publish
    #[arg(long)]
    pub no_values: bool,

    /// Add a link that opens the review in the copy of the viewer hosted there. Whoever has the
    /// link can read the review
    #[arg(long, value_name = "URL", value_parser = url, required_if_eq("format", "link"))]
    pub viewer_url: Option<String>,

    /// When to colour the text. NO_COLOR is honoured
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,

    /// Write the empty viewer as one HTML file, to use offline or to host for links
    #[arg(long, conflicts_with_all = ["inputs", "base", "compare", "format", "explain", "fail_on", "accept"])]
    pub offline_page: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    #[value(alias = "md")]
    Markdown,
    Html,
    Svg,
    Sarif,
    Link,
}

pub struct Destination<'a> {
    /// `None` for standard output.
    pub file: Option<&'a Path>,
    pub format: Format,
}

impl Arguments {
    pub fn destinations(&self) -> Result<Vec<Destination<'_>>, CommandError> {
        let mut files: Vec<_> = self.outputs.iter().map(|path| not_dash(path)).collect();
        if files.is_empty() {
            files.push(None);
        }
        files.into_iter().map(|file| self.destination(file)).collect()
    }

    fn destination<'a>(&self, file: Option<&'a Path>) -> Result<Destination<'a>, CommandError> {
        let format = match (self.format, file) {
            (Some(format), _) => format,
            (None, Some(file)) => implied_format(file)?,
            (None, None) => Format::Text,
        };
        if self.explain.is_some() && format != Format::Text {
            return Err(CommandError::Usage("--explain writes text only.".into()));
        }
        Ok(Destination { file, format })
    }
}

/// `None` for `-`, which stands for a standard stream.
pub fn not_dash(path: &Path) -> Option<&Path> {
    (path != Path::new("-")).then_some(path)
}

fn implied_format(file: &Path) -> Result<Format, CommandError> {
    match file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "" | "txt" | "log" => Ok(Format::Text),
        "json" => Ok(Format::Json),
        "md" | "markdown" => Ok(Format::Markdown),
        "html" | "htm" => Ok(Format::Html),
        "svg" => Ok(Format::Svg),
        "sarif" => Ok(Format::Sarif),
        other => Err(CommandError::Usage(format!(
            "The extension .{other} implies no format. Use .txt, .json, .md, .html, .svg or \
             .sarif, or add --format."
        ))),
    }
}

fn url(text: &str) -> Result<String, &'static str> {
    if !["https://", "http://", "file://"].iter().any(|scheme| text.starts_with(scheme)) {
        return Err("it must start with https://, http:// or file://");
    }
    if text.contains(|it: char| it.is_whitespace() || it.is_control() || "<>\\\"".contains(it)) {
        return Err("spaces, quotes, backslashes and angle brackets must be percent-encoded");
    }
    Ok(text.into())
}
