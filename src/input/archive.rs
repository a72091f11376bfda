//! Unpacks gzip and zip files, within one limit for all of the input.

use std::io::{self, Read};

use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, ZipArchive};

use super::InputFile;
use super::refusal::{MAX_BYTES, Refusal};

/// Nothing inflates to more than this many times its size.
const MAX_DEFLATE_RATIO: u64 = 1032;

/// What has been used of [`MAX_BYTES`].
#[derive(Default)]
pub struct Allowance {
    spent: u64,
}

impl Allowance {
    pub fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.expect(bytes as u64)?;
        self.spent += bytes as u64;
        Ok(())
    }

    /// Refuses what would not fit, before it is read.
    pub fn expect(&self, bytes: u64) -> Result<(), Refusal> {
        if bytes > self.left() { Err(Refusal::TooLarge) } else { Ok(()) }
    }

    fn left(&self) -> u64 {
        MAX_BYTES - self.spent
    }

    fn read(&mut self, reader: impl Read) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::new();
        let mut bounded = reader.take(self.left() + 1);
        bounded.read_to_end(&mut bytes).map_err(|_| Refusal::DamagedArchive)?;
        self.spend(bytes.len())?;
        bytes.shrink_to_fit();
        Ok(bytes)
    }
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x1f\x8b")
}

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub fn gunzip(bytes: &[u8], allowance: &mut Allowance) -> Result<Vec<u8>, Refusal> {
    let inflated = inflate(bytes, MultiGzDecoder::new, allowance.left());
    let inflated = inflated.map_err(|_| Refusal::DamagedArchive)?.ok_or(Refusal::TooLarge)?;
    allowance.spend(inflated.len())?;
    Ok(inflated)
}

/// `None` past the limit. A stream does not say how large it is, so one that could be too large is
/// measured before it is kept.
pub fn inflate<'a, R: Read>(
    deflated: &'a [u8],
    decoder: impl Fn(&'a [u8]) -> R,
    limit: u64,
) -> io::Result<Option<Vec<u8>>> {
    if deflated.len() as u64 > limit / MAX_DEFLATE_RATIO
        && io::copy(&mut decoder(deflated).take(limit + 1), &mut io::sink())? > limit
    {
        return Ok(None);
    }
    let mut inflated = Vec::new();
    decoder(deflated).read_to_end(&mut inflated)?;
    inflated.shrink_to_fit();
    Ok(Some(inflated))
}

/// What a gzip file holds, up to any damage or [`MAX_BYTES`], to search without keeping it all.
pub fn gunzip_pieces(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    const PIECE: u64 = 1 << 20;
    /// So that each line of a plan is whole in some piece.
    const OVERLAP: usize = 1000;
    let (mut rest, mut overlap) = (MultiGzDecoder::new(bytes).take(MAX_BYTES), Vec::new());
    std::iter::from_fn(move || {
        let mut piece = std::mem::take(&mut overlap);
        let start = piece.len();
        if rest.by_ref().take(PIECE).read_to_end(&mut piece).is_err() {
            rest.set_limit(0);
        }
        overlap.extend(&piece[piece.len().saturating_sub(OVERLAP)..]);
        (piece.len() > start).then_some(piece)
    })
}

/// Whether this is the file that `terraform plan -out` writes.
pub fn is_saved_plan(bytes: &[u8]) -> bool {
    let Some(Ok(archive)) = is_zip(bytes).then(|| ZipArchive::from_slice(bytes)) else {
        return false;
    };
    let has = |name: &[u8]| {
        archive.entries().map_while(Result::ok).any(|entry| entry.file_path().as_ref() == name)
    };
    has(b"tfplan") && has(b"tfstate")
}

/// The name of each file in a zip file, with the size that it claims.
pub fn listing(zip: &[u8]) -> Vec<(String, u64)> {
    let Ok(archive) = ZipArchive::from_slice(zip) else { return Vec::new() };
    let files = archive.entries().map_while(Result::ok).filter(|entry| !entry.is_dir());
    let listed = files.map(|entry| {
        let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        (name, entry.uncompressed_size_hint())
    });
    listed.collect()
}

/// No member inflates to more than it claims without counting as damaged.
pub fn claimed_size(zip: &[u8], wanted: &dyn Fn(&str) -> bool) -> u64 {
    let members = listing(zip).into_iter().filter(|(name, _)| wanted(name));
    members.map(|(_, size)| size).fold(0, u64::saturating_add)
}

/// The wanted members of a zip file, with their paths beneath its own.
pub fn unzip(
    zip: &InputFile,
    wanted: &dyn Fn(&str) -> bool,
    allowance: &mut Allowance,
) -> Result<Vec<InputFile>, Refusal> {
    let damaged = |_| Refusal::DamagedArchive;
    let archive = ZipArchive::from_slice(zip.bytes.as_slice()).map_err(damaged)?;
    allowance.expect(claimed_size(&zip.bytes, wanted))?;
    let mut members = Vec::new();
    for entry in archive.entries() {
        let entry = entry.map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        if entry.is_dir() || !wanted(&name) {
            continue;
        }

        let member = archive.get_entry(entry.wayfinder()).map_err(damaged)?;
        let content: Box<dyn Read> = match entry.compression_method() {
            CompressionMethod::STORE => Box::new(member.data()),
            _ => Box::new(DeflateDecoder::new(member.data())),
        };
        let bytes = allowance.read(member.verifying_reader(content))?;
        members.push(InputFile { path: format!("{}/{name}", zip.path), bytes });
    }
    Ok(members)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn inflation_stops_at_the_limit() {
        let mut deflate = flate2::write::DeflateEncoder::new(Vec::new(), Default::default());
        deflate.write_all(&[b' '; 500_000]).unwrap();
        let deflated = deflate.finish().unwrap();
        let size =
            |limit| inflate(&deflated, DeflateDecoder::new, limit).unwrap().map(|it| it.len());
        assert_eq!([499_999, 500_000, 9_000_000].map(size), [None, Some(500_000), Some(500_000)]);
    }
}
