//! Turns positions in a file into lines and pieces of its text.

use std::rc::Rc;

use crate::plan::config::Source;
use crate::plan::expr::SourceSpan;

/// Cuts pieces out of one file.
pub struct Excerpts<'a> {
    file: Rc<str>,
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Excerpts<'a> {
    pub fn new(file: &str, text: &'a str) -> Self {
        Self {
            file: file.into(),
            text,
            line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    pub fn span(&self, bytes: std::ops::Range<usize>) -> SourceSpan {
        let line = |at: usize| self.line_ends.partition_point(|&end| end < at) as u32 + 1;
        SourceSpan {
            start: bytes.start as u32,
            end: bytes.end as u32,
            first_line: line(bytes.start),
            last_line: line(bytes.end.saturating_sub(1).max(bytes.start)),
            edit: None,
        }
    }

    pub fn at(&self, span: std::ops::Range<usize>) -> Rc<Source> {
        let line = self.line_ends.partition_point(|&end| end < span.start);
        let start = line.checked_sub(1).map_or(0, |previous| self.line_ends[previous] + 1);
        let margin =
            self.text[start..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        let margin = &self.text[start..start + margin];
        let lines = self
            .text
            .get(span)
            .unwrap_or_default()
            .lines()
            .map(|line| line.strip_prefix(margin).unwrap_or(line));
        Rc::new(Source {
            file: self.file.clone(),
            line: line + 1,
            text: lines.collect::<Vec<_>>().join("\n"),
        })
    }
}
