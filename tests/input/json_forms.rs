use whyplan::plan::Detail;

use crate::support::file;
use crate::{JSON, TEXT, content, each_line, gzip, names, plan, plans, plans_in};

fn pretty() -> String {
    serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(JSON).unwrap()).unwrap()
}

#[test]
fn json_as_saved_reads_like_the_original() {
    let marked = format!("\u{feff}{JSON}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let wrapped = format!(
        "[command]/opt/terraform-bin show -json tfplan\n{JSON}\n::debug::Terraform exited with \
         code 0.\n::debug::stdout: {JSON}::set-output name=stdout::{JSON}"
    );
    let indented = JSON.replace("{\"format_version\"", "{\n  \"format_version\"");
    let forms: [(&str, Vec<u8>); 10] = [
        ("byte-order mark", marked.clone().into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("pretty, sorted, CRLF", pretty().replace('\n', "\r\n").into()),
        ("gzip", gzip(JSON)),
        ("gzip of UTF-16", gzip(utf16(u16::to_le_bytes))),
        ("setup-terraform", wrapped.into()),
        ("Markdown", format!("Look:\n```json\n{JSON}```\nThanks").into()),
        ("sorted, in Markdown", format!("```json\n{}\n```\n", pretty()).into()),
        ("log", each_line(&indented, |n, line| format!("2026-01-02T03:04:0{n}Z {line}")).into()),
    ];
    for (form, bytes) in forms {
        assert!(content(plan(bytes)) == content(plan(JSON)), "{form}");
    }
}

#[test]
fn a_no_break_space_in_a_value_survives_a_log() {
    let json =
        r#"{"format_version":"1.2","resource_changes":[],"variables":{"a":{"value":"b_c"}}}"#;
    let read = plan(format!("12:00:00 {}", json.replace("b_c", "b\u{a0}c")));
    assert_eq!(read.variables["a"].as_str(), Some("b\u{a0}c"));
}

#[test]
fn the_name_does_not_decide() {
    for name in ["plan", "plan.txt", "plan.tf.json", "main.tf", "README.md"] {
        assert_eq!(plans_in(vec![file(name, JSON)])[0].detail, Detail::Full, "{name}");
        assert_eq!(plans_in(vec![file(name, TEXT)])[0].detail, Detail::ChangesOnly, "{name}");
    }
}

#[test]
fn documents_in_a_row_are_separate_plans() {
    let one = JSON.trim();
    for both in [format!("{one}{one}"), format!("{one}\n{one}\n"), format!("[{one},\n{one}]")] {
        assert_eq!(names(&plans(both)), ["pasted text (1)", "pasted text (2)"]);
    }
}

#[test]
fn terragrunt_units_name_their_documents() {
    let line = |unit| format!("10:00:00.000 STDOUT [{unit}] tofu: {JSON}");
    assert_eq!(names(&plans(line("net") + &line("app/web"))), ["net", "app/web"]);
}

#[test]
fn a_log_with_the_text_and_the_json_is_one_plan() {
    assert_eq!(plan(format!("{TEXT}\n$ tofu show -json tfplan\n{JSON}")).detail, Detail::Full);
}

#[test]
fn calls_of_one_module_share_its_body_but_not_their_keys() {
    let call = r#"{"module":{"resources":[{"address":"a.b"}]}}"#;
    let read = plan(format!(
        r#"{{"resource_changes":[{{"address":"module.z.a.b[0]","change":{{"actions":["create"]}}}}],
        "configuration":{{"root_module":{{"module_calls":{{"x":{call},"y":{call},"z":{call}}}}}}}}}"#
    ));
    let [x, y, z] =
        ["x", "y", "z"].map(|name| read.config().unwrap().calls[name].module.clone().unwrap());
    assert!(std::rc::Rc::ptr_eq(&x, &y));
    assert!(x.resources["a.b"].meta.count.is_none() && z.resources["a.b"].meta.count.is_some());
}
