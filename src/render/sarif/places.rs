//! The lines of the user's own files on which something is best shown.

use crate::review::{Edit, EditedFile, Edits, InstanceId, Lines, Place, PlanReview};

const DOWNLOADS: &str = ".terraform/";

/// What a review does not say of its files. Paths given to it are as the review shows them.
pub trait Sources {
    /// From the root of the repository, if that is known.
    fn path(&self, shown: &str) -> String;
    /// The file and line at which the root module in this folder calls a module.
    fn call(&self, root: &str, name: &str) -> Option<(String, usize)>;
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Region {
    /// As the review shows it.
    pub file: String,
    pub first: usize,
    pub last: usize,
}

impl Region {
    pub fn line(file: &str, line: usize) -> Self {
        Self { file: file.into(), first: line, last: line }
    }
}

pub fn of_edit(edits: &Edits, edit: &Edit) -> Region {
    let Lines { file, first, last } = edit.lines();
    let file = &edits.files[file];
    match edit.new {
        Some(_) => Region { file: file.path.to_string(), first, last },
        None => Region::line(&file.path, line_before(file, first)),
    }
}

/// The new number of the line that stands before a removed one.
fn line_before(file: &EditedFile, removed: usize) -> usize {
    let mut shift = 0;
    for line in file.lines.iter().take_while(|line| line.old.is_none_or(|old| old < removed)) {
        shift = match (line.old, line.new) {
            (Some(old), Some(new)) => new as isize - old as isize,
            (Some(_), None) => shift - 1,
            (None, _) => shift + 1,
        };
    }
    removed.saturating_add_signed(shift - 1).max(1)
}

/// Its block or, for one in a downloaded module, the call that leads there.
pub fn of_block(plan: &PlanReview, id: InstanceId, sources: &dyn Sources) -> Option<Region> {
    let instance = &plan.instances[id];
    let own = |place: &Place| {
        (!place.file.contains(DOWNLOADS)).then(|| Region::line(&place.file, place.line))
    };
    let call = |place: &Place| {
        let module = &plan.modules[plan.resources[instance.resource].module];
        let around = std::iter::successors(Some(module), |it| Some(&plan.modules[it.parent?]));
        let outermost = around.take_while(|it| it.parent.is_some()).last()?;
        let (file, line) = sources.call(place.file.split_once(DOWNLOADS)?.0, &outermost.name)?;
        Some(Region::line(&file, line))
    };
    let origins = instance.origins.iter().filter(|it| it.confidence().is_answer());
    let mut origins = origins.filter_map(|it| plan.origins[it.origin].place.as_ref());
    let block = instance.place.as_ref().and_then(|place| own(place).or_else(|| call(place)));
    block.or_else(|| origins.find_map(own))
}
