//! The members of a saved plan, and one more value for it in MessagePack. Mutating a zip would only
//! fail its checksum, and a value within protobuf could not change its length.
#![no_main]

use std::io::Write;

use whyplan_fuzz::{file, parts, review};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [value, locks, state, plan] = parts(data);
    let plan = [plan, &if value.is_empty() { Vec::new() } else { replacement(value) }].concat();
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, content) in [(".terraform.lock.hcl", locks), ("tfstate", state), ("tfplan", &plan)] {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    review(vec![file("tfplan", archive.finish().unwrap())]);
});

/// A change of `a.b` from an empty object to this value.
fn replacement(value: &[u8]) -> Vec<u8> {
    let [old, new] = [b"\x80", value].map(|side| field(2, &field(1, side)));
    let change = [vec![1 << 3, 6], old, new].concat();
    let provider = field(8, br#"provider["example.com/acme/a"]"#);
    field(3, &[field(13, b"a.b"), provider, field(9, &change)].concat())
}

fn field(number: usize, content: &[u8]) -> Vec<u8> {
    let mut head = Vec::new();
    prost::encode_length_delimiter(number << 3 | 2, &mut head).unwrap();
    prost::encode_length_delimiter(content.len(), &mut head).unwrap();
    [&head, content].concat()
}
