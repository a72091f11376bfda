//! Fills in `page/index.html`. The result is the site, the offline file, and the viewer of reports.

use std::{fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

use super::packing::Packed;

pub fn assemble(glue: &str, wasm: &Packed) -> io::Result<String> {
    let read = |name: &str| fs::read_to_string(format!("page/{name}"));
    let script = unindented(&[glue, &read("worker.js")?, &read("start.js")?].join("\n"));
    let hash = format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(&script)));
    let parts = [
        ("{hash}", &hash),
        ("{icon}", &BASE64_STANDARD.encode(read("icon.svg")?)),
        ("{introduction}", &read("introduction.html")?),
        ("{style}", &unindented(&style()?)),
        ("{wasm}", &wasm.first),
    ];
    let page =
        parts.iter().fold(read("index.html")?, |page, (hole, it)| page.replacen(hole, it, 1));
    // These two may look like holes themselves, so the later one goes in first.
    Ok(page.replacen("{packed}", &wasm.rest, 1).replacen("{script}", &script, 1))
}

fn style() -> io::Result<String> {
    let sheets = fs::read_dir("style")?.map(|entry| Ok(entry?.path()));
    let mut sheets = sheets.collect::<io::Result<Vec<_>>>()?;
    sheets.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    sheets.sort();
    sheets.iter().map(fs::read_to_string).collect()
}

/// Also without CR: HTML reads CRLF as LF, and the policy's hash must match what it reads.
fn unindented(code: &str) -> String {
    code.lines().flat_map(|line| [line.trim(), "\n"]).collect()
}
