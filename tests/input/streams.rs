use whyplan::plan::{Action, ApplyEvent, Detail, Order, Plan};

use crate::{JSON, STREAM, changes, each_line, names, plan, plans};

#[test]
fn a_stream_has_the_actions_and_reasons_of_the_json() {
    let outline = |plan: &Plan| {
        let lines = changes(plan).map(|one| {
            let unordered = Action::Replace(Order::Unstated);
            let action = if one.action().is_replace() { &unordered } else { one.action() };
            format!("{} {action:?} {:?}", one.address, one.reason)
        });
        lines.collect::<std::collections::BTreeSet<_>>()
    };
    let streamed = plan(STREAM);
    assert_eq!(outline(&streamed), outline(&plan(JSON)));
    assert_eq!((streamed.detail, streamed.excerpt), (Detail::ActionsOnly, false));
    assert!(streamed.notices[0].to_string().contains("`terraform show -json tfplan`"));
}

#[test]
fn a_stream_that_breaks_off_is_an_excerpt() {
    let cut = plan(&STREAM[..STREAM.rfind("planned_change").unwrap()]);
    assert!(cut.excerpt);
    assert_eq!(changes(&cut).count(), changes(&plan(STREAM)).count() - 1);
}

#[test]
fn runs_and_units_are_kept_apart() {
    assert_eq!(plans(STREAM.repeat(2)).len(), 2);
    let log = each_line(STREAM, |_, line| format!("[a] {line}\n[b] {line}"));
    assert_eq!(names(&plans(log)), ["a", "b"]);
}

#[test]
fn an_apply_error_keeps_its_resource_and_place() {
    let applied = plan(format!(
        r#"{STREAM}{{"@level":"info","type":"apply_start","hook":{{"resource":{{"addr":"a.b"}},"action":"create"}}}}
        {{"@level":"error","type":"diagnostic","diagnostic":{{"severity":"error","summary":"No",
          "address":"a.b","range":{{"filename":"main.tf","start":{{"line":4}}}}}}}}"#
    ));
    let error = &applied.diagnostics[0];
    assert_eq!(
        (error.address.as_deref(), error.place.as_deref()),
        (Some("a.b"), Some("main.tf:4"))
    );
    assert!(error.is_error && error.during_apply && !applied.errored);
    assert_eq!(applied.apply_log, [ApplyEvent::Creating("a.b".into())]);
}

const VERSION: &str = r#"{"@level":"info","type":"version","tofu":"1.12.0"}"#;

fn change(name: &str, action: &str) -> String {
    let change = format!(
        r#"{{"resource":{{"addr":"a.{name}"}},"action":"{action}","reason":"cannot_update"}}"#
    );
    format!(r#"{{"@level":"info","type":"planned_change","change":{change}}}"#)
}

fn summary(counts: &str) -> String {
    format!(
        r#"{{"@level":"info","type":"change_summary","changes":{{{counts},"operation":"plan"}}}}"#
    )
}

#[test]
fn parallel_runs_without_names_are_parted_where_their_summaries_tell() {
    let (b, c, one) =
        (change("b", "replace"), change("c", "replace"), summary(r#""add":1,"remove":1"#));
    let outline = |messages: &[&str]| {
        let read = plans([&[VERSION, VERSION], messages].concat().join("\n"));
        read.iter().map(|it| (changes(it).count(), it.excerpt)).collect::<Vec<_>>()
    };
    assert_eq!(outline(&[&b, &one, &c, &one]), [(1, false), (1, false)]);
    assert_eq!(outline(&[&b, &c, &one, &one]), [(2, false)]);
    assert_eq!(outline(&[&b, &one]), [(1, false), (0, true)]);
    assert!(outline(&[&b, &c, &one]).iter().all(|(_, excerpt)| *excerpt));
}

#[test]
fn a_replacement_that_keeps_the_old_object_is_not_a_no_op() {
    let read = plan([VERSION, &change("b", "noop"), &summary(r#""add":1,"forget":1"#)].join("\n"));
    assert_eq!(
        (read.instances[0].action(), read.excerpt),
        (&Action::Replace(Order::KeepOld), false)
    );
}

#[test]
fn actions_to_invoke_are_named() {
    let invocation = r#"{"@level":"info","type":"planned_action_invocation","invocation":{"action_addr":{"addr":"action.x.y"}}}"#;
    let read = plan([VERSION, invocation, &summary(r#""action_invocation":1"#)].join("\n"));
    assert_eq!((read.invocations, read.excerpt), (vec!["action.x.y".to_owned()], false));
}

#[test]
fn the_stream_of_init_is_no_plan() {
    let init = r#"{"@level":"info","type":"init_output"}"#;
    assert!(!plan([VERSION, init, STREAM].join("\n")).excerpt);
}

#[test]
fn an_error_after_the_summary_fails_the_plan() {
    let error = r#"{"@level":"error","type":"diagnostic","diagnostic":{"severity":"error"}}"#;
    assert_eq!([plan(STREAM).errored, plan(format!("{STREAM}{error}")).errored], [false, true]);
}
