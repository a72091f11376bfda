//! Tells what one file holds, and hands it to the reader of that format.

use rustc_hash::FxHashSet;

use super::archive::{self, Allowance};
use super::base::diff::{self, FileDiff};
use super::companions::{self, Room};
use super::given::decode;
use super::refusal::{Refusal, check_line_count};
use super::saved::Unread;
use super::signs::{is_printed_state, mentions_a_plan, starts_as_hcl};
use super::sources::{SourceFile, is_source_path, made_up_name};
use super::{Given, InputFile, folder, saved, stored, transcript};
use crate::plan::Plan;

/// How PNG, JPEG, GIF and TIFF files start.
const PICTURES: [&[u8]; 4] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\0"];

pub enum Recognised {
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

pub fn recognise(file: InputFile, allowance: &mut Allowance) -> Result<Recognised, Refusal> {
    if archive::is_gzip(&file.bytes) {
        let bytes = archive::gunzip(&file.bytes, allowance)?;
        let path = file.path.strip_suffix(".gz").unwrap_or(&file.path).into();
        Ok(Recognised::Files(vec![InputFile { path, bytes }].into()))
    } else if archive::is_saved_plan(&file.bytes) {
        saved::read(&file, allowance).map(|saved| Recognised::Saved(saved.into()))
    } else if archive::is_zip(&file.bytes) {
        zipped_folder(&file, allowance)
    } else if PICTURES.iter().any(|start| file.bytes.starts_with(start)) {
        Err(Refusal::Picture)
    } else {
        let text = decode(&file.bytes);
        if let Some(packed) = stored::in_report(&text) {
            return Ok(Recognised::Stored(packed));
        }
        // A log may hold a plan and the link to its review. The plan says more.
        recognise_text(&file.path, &text).or_else(|refusal| match refusal {
            Refusal::Unrecognised | Refusal::Report | Refusal::WebPage | Refusal::OtherJson => {
                stored::in_link(&text).map(Recognised::Stored).ok_or(refusal)
            }
            _ => Err(refusal),
        })
    }
}

/// Whether a file found in a folder is a plan or a source, going by its content too.
pub fn is_worth_keeping(file: &InputFile) -> bool {
    if archive::is_gzip(&file.bytes) {
        let mut pieces = archive::gunzip_pieces(&file.bytes).peekable();
        let is_a_diff =
            pieces.peek().is_some_and(|start| diff::read(&file.path, &decode(start)).is_some());
        return !is_a_diff && pieces.any(|piece| mentions_a_plan(&decode(&piece)));
    }
    is_source_path(&file.path)
        || archive::is_saved_plan(&file.bytes)
        || mentions_a_plan(&decode(&file.bytes)) && !is_diff(file)
}

pub fn is_diff(file: &InputFile) -> bool {
    diff::read(&file.path, &decode(&file.bytes)).is_some()
}

/// `None` if the file is no saved plan, or can be read. It does not read the changes.
pub fn unread_plan(file: &InputFile) -> Option<Unread> {
    /// An encrypted plan and a pointer to a remote one name their kind within this many bytes.
    const MAX_ENVELOPE: usize = 1 << 16;
    if archive::is_saved_plan(&file.bytes) {
        return saved::unread(file);
    }
    let start = &file.bytes[..file.bytes.len().min(MAX_ENVELOPE)];
    let has = |name: &str| memchr::memmem::find(start, name.as_bytes()).is_some();
    if !has("\"encrypted_data\"") && !has("\"remote_plan_format\"") {
        return None;
    }
    let refusal = recognise(file.clone(), &mut Allowance::default()).err()?;
    matches!(refusal, Refusal::Encrypted | Refusal::Remote).then(|| Unread::opaque(refusal))
}

fn zipped_folder(zip: &InputFile, allowance: &mut Allowance) -> Result<Recognised, Refusal> {
    let mut files = archive::unzip(zip, &folder::is_worth_reading, allowance)?;
    files.retain(is_worth_keeping);
    if files.is_empty() {
        return Err(Refusal::OtherArchive);
    }
    let others = archive::listing(&zip.bytes).into_iter();
    let others = others.filter(|(name, _)| folder::is_worth_entering(name));
    let others = others.map(|(name, size)| (format!("{}/{name}", zip.path), (name, size)));
    let mut room = Room::default();
    let wanted = companions::wanted(&files, others.collect()).into_iter();
    let (fitting, others): (Vec<_>, Vec<_>) = wanted.partition(|(_, (_, size))| room.take(*size));
    let names: FxHashSet<_> = fitting.into_iter().map(|(_, (name, _))| name).collect();
    let companions = archive::unzip(zip, &|name| names.contains(name), allowance)?;
    let left_out = others.into_iter().map(|(path, _)| path).collect();
    Ok(Recognised::Files(Given { files, companions, left_out, folders: Vec::new() }))
}

fn recognise_text(path: &str, text: &str) -> Result<Recognised, Refusal> {
    let as_source = |path| {
        check_line_count(text.as_bytes())?;
        Ok(Recognised::Sources(vec![SourceFile { path, text: text.into() }]))
    };
    if let Some(commits) = diff::read(path, text) {
        return commits.map(Recognised::Diff);
    }
    if is_printed_state(text) && !is_source_path(path) && !mentions_a_plan(text) {
        return Err(Refusal::State);
    }
    // `-out plan.tf` and `> plan.tf.json` are common enough for the content to decide.
    if is_source_path(path) && (starts_as_hcl(text) || !mentions_a_plan(text)) {
        return as_source(path.into());
    }
    if starts_as_hcl(text) && !path.ends_with(".hcl") && !mentions_a_plan(text) {
        return as_source(made_up_name(path, text, "tf"));
    }
    let forms = match transcript::read(text) {
        Err(Refusal::JsonConfiguration) => return as_source(made_up_name(path, text, "tf.json")),
        other => other?,
    };
    if forms.iter().any(|plans| !plans.is_empty()) {
        Ok(Recognised::Plans(forms))
    } else if is_source_path(path) {
        as_source(path.into())
    } else {
        Err(what_else(text))
    }
}

fn what_else(text: &str) -> Refusal {
    /// Enough for the head of a web page.
    const MAX_START_LETTERS: usize = 500;
    let start =
        text.trim_start().chars().take(MAX_START_LETTERS).collect::<String>().to_ascii_lowercase();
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
