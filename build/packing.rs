//! Turns the viewer's wasm into text for the page, whose `start.js` undoes it.
//!
//! Browsers only inflate gzip, which with base64 would make every report half as large again.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};

pub struct Packed {
    /// Gzipped, in base64: the unpacker, or the viewer itself if there is no `rest`.
    pub first: String,
    /// The viewer in LZMA, in Z85 with `~` for the `<` that could end its element.
    pub rest: String,
}

pub fn quick(wasm: &[u8]) -> io::Result<Packed> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(wasm)?;
    Ok(Packed { first: BASE64_STANDARD.encode(gzip.finish()?), rest: String::new() })
}

pub fn small(viewer: &[u8], unpacker: &[u8]) -> io::Result<Packed> {
    // Wasm is not aligned, so a byte's position says nothing of it.
    let options = LzmaOptions { pb: 0, lc: 4, nice_len: 273, ..LzmaOptions::with_preset(6) };
    let mut lzma = LzmaWriter::new_use_header(Vec::new(), &options, Some(viewer.len() as u64))?;
    lzma.write_all(viewer)?;
    Ok(Packed { rest: z85::encode(lzma.finish()?).replace('<', "~"), ..quick(unpacker)? })
}
