//! Base64, in which a copy of a secret may travel: as it is, gzipped, or in UTF-16.

use std::io::Read;
use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// Shorter runs of base64's alphabet are nearly all names and ids.
pub const MIN_BLOB: usize = 20;
/// What unpacks to this much is hidden, since its end is not searched.
pub const MAX_INFLATED: usize = 1 << 20;

/// The characters that `secret` alone decides, at each of base64's three alignments, in both alphabets.
pub fn base64_forms(secret: &[u8]) -> impl Iterator<Item = String> {
    (0..3).flat_map(|offset| {
        let encoded = STANDARD_NO_PAD.encode([&[0, 0][..offset], secret].concat());
        let core = &encoded[(offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6];
        let url_safe = core.contains(['+', '/']).then(|| core.replace('+', "-").replace('/', "_"));
        [Some(core.to_owned()), url_safe].into_iter().flatten()
    })
}

/// Without its last zero, which makes it serve for either byte order.
pub fn utf16(secret: &str) -> Vec<u8> {
    let mut bytes: Vec<_> = secret.encode_utf16().flat_map(u16::to_le_bytes).collect();
    bytes.pop_if(|last| *last == 0);
    bytes
}

pub const fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// The runs of base64 that hold text, gzipped or not, each with that text.
pub fn blobs(text: &[u8]) -> impl Iterator<Item = (Range<usize>, String)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        while end + MIN_BLOB <= text.len() {
            let start = end + text[end..].iter().position(is_base64)?;
            end = blob_end(text, start);
            if end - start >= MIN_BLOB
                && let Some(content) = decoded(&text[start..end])
            {
                return Some((start..end, content));
            }
        }
        None
    })
}

/// The content of a string that is base64 from start to end.
pub fn decoded_text(text: &str) -> Option<String> {
    let (blob, content) = blobs(text.as_bytes()).next()?;
    (blob.len() + 2 >= text.trim().len()).then_some(content)
}

/// A blob goes on after a line of one of the two customary widths.
fn blob_end(text: &[u8], mut line: usize) -> usize {
    let run = |from: usize, test: fn(&u8) -> bool| {
        text[from..].iter().take_while(|byte| test(byte)).count()
    };
    loop {
        let end = line + run(line, is_base64);
        let next = end + run(end, u8::is_ascii_whitespace);
        if !matches!(end - line, 64 | 76) || !text[end..next].contains(&b'\n') {
            return end;
        }
        line = next;
    }
}

fn decoded(blob: &[u8]) -> Option<String> {
    let mut start = [0; 6];
    STANDARD_NO_PAD.decode_slice(&blob[..8], &mut start).ok()?;
    let is_gzip = start.starts_with(&[0x1f, 0x8b]);
    let encoding = match start {
        [_, 0, _, 0, ..] | [0xff, 0xfe, ..] => UTF_16LE,
        [0, _, 0, ..] | [0xfe, 0xff, ..] => UTF_16BE,
        _ if is_gzip || !str::from_utf8(&start).is_err_and(|it| it.error_len().is_some()) => UTF_8,
        _ => return None,
    };
    // Zeros complete the last group, so that a blob that is cut short still decodes.
    let mut digits: Vec<_> = blob.iter().copied().filter(is_base64).collect();
    let length = digits.len() * 6 / 8;
    digits.resize(digits.len().next_multiple_of(4), b'A');
    let mut bytes = STANDARD_NO_PAD.decode(digits).ok()?;
    bytes.truncate(length);
    if is_gzip {
        let packed = std::mem::take(&mut bytes);
        // What was inflated before an error is still searched.
        let _ = flate2::read::GzDecoder::new(&packed[..])
            .take(MAX_INFLATED as u64)
            .read_to_end(&mut bytes);
    }
    Some(encoding.decode(&bytes).0.into())
}
