use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use serde_json::json;

use super::*;
use crate::input::json::parse_value;
use crate::plan::config::Source;
use crate::plan::{Action, Change, Plan, Value};

const SECRET: &str = "Zq8?&x/~ \"k>9Tw";

/// Knows `SECRET`, `letmein` and `Tok3n-4711`, from a sensitive variable.
fn redactor(show_values: bool) -> Redactor {
    let secrets = [SECRET, "letmein", "Tok3n-4711", "crm", "production"].map(Value::from);
    let variables = [("any".into(), Value::Sensitive(Value::List(secrets.into()).into()))].into();
    Redactor::new(&[Plan { variables, ..Plan::default() }], show_values)
}

fn redacted(before: serde_json::Value, after: serde_json::Value, show_values: bool) -> [String; 2] {
    let [before, after] = [before, after].map(|side| parse_value(&side.to_string()).unwrap());
    let change = Change::new(Action::Update, before, after);
    let Redacted { before, after } = redactor(show_values).change("thing", &change);
    assert_eq!(before == after, change.before.get() == change.after(), "a change must stay one");
    [before, after]
        .map(|side| value_within(ShownValue(&side), 999).replace("\\\"", "'").replace('"', "'"))
}

fn text(text: &str) -> String {
    redactor(true).text(text).replace("(sensitive value)", "#")
}

#[test]
fn copies_are_found_in_every_encoding() {
    let escaped = json!(SECRET).to_string();
    assert_eq!(text(&format!("a {SECRET} b")), "a # b");
    assert_eq!(text(&escaped.replace('&', "\\u0026")), "\"#\"");
    assert_eq!(text(&json!(escaped).to_string()), r##""\"#\"""##);
    assert_eq!(text("?q=Zq8%3F%26x%2F~+%22k%3e9Tw&r"), "?q=#&r");
    for lead in ["", "a", "ab"] {
        for engine in [STANDARD, URL_SAFE] {
            let shown = text(&format!("x {}", engine.encode(format!("{lead}{SECRET}."))));
            assert!(shown.contains('#') && shown.len() < 8, "{shown}");
        }
    }
    assert_eq!(text("<a>Zq8?&amp;x/~ &quot;k&#62;9Tw</a>"), "<a>#</a>");
    assert_eq!(text("- Zq8?&x/~\n    \"k>9Tw\n- b"), "- #\n- b");
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide: Vec<_> = "a letmein".encode_utf16().flat_map(order).collect();
        assert_eq!(text(&format!("run {}", STANDARD.encode(wide))), "run #");
    }
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(b"echo letmein").unwrap();
    assert_eq!(text(&STANDARD.encode(gzip.finish().unwrap())), "#");
}

#[test]
fn short_and_common_values_are_not_hunted() {
    assert_eq!(text("crm production letmeinside letmein"), "crm production letmeinside #");
}

#[test]
fn the_other_side_of_a_copy_is_hidden() {
    let pair = |old, new| redacted(json!({ "a": old }), json!({ "a": new }), true);
    assert_eq!(pair("older", "letmein"), ["{a = (sensitive value)}"; 2]);
    assert_eq!(
        pair("v1\nuse older now", "v2\nuse letmein now"),
        [
            "{a = 'v1\\nuse (old sensitive value) now'}",
            "{a = 'v2\\nuse (new sensitive value) now'}"
        ]
    );
    assert_eq!(pair("x\ntry older", "x\nuse letmein")[0], "{a = 'x\\n(old sensitive value)'}");
    assert_eq!(pair("a letmein", "b letmein")[0], "{a = 'a (sensitive value)'}");
    let lists = redacted(json!(["kept", "older"]), json!(["letmein", "kept"]), true);
    assert_eq!(lists[0], "['kept', (sensitive value)]");
}

#[test]
fn json_strings_stay_json() {
    let document = |image, value| {
        json!(json!({"image": image, "env": [{"value": value, "name": "X_SECRET"}]}).to_string())
    };
    let [before, after] = redacted(document("v1", "a"), document("v2", "b"), true);
    assert_eq!(
        before,
        "'{'env':[{'name':'X_SECRET','value':'(old sensitive value)'}],'image':'v1'}'"
    );
    assert!(after.contains("(new sensitive value)") && after.contains("v2"));
}

#[test]
fn a_copy_of_a_marked_collection_is_hidden_whole() {
    let copy = json!({"a": [SECRET, "letmein", "Tok3n-4711", "crm", "production"]});
    assert_eq!(redacted(json!(null), copy, true)[1], "{a = (sensitive value)}");
}

#[test]
fn keys_are_hidden_too() {
    let shown = redacted(json!({"older": 1, "b": 1}), json!({"Tok3n-4711": 1, "b": 1}), true);
    assert_eq!(shown, ["{'(sensitive key 2)' = 1, b = 1}", "{'(sensitive key 1)' = 1, b = 1}"]);
}

#[test]
fn names_hide_secrets_but_not_what_points_to_them() {
    let value = json!({"password": "x", "secret_id": "db", "secrets": [{"name": "A", "valueFrom": "b"}], "use_token": true});
    assert_eq!(
        redacted(json!(null), value, true)[1],
        "{password = (sensitive value), secret_id = 'db', secrets = [{name = 'A', valueFrom = 'b'}], use_token = true}"
    );
}

#[test]
fn a_weak_name_hides_only_what_looks_like_a_secret() {
    let is_shown = |name: &str, text: &str| {
        redacted(json!(null), json!({ name: text }), true)[1].contains(text)
    };
    for (name, shown, hidden) in [
        ("auth", "AWS_IAM", "admin:abc"),
        ("DATADOG_KEY", "logs/2026/app.zip", "0123456789abcdef0123456789abcdef"),
        ("webhook_url", "https://ci.test/hooks/build", "https://ci.test/hooks/a81f02c9d7"),
        ("secret_id", "6cece48d-d15f-167f-6bc9-5fb3b00531a9", "Zq1w7Kp3vXm2Rt"),
        ("secret_name", "MyAppSecret2024Prod", "Zq1w7Kp3vXm2Rt"),
        ("password", "${PASSWORD}", "${abc"),
        ("password", "arn:aws:ssm:::parameter/a", "(abc)"),
    ] {
        assert_eq!([is_shown(name, shown), is_shown(name, hidden)], [true, false], "{name}");
    }
}

#[test]
fn lists_and_manifests_announce_secrets_as_texts_do() {
    let shown = |value| redacted(json!(null), value, true)[1].replace("(sensitive value)", "#");
    assert_eq!(shown(json!(["curl", "-u", "a:b", "x"])), "['curl', '-u', #, 'x']");
    assert_eq!(shown(json!(["--token", "a", "--user", "b"])), "['--token', #, '--user', 'b']");
    let header = json!({"header_name": "X-Api-Key", "header_value": "a", "max_value": "9"});
    assert_eq!(shown(header), "{header_name = 'X-Api-Key', header_value = #, max_value = '9'}");
    let manifest = |kind| shown(json!({"kind": kind, "data": {"url": "a"}}));
    assert_eq!(manifest("Secret"), "{data = {url = #}, kind = 'Secret'}");
    assert_eq!(manifest("ConfigMap"), "{data = {url = 'a'}, kind = 'ConfigMap'}");
}

#[test]
fn without_values_only_the_shape_is_left() {
    let shown = redacted(json!({"a": [1, true], "b": "x"}), json!({"a": [1], "b": null}), false);
    assert_eq!(shown, ["{a = [(not shown), (not shown)], b = (not shown)}", "{a = [(not shown)]}"]);
    let message =
        redactor(false).message("BucketNotEmpty: \"logs\" of acme corp in 10.0.0.0/8, [\"x\"]");
    assert_eq!(message, "BucketNotEmpty: (sensitive value) of … in … [(sensitive value)]");
}

#[test]
fn excerpts_lose_literals_and_keep_references() {
    let excerpt = |text: &str, is_for_secret| {
        redactor(true)
            .excerpt(&Source { file: "main.tf".into(), line: 1, text: text.into() }, is_for_secret)
    };
    assert_eq!(excerpt(r#"f("a${var.m["k"]}b", 12) # c"#, true), r#"f("…${var.m["k"]}…", …) "#);
    assert_eq!(excerpt("<<-E\n  a ${b}\n  E", true), "<<-E\n  …${b}\n  E");
    assert_eq!(excerpt("[for x in[1.5, true] : x.0]", true), "[for x in[…, …] : x.0]");
    assert_eq!(
        excerpt(r#"{ user = "letmein", port = 1 }"#, false),
        r#"{ user = "(sensitive value)", port = 1 }"#
    );
    assert_eq!(excerpt(r#"resource "a" "b" {"#, true), r#"resource "a" "b" {"#);
}

#[test]
fn messages_lose_the_values_of_telling_names() {
    let message = |text| redactor(true).message(text).replace("(sensitive value)", "#");
    assert_eq!(
        message("var.token is \"ab\", var.size is \"c\""),
        "var.token is #, var.size is \"c\""
    );
    let shown =
        message("value: .password: was cty.StringVal(\"ab\"), but now cty.StringVal(\"cd\").");
    assert!(!shown.contains("ab") && !shown.contains("cd"), "{shown}");
}

#[test]
fn a_secret_goes_whatever_stands_around_it() {
    let words = r#"" ' \ % %C3 \u00e9 é = : ${ $( ) } [ ] { <<- <<E <<< E # /* | - -- ` """ @" ? ~
        password password= token: --password name value Bearer curl -u -p mysql echo chpasswd &amp;
        < > </ <token> </token> ( ; , key auth :// @ @tcp( sqlplus / eyJ 8Q~ ghp_ data: a.b(
        H4sIAAAAAAAAAAAAAAAA"#;
    let spaced = [" ", " ", " = ", "\n", "\n  ", "\n- ", "\r\n", " is ", ": was", "kind: Secret"];
    let pieces: Vec<_> =
        words.split_whitespace().chain(spaced).chain(["PRIVATE KEY-----", "-----END"]).collect();
    let (redactor, mut rng) = (redactor(true), fastrand::Rng::with_seed(1));
    for _ in 0..5000 {
        let mut noise =
            || (0..rng.usize(0..9)).map(|_| *rng.choice(&pieces).unwrap()).collect::<String>();
        let text = [noise(), "Tok3n-4711".into(), noise()].concat();
        let source = Source { file: "main.tf".into(), line: 1, text: text.clone() };
        let (old, new) = (Value::from(noise().as_str()), Value::from(text.as_str()));
        let value = value_within(redactor.named("a", &old, &new).after(), 999);
        for shown in [
            redactor.message(&text),
            redactor.excerpt(&source, false),
            redactor.excerpt(&source, true),
            value,
        ] {
            assert!(!shown.contains("3n-47"), "{text:?} gives {shown:?}");
        }
    }
}
