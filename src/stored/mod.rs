//! A review packed as text, for a report or the fragment of a link: the format version, a dot, and
//! that version's JSON, deflated with zlib's checksum, in URL-safe base64.
//!
//! Each released version has a folder. An older one is upgraded to the next, and only the latest
//! is converted to and from the live review.

mod convert;
mod upgrade;
pub mod v1;
pub mod v2;
pub mod v3;
pub mod v4;
pub mod v5;
pub mod v6;
mod validate;

use std::io::BufWriter;

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::de::DeserializeOwned;

pub use crate::input::{FRAGMENT_KEY, REVIEW_ID};
use crate::input::{MAX_BYTES, inflate};
use crate::review::{PlanReview, Review};
use convert::Convert;
pub use v6 as latest;

pub const PRIVACY_NOTE: &str =
    "Whoever has this link can read the review. It is all in the link, and no server receives it.";

/// Firefox refuses a URL above 1 MiB. The rest is room for the view and the selection.
pub const MAX_LINK_LENGTH: usize = 1_000_000;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::URL_SAFE,
    general_purpose::NO_PAD.with_decode_allow_trailing_bits(true),
);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "This review is too large for a link: {length} characters, where browsers take \
     {MAX_LINK_LENGTH}. Share the HTML report instead."
)]
pub struct TooLongForALink {
    pub length: usize,
}

/// Reads on from the name of what held the review.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum UnpackError {
    #[error(
        "was made by a later version of whyplan: it has format {0}, and this version reads up to {latest}",
        latest = latest::VERSION
    )]
    Newer(u32),
    #[error("is damaged or cut short, as happens to long links in chat and mail")]
    Damaged,
    #[error("unpacks to more than {} MB, which is too large to open", MAX_BYTES / 1_000_000)]
    TooLarge,
}

pub fn pack(review: &Review) -> String {
    let frozen: latest::types::Review = review.freeze();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    serde_json::to_writer(BufWriter::new(&mut zlib), &frozen).expect("every key is a string");
    let deflated = zlib.finish().expect("writing to memory succeeds");
    format!("{}.{}", latest::VERSION, BASE64.encode(deflated))
}

/// Anyone can write a link, so nothing in it is trusted.
pub fn unpack(packed: &str) -> Result<Review, UnpackError> {
    let (version, data) = packed.trim().split_once('.').ok_or(UnpackError::Damaged)?;
    let from_v4 = |old: v4::types::Review| v5::types::Review::from(old).into();
    let from_v3 = |old: v3::types::Review| from_v4(old.into());
    let from_v2 = |old: v2::types::Review| from_v3(old.into());
    let frozen: latest::types::Review = match version.parse() {
        Ok(v1::VERSION) => from_v2(decode::<v1::types::Review>(data)?.into()),
        Ok(v2::VERSION) => from_v2(decode(data)?),
        Ok(v3::VERSION) => from_v3(decode(data)?),
        Ok(v4::VERSION) => from_v4(decode(data)?),
        Ok(v5::VERSION) => decode::<v5::types::Review>(data)?.into(),
        Ok(v6::VERSION) => decode(data)?,
        Ok(newer) if newer > latest::VERSION => return Err(UnpackError::Newer(newer)),
        _ => return Err(UnpackError::Damaged),
    };
    let review = Some(Review::migrate(frozen)).filter(validate::is_sound);
    let mut review = review.ok_or(UnpackError::Damaged)?;
    review.plans.iter_mut().for_each(PlanReview::choose_names);
    Ok(review)
}

/// zlib knows where its data ends, so the words and the punctuation that follow a link do no harm.
fn decode<Stored: DeserializeOwned>(data: &str) -> Result<Stored, UnpackError> {
    let is_foreign = |it: char| !it.is_ascii_alphanumeric() && it != '-' && it != '_';
    let data = data.split(is_foreign).next().unwrap_or_default();
    let whole_bytes = &data.as_bytes()[..data.len() - usize::from(data.len() % 4 == 1)];
    let deflated = BASE64.decode(whole_bytes).map_err(|_| UnpackError::Damaged)?;
    let json = inflate(&deflated, ZlibDecoder::new, MAX_BYTES).map_err(|_| UnpackError::Damaged)?;
    serde_json::from_slice(&json.ok_or(UnpackError::TooLarge)?).map_err(|_| UnpackError::Damaged)
}

/// Any fragment that `viewer_url` has gives way to the review.
pub fn link(viewer_url: &str, review: &Review) -> Result<String, TooLongForALink> {
    let page = viewer_url.split_once('#').map_or(viewer_url, |(page, _)| page);
    let link = format!("{page}#{FRAGMENT_KEY}={}", pack(review));
    match link.len() {
        length if length > MAX_LINK_LENGTH => Err(TooLongForALink { length }),
        _ => Ok(link),
    }
}
