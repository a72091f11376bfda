//! The files that a configuration reads.

use whyplan::input::companions::{Room, wanted};
use whyplan::input::{self, InputFile};
use whyplan::workspace::Workspace;

use crate::JSON;
use crate::configuration::{opened, text_plan};
use crate::files::zip;
use crate::support::file;

fn picked(source: &str, paths: &[&str]) -> Vec<String> {
    let others = paths.iter().map(|path| (path.to_string(), ())).collect();
    wanted(&[file("app/main.tf", source)], others).into_iter().map(|(path, ())| path).collect()
}

#[test]
fn only_what_the_sources_can_name_is_read_and_the_surest_first() {
    let paths = [
        "README.md",
        "app/.env",
        "app/a.tfstate",
        "app/a.yaml",
        "app/boot.sh",
        "app/jobs/x.py",
        "other/b.yaml",
        "shared/prod.conf",
    ];
    for (source, expected) in [
        (r#"a = profile("boot.sh")"#, &[][..]),
        (r#"a = [file(".env"), file("a.tfstate")]"#, &[]),
        (r#"a = templatefile ("${path.module}/boot.sh", {})"#, &["app/boot.sh"]),
        (r#"{"a": "${filesha256(\"boot.sh\")}"}"#, &["app/boot.sh"]),
        (r#"a = fileset("${path.module}/jobs", "**")"#, &["app/jobs/x.py"]),
        (r#"a = file("../shared/${var.name}")"#, &["shared/prod.conf"]),
        (r#"a = [file("${var.name}.yaml"), "boot.sh"]"#, &["app/boot.sh", "app/a.yaml"]),
    ] {
        assert_eq!(picked(source, &paths), expected, "{source}");
    }
}

#[test]
fn there_is_room_for_only_so_much() {
    let count = |size| {
        let mut room = Room::default();
        (0..10_000).filter(|_| room.take(size)).count()
    };
    assert_eq!([count(5_000_001), count(5_000_000), count(0)], [0, 6, 2000]);
}

const SOURCE: &str = r#"resource "a" "b" {
  v = [file("t/policy.json"), file("t/crlf.txt"), file("t/main.tpl"), file("t/old.json")]
}"#;

fn members() -> [(&'static str, &'static [u8]); 5] {
    [
        ("app/main.tf", SOURCE.as_bytes()),
        ("app/t/policy.json", b"{\"Statement\": ${list}"),
        ("app/t/crlf.txt", b"\xef\xbb\xbfa\r\n\xff"),
        ("app/t/main.tpl", b"locals {\n}"),
        ("app/t/old.json", br#"{"version": 4, "serial": 1, "lineage": "x"}"#),
    ]
}

#[test]
fn loose_and_zipped_files_are_kept_as_they_are_and_state_is_not() {
    let loose: Vec<InputFile> = members().map(|(path, bytes)| file(path, bytes)).into();
    for mut files in [loose, vec![file("all.zip", zip(&members()))]] {
        files.push(file("plan.txt", text_plan("Terraform")));
        let inputs = opened(files);
        let files = &inputs.plans[0].files;
        assert_eq!(inputs.shelf().sources.len(), 1);
        assert!(inputs.notices().all(|notice| notice.to_string().contains("old.json")));
        for (path, bytes) in &members()[1..4] {
            let given = files.get(&format!("./x/../../{path}")).unwrap();
            assert_eq!((&*given.path, &*given.bytes), (&path[4..], *bytes));
        }
        assert!(files.get("t/old.json").is_none() && files.get("/t/main.tpl").is_none());
        assert!(files.get("t/policy.json").unwrap().template().is_some());
        assert!(files.get("t/crlf.txt").unwrap().template().is_none());
    }
}

#[test]
fn a_plan_stays_a_plan_whatever_the_sources_read() {
    let source = || file("main.tf", "locals { a = [fileset(\".\", \"*.json\"), \"plan.json\"] }");
    assert_eq!(input::read(vec![source(), file("plan.json", JSON)]).unwrap().plans.len(), 1);
    for damaged in [file("prod.json", &JSON[..99]), file("plan.json", "")] {
        assert!(input::read(vec![source(), file("good", JSON), damaged]).is_err());
    }
}

#[test]
fn a_template_can_be_added_to_open_sources() {
    let mut workspace = Workspace::default();
    workspace
        .open(vec![file("plan.txt", text_plan("Terraform")), file("main.tf", SOURCE)])
        .unwrap();
    assert!(workspace.open(vec![file("main.tpl", "${a}")]).is_ok());
    assert!(workspace.open(vec![file("other.tpl", "${a}")]).is_err());
}
