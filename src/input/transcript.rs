//! Finds the plans in a text, which may hold JSON, a stream and plan text at once.

use super::refusal::{Refusal, check_plan_count};
use super::run::Run;
use super::{documents, log, stored, stream, text};
use crate::plan::{Detail, Plan};

/// The plans in each format. All are empty if the text has none.
pub fn read(text: &str) -> Result<Vec<Vec<Plan>>, Refusal> {
    if !documents::is_at_start(text) || log::starts_with_record(text) {
        return read_log(Vec::new(), text);
    }
    // Large plans come this way, and are spared the search for a decoration.
    match documents::read(text) {
        Ok((json, rest)) => read_log(json, &rest),
        // A log may still have put something after or between its lines.
        Err(refusal @ Refusal::BrokenJson(_)) => {
            read_log(Vec::new(), text).ok().filter(|forms| !forms[0].is_empty()).ok_or(refusal)
        }
        Err(refusal) => Err(refusal),
    }
}

/// The plans in JSON come first.
fn read_log(json: Vec<Plan>, text: &str) -> Result<Vec<Vec<Plan>>, Refusal> {
    let mut found = Found { json, ..Found::default() };
    log::each_unit(text, |unit| found.add(unit))?;
    found.finish(text)
}

#[derive(Default)]
struct Found {
    json: Vec<Plan>,
    streams: Vec<Run>,
    texts: text::TextReader,
    /// What a unit has in place of a plan.
    other: Option<Refusal>,
}

impl Found {
    fn add(&mut self, unit: &log::UnitLog) -> Result<(), Refusal> {
        let (json, rest) = match documents::read(&unit.text) {
            Err(refusal) if !refusal.stands_for_a_plan("") => {
                self.other = self.other.or(Some(refusal));
                (Vec::new(), unit.text.as_ref().into())
            }
            read => read.map_err(|refusal| placed(refusal, unit))?,
        };
        self.json.extend(json.into_iter().map(|plan| Plan { name: unit.name.clone(), ..plan }));
        self.streams.extend(stream::read(&unit.name, &rest)?);
        self.texts.read(&unit.name, &rest)?;
        check_plan_count(self.json.len().max(self.streams.len()))
    }

    fn finish(self, text: &str) -> Result<Vec<Vec<Plan>>, Refusal> {
        let into_plans =
            |runs: Vec<Run>, detail| runs.into_iter().map(|run| run.into_plan(detail)).collect();
        // Our own comment on a pull request quotes changes, and links to the whole review.
        let has_other_forms =
            !self.json.is_empty() || !self.streams.is_empty() || stored::in_link(text).is_some();
        let texts = self.texts.finish(has_other_forms)?;
        let streams = into_plans(self.streams, Detail::ActionsOnly);
        let forms = vec![self.json, streams, into_plans(texts, Detail::ChangesOnly)];
        match self.other {
            Some(refusal) if forms.iter().all(Vec::is_empty) => Err(refusal),
            _ => Ok(forms),
        }
    }
}

fn placed(refusal: Refusal, unit: &log::UnitLog) -> Refusal {
    match refusal {
        Refusal::CutOff(position) => Refusal::CutOff(unit.in_log(position)),
        Refusal::BrokenJson(position) => Refusal::BrokenJson(unit.in_log(position)),
        Refusal::MisshapenJson(position) => Refusal::MisshapenJson(unit.in_log(position)),
        other => other,
    }
}
