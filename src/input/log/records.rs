//! Unwraps a log of records, in JSON or as `key="value"`, whose quoted messages hold a tool's output.

use rustc_hash::FxHashMap;

use super::label::UNIT_KEYS;
use super::{MAX_PREFIX, anchor, head, plain};
use crate::plan::{Key, Value};

const MESSAGE_KEYS: [&str; 5] = ["msg", "log", "message", "MESSAGE", "textPayload"];
const QUOTED_MESSAGE: &str = " msg=\"";
const CHANNEL_KEYS: [&str; 2] = ["level", "stream"];

/// What starts the tool's own JSON, which may be large and is no record.
const OWN_STARTS: [&str; 3] = ["{\"@level\"", "{\"format_version\"", "{\"applyable\""];

/// A line of a heredoc is indented at least this far.
const HEREDOC_INDENT: &str = "        ";

#[derive(Default)]
struct Record {
    unit: String,
    channel: String,
    message: String,
}

pub fn is_record(line: &str) -> bool {
    parse_json(line).is_some()
}

/// Each unit's name and output. `None` unless some message holds a line of a plan.
pub fn unwrap(text: &str) -> Option<Vec<(String, String)>> {
    let has_anchor = |record: &Record| plain(&record.message).lines().any(is_anchor);
    let mut lines =
        (text.contains("{\"") || text.contains(QUOTED_MESSAGE)).then(|| text.lines())?;
    let example = lines.find_map(|line| parse(line).filter(has_anchor))?;
    // Some logs have a record for each line, and others one for each write, which ends anywhere.
    let is_broken = |it: Record| it.channel == example.channel && it.message.contains('\n');
    let has_breaks = text.lines().filter_map(parse).any(is_broken);
    let mut units = Vec::<(String, String)>::new();
    let mut states = FxHashMap::default();
    for line in text.lines() {
        let Record { unit, channel, message } = parse(line)
            .unwrap_or_else(|| Record { message: format!("{line}\n"), ..Record::default() });
        let (position, last_channel) = states.entry(unit).or_insert_with_key(|unit| {
            units.push((unit.clone(), String::new()));
            (units.len() - 1, String::new())
        });
        let output = &mut units[*position].1;
        if *last_channel != channel && !output.ends_with('\n') {
            output.push('\n');
        }
        *last_channel = channel;
        output.push_str(&message);
        if !has_breaks && !message.ends_with('\n') {
            output.push('\n');
        }
    }
    Some(units)
}

fn is_anchor(line: &str) -> bool {
    anchor::find(line).is_some_and(|anchor| !anchor.is_doubtful)
}

fn parse(line: &str) -> Option<Record> {
    parse_json(line).or_else(|| parse_pairs(line))
}

/// What stands before and from `start`, unless that is in a plan's value or heredoc.
fn split_at<'a>(line: &'a str, start: &str) -> Option<(&'a str, &'a str)> {
    let (prefix, rest) = line.split_at(head(line, MAX_PREFIX).find(start)?);
    (!prefix.contains(HEREDOC_INDENT) && !prefix.contains(" = ")).then_some((prefix, rest))
}

fn parse_pairs(line: &str) -> Option<Record> {
    let (before, rest) = split_at(line, QUOTED_MESSAGE)?;
    let (message, after) = Key::parse_quoted(&rest[QUOTED_MESSAGE.len() - 1..])?;
    let pairs = before.split(' ').chain(after.split(' ')).filter_map(|pair| pair.split_once('='));
    let first = |keys: &[&str]| {
        let found = pairs.clone().find(|(key, _)| keys.contains(key));
        found.map_or("", |(_, value)| value.trim_matches(['"', '[', ']'])).into()
    };
    Some(Record { unit: first(&UNIT_KEYS), channel: first(&CHANNEL_KEYS), message: message.into() })
}

fn parse_json(line: &str) -> Option<Record> {
    let (_, json) = split_at(line, "{\"")?;
    if OWN_STARTS.iter().any(|start| json.starts_with(start)) {
        return None;
    }
    MESSAGE_KEYS.iter().find(|key| json.contains(&format!("\"{key}\"")))?;
    let object: Value = serde_json::Deserializer::from_str(json).into_iter().next()?.ok()?;
    let first = |keys: &[&str]| keys.iter().find_map(|key| object.attribute(key).as_str());
    Some(Record {
        unit: first(&UNIT_KEYS).unwrap_or_default().into(),
        channel: first(&CHANNEL_KEYS).unwrap_or_default().into(),
        message: first(&MESSAGE_KEYS)?.into(),
    })
}
