//! Finds `whyplan:accept` in the comments between the items of a file.

use std::ops::Range;
use std::rc::Rc;

use super::excerpts::Excerpts;
use crate::plan::config::Source;

/// Each is what follows the word.
#[derive(Clone, Default)]
pub struct Accepts {
    pub own: Vec<Rc<Source>>,
    /// Near the block, but not on it.
    pub stray: Vec<Rc<Source>>,
}

impl Accepts {
    /// Those in a gap. They are the next item's own unless an empty line, or the end of a block that
    /// is commented out, lies between.
    pub fn within(gap: Range<usize>, excerpts: &Excerpts) -> Self {
        let (text, mut found) = (&excerpts.text()[gap.clone()], Self::default());
        if !text.contains("whyplan:") {
            return found;
        }
        for line in text.split_inclusive('\n') {
            let comment = line.trim().strip_prefix('#').or(line.trim().strip_prefix("//"));
            if let Some(rest) = comment.and_then(directive) {
                let start = gap.start + rest.as_ptr().addr() - text.as_ptr().addr();
                found.own.push(excerpts.at(start..start + rest.len()));
            } else if line.ends_with('\n') && comment.is_none_or(|it| it.ends_with('}')) {
                found.stray.append(&mut found.own);
            }
        }
        found
    }

    /// Takes those that `is_own` accepts as its own, and leaves the rest.
    pub fn take_from(&mut self, other: &mut Self, is_own: impl Fn(&Source) -> bool) {
        for list in [&mut other.stray, &mut other.own] {
            self.own.extend(list.extract_if(.., |it| is_own(it)));
        }
    }

    pub fn all(self) -> impl Iterator<Item = Rc<Source>> {
        self.stray.into_iter().chain(self.own)
    }
}

fn directive(comment: &str) -> Option<&str> {
    let rest =
        comment.trim_start().strip_prefix("whyplan:")?.trim_start().strip_prefix("accept")?;
    Some(rest.trim_start())
}
