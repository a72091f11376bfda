//! `scheme://user:password@host`, Go's `user:password@tcp(host)` and Oracle's `user/password@host`.

use memchr::memmem;

use super::extent::{as_name, ends_value, is_name_byte, is_quote, trim_end};
use super::report::Report;
use crate::secret::context::Context;
use crate::secret::looks;

/// A user's name that is shorter than this is no token.
const MIN_TOKEN: usize = 16;
/// How far a login is looked for from its sign, so that the search stays linear.
const MAX_LOGIN: usize = 256;

pub fn find(text: &[u8], report: Report) {
    let starts: Vec<_> = memmem::find_iter(text, "://").map(|at| at + 3).collect();
    for (position, &start) in starts.iter().enumerate() {
        let limit = starts.get(position + 1).copied().unwrap_or(text.len());
        let ends = |&at: &usize| {
            text[at].is_ascii_whitespace() || is_quote(&text[at]) && ends_value(text, at + 1)
        };
        let url = &text[start..(start..limit).find(ends).unwrap_or(limit)];
        if let Some(length) = login_length(url) {
            login(text, start, start + length, report);
        }
    }
    for at in memmem::find_iter(text, "@tcp(") {
        let near = &text[at.saturating_sub(MAX_LOGIN)..at];
        let word = &near[trim_end(near, |byte| !byte.is_ascii_whitespace()).len()..];
        if let Some(colon) = memchr::memchr(b':', word).filter(|_| !as_name(word).contains("://")) {
            report(at - word.len() + colon + 1..at, Context::Named);
        }
    }
    for start in
        ["oracle:thin:", "sqlplus "].into_iter().flat_map(|lead| memmem::find_iter(text, lead))
    {
        let near = &text[start..text.len().min(start + MAX_LOGIN)];
        let word = near.split_inclusive(u8::is_ascii_whitespace).take(2).map(<[u8]>::len).sum();
        if let Some(at) = memchr::memrchr(b'@', &near[..word])
            && let Some(slash) = memchr::memchr(b'/', &near[..at])
        {
            report(start + slash + 1..start + at, Context::Named);
        }
    }
}

/// People do not escape passwords, so one may hold `/`, `?`, `#` or `@`.
fn login_length(url: &[u8]) -> Option<usize> {
    let user = url.iter().take_while(|byte| !b":/?#[".contains(byte)).count();
    if url.get(user) != Some(&b':') {
        return memchr::memrchr(b'@', &url[..user]);
    }
    let precedes_host = |&at: &usize| {
        url.get(at + 1).is_none_or(|next| is_name_byte(next) || b"[$/{%".contains(next))
    };
    let mut signs = memchr::memrchr_iter(b'@', url).filter(precedes_host).filter(|&at| at > user);
    // In `host/@scope/package`, the sign is part of the path.
    let at = signs.clone().find(|&at| url[at - 1] != b'/').or_else(|| signs.next())?;
    let (port, path) = as_name(&url[user + 1..at]).split_once(['/', '?']).unwrap_or_default();
    let is_host =
        url[..user].contains(&b'.') || path.split(['?', '=', '&', ':']).all(looks::is_wordlike);
    (port.parse::<u16>().is_err() || !is_host).then_some(at)
}

fn login(text: &[u8], start: usize, end: usize, report: Report) {
    let colon = memchr::memchr(b':', &text[start..end]).map_or(end, |length| start + length);
    if colon - start >= MIN_TOKEN && !text[start..colon].iter().any(|byte| b"@%".contains(byte)) {
        report(start..colon, Context::Possible);
    }
    report((colon + 1).min(end)..end, Context::Named);
}
