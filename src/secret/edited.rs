//! Hides the secrets in the lines of a diff. A line is hidden unless something shows it harmless.

use compact_str::CompactString;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::context::Context;
use super::excerpt::{self, GAP, Veil};
use super::markers::SENSITIVE;
use super::{OpenTexts, Redactor, Shown, spans};
use crate::plan::Value;
use crate::plan::config::Source;
use crate::plan::revision::{EditedFile, FileText, Line};

/// What is longer may be a secret that ends in `=`.
const MAX_NAME: usize = 40;

/// Arguments that give no value to anything, and say only what the code is.
const ABOUT_THE_CODE: [&str; 21] = [
    "alias",
    "create_before_destroy",
    "depends_on",
    "description",
    "destroy",
    "enabled",
    "ephemeral",
    "from",
    "ignore_changes",
    "iterator",
    "nullable",
    "prevent_destroy",
    "provider",
    "providers",
    "replace_triggered_by",
    "required_version",
    "sensitive",
    "source",
    "to",
    "version",
    "constraints",
];

pub struct ShownLine {
    pub text: Shown,
    /// Nothing but a comment is left out of it.
    pub is_whole: bool,
}

impl Redactor {
    /// One for each of the file's lines.
    pub fn edited_lines(&self, file: &EditedFile, open: &OpenTexts) -> Vec<ShownLine> {
        let [old, new] =
            [&file.old, &file.new].map(|side| side.as_ref().and_then(|it| self.all_lines(it)));
        let veil = Veil { open_lines: open.clone(), ..Veil::default() };
        let has_values = file.old.iter().chain(&file.new).any(|it| it.path.contains(".tfvars"));
        let shown = |line: &Line| {
            let (side, number) =
                if line.new.is_some() { (&new, line.new) } else { (&old, line.old) };
            let own =
                side.as_ref().zip(number).and_then(|(all, number)| all.get(number - 1).cloned());
            own.unwrap_or_else(|| match has_values && has_unknown_key(&line.text, open) {
                true => only_margin(&line.text) + GAP,
                false => self.lone_line(&line.text, &veil),
            })
        };
        let mut lines = file.lines.iter().map(|line| (line, shown(line))).collect_vec();
        let is_edited = |line: &Line| line.old.is_none() || line.new.is_none();
        lines.chunk_by_mut(|a, b| is_edited(a.0) && is_edited(b.0)).for_each(hide_counterparts);
        let line = |(line, text): (&Line, String)| ShownLine {
            is_whole: line.text.starts_with(text.trim_end()),
            text: Shown(text.into()),
        };
        lines.into_iter().map(line).collect()
    }

    fn all_lines(&self, file: &FileText) -> Option<Vec<String>> {
        let text = file.text.as_deref()?;
        Some(match &file.arguments {
            Some(arguments) => self.code_lines(text, arguments),
            None if self.may_show(file) => self.text_lines(text),
            None => text.lines().map(|line| only_margin(line) + GAP).collect(),
        })
    }

    /// Only what a function reads as text has been followed to where it goes.
    fn may_show(&self, file: &FileText) -> bool {
        let (source, none) =
            (Source { file: file.path.clone(), line: 1, text: String::new() }, Value::Null);
        let name = file.path.rsplit('/').next().unwrap_or_default();
        name == ".terraform.lock.hcl"
            || self.shows_values()
                && self.secrets.followed_files.contains(&file.path)
                && self.secrets.inputs.context(name, Some(&source), [&none; 2]) == Context::Plain
    }

    fn text_lines(&self, text: &str) -> Vec<String> {
        let (mut hidden, mut done) = (String::new(), 0);
        for span in spans::find(text, &self.secrets.known) {
            let markers = text[span.range.clone()].split('\n').map(|_| SENSITIVE).join("\n");
            hidden.extend([&text[done..span.range.start], &markers]);
            done = span.range.end;
        }
        (hidden + &text[done..]).lines().map(Into::into).collect()
    }

    fn code_lines(
        &self,
        text: &str,
        arguments: &[(CompactString, std::rc::Rc<Source>)],
    ) -> Vec<String> {
        let raw = text.lines().collect_vec();
        let mut lines = raw.iter().map(|line| self.frame(line)).collect_vec();
        for (name, source) in arguments {
            let is_known =
                self.secrets.followed.contains(source) || ABOUT_THE_CODE.contains(&name.as_str());
            let excerpt = self.excerpt(source, !is_known);
            let (start, count) = (source.line - 1, source.text.lines().count());
            let Some(first) = raw.get(start) else { continue };
            let before =
                source.text.lines().next().and_then(|own| first.find(own)).map(|at| &first[..at]);
            let opening = before.filter(|it| is_frame(it) && it.matches(':').count() < 2);
            for (offset, shown) in spread(&excerpt, count).enumerate().take(raw.len() - start) {
                lines[start + offset] = match (offset, opening) {
                    (0, Some(opening)) if opening.contains('{') && count == 1 => {
                        format!("{}{shown} }}", self.text(opening))
                    }
                    (0, Some(opening)) => format!("{}{shown}", self.text(opening)),
                    (0, None) => only_margin(first) + GAP,
                    _ => only_margin(first) + shown,
                };
            }
        }
        lines
    }

    /// A line outside any argument: a block's header, its end, or a comment.
    fn frame(&self, line: &str) -> String {
        let code = line.split(['#', '/']).next().unwrap_or_default();
        let is_edge =
            code.trim_end().ends_with(['{', '}', '[', ']', ',']) || line.trim().is_empty();
        match code.trim() {
            _ if is_edge && is_frame(code) && !code.contains(": \"") => {
                self.text(code.trim_end()).to_string()
            }
            "" => format!("{code}# {GAP}"),
            _ => only_margin(line) + GAP,
        }
    }

    /// Nothing tells what stands around it, so it keeps only names, and literals that are open.
    fn lone_line(&self, line: &str, veil: &Veil) -> String {
        let is_code = name_of(line).is_some() || line.trim_start().starts_with('"');
        let is_plain = |value: &str| {
            value.contains(['"', '.', '{', '[', '(']) || veil.open_lines.contains(value.trim())
        };
        match () {
            _ if veil.open_lines.contains(line.trim()) => self.text(line).to_string(),
            _ if is_code && line.split_once('=').is_none_or(|(_, value)| is_plain(value)) => {
                spans::hide(
                    &excerpt::redact(line, Some(veil), &self.secrets.known),
                    &self.secrets.known,
                )
                .into()
            }
            _ if is_code => only_name(line),
            _ => self.frame(line),
        }
    }
}

/// What is a secret on one side of a difference is one on the other, whatever it looks like there.
fn hide_counterparts(run: &mut [(&Line, String)]) {
    let has_gap = |shown: &str| {
        shown.contains(SENSITIVE) || shown.contains(GAP) && !shown.trim_start().starts_with('#')
    };
    let hidden = run.iter().filter(|(line, shown)| has_gap(shown) && !has_gap(&line.text));
    let hidden: FxHashSet<_> =
        hidden.map(|(line, _)| (line.new.is_some(), name_of(&line.text))).collect();
    for (line, shown) in
        run.iter_mut().filter(|(line, shown)| !has_gap(shown) && !line.text.trim().is_empty())
    {
        if hidden.contains(&(line.new.is_none(), name_of(&line.text)))
            && shown.contains(char::is_alphanumeric)
        {
            *shown = only_name(&line.text);
        }
    }
}

/// An excerpt over `count` lines. Where a secret took up several, the last line keeps its place.
fn spread(excerpt: &str, count: usize) -> impl Iterator<Item = &str> {
    let mut lines = excerpt.lines().collect_vec();
    let last = (lines.len() > 1 && lines.len() < count).then(|| lines.pop()).flatten();
    lines.resize(count - usize::from(last.is_some()), GAP);
    lines.into_iter().chain(last)
}

fn is_frame(text: &str) -> bool {
    text.chars().all(|it| it.is_alphanumeric() || " \t\"_-:,{}[]".contains(it))
}

fn name_of(line: &str) -> Option<&str> {
    let name = line.split_once('=')?.0.trim();
    let is_name =
        name.starts_with(char::is_alphabetic) && name.len() <= MAX_NAME && line.contains(" =");
    (is_name && name.chars().all(|it| it.is_alphanumeric() || "_-".contains(it))).then_some(name)
}

/// Within a variable's value a name is a key, and those of a sensitive map are secret.
fn has_unknown_key(line: &str, open: &OpenTexts) -> bool {
    line.starts_with([' ', '\t']) && name_of(line).is_some_and(|name| !open.contains(name))
}

fn only_margin(line: &str) -> String {
    line[..line.len() - line.trim_start().len()].into()
}

fn only_name(line: &str) -> String {
    only_margin(line) + &name_of(line).map(|name| format!("{name} = ")).unwrap_or_default() + GAP
}
