//! How near a folder is to a plan, going by the name of its unit and the place of its file.

use itertools::Itertools;

use super::names::split;
use crate::plan::Plan;
use crate::plan::config::join_paths;

const CACHE: &str = ".terragrunt-cache";
/// Words in a plan's path that say nothing of its stack.
const COMMON: [&str; 7] = ["", "plan", "tfplan", "json", "txt", "log", "out"];

/// Nearer is greater. The default is no sign at all.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Nearness {
    is_its_unit: bool,
    has_its_file: bool,
    /// How many of the folder's last steps the plan's path has, in a row.
    last_steps: usize,
    shared_words: usize,
}

impl Nearness {
    pub fn of(plan: &Plan, folder: &str) -> Self {
        let folder = cache_owner(folder).unwrap_or(folder);
        let unit = plan.unit.as_ref().map(|unit| join_paths("", unit));
        let ends_with = |whole: &str, end: &str| {
            !end.is_empty()
                && whole.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'))
        };
        let file = join_paths("", &plan.file);
        let words = |path| str::split(path, ['/', '.']).filter(|it| !COMMON.contains(it));
        let own = words(unit.as_deref().unwrap_or(&file)).collect_vec();
        Self {
            is_its_unit: unit
                .as_ref()
                .is_some_and(|it| ends_with(folder, it) || ends_with(it, folder)),
            has_its_file: unit.is_none() && cache_owner(&file).unwrap_or(split(&file).0) == folder,
            last_steps: words(folder).rev().take_while(|word| own.contains(word)).count(),
            shared_words: words(folder).unique().filter(|word| own.contains(word)).count(),
        }
    }

    /// Whether it names the folder itself. Units of one name are in many environments.
    pub fn is_sign(self, plan: &Plan) -> bool {
        match &plan.unit {
            // An absolute path starts elsewhere on the machine that planned.
            Some(unit) => self.is_its_unit || unit.starts_with('/') && self.last_steps > 1,
            None => self.has_its_file || self.last_steps > 0,
        }
    }
}

/// The unit for which Terragrunt has copied a module to this path.
pub fn cache_owner(path: &str) -> Option<&str> {
    path.split_once(CACHE).map(|(owner, _)| owner.trim_end_matches('/'))
}
