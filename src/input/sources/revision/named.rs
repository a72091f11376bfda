//! Which files a configuration may read by their path, or by that of a folder around them.

use std::collections::BTreeSet;

use compact_str::CompactString;
use rustc_hash::FxHashSet;

use crate::plan::Value;
use crate::plan::config::{Module, join_paths};
use crate::plan::expr::Kind;

/// Longer strings are no paths.
const MAX_PATH: usize = 300;

/// Each string of the user's own modules, under the paths that it may stand for.
#[derive(Default)]
pub struct Strings(BTreeSet<(String, CompactString)>);

impl Strings {
    /// `home` is the shown path of the root module.
    pub fn add(&mut self, root: &Module, home: &str) {
        let (mut pending, mut seen) = (vec![root], FxHashSet::default());
        while let Some(module) = pending.pop() {
            let called = module.calls.values().filter_map(|call| call.module.as_deref());
            pending
                .extend(called.filter(|it| !it.is_downloaded && seen.insert(*it as *const Module)));
            let folder = join_paths(home, &module.folder);
            for argument in module.arguments() {
                argument.expr.walk(&mut |expr| {
                    if let Kind::Constant(Value::String(text)) = &expr.kind
                        && let Some(path) = as_path(text)
                    {
                        let paths = [home, &folder].map(|start| join_paths(start, path));
                        self.0.extend(paths.map(|path| (path, text.clone())));
                    }
                });
            }
        }
    }

    /// The strings that lead to a file.
    pub fn naming<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a CompactString> {
        let around = path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]);
        around.flat_map(|start| {
            let from = self.0.range((start.to_owned(), CompactString::default())..);
            from.take_while(move |(path, _)| path == start).map(|(_, text)| text)
        })
    }
}

/// Without the steps from a pattern on. `None` if it names no file or folder by itself.
fn as_path(text: &str) -> Option<&str> {
    let path = match text.find(['*', '{', '?']) {
        Some(pattern) => text[..pattern].rsplit_once('/')?.0,
        None => text,
    };
    (text.len() <= MAX_PATH && path.contains(char::is_alphanumeric)).then_some(path)
}
