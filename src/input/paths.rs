//! Paths with `/` separators, and the translation of one tree's paths into another's.

use itertools::Itertools;

use crate::plan::config::join_paths;

pub fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|step| !matches!(*step, "" | "."))
}

/// The way from the folder `from` to `path`.
pub fn relative(from: &str, path: &str) -> String {
    let shared = steps(from).zip(steps(path)).take_while(|(a, b)| a == b).count();
    steps(from).skip(shared).map(|_| "..").chain(steps(path).skip(shared)).join("/")
}

pub fn is_within(path: &str, folder: &str) -> bool {
    let mut rest = steps(path);
    steps(folder).all(|step| rest.next() == Some(step)) && rest.next() != Some("..")
}

/// The path itself, then each folder around it that it spells out.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0))
        .filter(|path| !path.is_empty())
}

/// What stands before the steps that both end with, and the count of those.
pub fn without_shared_end<'a, 'b>(mut a: &'a str, mut b: &'b str) -> (&'a str, &'b str, usize) {
    let mut shared = 0;
    loop {
        let (a_rest, a_name) = a.rsplit_once('/').unwrap_or(("", a));
        let (b_rest, b_name) = b.rsplit_once('/').unwrap_or(("", b));
        if a_name != b_name || matches!(a_name, "" | "..") {
            return (a, b, shared);
        }
        (a, b, shared) = (a_rest, b_rest, shared + 1);
    }
}

/// Pairs of names for one place: that of a diff, a base or a repository, and that of the sources.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mapping(pub Vec<(String, String)>);

impl Mapping {
    pub fn new(theirs: &str, ours: &str) -> Self {
        Self(vec![(theirs.into(), ours.into())])
    }

    /// Goes by the closest place around the path, or else by the first.
    pub fn apply(&self, path: &str) -> String {
        let around = self.0.iter().filter(|(theirs, _)| is_within(path, theirs));
        match around.max_by_key(|(theirs, _)| theirs.len()).or(self.0.first()) {
            Some((theirs, ours)) => join_paths(ours, &relative(theirs, path)),
            None => join_paths("", path),
        }
    }

    pub fn reversed(&self) -> Self {
        Self(self.0.iter().map(|(theirs, ours)| (ours.clone(), theirs.clone())).collect())
    }
}
