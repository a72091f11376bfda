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
