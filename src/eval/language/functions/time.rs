//! Timestamps, in whole seconds.

use super::call::FunctionCall;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::value::Data;

const DAY: i64 = 86_400;
const MONTHS: &str =
    "January February March April May June July August September October November December";
/// From the first of January of the year 1.
const WEEKDAYS: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday";

struct Time {
    year: i64,
    month: i64,
    day: i64,
    /// Since midnight.
    seconds: i64,
    /// Ahead of UTC, in minutes.
    zone: i64,
}

fn days_before(year: i64, month: i64) -> i64 {
    let leap_years = if month > 2 { year } else { year - 1 };
    let leap_days = leap_years / 4 - leap_years / 100 + leap_years / 400;
    let lengths = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    (year - 1) * 365 + leap_days + lengths.iter().take(month as usize - 1).sum::<i64>()
}

impl Time {
    /// Versions differ in how strict they are, so anything unusual is opaque.
    fn parse(text: &str) -> OrStop<Self> {
        let outline = text.replace(|it: char| it.is_ascii_digit(), "0");
        let zone = outline.strip_prefix("0000-00-00T00:00:00");
        require(matches!(zone, Some("Z" | "+00:00" | "-00:00")), Stop::Opaque)?;
        let field = |at: usize, length: usize, range: std::ops::RangeInclusive<i64>| {
            let number = text.get(at..at + length).map_or(Some(0), |digits| digits.parse().ok());
            number.filter(|number| range.contains(number)).ok_or(Stop::Opaque)
        };
        let (year, month) = (field(0, 4, 1..=9999)?, field(5, 2, 1..=12)?);
        let day = field(8, 2, 1..=days_before(year, month + 1) - days_before(year, month))?;
        let seconds =
            field(11, 2, 0..=23)? * 3600 + field(14, 2, 0..=59)? * 60 + field(17, 2, 0..=59)?;
        let sign = if zone == Some("-00:00") { -1 } else { 1 };
        let zone = sign * (field(20, 2, 0..=23)? * 60 + field(23, 2, 0..=59)?);
        Ok(Self { year, month, day, seconds, zone })
    }

    fn days(&self) -> i64 {
        days_before(self.year, self.month) + self.day - 1
    }

    fn instant(&self) -> i64 {
        self.days() * DAY + self.seconds - self.zone * 60
    }

    fn later(&self, by: i64) -> OrStop<Self> {
        let local = self.days() * DAY + self.seconds + by;
        let days = local.div_euclid(DAY);
        require((0..days_before(10_000, 1)).contains(&days), Stop::Opaque)?;
        let year = (days / 366 + 1..).find(|&year| days_before(year + 1, 1) > days).unwrap_or(1);
        let month = (1..12).find(|&month| days_before(year, month + 1) > days).unwrap_or(12);
        let day = days - days_before(year, month) + 1;
        Ok(Self { year, month, day, seconds: local.rem_euclid(DAY), zone: self.zone })
    }

    fn format(&self, mut pattern: &str) -> OrStop<String> {
        let mut out = String::new();
        while let Some(first) = pattern.chars().next() {
            let (piece, rest) = if first == '\'' {
                let (quoted, rest) = pattern[1..].split_once('\'').ok_or(Stop::Opaque)?;
                require(!quoted.is_empty() && !rest.starts_with('\''), Stop::Opaque)?;
                (quoted.into(), rest)
            } else {
                let (run, rest) =
                    pattern.split_at(pattern.len() - pattern.trim_start_matches(first).len());
                (if first.is_ascii_alphabetic() { self.field(run)? } else { run.into() }, rest)
            };
            out.push_str(&piece);
            pattern = rest;
        }
        Ok(out)
    }

    fn field(&self, letters: &str) -> OrStop<String> {
        let (hour, width) = (self.seconds / 3600, letters.len());
        let number = |number: i64| format!("{number:0width$}");
        let name = |names: &str, position: i64| {
            let name = names.split(' ').nth(position as usize).unwrap_or_default();
            name.chars().take(if width == 3 { 3 } else { usize::MAX }).collect()
        };
        let zone = |between| {
            let sign = if self.zone < 0 { '-' } else { '+' };
            format!("{sign}{:02}{between}{:02}", self.zone.abs() / 60, self.zone.abs() % 60)
        };
        Ok(match letters {
            "YYYY" => number(self.year),
            "YY" => number(self.year % 100),
            "M" | "MM" => number(self.month),
            "MMM" | "MMMM" => name(MONTHS, self.month - 1),
            "D" | "DD" => number(self.day),
            "EEE" | "EEEE" => name(WEEKDAYS, self.days() % 7),
            "h" | "hh" => number(hour),
            "H" | "HH" => number((hour + 11) % 12 + 1),
            "AA" => if hour < 12 { "AM" } else { "PM" }.into(),
            "aa" => if hour < 12 { "am" } else { "pm" }.into(),
            "m" | "mm" => number(self.seconds / 60 % 60),
            "s" | "ss" => number(self.seconds % 60),
            "Z" if self.zone == 0 => "Z".into(),
            "ZZZ" if self.zone == 0 => "UTC".into(),
            "ZZZZ" => zone(""),
            "Z" | "ZZZZZ" => zone(":"),
            _ => return Err(Stop::Opaque),
        })
    }
}

/// `-1h30m`, in seconds.
fn duration(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let parts = unsigned.split_inclusive(|it: char| !it.is_ascii_digit()).map(|part| {
        let units = [('h', 3600), ('m', 60), ('s', 1)];
        let (count, unit) =
            units.iter().find_map(|(mark, unit)| part.strip_suffix(*mark).zip(Some(unit)))?;
        count.parse::<i32>().ok()?.checked_mul(*unit)
    });
    let seconds = parts.reduce(|sum, part| sum?.checked_add(part?))??;
    Some(if text.starts_with('-') { -seconds } else { seconds }.into())
}

pub fn formatdate<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    Ok(Data::string(&Time::parse(&call.text(1)?)?.format(&call.text(0)?)?))
}

pub fn timeadd<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let later =
        Time::parse(&call.text(0)?)?.later(duration(&call.text(1)?).ok_or(Stop::Opaque)?)?;
    Ok(Data::string(&later.format("YYYY-MM-DD'T'hh:mm:ssZ")?))
}

pub fn timecmp<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let gap = Time::parse(&call.text(0)?)?.instant() - Time::parse(&call.text(1)?)?.instant();
    Ok(Data::Number(gap.signum().into()))
}
