//! Plants secrets, and their old versions, at random places in random plans.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::serialised;
use crate::support::{file, review};

const CASES: u64 = 400;
const HARMLESS: &str = "plainly-harmless";

/// Its first ten characters are alphanumeric, so that they show through any escaping.
fn secret(rng: &mut Rng) -> String {
    let core: String = (0..10).map(|_| rng.alphanumeric()).collect();
    core + rng.choice(["", "X1", "&b=c", "\"q\\", " é<>", "/+%41", "\nline"]).unwrap()
}

/// One of the ways in which a copy sits in a string.
fn embedded(rng: &mut Rng, secret: &str) -> String {
    let escaped = |byte: u8| {
        if byte.is_ascii_alphanumeric() {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    match rng.u8(0..7) {
        0 => secret.into(),
        1 => format!("#!/bin/sh\nrun --with {secret} --now\nexit"),
        2 => json!({"items": [{"label": secret, "size": 1}]}).to_string(),
        3 => format!("echo {}", json!({"v": secret}).to_string().replace('&', "\\u0026")),
        4 => format!(
            "https://example.com/?v={}&w=1",
            secret.bytes().map(escaped).collect::<String>()
        ),
        5 => STANDARD.encode(format!("{}{secret}!", "ab".repeat(rng.usize(0..3)))),
        _ => json!({"inner": json!([secret]).to_string()}).to_string(),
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

/// A change that has the secret where its old version, which nothing else reveals, was.
fn change(rng: &mut Rng, old: &str, new: &str) -> Value {
    let mut shape = rng.fork();
    let (before, after) = (nested(&mut shape.clone(), old), nested(&mut shape, new));
    let side = |value: &Value| json!({"name": HARMLESS, "data": value});
    match rng.u8(0..5) {
        0 => json!({"actions": ["create"], "after": side(&after)}),
        1 => json!({"actions": ["delete"], "before": side(&after)}),
        2 => json!({"actions": ["update"], "before": side(&before), "after": side(&after)}),
        3 => json!({"actions": ["update"], "before": side(&after), "after": side(&before)}),
        _ => {
            json!({"actions": ["delete", "create"], "before": side(&before), "after": side(&after), "replace_paths": [["data"]]})
        }
    }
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
    match rng.u8(0..6) {
        0 => unchanged(json!({"v": [secret]}), json!({"v": true})),
        1 => unchanged(json!({"admin_password": secret}), json!({})),
        2 => unchanged(
            json!({"env": json!([{"name": "API_TOKEN", "value": secret}]).to_string()}),
            json!({}),
        ),
        3 => {
            plan["output_changes"]["given"] =
                json!({"actions": ["create"], "after": secret, "after_sensitive": true})
        }
        4 => {
            plan["configuration"] =
                json!({"root_module": {"variables": {"v": {"sensitive": true, "default": secret}}}})
        }
        _ => {
            plan["variables"] = json!({"v": {"value": {"part": secret}}});
            plan["configuration"] =
                json!({"root_module": {"variables": {"v": {"sensitive": true}}}});
        }
    }
}

fn traces(secret: &str) -> Vec<String> {
    let encoded = |offset: usize| STANDARD.encode(&secret.as_bytes()[offset..offset + 6]);
    (0..3).map(encoded).chain([secret[..10].into()]).collect()
}

#[test]
fn planted_secrets_never_reach_the_review() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let (old, new) = (secret(rng), secret(rng));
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
        let text = serialised(&review(vec![file("plan.json", plan.to_string())]));
        for trace in [traces(&old), traces(&new)].concat() {
            assert!(!text.contains(&trace), "seed {seed} shows {trace}\n{plan}\n{text}");
        }
        assert!(text.contains(HARMLESS), "seed {seed} hides too much");
    }
}
