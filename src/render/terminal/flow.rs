//! Styled text, escaped and wrapped. Addresses and code are never broken, so they can be copied.

use std::fmt::Write;

use anstyle::Style;
use textwrap::core::Fragment;
use textwrap::wrap_algorithms::wrap_first_fit;
use unicode_width::UnicodeWidthStr;

use crate::render::escape::visible;

pub struct Flow {
    width: usize,
    text: String,
    /// Of the line being written.
    words: Vec<Word>,
}

#[derive(Debug, Default)]
struct Word {
    runs: Vec<(Style, String)>,
    spaces_after: usize,
}

impl Fragment for Word {
    fn width(&self) -> f64 {
        self.runs.iter().map(|(_, text)| text.width()).sum::<usize>() as f64
    }

    fn whitespace_width(&self) -> f64 {
        self.spaces_after as f64
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

impl Flow {
    pub fn new(width: Option<usize>) -> Self {
        Self { width: width.unwrap_or(usize::MAX), text: String::new(), words: Vec::new() }
    }

    pub fn words(&mut self, text: &str, style: Style) {
        for (position, word) in text.split([' ', '\n']).enumerate() {
            if let Some(last) = self.words.last_mut().filter(|_| position > 0) {
                last.spaces_after += 1;
            }
            self.unbroken(word, style);
        }
    }

    pub fn unbroken(&mut self, text: &str, style: Style) {
        if text.is_empty() {
            return;
        }
        let run = (style, visible(text).into_owned());
        match self.words.last_mut() {
            Some(last) if last.spaces_after == 0 => last.runs.push(run),
            _ => self.words.push(Word { runs: vec![run], spaces_after: 0 }),
        }
    }

    pub fn end_line(&mut self, first_indent: usize, later_indent: usize) {
        let words = std::mem::take(&mut self.words);
        let room = [first_indent, later_indent].map(|used| self.width.saturating_sub(used) as f64);
        for (position, line) in wrap_first_fit(&words, &room).into_iter().enumerate() {
            self.write(line, if position == 0 { first_indent } else { later_indent });
        }
    }

    fn write(&mut self, line: &[Word], indent: usize) {
        let (mut spaces, mut current) = (indent, Style::new());
        for word in line {
            for (style, text) in &word.runs {
                let _ = match *style == current {
                    true => write!(self.text, "{:spaces$}{text}", ""),
                    false => write!(self.text, "{current:#}{:spaces$}{style}{text}", ""),
                };
                (spaces, current) = (0, *style);
            }
            spaces = word.spaces_after.min(u16::MAX.into());
        }
        let _ = writeln!(self.text, "{current:#}");
    }

    /// Never two in a row, and none at the start.
    pub fn blank_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn finish(self) -> String {
        format!("{}\n", self.text.trim_end())
    }
}
