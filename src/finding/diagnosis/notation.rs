//! The ways to write one value: of a size, a time, an address or an identifier.

use std::net::IpAddr;

use itertools::Itertools;
use sha1::{Digest, Sha1};

use super::model::Sureness;
use crate::secret::decoded_text;

/// Shorter runs are as likely to be words, or numbers that someone chose.
const MIN_ENCODED_LINE: usize = 40;
const MIN_HEX_ID: usize = 24;
const MIN_NUMERIC_ID: usize = 6;
const MIN_GENERATED_RUN: usize = 8;
/// A longer text is no name.
const MAX_NAME: usize = 80;
/// How qualified identifiers start.
const QUALIFIERS: [&str; 8] = [
    "arn:",
    "https://",
    "urn:",
    "projects/",
    "organizations/",
    "folders/",
    "/subscriptions/",
    "/providers/",
];

/// How two texts differ, if they are sure to mean the same. It completes "differs only in".
pub fn way(old: &str, new: &str) -> Option<&'static str> {
    let either = |test: fn(&str, &str) -> bool| test(old, new) || test(new, old);
    Some(match () {
        _ if old.is_empty() || new.is_empty() || old.eq_ignore_ascii_case(new) => return None,
        _ if is_rewrapped(old, new) => "its line breaks",
        _ if either(|a, b| a.strip_suffix('.') == Some(b) && is_host_name(b)) => "a trailing dot",
        _ if either(|a, b| a.strip_suffix('/') == Some(b) && b.contains("://")) => {
            "a trailing slash"
        }
        _ if are_equal(old, new, duration) || are_equal(old, new, binary_size) => "its unit",
        _ if are_equal(old, new, network) || are_equal(old, new, instant) => "notation",
        _ if either(|a, b| is_long_form(a, b) && is_generated_id(last_part(b))) => {
            "form: both name the same object, one in full and one by its id"
        }
        _ if either(|a, b| decoded_text(a).is_some_and(|text| text == b)) => "its encoding",
        _ if either(is_digest) => "form: a text against its hash",
        _ => return None,
    })
}

/// Why two texts may mean the same, which only the platform can tell.
pub fn kinship(old: &str, new: &str) -> Option<(Sureness, &'static str)> {
    let either = |test: fn(&str, &str) -> bool| test(old, new) || test(new, old);
    Some(match () {
        _ if old == new || is_milli_against_mega(old, new) => return None,
        _ if old.split_whitespace().eq(new.split_whitespace()) => (
            Sureness::Perhaps,
            "They differ only in indentation or line breaks, which YAML and scripts do give a meaning.",
        ),
        _ if either(|a, b| b.starts_with("arn:") && a.strip_prefix(b) == Some(":*")) => {
            (Sureness::Probably, "They are one ARN, with and without `:*`.")
        }
        _ if either(is_long_form) => {
            (Sureness::Probably, "One is the full identifier, and the other its short form.")
        }
        _ if [1000.0, 1024.0]
            .into_iter()
            .any(|step| size(old, step).is_some_and(|it| Some(it) == size(new, step))) =>
        {
            (Sureness::Probably, "They are the same amount in two units.")
        }
        _ if either(|a, b| is_generated_id(last_part(a)) && is_plain_name(last_part(b))) => (
            Sureness::Probably,
            "One is an id and the other a name. A provider that takes either often records only one of them.",
        ),
        _ if differ_in_project_number(old, new) => (
            Sureness::Probably,
            "They differ only in that one has the project's number, and the other its id.",
        ),
        _ if either(|a, b| {
            ends_in(a, b) && (is_generated_id(b) || b.parse::<u64>().is_ok()) && !a.contains('.')
        }) =>
        {
            (Sureness::Perhaps, "One is an id, and the other a path that ends in it.")
        }
        _ if either(|a, b| {
            a.contains(' ') && a.starts_with(char::is_uppercase) && letters(a) == b
        }) =>
        {
            (
                Sureness::Probably,
                "They differ only in spaces and case, as a display name does from the one that an API returns.",
            )
        }
        _ if is_finer_version(old, new) => (
            Sureness::Probably,
            "The state has the exact version that the platform chose for the one that is asked for.",
        ),
        _ if is_file_elsewhere(old, new) => (
            Sureness::Perhaps,
            "Both are paths to a file of one name, as when a plan is made in another folder or on another machine.",
        ),
        _ => return None,
    })
}

fn are_equal<T: PartialEq>(old: &str, new: &str, read: fn(&str) -> Option<T>) -> bool {
    read(old).is_some_and(|old| Some(old) == read(new))
}

/// Only in encoded text does a line break mean nothing.
fn is_rewrapped(old: &str, new: &str) -> bool {
    let is_encoded = |line: &str| {
        line.starts_with("-----")
            || line.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it))
    };
    let joined = |text: &str| text.lines().map(str::trim).collect::<String>();
    [old, new].iter().any(|text| {
        text.lines().count() > 1
            && text.lines().map(str::trim).all(is_encoded)
            && text.lines().any(|line| line.len() >= MIN_ENCODED_LINE)
    }) && joined(old) == joined(new)
}

fn is_host_name(text: &str) -> bool {
    text.contains('.') && text.bytes().all(|it| it.is_ascii_alphanumeric() || b".-_*".contains(&it))
}

/// The number that a text starts with, the unit after it, and the rest.
fn measure(text: &str) -> Option<(f64, &str, &str)> {
    let is_number = |it: char| it.is_ascii_digit() || it == '.';
    let (number, rest) = text.split_at(text.find(|it| !is_number(it))?);
    let (unit, rest) = rest.split_at(rest.find(is_number).unwrap_or(rest.len()));
    Some((number.parse().ok()?, unit.trim(), rest))
}

pub fn is_milli_against_mega(old: &str, new: &str) -> bool {
    let units = measure(old).zip(measure(new)).map(|(old, new)| [old.1, new.1]);
    matches!(units, Some(["m", "M"] | ["M", "m"]))
}

/// The seconds in `1h30m` or `PT90M`.
fn duration(text: &str) -> Option<f64> {
    let period = text.strip_prefix("PT").map(str::to_lowercase);
    let (mut rest, mut seconds) = (period.as_deref().unwrap_or(text), 0.0);
    while !rest.is_empty() {
        let (number, unit, after) = measure(rest)?;
        let (_, length) = [("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86400.0)]
            .into_iter()
            .find(|it| it.0 == unit)?;
        (seconds, rest) = (seconds + number * length, after);
    }
    Some(seconds)
}

/// The kilobytes in `6G` or `6144 MB`, whose prefixes some take as powers of 1000 and some of 1024.
fn size(text: &str, step: f64) -> Option<f64> {
    let (number, unit, "") = measure(text)? else { return None };
    let power = ["K", "M", "G", "T"]
        .iter()
        .position(|it| unit.trim_end_matches(['B', 'b']).eq_ignore_ascii_case(it))?;
    Some(number * step.powi(power as i32))
}

/// The same of `6Gi` or `6144MiB`, which leave no doubt.
fn binary_size(text: &str) -> Option<f64> {
    size(text.trim_end_matches('B').strip_suffix('i')?, 1024.0)
}

/// An address with its prefix length, which is the whole address unless it is given.
fn network(text: &str) -> Option<(IpAddr, u8)> {
    let (address, length) = text.split_once('/').map_or((text, None), |(a, b)| (a, Some(b)));
    let address: IpAddr = address.parse().ok()?;
    Some((
        address,
        length.map_or(Some(if address.is_ipv4() { 32 } else { 128 }), |it| it.parse().ok())?,
    ))
}

/// An RFC 3339 time in UTC, without what may be left out.
fn instant(text: &str) -> Option<String> {
    let time = text.strip_suffix('Z').or(text.strip_suffix("+00:00"))?;
    let exact =
        if time.contains('.') { time.trim_end_matches('0').trim_end_matches('.') } else { time };
    (time.as_bytes().get(10) == Some(&b'T')).then(|| exact.into())
}

/// An ARN, a link or a resource path that ends in the short one.
fn is_long_form(long: &str, short: &str) -> bool {
    let is_qualified = QUALIFIERS.iter().any(|start| long.starts_with(start));
    // A link is a qualified name only for an API that names its resources so.
    let is_other_link = long.starts_with("https://")
        && !["googleapis.com/", "amazonaws.com/"].iter().any(|it| long.contains(it));
    // A project's own role is another than the predefined one of that name.
    is_qualified && !is_other_link && !short.starts_with("roles/") && ends_in(long, short)
}

fn ends_in(long: &str, short: &str) -> bool {
    let start = long.strip_suffix(short.trim_start_matches('/'));
    start.is_some_and(|start| start.len() > 1 && start.ends_with(['/', ':']))
        && !long.contains(char::is_whitespace)
}

fn is_digest(digest: &str, text: &str) -> bool {
    digest.len() == 40
        && Sha1::digest(text).iter().map(|byte| format!("{byte:02x}")).join("") == digest
}

pub fn last_part(text: &str) -> &str {
    if text.starts_with("sha256:") { text } else { text.rsplit('/').next().unwrap_or(text) }
}

/// A UUID, a digest, a long number, or an id such as `ami-0a1b2c3d`.
pub fn is_generated_id(text: &str) -> bool {
    let is_hex = |part: &str| part.bytes().all(|it| it.is_ascii_hexdigit());
    let lengths = text.split('-').map(|part| if is_hex(part) { part.len() } else { 0 });
    let is_prefixed = text.split_once(['-', ':']).is_some_and(|(_, tail)| {
        [8, 17, 32, 64].contains(&tail.len())
            && is_hex(tail)
            && tail.contains(|it: char| it.is_ascii_alphabetic())
    });
    let is_bare = is_hex(text)
        && (text.len() >= MIN_HEX_ID
            || text.len() >= MIN_NUMERIC_ID && text.bytes().all(|it| it.is_ascii_digit()));
    lengths.eq([8, 4, 4, 4, 12]) || is_prefixed || is_bare
}

/// Words, without any run that looks generated.
fn is_plain_name(text: &str) -> bool {
    let is_noise =
        |run: &str| run.len() >= MIN_GENERATED_RUN && run.bytes().all(|it| it.is_ascii_hexdigit());
    text.starts_with(char::is_alphabetic)
        && text.len() <= MAX_NAME
        && !is_generated_id(text)
        && !text.split(|it: char| !it.is_alphanumeric()).any(is_noise)
}

fn differ_in_project_number(old: &str, new: &str) -> bool {
    let split = |text| {
        str::split_once(text, "projects/")
            .map(|(_, rest)| rest.split_once('/').unwrap_or((rest, "")))
    };
    let is_number = |project: &str| project.bytes().all(|it| it.is_ascii_digit());
    split(old)
        .zip(split(new))
        .is_some_and(|(old, new)| old.1 == new.1 && is_number(old.0) != is_number(new.0))
}

fn letters(text: &str) -> String {
    text.to_lowercase().replace(' ', "")
}

fn is_finer_version(found: &str, asked: &str) -> bool {
    let is_version = |text: &str| {
        text.trim_start_matches('v').starts_with(|it: char| it.is_ascii_digit())
            && text.contains('.')
    };
    is_version(found)
        && found.parse::<IpAddr>().is_err()
        && (asked == "latest"
            || found.strip_prefix(asked).is_some_and(|rest| rest.starts_with(['.', '-'])))
}

fn is_file_elsewhere(old: &str, new: &str) -> bool {
    let file = |path| {
        str::rsplit_once(path, ['/', '\\']).map(|(_, name)| name).filter(|name| name.contains('.'))
    };
    let is_absolute = |path: &str| {
        path.starts_with('/') || path.get(1..3).is_some_and(|it| it == ":\\" || it == ":/")
    };
    let is_path = |path: &str| {
        !path.contains("://") && !path.contains('\n') && !path.starts_with("/subscriptions/")
    };
    file(old).is_some()
        && file(old) == file(new)
        && is_path(old)
        && is_path(new)
        && (is_absolute(old) || is_absolute(new))
}
