//! All that is known about one plan, while its review is written.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::listing::ShownFiles;
use crate::cause::Causes;
use crate::graph::Graph;
use crate::plan::config::Source;
use crate::plan::{Index, InstanceId, Key, Plan};
use crate::review::Place;
use crate::secret::{Redacted, RedactedInstances, Redactor, Shown};

const MAX_EXCERPT_LINES: usize = 12;
const MAX_EXCERPT_WIDTH: usize = 200;

pub struct Case<'a, 'p> {
    pub plan: &'p Plan,
    pub graph: &'a Graph<'p>,
    pub index: &'a Index<'p>,
    pub causes: &'a Causes<'p>,
    pub redactor: &'a Redactor,
    pub redacted: &'p RedactedInstances<'p>,
    /// Many reasons may quote one large expression.
    pub places: RefCell<FxHashMap<(*const Source, bool), Place>>,
    pub listing: Option<ShownFiles<'p>>,
}

impl<'p> Case<'_, 'p> {
    pub fn values(&self, id: InstanceId) -> Redacted<'p> {
        self.redacted.of(id)
    }

    pub fn name(&self, text: &str) -> Shown {
        self.redactor.text(text)
    }

    pub fn path(&self, id: InstanceId, path: &[Key]) -> Shown {
        self.redactor.path(&self.index.instance(id).change, path)
    }

    pub fn place(&self, source: &Source, is_for_secret: bool) -> Place {
        let mut places = self.places.borrow_mut();
        places
            .entry((source, is_for_secret))
            .or_insert_with(|| self.quoted(source, is_for_secret))
            .clone()
    }

    fn quoted(&self, source: &Source, is_for_secret: bool) -> Place {
        // Cut only after redaction, which would not know half a secret.
        let whole = self.redactor.excerpt(source, is_for_secret);
        let lines =
            whole.borrowed().pieces(|text| text.lines().take(MAX_EXCERPT_LINES + 1).collect());
        let lines = lines.into_iter().enumerate().map(|(position, line)| {
            if position == MAX_EXCERPT_LINES {
                "…".into()
            } else {
                Shown::from(line.cut(MAX_EXCERPT_WIDTH))
            }
        });
        Place { excerpt: Shown::join(lines, "\n"), ..self.position(source) }
    }

    pub fn position(&self, source: &Source) -> Place {
        Place { file: self.name(&source.file), line: source.line, excerpt: Shown::default() }
    }
}
