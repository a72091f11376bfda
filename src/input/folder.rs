//! Picks the plans and sources out of a folder, which holds much else.

use super::sources::{is_source_path, is_tfvars_path};

/// Whether anything beneath this folder can be of use.
pub fn is_worth_entering(path: &str) -> bool {
    const SKIPPED: [&str; 5] = [".git", ".hg", ".venv", "node_modules", "__MACOSX"];
    let steps = || path.split('/').filter(|step| !step.is_empty());
    let is_provider_cache = |steps| matches!(steps, (".terraform", "providers" | "plugins"));
    !steps().any(|step| SKIPPED.contains(&step))
        && !steps().zip(steps().skip(1)).any(is_provider_cache)
}

/// Whether a file found in a folder may be a plan or a source, going by its path.
pub fn is_worth_reading(path: &str) -> bool {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    // Plans and tfvars among downloaded modules are their authors' test data.
    let is_downloaded = is_downloaded(folder);
    let is_hidden = name.starts_with('.') && !name.starts_with(".auto.tfvars");
    let is_source = is_source_path(name) && !(is_downloaded && is_tfvars_path(name));
    is_worth_entering(folder) && !is_hidden && (is_source || !is_downloaded && is_plan_name(name))
}

/// Whether people save plans under such a name.
pub fn is_plan_name(path: &str) -> bool {
    const EXTENSIONS: [&str; 11] = [
        "json", "jsonl", "ndjson", "txt", "log", "out", "stdout", "plan", "tfplan", "bin", "binary",
    ];
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    match name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.') {
        Some((stem, extension)) => EXTENSIONS.contains(&extension) && !stem.ends_with(".tfvars"),
        None => name.contains("plan"),
    }
}

/// Whether it lies in `.terraform`.
pub fn is_downloaded(path: &str) -> bool {
    path.split('/').any(|step| step == ".terraform")
}
