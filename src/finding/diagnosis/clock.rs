//! A trigger holds a clock time, which is another in each run.

use super::model::{Diagnosis, Remedy, Sureness};
use super::symptom::{Symptom, Symptoms};
use crate::provider::is_trigger_argument;
use crate::secret::Sentence;

/// From 2015 to 2050.
const PLAUSIBLE_SECONDS: std::ops::Range<u64> = 1_420_000_000..2_524_000_000;

pub fn recognise(symptoms: &Symptoms, symptom: &Symptom) -> Option<Diagnosis> {
    let is_trigger = is_trigger_argument(symptom.argument());
    let old = symptom.before.scalar_text()?;
    let explanation = if symptom.after.is_unknown() {
        has_clock_time(old).then_some("The old value is a time, and the new one is not known until apply. That is what `timestamp()` gives.")?
    } else {
        let new = symptom.after.scalar_text()?;
        (is_trigger && old < new && old.len() == new.len() && has_clock_time(old) && has_clock_time(new)).then_some(
            "Both values are a time to the second, as from `plantimestamp()`, a build or a file's modification time. Each run or checkout gives another.",
        )?
    };
    if symptoms.is_secret(symptom)
        || symptoms.has_timer()
        || !is_trigger && !symptoms.wants_guesses(symptom)
    {
        return None;
    }
    let advice = "Unless it is meant to run every time, use a hash of what matters, such as `filesha256()`, or a `time_static`.";
    let (sureness, clause) = match is_trigger {
        true => (Sureness::Probably, "in every plan, because a trigger holds a clock time"),
        false => (Sureness::Perhaps, "in every plan, because a value is made from the clock"),
    };
    let remedy = Remedy::Lead(Sentence::marked(advice));
    Some(
        Diagnosis::new("always_replaced", sureness, clause, remedy)
            .explained(Sentence::marked(explanation)),
    )
}

/// A text that is longer is no name with a time in it.
const MAX_SEARCHED: usize = 200;

/// A person writes a date, or a round hour. Only a clock gives minutes and seconds.
fn has_clock_time(text: &str) -> bool {
    let digits: String =
        text.chars().take(MAX_SEARCHED).filter(|it| !"-:T ".contains(*it)).collect();
    let is_stamp = |run: &str| {
        let field =
            |range: std::ops::Range<usize>| run.get(range).and_then(|it| it.parse::<u32>().ok());
        let within = [
            (0..4, 2015..2050),
            (4..6, 1..13),
            (6..8, 1..32),
            (8..10, 0..24),
            (10..12, 0..60),
            (12..14, 0..61),
        ];
        within.into_iter().all(|(at, range)| field(at).is_some_and(|it| range.contains(&it)))
            && field(10..14) != Some(0)
    };
    let is_epoch = |text: &str| {
        let whole = text.split('.').next().unwrap_or_default();
        [10, 13, 16, 19].contains(&whole.len())
            && whole.bytes().all(|it| it.is_ascii_digit())
            && whole[..10].parse().is_ok_and(|seconds| PLAUSIBLE_SECONDS.contains(&seconds))
    };
    is_epoch(text) || digits.split(|it: char| !it.is_ascii_digit()).any(is_stamp)
}
