//! What a file's name says about its part in a configuration.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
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

pub fn role(path: &str) -> Option<Role> {
    match parts(path) {
        (_, "tf") => Some(Role::Terraform),
        (_, "tofu") => Some(Role::Tofu),
        (_, "tfvars") => Some(Role::Values),
        ("modules.json", "") => Some(Role::Manifest),
        _ => None,
    }
}

/// Whether a file of this name is part of a configuration.
pub fn is_source_path(path: &str) -> bool {
    role(path).is_some()
}

pub fn is_tfvars_path(path: &str) -> bool {
    role(path) == Some(Role::Values)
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
