//! A review packed as text, for a report or the fragment of a link: the format version, a dot, and
//! the review's JSON, deflated with zlib's checksum, in URL-safe base64.

mod validate;

use std::io::{BufWriter, Read};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::review::{FORMAT_VERSION, Review};

pub const FRAGMENT_KEY: &str = "review";

pub const PRIVACY_NOTE: &str =
    "Whoever has this link can read the review. It is all in the link, and no server receives it.";

/// Firefox refuses a URL above 1 MiB. The rest is room for the view and the selection.
pub const LONGEST_LINK: usize = 1_000_000;

const MOST_INFLATED_BYTES: u64 = 500_000_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShareError {
    #[error(
        "This review is too large for a link: {length} characters, where browsers take \
         {LONGEST_LINK}. Share the HTML report instead."
    )]
    TooLong { length: usize },
    #[error("This review has format {0}, from a newer whyplan. Open it in a newer viewer.")]
    Newer(u32),
    #[error(
        "This review is damaged or cut short, as happens to long links in chat and mail. \
         Ask for the link again, or for the HTML report."
    )]
    Damaged,
    #[error("This review unpacks to more than {} MB, which is too large to open.", MOST_INFLATED_BYTES / 1_000_000)]
    TooLarge,
}

pub fn pack(review: &Review) -> String {
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    serde_json::to_writer(BufWriter::new(&mut zlib), review).expect("every key is a string");
    let deflated = zlib.finish().expect("writing to memory succeeds");
    format!("{}.{}", review.format_version, BASE64_URL_SAFE_NO_PAD.encode(deflated))
}

/// Anyone can write a link, so nothing in it is trusted.
pub fn unpack(packed: &str) -> Result<Review, ShareError> {
    let (version, base64) = packed.trim().split_once('.').ok_or(ShareError::Damaged)?;
    match version.parse() {
        Ok(FORMAT_VERSION) => {}
        Ok(newer) if newer > FORMAT_VERSION => return Err(ShareError::Newer(newer)),
        _ => return Err(ShareError::Damaged),
    }
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(base64).map_err(|_| ShareError::Damaged)?;
    let json = inflate(&deflated, MOST_INFLATED_BYTES)?;
    let review = serde_json::from_slice(&json).map_err(|_| ShareError::Damaged)?;
    validate::is_sound(&review).then_some(review).ok_or(ShareError::Damaged)
}

fn inflate(deflated: &[u8], limit: u64) -> Result<Vec<u8>, ShareError> {
    let mut inflated = Vec::new();
    let mut reader = ZlibDecoder::new(deflated).take(limit);
    reader.read_to_end(&mut inflated).map_err(|_| ShareError::Damaged)?;
    if reader.limit() == 0 { Err(ShareError::TooLarge) } else { Ok(inflated) }
}

/// Any fragment that `viewer_url` has gives way to the review.
pub fn link(viewer_url: &str, review: &Review) -> Result<String, ShareError> {
    let page = viewer_url.split_once('#').map_or(viewer_url, |(page, _)| page);
    let link = format!("{page}#{FRAGMENT_KEY}={}", pack(review));
    match link.len() {
        length if length > LONGEST_LINK => Err(ShareError::TooLong { length }),
        _ => Ok(link),
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn inflation_stops_at_the_limit() {
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
        zlib.write_all(&[b' '; 5000]).unwrap();
        let deflated = zlib.finish().unwrap();
        assert_eq!(inflate(&deflated, 4000), Err(ShareError::TooLarge));
        assert_eq!(inflate(&deflated, 6000).unwrap().len(), 5000);
    }
}
