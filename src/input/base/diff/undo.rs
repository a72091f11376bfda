//! Applies a file's hunks backwards, to get its old content from the new.

use sha1::{Digest, Sha1};

use super::{FileDiff, HunkLine, LineKind};

/// How far a hunk may have moved, as when the sources are the merge of a pull request.
const MAX_OFFSET: i64 = 2000;
const BOM: &str = "\u{feff}";

/// The error is the number of the line at which a hunk was expected.
pub fn undo(file: &FileDiff, new: &[u8]) -> Result<Vec<u8>, i64> {
    let lines: Vec<_> = new.split_inclusive(|&byte| byte == b'\n').collect();
    let starts = locate(file, &lines, LineKind::Removed)?;
    let ending = own_ending(file, &lines, &starts);
    let (mut old, mut at) = (Vec::with_capacity(new.len()), 0);
    let mut write = |line: &[u8]| {
        if old.last().is_some_and(|&last| last != b'\n') {
            old.extend(ending.unwrap_or("\n").bytes());
        }
        old.extend(line);
    };
    for (hunk, start) in file.hunks.iter().zip(starts) {
        lines[at..start].iter().for_each(|line| write(line));
        at = start;
        for line in hunk {
            match line.kind {
                LineKind::Same => write(lines[at]),
                LineKind::Removed => write(restored(line, ending).as_bytes()),
                LineKind::Added => {}
            }
            at += usize::from(line.kind != LineKind::Removed);
        }
    }
    lines[at..].iter().for_each(|line| write(line));
    Ok(old)
}

pub fn fits_old_side(file: &FileDiff, bytes: &[u8]) -> bool {
    let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    locate(file, &lines, LineKind::Added).is_ok()
}

/// Whether git's id for this content starts with `id`.
pub fn has_blob_id(bytes: &[u8], id: &str) -> bool {
    let hash = Sha1::new_with_prefix(format!("blob {}\0", bytes.len())).chain_update(bytes);
    let digits = hash.finalize().into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    id.len() >= 7 && id.chars().zip(digits).all(|(a, b)| a.to_digit(16) == Some(b.into()))
}

/// Where each hunk starts among `lines`, which are the side without the `absent` ones.
fn locate(file: &FileDiff, lines: &[&[u8]], absent: LineKind) -> Result<Vec<usize>, i64> {
    let has_context = file.lines().any(|line| line.kind == LineKind::Same);
    let (mut starts, mut free, mut offset) = (Vec::new(), 0, 0);
    for hunk in &file.hunks {
        let wanted: Vec<_> = hunk.iter().filter(|line| line.kind != absent).collect();
        let number = if absent == LineKind::Removed { hunk[0].new } else { hunk[0].old };
        // Context is missing only at the file's start and end.
        let is_edge = |line: &HunkLine| has_context && line.kind != LineKind::Same;
        let fits = |&start: &usize| {
            let end = start.saturating_add(wanted.len());
            start >= free
                && end <= lines.len()
                && (start == 0 || !is_edge(&hunk[0]))
                && (end == lines.len() || !is_edge(&hunk[hunk.len() - 1]))
                && wanted.iter().zip(&lines[start..]).all(|(a, b)| is_alike(&a.text, b))
        };
        let distances = 0..=if has_context { MAX_OFFSET } else { 0 };
        let near = distances.flat_map(|by| [by, -by]).map(|by| number - 1 + offset + by);
        let start = near.filter_map(|at| usize::try_from(at).ok()).find(fits).ok_or(number)?;
        (free, offset) = (start + wanted.len(), start as i64 + 1 - number);
        starts.push(start);
    }
    Ok(starts)
}

/// Pasting loses trailing blanks, and checkouts change line ends.
fn is_alike(text: &str, line: &[u8]) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        let letters = text.trim_start_matches(BOM).trim_end().chars();
        letters.map(|letter| if letter == '\u{a0}' { ' ' } else { letter })
    }
    letters(text).eq(letters(&String::from_utf8_lossy(line)))
}

/// The file's line end, unless the diff is seen to keep line ends as they are.
fn own_ending(file: &FileDiff, lines: &[&[u8]], starts: &[usize]) -> Option<&'static str> {
    let is_crlf = |line: &[u8]| line.ends_with(b"\r\n");
    let pairs = file.hunks.iter().zip(starts).flat_map(|(hunk, &start)| {
        hunk.iter().filter(|line| line.kind != LineKind::Removed).zip(&lines[start..])
    });
    let mut pairs = pairs.filter(|(line, _)| line.text.ends_with('\n')).peekable();
    let is_kept = pairs.peek().is_some()
        && pairs.all(|(line, own)| is_crlf(line.text.as_bytes()) == is_crlf(own));
    let first = lines.first().filter(|line| line.ends_with(b"\n") && !is_kept)?;
    Some(if is_crlf(first) { "\r\n" } else { "\n" })
}

fn restored(line: &HunkLine, ending: Option<&str>) -> String {
    match (line.text.strip_suffix('\n'), ending) {
        (Some(text), Some(ending)) => [text.strip_suffix('\r').unwrap_or(text), ending].concat(),
        _ => line.text.clone(),
    }
}
