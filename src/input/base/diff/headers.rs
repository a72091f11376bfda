//! The paths and numbers in a diff's header lines.

/// How many of the spaces in a header are tried as the one between its two paths.
const MAX_SPLITS: usize = 100;

/// The first line and the count of each side, from `@@ -1,3 +1,4 @@`.
pub fn hunk(line: &str) -> Option<[(i64, i64); 2]> {
    let (old, new) = line.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    let side = |text: &str| {
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let number = |text: &str| text.parse::<u32>().ok().map(i64::from);
        let (start, count) = (number(start)?, number(count)?);
        // An empty side names the line before it.
        Some((if count == 0 { start + 1 } else { start.max(1) }, count))
    };
    Some([side(old)?, side(new)?])
}

/// What follows the numbers of a hunk.
pub fn heading(line: &str) -> &str {
    line.split_once(" @@ ").map_or("", |(_, heading)| heading.trim_end())
}

/// From what follows `--- ` or `+++ `. `None` if that side has no file.
pub fn side(text: &str) -> Option<String> {
    let is_date = |rest: &str| {
        let rest = rest.trim_start().as_bytes();
        rest.len() > 18 && (rest[4], rest[7], rest[13]) == (b'-', b'-', b':')
    };
    // A terminal turns the tab into spaces.
    let spaced = || text.match_indices(' ').map(|(at, _)| at).find(|&at| is_date(&text[at..]));
    let (name, stamp) = text.split_at(text.find('\t').or_else(spaced).unwrap_or(text.len()));
    // `diff -N` dates a missing file to the epoch.
    let is_missing = ["1970-01-01", "1969-12-31"].iter().any(|day| stamp.contains(day));
    (name.trim_end() != "/dev/null" && !is_missing).then(|| path(name))
}

/// The two paths after `diff --git `, which may both hold spaces.
pub fn pair(text: &str, joint: &str) -> Option<[String; 2]> {
    let splits =
        || text.match_indices(joint).map(|(at, _)| (&text[..at], &text[at + joint.len()..]));
    let name = |path| str::rsplit(path, '/').next();
    let (old, new) = (splits().take(MAX_SPLITS).find(|(old, new)| name(old) == name(new)))
        .or_else(|| splits().find(|(_, new)| new.starts_with('"') || new.starts_with("b/")))
        .or_else(|| splits().next())?;
    Some([path(old), path(new)])
}

/// Undoes git's quoting, which is that of C.
pub fn path(text: &str) -> String {
    let text = text.trim_end();
    let Some(quoted) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return text.into();
    };
    let (mut rest, mut bytes) = (quoted.bytes(), Vec::new());
    while let Some(byte) = rest.next() {
        bytes.push(match (byte == b'\\').then(|| rest.next()).flatten() {
            None => byte,
            Some(first @ b'0'..=b'3') => {
                rest.by_ref().take(2).fold(first - b'0', |value, digit| value << 3 | digit & 7)
            }
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            Some(b'r') => b'\r',
            Some(b'\\') => b'/',
            Some(other) => other,
        });
    }
    String::from_utf8_lossy(&bytes).into()
}

/// Whether they start with `a/` and `b/`, or with git's other letters for the two sides.
pub fn has_prefixes([old, new]: &[String; 2]) -> bool {
    matches!((old.as_bytes(), new.as_bytes()), ([a, b'/', ..], [b, b'/', ..]) if a != b)
}
