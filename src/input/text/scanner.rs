//! Walks one unit's lines from landmark to landmark, and has what follows each of them read.

use super::body::{BodyReader, split_attribute};
use super::header::{Header, action_address, block_address};
use super::landmark::{Landmark, landmark};
use super::line::{LineCursor, Sign, SignedLine};
use super::runs::{RunSplitter, Scanned};
use super::{diagnostic, fragment, resource};
use crate::input::refusal::Refusal;
use crate::input::run::change_between;
use crate::plan::{Action, Output};

pub struct Scanner<'a> {
    cursor: LineCursor<'a>,
    spare_places: &'a mut usize,
    runs: RunSplitter<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(unit: &'a str, lines: &'a [&'a str], spare_places: &'a mut usize) -> Self {
        Self { cursor: LineCursor::new(lines), spare_places, runs: RunSplitter::of(unit) }
    }

    pub fn scan(mut self) -> Result<Scanned, Refusal> {
        while let Some(text) = self.cursor.peek() {
            match self.landmark(text) {
                Some(landmark) => self.follow(landmark)?,
                None if fragment::is_in_block(SignedLine::new(text)) => self.read_fragment()?,
                None => {
                    self.runs.has_prose |=
                        text.starts_with(|c: char| c.is_alphabetic() || c == '#');
                    self.cursor.advance();
                }
            }
            self.runs.check_count()?;
        }
        Ok(self.runs.finish())
    }

    fn landmark(&self, text: &'a str) -> Option<Landmark<'a>> {
        landmark(text).or_else(|| {
            let header = Header::parse(text.trim_start())?;
            resource::is_header_of_block(&header, &self.cursor).then_some(Landmark::Header(header))
        })
    }

    fn follow(&mut self, landmark: Landmark<'a>) -> Result<(), Refusal> {
        if !matches!(landmark, Landmark::Diagnostic | Landmark::Block) {
            self.cursor.advance();
        }
        match landmark {
            Landmark::Diagnostic => self.read_diagnostic(),
            Landmark::Block => self.read_bare_block()?,
            Landmark::Header(header) => self.read_resource(&header)?,
            Landmark::TriggeredActions => self.read_triggered_actions()?,
            Landmark::Invocation(_) => {
                self.runs.follow(landmark);
                self.read_action()?;
            }
            Landmark::Outputs => {
                self.runs.follow(landmark);
                self.read_outputs()?;
            }
            _ => self.runs.follow(landmark),
        }
        Ok(())
    }

    fn read_resource(&mut self, header: &Header) -> Result<(), Refusal> {
        let instance = resource::read(header, &mut self.cursor, self.spare_places)?;
        self.runs.add_resource(header, instance);
        Ok(())
    }

    fn read_fragment(&mut self) -> Result<(), Refusal> {
        if let Some(instance) = fragment::read(&mut self.cursor, self.spare_places)? {
            self.runs.add_fragment(instance);
        }
        Ok(())
    }

    fn read_diagnostic(&mut self) {
        if let Some(printed) = diagnostic::read(&mut self.cursor, self.runs.current().is_applying) {
            self.runs.add_diagnostic(printed);
        }
    }

    fn read_bare_block(&mut self) -> Result<(), Refusal> {
        match self.cursor.peek().and_then(|text| block_address(SignedLine::new(text).content)) {
            Some(address) => self.read_resource(&Header { address, deposed: None, phrase: "" }),
            None => {
                self.cursor.advance();
                Ok(())
            }
        }
    }

    /// The address in the block of an action, if one comes next.
    fn read_action(&mut self) -> Result<Option<String>, Refusal> {
        let Some(line) = self.cursor.peek_filled() else { return Ok(None) };
        let Some(address) = action_address(line.content) else { return Ok(None) };
        self.cursor.advance();
        let mut body = BodyReader::new(&mut self.cursor, self.spare_places);
        body.block(line)?;
        self.runs.current().damaged += usize::from(body.is_damaged);
        Ok(Some(address))
    }

    /// A resource triggers only actions of its own module.
    fn read_triggered_actions(&mut self) -> Result<(), Refusal> {
        while let Some(action) = self.read_action()? {
            let plan = &mut self.runs.current().plan;
            let module = plan.instances.last().map_or("", |last| last.address.module());
            plan.invocations.push(if module.is_empty() {
                action
            } else {
                format!("{module}.{action}")
            });
        }
        Ok(())
    }

    fn read_outputs(&mut self) -> Result<(), Refusal> {
        while let Some(line) = self.cursor.peek_filled() {
            let Some((name, text)) = split_attribute(line.content) else {
                if line.content.starts_with("# Warning") || line.content.starts_with("# after") {
                    self.cursor.advance();
                    continue;
                }
                break;
            };
            self.cursor.advance();
            let mut body = BodyReader::new(&mut self.cursor, self.spare_places);
            let sides = body.value(line, text)?;
            self.runs.current().damaged += usize::from(body.is_damaged);
            let action = match line.sign {
                Sign::Add => Action::Create,
                Sign::Remove => Action::Delete,
                Sign::Change => Action::Update,
                _ => continue,
            };
            let (before, after) =
                (sides.before.unwrap_or_default(), sides.after.unwrap_or_default());
            let output =
                Output { name: name.into(), change: change_between(action, before, after) };
            self.runs.current().plan.outputs.push(output);
        }
        Ok(())
    }
}
