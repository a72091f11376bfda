//! Tokens are known by their shapes. The samples are made here, so that no file holds one.

use fastrand::Rng;
use serde_json::json;

use crate::outputs::{everything, piece_in};
use crate::support::{file, review};

/// `{a36}` is 36 letters and digits, `{A…}` capitals and digits, `{h…}` hex and `{d…}` digits.
const SHAPES: [&str; 20] = [
    "ghp_{a36}",
    "github_pat_{a22}_{a59}",
    "glpat-{a9}-{a10}",
    "xoxb-{d12}-{d13}-{a24}",
    "https://hooks.slack.com/services/T{A8}/B{A10}/{a24}",
    "https://discord.com/api/webhooks/{d18}/{a68}",
    "sk_live_{a24}",
    "whsec_{a32}",
    "AKIA{A16}",
    "{a13}/{a7}+{a18}",
    "AIza{a20}_{a14}",
    "ya29.{a60}",
    "eyJ{a17}.eyJ{a40}.{a43}",
    "npm_{a36}",
    "hvs.{a90}",
    "sk-proj-{a30}_{a40}",
    "SG.{a22}.{a43}",
    "dop_v1_{h64}",
    "{a3}8Q~{a34}",
    "$2b$12${a53}",
];

fn sample(rng: &mut Rng, shape: &str) -> String {
    let mut parts = shape.split('{');
    let start = parts.next().unwrap().to_owned();
    parts.fold(start, |mut text, part| {
        let (count, rest) = part[1..].split_once('}').unwrap();
        text.extend((0..count.parse().unwrap()).map(|_| match &part[..1] {
            "a" => rng.alphanumeric(),
            "A" => rng.digit(36).to_ascii_uppercase(),
            "h" => rng.digit(16),
            _ => rng.digit(10),
        }));
        text + rest
    })
}

fn shown(value: &str) -> String {
    let after = json!({"note": value, "script": format!("run {value} now"), "by": {value: true}});
    let change = json!({"actions": ["create"], "after": after});
    let changes = json!([{"address": format!("thing.a[{}]", json!(value)), "change": change}]);
    let plan = json!({"format_version": "1.2", "resource_changes": changes});
    everything(&review(vec![file("plan.json", plan.to_string())]))
}

#[test]
fn tokens_are_hidden_under_any_name() {
    let rng = &mut Rng::with_seed(1);
    for shape in SHAPES.iter().cycle().take(5 * SHAPES.len()) {
        let token = sample(rng, shape);
        let secret = token
            .rsplit_once("s/")
            .filter(|_| shape.starts_with("https"))
            .map_or(&*token, |it| it.1);
        assert_eq!(piece_in(&shown(&token), secret), None, "{token}");
    }
}

#[test]
fn ids_digests_and_names_stay() {
    let rng = &mut Rng::with_seed(1);
    for shape in [
        "vpc-{h17}",
        "key-{h17}",
        "AROA{A17}",
        "Z{A20}",
        "{h8}-{h4}-{h4}-{h4}-{h12}",
        "{h40}",
        "app:1.2.3-{h7}@sha256:{h64}",
        "{a43}=",
        "arn:aws:secretsmanager:eu-west-1:{d12}:secret:app/db-{a6}",
        "/subscriptions/{h8}/resourceGroups/NetworkWatcherRG/providers/Microsoft.Network",
        "2600:1f18:{h4}::/56",
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{a43}",
        "sk-learn-training-data-for-production-models",
        "npm_config_registry_for_the_whole_organisation",
        "AmazonEC2ContainerRegistryReadOnlyAccess",
    ] {
        let value = sample(rng, shape);
        assert!(!shown(&value).contains("sensitive"), "{value}");
    }
}
