//! Tells what one file holds, and hands it to the reader of that format.

use std::borrow::Cow;
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use strip_ansi_escapes::strip_str;

use super::archive::{self, Allowance};
use super::base::diff::{self, FileDiff};
use super::companions::{self, Room};
use super::refusal::Refusal;
use super::sources::{SourceFile, is_source_path};
pub use super::transcript::mentions_a_plan;
use super::{Given, InputFile, folder, saved, stored, transcript};
use crate::plan::{Address, Plan};

/// How PNG, JPEG, GIF and TIFF files start.
const PICTURES: [&[u8]; 4] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0"];

pub enum Content {
    /// The plans in each format that the file has. A CI log may hold one run as text and as JSON.
    Plans(Vec<Vec<Plan>>),
    Saved(Box<saved::Saved>),
    Sources(Vec<SourceFile>),
    /// Its commits.
    Diff(Vec<Vec<FileDiff>>),
    /// The packed review of a report or a share link.
    Stored(String),
    /// What an archive held.
    Files(Given),
}

/// Borrows the bytes, unless they are UTF-16 or broken.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn recognise(file: InputFile, allowance: &mut Allowance) -> Result<Content, Refusal> {
    if archive::is_gzip(&file.bytes) {
        let bytes = archive::gunzip(&file.bytes, allowance)?;
        let path = file.path.strip_suffix(".gz").unwrap_or(&file.path).into();
        Ok(Content::Files(vec![InputFile { path, bytes }].into()))
    } else if archive::is_saved_plan(&file.bytes) {
        saved::read(&file, allowance).map(|saved| Content::Saved(saved.into()))
    } else if archive::is_zip(&file.bytes) {
        zipped_folder(&file, allowance).map(Content::Files)
    } else if PICTURES.iter().any(|start| file.bytes.starts_with(start)) {
        Err(Refusal::Picture)
    } else {
        let text = decode(&file.bytes);
        if let Some(packed) = stored::in_report(&text) {
            return Ok(Content::Stored(packed));
        }
        // A log may hold a plan and the link to its review. The plan says more.
        recognise_text(&file.path, &text).or_else(|refusal| match refusal {
            Refusal::Unrecognised | Refusal::Report | Refusal::WebPage | Refusal::OtherJson => {
                stored::in_link(&text).map(Content::Stored).ok_or(refusal)
            }
            _ => Err(refusal),
        })
    }
}

fn zipped_folder(zip: &InputFile, allowance: &mut Allowance) -> Result<Given, Refusal> {
    let mut files = archive::unzip(zip, &folder::is_worth_reading, allowance)?;
    files.retain(folder::is_worth_keeping);
    if files.is_empty() {
        return Err(Refusal::OtherArchive);
    }
    let others = archive::listing(&zip.bytes).into_iter();
    let others = others.filter(|(name, _)| folder::is_worth_entering(name));
    let others = others.map(|(name, size)| (format!("{}/{name}", zip.path), (name, size)));
    let mut room = Room::default();
    let wanted = companions::wanted(&files, others.collect()).into_iter();
    let names: FxHashSet<_> =
        wanted.filter_map(|(_, (name, size))| room.take(size).then_some(name)).collect();
    let companions = archive::unzip(zip, &|name| names.contains(name), allowance)?;
    Ok(Given { files, companions, folders: Vec::new() })
}

fn recognise_text(path: &str, text: &str) -> Result<Content, Refusal> {
    let as_source = |path| Ok(Content::Sources(vec![source(path, text)]));
    if let Some(commits) = as_diff(path, text) {
        return commits.map(Content::Diff);
    }
    if is_printed_state(text) && !is_source_path(path) && !mentions_a_plan(text) {
        return Err(Refusal::State);
    }
    // `-out plan.tf` and `> plan.tf.json` are common enough for the content to decide.
    if is_source_path(path) && (starts_as_hcl(text) || !mentions_a_plan(text)) {
        return as_source(path.into());
    }
    if starts_as_hcl(text) && !path.ends_with(".hcl") && !mentions_a_plan(text) {
        return as_source(source_name(path, text, "tf"));
    }
    let forms = match transcript::read(text) {
        Err(Refusal::JsonConfiguration) => return as_source(source_name(path, text, "tf.json")),
        other => other?,
    };
    if forms.iter().any(|plans| !plans.is_empty()) {
        Ok(Content::Plans(forms))
    } else if is_source_path(path) {
        as_source(path.into())
    } else {
        Err(what_else(text))
    }
}

/// A heredoc in a source may hold a diff too.
pub fn as_diff(path: &str, text: &str) -> Option<Result<Vec<Vec<FileDiff>>, Refusal>> {
    if is_source_path(path) || starts_as_hcl(text) { None } else { diff::read(text) }
}

fn source(path: String, text: &str) -> SourceFile {
    SourceFile { path, text: text.into() }
}

/// Pastes all have one name, so their content keeps them from taking each other's place.
fn source_name(path: &str, text: &str, extension: &str) -> String {
    format!("{path} {:04x}.{extension}", FxBuildHasher.hash_one(text) as u16)
}

/// Whether [`source_name`] gave it.
pub fn is_made_up_name(path: &str) -> bool {
    let end = path.rsplit_once(' ').and_then(|(_, end)| end.split_once(".tf"));
    end.is_some_and(|(mark, _)| mark.len() == 4 && u16::from_str_radix(mark, 16).is_ok())
}

/// `show` prints a state as blocks, each beneath a comment with its address.
fn is_printed_state(text: &str) -> bool {
    // Enough for a prompt, and the first two lines.
    const START_LETTERS: usize = 1000;
    let start: String = text.chars().take(START_LETTERS).collect();
    let start = start.lines().map(|line| strip_str(line).trim().to_owned());
    start.tuple_windows().any(|(comment, block)| {
        let address = comment.strip_prefix("# ").and_then(Address::parse_prefix);
        address.is_some_and(|(address, rest)| {
            (rest == ":" || rest.starts_with(": ("))
                && block.ends_with(&format!("\"{}\" {{", address.name()))
        })
    })
}

/// Whether the first thing after any comments is a block of Terraform's language.
fn starts_as_hcl(text: &str) -> bool {
    let mut rest = text.trim_start();
    while let Some((_, end)) = [("#", "\n"), ("//", "\n"), ("/*", "*/")]
        .into_iter()
        .find(|(start, _)| rest.starts_with(start))
    {
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    let (keyword, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(0));
    let next = rest.trim_start_matches(' ').chars().next();
    match keyword {
        "resource" | "data" | "ephemeral" | "module" | "variable" | "output" | "provider"
        | "check" => next == Some('"'),
        "terraform" | "locals" | "moved" | "import" | "removed" => next == Some('{'),
        _ => false,
    }
}

fn what_else(text: &str) -> Refusal {
    let start = text.trim_start().chars().take(500).collect::<String>().to_ascii_lowercase();
    if start.is_empty() {
        Refusal::Empty
    } else if start.starts_with("version https://git-lfs") {
        Refusal::LfsPointer
    } else if start.starts_with('<') && (start.contains("<html") || start.contains("<!doctype")) {
        Refusal::WebPage
    } else if start.starts_with("pk\u{3}\u{4}") {
        Refusal::DamagedArchive
    } else if start.contains('\0') {
        Refusal::Binary
    } else {
        Refusal::Unrecognised
    }
}
