//! Plants secrets, and their old versions, at random places in random plans.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::outputs::{everything, piece_in};
use crate::support::{file, review};

const CASES: u64 = 200;
const HARMLESS: [&str; 4] = [
    "subnet-0a1b2c3d4e5f60718",
    "arn:aws:iam::123456789012:role/app",
    "10.20.0.0/16",
    "app:v1.2@sha256:0123456789abcdef",
];

/// Two long runs, of which neither may show, with awkward characters around them. Some are in one
/// case, so that their looks give nothing away.
pub fn secret(rng: &mut Rng, awkward: &[&str]) -> String {
    let draw = *rng.choice(&[Rng::alphanumeric, Rng::lowercase]).unwrap();
    let [first, second] = [(); 2].map(|()| (0..11).map(|_| draw(rng)).collect::<String>());
    let [lead, joint] = [(); 2].map(|()| *rng.choice(awkward).unwrap());
    format!("{}{first}{joint}{second}7", lead.trim())
}

const ANY: &[&str] = &["", "&b=c", "\"q\\", " é<>", "/+%41", "\n", "(", "[", ";", "'", " ", "$"];

/// One of the ways in which a copy sits in a string.
fn embedded(rng: &mut Rng, secret: &str) -> String {
    let escaped = |escape: fn(char) -> String| -> String {
        let each = |it: char| if it.is_ascii_alphanumeric() { it.into() } else { escape(it) };
        secret.chars().map(each).collect()
    };
    let percent = |it: char| it.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect();
    let lead = "ab".repeat(rng.usize(0..3));
    match rng.u8(0..13) {
        0 => secret.into(),
        1 => format!("#!/bin/sh\nrun --with {secret} --now\nexit"),
        2 => json!({"items": [{"label": secret, "size": 1}]}).to_string(),
        3 => format!("echo {}", json!({"v": secret}).to_string().replace('&', "\\u0026")),
        4 => format!("https://example.com/?v={}&w=1", escaped(percent)),
        5 => BASE64_STANDARD.encode(format!("{lead}{secret}!")),
        6 => json!({"inner": json!([secret]).to_string()}).to_string(),
        7 => {
            let wide: Vec<_> =
                format!("{lead} {secret}").encode_utf16().flat_map(u16::to_le_bytes).collect();
            format!("powershell -EncodedCommand {}", BASE64_STANDARD.encode(wide))
        }
        8 => format!("run:\n- join {}\nsize: 1", secret.replace(' ', "\n  ")),
        9 => format!("<a>{}</a>", escaped(|it| format!("&#{};", u32::from(it)))),
        10 => format!("say '{}' twice", secret.replace('\'', "''")),
        11 => format!("text: |\n    {}\nsize: 1", secret.replace('\n', "\n    ")),
        _ => {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            write!(gzip, "#!/bin/sh\nrun {secret}\n").unwrap();
            BASE64_STANDARD.encode(gzip.finish().unwrap())
        }
    }
}

fn nested(rng: &mut Rng, secret: &str) -> Value {
    match rng.u8(0..8) {
        0 => json!(["first", nested(rng, secret)]),
        1 => json!({"a": nested(rng, secret), "b": 1}),
        2 => json!([{"name": "one", "setting": nested(rng, secret)}, {"name": "two"}]),
        3 => json!({ secret: "value" }),
        _ => embedded(rng, secret).into(),
    }
}

fn side(value: &Value) -> Value {
    json!({"about": HARMLESS, "data": value})
}

/// A change that has the secret where its old version, which nothing else reveals, was.
fn change(rng: &mut Rng, old: &str, new: &str) -> Value {
    let mut shape = rng.fork();
    let (before, after) = (nested(&mut shape.clone(), old), nested(&mut shape, new));
    match rng.u8(0..5) {
        0 => json!({"actions": ["create"], "after": side(&after)}),
        1 => json!({"actions": ["delete"], "before": side(&after)}),
        2 => json!({"actions": ["update"], "before": side(&before), "after": side(&after)}),
        3 => json!({"actions": ["update"], "before": side(&after), "after": side(&before)}),
        _ => replacement(&before, &after),
    }
}

fn replacement(before: &Value, after: &Value) -> Value {
    json!({
        "actions": ["delete", "create"], "replace_paths": [["data"]],
        "before": side(before), "after": side(after),
    })
}

/// Says in one place that the value is a secret.
fn declare(rng: &mut Rng, plan: &mut Value, secret: &str) {
    let mut unchanged = |values: Value, mask: Value| {
        let change = json!({"actions": ["no-op"], "before": values, "after": values, "before_sensitive": mask, "after_sensitive": mask});
        plan["resource_changes"]
            .as_array_mut()
            .unwrap()
            .push(json!({"address": "vault.source", "change": change}));
    };
    let sensitive = json!({"v": {"sensitive": true}});
    match rng.u8(0..8) {
        0 => unchanged(json!({"v": [secret]}), json!({"v": true})),
        1 => unchanged(json!({"DB_PASSWORD_STAGE": secret}), json!({})),
        2 => unchanged(
            json!({"env": json!([{"name": "API_TOKEN", "value": secret}]).to_string()}),
            json!({}),
        ),
        3 => unchanged(json!({"kind": "Secret", "stringData": {"url": secret}}), json!({})),
        4 => {
            plan["output_changes"]["given"] =
                json!({"actions": ["create"], "after": secret, "after_sensitive": true})
        }
        5 => {
            plan["configuration"] =
                json!({"root_module": {"variables": {"v": {"sensitive": true, "default": secret}}}})
        }
        6 => {
            let expressions = json!({"v": {"references": ["var.open"]}});
            let call = json!({"expressions": expressions, "module": {"variables": sensitive}});
            plan["variables"] = json!({"open": {"value": secret}});
            plan["configuration"] = json!({"root_module": {"module_calls": {"m": call}}});
        }
        _ => {
            plan["variables"] = json!({"v": {"value": {"part": secret}}});
            plan["configuration"] = json!({"root_module": {"variables": sensitive}});
        }
    }
}

#[track_caller]
fn check(seed: u64, plan: &Value, secrets: [&str; 2]) {
    let text = everything(&review(vec![file("plan.json", plan.to_string())]));
    for secret in secrets {
        assert_eq!(piece_in(&text, secret), None, "seed {seed} shows {secret:?}\n{plan}");
    }
    HARMLESS.iter().for_each(|kept| assert!(text.contains(kept), "seed {seed} hides {kept}"));
}

#[test]
fn copies_of_a_declared_secret_never_show() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let (old, new) = (secret(rng, ANY), secret(rng, ANY));
        let mut plan = json!({
            "format_version": "1.2",
            "resource_changes": [
                {"address": "thing.a", "change": change(rng, &old, &new)},
                {"address": format!("thing.b[{}]", json!(new)), "action_reason": "replace_because_tainted", "change": change(rng, &old, &new)},
            ],
            "resource_drift": [{"address": "thing.a", "change": change(rng, &old, &new)}],
            "output_changes": {"copy": change(rng, &old, &new)},
            "checks": [{"status": "fail", "address": "thing.a", "problems": [{"message": embedded(rng, &new)}]}],
        });
        declare(rng, &mut plan, &new);
        check(seed, &plan, [&old, &new]);
    }
}

#[test]
fn an_old_version_that_one_change_reveals_is_hidden_in_all() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let (old, new) = (secret(rng, ANY), secret(rng, ANY));
        let mut shape = rng.fork();
        let rotated = replacement(&nested(&mut shape.clone(), &old), &nested(&mut shape, &new));
        let gone = json!({"actions": ["delete"], "before": side(&nested(rng, &old))});
        let mut plan = json!({
            "format_version": "1.2",
            "resource_changes": [
                {"address": "thing.gone", "change": gone},
                {"address": "thing.rotated", "change": rotated},
            ],
        });
        declare(rng, &mut plan, &new);
        check(seed, &plan, [&old, &new]);
    }
}

#[test]
fn a_secret_that_only_its_text_announces_never_shows() {
    let forms = [
        "export DB_PASSWORD=§\nrun",
        "run -e API_TOKEN_STAGE=§ image",
        "'password' => '§',",
        "login \\\n\t--password \\\n\t§ --user x",
        "curl -u admin:§ https://a.test",
        "curl -H 'authorization: bearer §' x",
        "postgres://app:§@db.test/app",
        "Server=db;Password=§;Port=1",
        "kind: Secret\nstringData:\n  url: §\n",
        "<password>§</password>",
        "mysql -uroot -p§ shop",
    ];
    let awkward = ["", "&", "/", "(", "[", "{", ";", "@", "#", "!", "?", "=", ":", ",", "*"];
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let (old, new) = (secret(rng, &awkward), secret(rng, &awkward));
        let (form, mut shape) = (rng.choice(forms).unwrap(), rng.fork());
        let wrapped = |rng: &mut Rng, secret| {
            let text = form.replace('§', secret);
            match rng.u8(0..5) {
                0 => json!(BASE64_STANDARD.encode(text)),
                1 => json!(json!({"run": [text]}).to_string()),
                2 => json!(format!("#!/bin/sh\nset -e\n{text}\nexit")),
                3 => json!(["first", text]),
                _ => json!(text),
            }
        };
        let change = replacement(&wrapped(&mut shape.clone(), &old), &wrapped(&mut shape, &new));
        let changes = json!([{"address": "thing.a", "change": change}]);
        check(seed, &json!({"format_version": "1.2", "resource_changes": changes}), [&old, &new]);
    }
}
