//! What a file's name says about its part in a configuration.

use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileRole {
    /// `.tf`, or `.tf.json`.
    Terraform,
    /// `.tofu`, or `.tofu.json`.
    Tofu,
    /// `.tfvars`, or `.tfvars.json`.
    Values,
    /// The list of a root's modules.
    Manifest,
}

/// The folder and the name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The name's stem and its extension, with any `.json` left off.
fn parts(path: &str) -> (&str, &str) {
    let name = split(path).1;
    name.strip_suffix(".json").unwrap_or(name).rsplit_once('.').unwrap_or((name, ""))
}

pub fn role(path: &str) -> Option<FileRole> {
    match parts(path) {
        (_, "tf") => Some(FileRole::Terraform),
        (_, "tofu") => Some(FileRole::Tofu),
        (_, "tfvars") => Some(FileRole::Values),
        ("modules.json", "") => Some(FileRole::Manifest),
        _ => None,
    }
}

/// Whether a file of this name is part of a configuration.
pub fn is_source_path(path: &str) -> bool {
    role(path).is_some()
}

pub fn is_tfvars_path(path: &str) -> bool {
    role(path) == Some(FileRole::Values)
}

pub fn is_override(name: &str) -> bool {
    let (stem, _) = parts(name);
    stem == "override" || stem.ends_with("_override")
}

/// The file that OpenTofu reads in place of this one, if it is there.
pub fn tofu_name(name: &str) -> Option<String> {
    let (stem, "tf") = parts(name) else { return None };
    Some(format!("{stem}.tofu{}", if name.ends_with(".json") { ".json" } else { "" }))
}

/// When Terraform loads a file of values from the root module's folder without being told to.
/// Files of one turn go by name.
pub fn automatic_turn(name: &str) -> Option<u8> {
    match parts(name) {
        ("terraform", "tfvars") => Some(0),
        (stem, "tfvars") if stem.ends_with(".auto") => Some(1),
        _ => None,
    }
}

/// Pastes all have one name, so their content keeps them from taking each other's place.
pub fn made_up_name(path: &str, text: &str, extension: &str) -> String {
    format!("{path} {:04x}.{extension}", FxBuildHasher.hash_one(text) as u16)
}

/// Whether [`made_up_name`] gave it.
pub fn is_made_up_name(path: &str) -> bool {
    let end = path.rsplit_once(' ').and_then(|(_, end)| end.split_once(".tf"));
    end.is_some_and(|(mark, _)| mark.len() == 4 && u16::from_str_radix(mark, 16).is_ok())
}
