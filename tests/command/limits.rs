//! Input past a limit is refused, or left out with a notice, within a cap on memory. Sparse files and
//! repeated deflate blocks make it cheap to go far past.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::Compression;
use flate2::write::DeflateEncoder;
use whyplan::input::MAX_BYTES;

use crate::repository::Repository;
use crate::run::{Outcome, read};

/// Far below the limit on input, so that nothing can be read before it is refused.
const CAP_MB: u64 = 250;
/// For what has to be read up to the limit. A growing buffer takes more addresses than memory.
const ROOMY_CAP_MB: u64 = 3000;
const TOO_LARGE: &str = "past the limit of 500 MB";
const TOO_LONG: &str = "past the limit of 20 million lines";
const TOO_DEEP: &str = "past the limit of 127 levels";
const DAMAGED: &str = "cut off or damaged";
const BLOCK: &str = "# a.b will be created\n+ resource \"a\" \"b\" {\n";
const SOURCE: &str = "resource \"a\" \"b\" {}\n";
const DIFF: &str = "diff --git a/x.tf b/x.tf\n--- a/x.tf\n+++ b/x.tf\n";

/// With a small plan as `plan.txt`, and its sources in `new/` and in `old/`.
fn folder() -> Repository {
    let plan = format!("{BLOCK}}}\n\nPlan: 1 to add, 0 to change, 0 to destroy.\n");
    Repository::with(&[("plan.txt", &plan), ("new/main.tf", SOURCE), ("old/main.tf", SOURCE)])
}

fn run_within(cap_mb: u64, folder: &Repository, arguments: &str) -> Outcome {
    let script = format!("ulimit -v {} && exec \"$0\" {arguments}", cap_mb * 1000);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_whyplan")]).current_dir(folder.path(""));
    let output = shell.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    Outcome { status: output.status.code().unwrap_or(-1), stdout, stderr }
}

fn run(folder: &Repository, arguments: &str) -> Outcome {
    run_within(CAP_MB, folder, arguments)
}

/// Beside a plan that is fine.
#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, saying: &str) {
    let folder = folder();
    std::fs::write(folder.path("bad"), content).unwrap();
    run(&folder, "plan.txt bad").assert_fails(1, saying);
}

fn sparse(path: impl AsRef<Path>, bytes: u64) {
    std::fs::File::create(path).unwrap().set_len(bytes).unwrap();
}

/// Deflate's blocks for so many megabytes of spaces, without the last block.
fn spaces(megabytes: usize) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&vec![b' '; 1_000_000]).unwrap();
    encoder.flush().unwrap();
    encoder.get_ref().repeat(megabytes)
}

/// Each member has its name, its deflated content and the size that it claims.
fn zip(members: &[(&str, &[u8], u32)]) -> Vec<u8> {
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    let numbers = |all: &[u32]| all.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    for &(name, content, claim) in members {
        let facts = numbers(&[8, 0, 0, content.len() as u32, claim, name.len() as u32]);
        // The method follows the flags, and takes half of a number.
        let facts = [b"\x14\0\0\0", &facts[..2], &facts[4..]].concat();
        let place = numbers(&[0, 0, data.len() as u32]);
        directory.extend([b"PK\x01\x02\x14\0", &facts[..], b"\0\0", &place].concat());
        directory.extend(name.bytes());
        data.extend([b"PK\x03\x04", &facts[..], name.as_bytes(), content].concat());
    }
    let count = members.len() as u32;
    let end = numbers(&[0, count << 16 | count, directory.len() as u32, data.len() as u32]);
    [&data[..], &directory, b"PK\x05\x06", &end, b"\0\0"].concat()
}

fn field(number: usize, content: &[u8]) -> Vec<u8> {
    let mut head = Vec::new();
    prost::encode_length_delimiter(number << 3 | 2, &mut head).unwrap();
    prost::encode_length_delimiter(content.len(), &mut head).unwrap();
    [&head, content].concat()
}

/// A saved plan that ends with these protobuf fields.
fn saved_plan(fields: &[u8]) -> Vec<u8> {
    let plan = [&[1 << 3, 3], &field(14, b"1.4.0")[..], fields].concat();
    let mut archive = rawzip::ZipArchiveWriter::new(Vec::new());
    for (name, content) in [
        (".terraform.lock.hcl", &b"# \"terraform init\""[..]),
        ("tfstate", br#"{"version": 4}"#),
        ("tfplan", &plan),
    ] {
        let (mut entry, config) = archive.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(content).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

#[test]
fn a_real_plan_fits_under_the_cap() {
    let folder = folder();
    std::fs::write(folder.path("saved"), read("tests/input/saved/terraform-1.15.tfplan")).unwrap();
    assert!(run(&folder, "saved").success().contains("replace"));
}

#[test]
fn files_are_measured_before_they_are_read() {
    let folder = folder();
    for bytes in [MAX_BYTES + 1, 200 * MAX_BYTES] {
        sparse(folder.path("plan.json"), bytes);
        run(&folder, "plan.json").assert_fails(1, TOO_LARGE);
    }
    (0..20).for_each(|it| sparse(folder.path(&format!("old/{it}.tf")), MAX_BYTES / 2));
    for arguments in ["plan.txt old", "plan.txt old/*.tf", "plan.txt new --base old"] {
        run(&folder, arguments).assert_fails(1, TOO_LARGE);
    }
}

#[test]
fn a_pipe_that_never_ends_is_read_only_to_the_limit() {
    run_within(ROOMY_CAP_MB, &folder(), "- </dev/zero").assert_fails(1, TOO_LARGE);
}

#[test]
fn a_gzip_bomb_is_never_kept() {
    assert_refused([&b"\x1f\x8b\x08\0\0\0\0\0\0\0"[..], &spaces(5000)].concat(), TOO_LARGE);
}

#[test]
fn the_members_of_a_zip_count_together_and_may_not_exceed_their_claim() {
    let bomb = &spaces(300)[..];
    let claim = 300_000_000;
    assert_refused(zip(&[("plan.json", bomb, MAX_BYTES as u32 + 1)]), TOO_LARGE);
    assert_refused(zip(&[("a.json", bomb, claim), ("b.json", bomb, claim)]), TOO_LARGE);
    assert_refused(zip(&[("tfplan", bomb, claim), ("tfstate", bomb, claim)]), TOO_LARGE);
    assert_refused(zip(&[("plan.json", bomb, 10)]), DAMAGED);
    assert_refused(zip(&[("plan.json", b"\x03\0", claim)]), DAMAGED);
}

#[test]
fn lines_are_counted_before_they_are_kept() {
    let lines = "\n".repeat(20_000_001);
    let record = r#"{"msg":"Terraform will perform the following actions:"}"#;
    for start in [BLOCK, SOURCE, record, &format!("{DIFF}@@ -1,20000000 +1,20000000 @@")] {
        assert_refused([start, &lines].concat(), TOO_LONG);
    }
    assert_refused("\r".repeat(20_000_001), TOO_LONG);
    let folder = folder();
    folder.write(&[("old/long.tf", &lines)]);
    run(&folder, "plan.txt new --base old").assert_fails(1, TOO_LONG);
}

#[test]
fn plans_are_counted_as_they_are_found() {
    let no_changes = "No changes. Your infrastructure matches the configuration.\n";
    for one in [r#"{"resource_changes":[]}"#, r#"{"@level":"info","type":"version"}"#, no_changes] {
        assert_refused(one.repeat(20_000), "past the limit of 5000 plans");
    }
}

#[test]
fn values_nest_only_so_deep() {
    let list = "[".repeat(1_000_000) + &"]".repeat(1_000_000);
    assert_refused(
        format!(r#"{{"resource_changes":[{{"change":{{"after":{list}}}}}]}}"#),
        TOO_DEEP,
    );
    assert_refused(BLOCK.to_owned() + &"+ x = {\n".repeat(20_000), TOO_DEEP);
}

#[test]
fn a_diff_is_not_taken_at_its_word() {
    assert_refused(format!("{DIFF}@@ -1,4000000000 +1,4000000000 @@\n a\n"), DAMAGED);
}

#[test]
fn a_saved_plan_is_not_taken_at_its_word() {
    let creating = |value: &[u8]| {
        let change = [vec![1 << 3, 1], field(2, &field(1, value))].concat();
        saved_plan(&field(3, &[field(13, b"a.b"), field(8, b"p"), field(9, &change)].concat()))
    };
    // A list, an object and a string of 4 billion parts.
    for marker in [0xdd, 0xdf, 0xdb] {
        assert_refused(creating(&[marker, 0xff, 0xff, 0xff, 0xff]), DAMAGED);
    }
    assert_refused(creating(&vec![0x91; 1_000_000]), TOO_DEEP);
    assert_refused(saved_plan(&field(3, b"\x4a\xff\xff\xff\xff\x7f")), DAMAGED);
    assert_refused(saved_plan(&field(3, b"").repeat(2_000_001)), "limit of 2 million fields");
}

#[test]
fn sources_that_nest_without_end_cost_only_their_own_part() {
    for (name, text, notice) in [
        ("a.tf", format!("locals {{ a = {}", "[".repeat(1_000_000)), "limit is 40 levels"),
        ("a.tf", format!("locals {{ a = {}", "!".repeat(1_000_000)), "250 operators"),
        ("a.tf.json", format!(r#"{{"locals": {}"#, "[".repeat(1_000_000)), "does not parse"),
        ("a.tf", ["a", "b"].map(calling_itself).concat(), "limit of 50000 calls"),
    ] {
        let folder = folder();
        folder.write(&[(&format!("new/{name}"), &text)]);
        let output = run(&folder, "plan.txt new --base old -f json").success();
        assert!(output.contains(notice), "{output}");
    }
}

fn calling_itself(name: &str) -> String {
    format!("module \"{name}\" {{\n  source = \"./\"\n}}\n")
}

#[test]
fn a_companion_that_is_too_large_is_named_and_read_on_neither_side() {
    let folder = folder();
    let source = "locals { a = file(\"big.sh\") }";
    folder.write(&[("new/a.tf", source), ("old/a.tf", source)]);
    for (bytes, is_named) in [(5_000_000, false), (5_000_001, true), (200 * MAX_BYTES, true)] {
        sparse(folder.path("new/big.sh"), bytes);
        sparse(folder.path("old/big.sh"), bytes - 1);
        let output = run(&folder, "plan.txt new --base old -f json").success();
        assert_eq!(output.contains("`big.sh`, past the limit"), is_named, "{output}");
    }
}

#[test]
fn the_files_of_a_git_base_are_measured_before_they_are_read() {
    let folder = folder();
    sparse(folder.path("new/big.tf"), MAX_BYTES + 1);
    folder.git("-c core.compression=1 add new/big.tf");
    folder.git("commit -q -m Grow");
    std::fs::remove_file(folder.path("new/big.tf")).unwrap();
    run(&folder, "plan.txt new --base HEAD").assert_fails(1, TOO_LARGE);
}

#[test]
fn a_bomb_in_a_report_or_a_link_is_never_kept() {
    let folder = folder();
    let packed = BASE64_URL_SAFE_NO_PAD.encode([&b"\x78\x9c"[..], &spaces(5000)].concat());
    folder.write(&[("report.html", &format!("<script id=\"whyplan-review\">6.{packed}</script>"))]);
    run(&folder, "report.html").assert_fails(1, "more than 500 MB");
}
