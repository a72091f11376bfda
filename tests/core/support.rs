//! Opens fixtures the way a user would.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use whyplan::review::{Instance, Options, PlanReview, Review};
use whyplan::workspace::{InputFile, Workspace};

/// A file or folder of a real case. The page's examples double as cases.
pub fn case_path(case: &str, part: &str) -> PathBuf {
    let within = |folder| Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).join(case).join(part);
    Some(within("public/examples")).filter(|path| path.exists()).unwrap_or(within("tests/cases"))
}

/// The file at `path`, or every file beneath it.
pub fn files_at(path: &Path) -> Vec<InputFile> {
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| file(entry.path().to_str().unwrap(), std::fs::read(entry.path()).unwrap()))
        .collect()
}

pub fn file(path: &str, content: impl Into<Vec<u8>>) -> InputFile {
    InputFile { path: path.into(), bytes: content.into() }
}

pub fn review(files: Vec<InputFile>) -> Review {
    review_with(files, Options::default())
}

pub fn review_with(files: Vec<InputFile>, options: Options) -> Review {
    let mut workspace = Workspace::default();
    workspace.open(files).unwrap();
    workspace.review(options).unwrap()
}

pub fn review_case(case: &str, parts: &[&str]) -> Review {
    review(parts.iter().flat_map(|part| files_at(&case_path(case, part))).collect())
}

pub fn instance<'a>(plan: &'a PlanReview, address: &str) -> &'a Instance {
    let found = plan.instances.iter().find(|instance| instance.address == address);
    found.unwrap_or_else(|| panic!("no {address} in the review"))
}

/// The JSON of the review that is packed in a report or a link, read without whyplan's help.
pub fn inflated(text: &str) -> String {
    let data = text.split_once(".eJ").expect("a packed review").1;
    let data = data.split(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it)).next();
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(format!("eJ{}", data.unwrap())).unwrap();
    std::io::read_to_string(flate2::read::ZlibDecoder::new(&deflated[..])).unwrap()
}
