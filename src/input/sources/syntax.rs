//! The blocks of a source file, the same whichever syntax it is written in.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use compact_str::CompactString;

use super::accepts::Accepts;
use crate::plan::config::{Argument, Body, Source};
use crate::plan::expr::{Kind, SourceSpan};

#[derive(Clone)]
pub struct SourceBlock {
    pub kind: CompactString,
    pub labels: Vec<CompactString>,
    /// The whole block.
    pub source: Rc<Source>,
    pub span: SourceSpan,
    /// As in [`Meta`](crate::plan::config::Meta).
    pub is_absent: bool,
    pub arguments: Body,
    pub blocks: Vec<SourceBlock>,
    /// The entries of `replace_triggered_by`, each with its own source.
    pub entries: Vec<Argument>,
    pub accepts: Accepts,
}

/// The same for the same block, wherever and however it is written.
impl Hash for SourceBlock {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.kind, &self.labels, &self.arguments, &self.blocks).hash(state);
    }
}

/// Why a file does not parse. It quotes nothing, since the line may hold a secret.
#[derive(Debug)]
pub enum SyntaxError {
    AtLine(usize),
    TooDeep,
}

impl SourceBlock {
    pub fn flag(&self, name: &str) -> Option<bool> {
        match &self.arguments.get(name)?.expr.kind {
            Kind::Constant(value) => value.scalar_text()?.parse().ok(),
            _ => None,
        }
    }

    pub fn first_line(&self) -> Rc<Source> {
        let Source { file, line, text } = &*self.source;
        let text = text.lines().next().unwrap_or_default().into();
        Rc::new(Source { file: file.clone(), line: *line, text })
    }

    /// An argument's expression as it is written.
    pub fn written(&self, name: &str) -> Option<String> {
        let text = &self.arguments.get(name)?.source.as_ref()?.text;
        Some(text.split_once('=').map_or(text.as_str(), |(_, value)| value).trim().into())
    }

    /// The `from` and `to` of a `moved` block.
    pub fn ends(&self) -> Option<[String; 2]> {
        Some([self.written("from")?, self.written("to")?])
    }

    /// The type of block that this makes, which for a `dynamic` one is its label.
    pub fn nested_type(&self) -> &CompactString {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }
}
