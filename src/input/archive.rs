//! Unpacks gzip and zip files, within one limit for all of the input.

use std::io::Read;

use flate2::bufread::{DeflateDecoder, MultiGzDecoder};
use rawzip::{CompressionMethod, ZipArchive};

use super::InputFile;
use super::refusal::{MAX_BYTES, Refusal};

/// What has been used of [`MAX_BYTES`].
#[derive(Default)]
pub struct Allowance {
    spent: u64,
}

impl Allowance {
    pub fn spend(&mut self, bytes: usize) -> Result<(), Refusal> {
        self.spent += bytes as u64;
        if self.spent > MAX_BYTES { Err(Refusal::TooLarge) } else { Ok(()) }
    }

    fn read(&mut self, reader: &mut dyn Read) -> Result<Vec<u8>, Refusal> {
        let mut bytes = Vec::new();
        let mut bounded = reader.take(MAX_BYTES.saturating_sub(self.spent) + 1);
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
    allowance.read(&mut MultiGzDecoder::new(bytes))
}

/// As much of a gzip file as it takes to tell what it holds.
pub fn gunzip_start(bytes: &[u8]) -> Vec<u8> {
    let mut start = Vec::new();
    // What came before any damage is still there to be recognised.
    let _ = MultiGzDecoder::new(bytes).take(1 << 20).read_to_end(&mut start);
    start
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

/// The wanted members of a zip file, with their paths beneath its own.
pub fn unzip(
    zip: &InputFile,
    wanted: &dyn Fn(&str) -> bool,
    allowance: &mut Allowance,
) -> Result<Vec<InputFile>, Refusal> {
    let damaged = |_| Refusal::DamagedArchive;
    let archive = ZipArchive::from_slice(zip.bytes.as_slice()).map_err(damaged)?;
    let mut members = Vec::new();
    for entry in archive.entries() {
        let entry = entry.map_err(damaged)?;
        let name = String::from_utf8_lossy(entry.file_path().as_ref()).into_owned();
        if entry.is_dir() || !wanted(&name) {
            continue;
        }
        if entry.uncompressed_size_hint() > MAX_BYTES {
            return Err(Refusal::TooLarge);
        }
        let member = archive.get_entry(entry.wayfinder()).map_err(damaged)?;
        let content: Box<dyn Read> = match entry.compression_method() {
            CompressionMethod::STORE => Box::new(member.data()),
            _ => Box::new(DeflateDecoder::new(member.data())),
        };
        let bytes = allowance.read(&mut member.verifying_reader(content))?;
        members.push(InputFile { path: format!("{}/{name}", zip.path), bytes });
    }
    Ok(members)
}
