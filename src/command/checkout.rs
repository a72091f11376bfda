//! Tells SARIF where a review's files are in their repository.

use crate::input::base::AtHand;
use crate::input::sources::split_path;
use crate::plan::config::join_paths;
use crate::render::sarif::Sources;

pub struct Checkout<'a> {
    at_hand: AtHand<'a>,
    shown_from: String,
}

impl<'a> Checkout<'a> {
    pub fn new(at_hand: AtHand<'a>) -> Self {
        Self { shown_from: at_hand.shown_from(), at_hand }
    }
}

impl Sources for Checkout<'_> {
    fn path(&self, shown: &str) -> String {
        let (path, repository) =
            (join_paths(&self.shown_from, shown), &self.at_hand.disk.repository);
        // A pull request shows the target of a link.
        let link = self.at_hand.disk.links.iter().find(|(_, link)| *link == path);
        let path = link.map_or(&path, |(target, _)| target);
        if repository.0.is_empty() { shown.into() } else { repository.reversed().apply(path) }
    }

    fn call(&self, root: &str, name: &str) -> Option<(String, usize)> {
        let (folder, label) = (join_paths(&self.shown_from, root), format!("\"{name}\""));
        let is_call = |line: &str| {
            let rest = line.trim_start().strip_prefix("module");
            rest.is_some_and(|rest| rest.trim_start().starts_with(&label))
        };
        let mut files = self.at_hand.sources().filter(|(path, _)| split_path(path).0 == folder);
        files.find_map(|(path, text)| {
            Some((join_paths(root, split_path(path).1), text.lines().position(is_call)? + 1))
        })
    }
}
