//! The members of a saved plan, between form feeds. A mutated zip would only fail its checksum.
#![no_main]

use std::io::Write;

use whyplan::review::Options;
use whyplan::workspace::{InputFile, Workspace};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let names = [".terraform.lock.hcl", "tfstate", "tfplan"];
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, content) in names.into_iter().zip(data.splitn(3, |byte| *byte == b'\x0c')) {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    let file = InputFile { path: "tfplan".into(), bytes: archive.finish().unwrap() };
    let mut workspace = Workspace::default();
    if workspace.open(vec![file]).is_ok() {
        assert!(workspace.review(Options::default()).is_ok());
    }
});
