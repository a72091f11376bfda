//! Literals in source excerpts, which reach a secret by random routes.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::outputs::everything;
use crate::support::{file, review};

/// Too short and too plain to be hunted or recognised: only its route can give it away.
const LITERAL: &str = "tulip";

/// Each defines `local.to` as, or from, `local.from`.
const STEPS: [&str; 13] = [
    "locals { to = local.from }",
    "locals { to = \"x-${local.from}\" }",
    "locals { to = var.flag ? local.from : null }",
    "locals { to = base64encode(trimspace(local.from)) }",
    "locals { to = { a = { b = local.from } }.a[\"b\"] }",
    "locals { to = lookup(merge({ k = local.from }, {}), \"k\", null) }",
    "locals { to = [for one in [{ v = local.from }] : one.v][0] }",
    "locals { to = keys({ (local.from) = null })[0] }",
    "locals { to = [{ v = local.from }][*].v[0] }",
    "locals {\n to = <<-E\n  %{ if var.flag }${local.from}%{ endif }\n  E\n}",
    "module \"to\" {\n source = \"./relay\"\n given = local.from\n}\nlocals { to = module.to.back }",
    "module \"to\" {\n source = \"./relay\"\n for_each = { k = local.from }\n given = each.value\n}\nlocals { to = module.to[\"k\"].back }",
    "resource \"terraform_data\" \"to\" { input = local.from }\nlocals { to = terraform_data.to.output }",
];

/// Each makes a secret of `local.from`.
const SINKS: [&str; 15] = [
    "output \"o\" {\n value = local.from\n sensitive = true\n}",
    "provider \"p\" { token = local.from }",
    "resource \"a\" \"s\" {\n provisioner \"file\" {\n connection { password = local.from }\n}\n}",
    "module \"m\" {\n source = \"./relay\"\n guarded = local.from\n}",
    "locals { end = sensitive(local.from) }",
    "locals { db_password_stage = local.from }",
    "locals { end = { \"password\" : local.from } }",
    "locals { end = [{ value = local.from, name = \"API_TOKEN\" }] }",
    "locals { end = [\"--password\", local.from] }",
    "locals { end = \"postgres://app:${local.from}@db\" }",
    "locals { end = format(\"run --token %s\", local.from) }",
    "locals { end = coalesce(var.guarded, local.from) }",
    "resource \"kubernetes_secret\" \"s\" { data = { url = local.from } }",
    "resource \"a\" \"s\" {\n dynamic \"user\" {\n for_each = [local.from]\n content { password = user.value }\n}\n}",
    "resource \"thing\" \"marked\" {\n setting { v = local.from }\n}",
];

const VARIABLES: &str =
    "variable \"flag\" {}\nvariable \"given\" {}\nvariable \"guarded\" { sensitive = true }\n";

/// The review of a plan in which `thing.a` is replaced, with `sources` beside its block.
fn shown(argument: &str, sources: &str, marks: Value) -> String {
    let replaced = json!({
        "actions": ["delete", "create"], "replace_paths": [["v"]],
        "before": {"v": "0a"}, "after": {"v": "1b"}, "after_sensitive": marks,
    });
    let marked = json!({
        "actions": ["create"],
        "after": {"setting": [{"v": "2c"}]}, "after_sensitive": {"setting": [{"v": true}]},
    });
    let mut changes = vec![json!({"address": "thing.a", "change": replaced})];
    if sources.contains("\"marked\"") {
        changes.push(json!({"address": "thing.marked", "change": marked}));
    }
    let plan = json!({"format_version": "1.2", "resource_changes": changes});
    let main = format!("{VARIABLES}resource \"thing\" \"a\" {{\n  v = {argument}\n}}\n{sources}\n");
    everything(&review(vec![
        file("plan.json", plan.to_string()),
        file("main.tf", main),
        file("relay/main.tf", format!("{VARIABLES}output \"back\" {{ value = var.given }}")),
    ]))
}

#[test]
fn a_literal_is_hidden_if_and_only_if_it_reaches_a_secret() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let mut sources = format!(
            "locals {{\n  all = {{ a = \"{LITERAL}\", b = \"daisy\" }}\n  n0 = local.all.a\n}}\n"
        );
        let count = rng.usize(0..5);
        for step in 0..count {
            let (from, to) = (format!("local.n{step}"), format!("n{}", step + 1));
            let renamed = [" to =", "\"to\"", ".to.", ".to["]
                .iter()
                .fold(rng.choice(STEPS).unwrap().replace("local.from", &from), |text, form| {
                    text.replace(form, &form.replace("to", &to))
                });
            sources += &(renamed + "\n");
        }
        let sink = rng.choice(SINKS).unwrap().replace("local.from", &format!("local.n{count}"));
        let with = |sink: &str| shown("sha1(local.all.a)", &format!("{sources}{sink}"), json!({}));
        assert!(with("").contains(LITERAL), "seed {seed} hides too much\n{sources}");
        let text = with(&sink);
        assert!(!text.contains(LITERAL), "seed {seed}\n{sources}{sink}");
        assert!(text.contains("daisy"), "seed {seed} hides its neighbour\n{sources}{sink}");
    }
}

#[test]
fn an_excerpt_loses_only_the_literals_under_telling_names() {
    for (argument, expected) in [
        ("f({ password\t= lower(\"tulip\"), port = 5432 })", "lower(\"…\"), port = 5432 })"),
        ("f([{ value = \"tulip\", name = \"A_TOKEN\" }])", "value = \"…\", name = \"A_TOKEN\""),
        ("f([\"--password\", \"tulip\", \"--user\", \"app\"])", "\"…\", \"--user\", \"app\""),
        ("\"run PASSWORD=${var.given}tulip\"", "\"run PASSWORD=${var.given}…\""),
        ("f({ token = \"tul\\u0069p\" /* tulip */ })", "token = \"…\""),
    ] {
        let text = shown(argument, "", json!({}));
        assert!(
            text.contains(expected) && !text.contains("\"tul") && !text.contains(LITERAL),
            "{argument}"
        );
    }
}

#[test]
fn an_excerpt_shows_neither_the_keys_nor_the_size_of_a_marked_collection() {
    for (argument, expected) in [
        ("{ tulip = var.given, b = 1 }", "v = {…}"),
        ("merge(var.guarded, { \"tulip\" : 1 })", "v = merge(var.guarded, {…})"),
        ("[\"tulip\", \"b\", 3]", "v = […]"),
    ] {
        let text = shown(argument, "", json!({"v": true}));
        assert!(text.contains(expected) && !text.contains(LITERAL), "{argument}");
    }
}
