//! Checks the provider tables against real schemas. See docs/findings.md for how to run it.

use serde_json::Value;
use whyplan::finding::tables::{ATTACHMENTS, GUARDS, HOLDS_DATA, IN_PLACE, UNIQUE_NAMES, covers};

/// Each type pattern with an attribute path that it must have.
fn claims() -> Vec<(&'static str, &'static str)> {
    let mut claims = Vec::new();
    for row in ATTACHMENTS.rows() {
        assert!(["removed", "detached", "blocks"].contains(&row.column(4)), "{}", row.column(0));
        claims.extend([(row.column(0), row.column(1)), (row.column(2), row.column(3))]);
    }
    for row in HOLDS_DATA.rows() {
        let size = row.column(3).split_whitespace().next();
        claims.extend([row.column(2)].into_iter().chain(size).map(|path| (row.column(0), path)));
    }
    for row in UNIQUE_NAMES.rows() {
        let paths = [row.column(1)].into_iter().chain(row.column(2).split_whitespace());
        claims.extend(paths.map(|path| (row.column(0), path)));
    }
    claims.extend(
        GUARDS.rows().iter().chain(IN_PLACE.rows()).map(|row| (row.column(0), row.column(1))),
    );
    claims
}

fn has_path(block: &Value, path: &str) -> bool {
    match path.split_once('.') {
        Some((name, rest)) => has_path(&block["block_types"][name]["block"], rest),
        None => !block["attributes"][path].is_null() || !block["block_types"][path].is_null(),
    }
}

#[test]
fn every_line_has_its_columns() {
    let is_name = |text: &str| !text.is_empty() && !text.contains(' ');
    claims()
        .into_iter()
        .for_each(|(pattern, path)| assert!(is_name(pattern) && is_name(path), "{pattern}"));
}

#[test]
#[ignore = "needs PROVIDER_SCHEMAS, the output of `tofu providers schema -json`"]
fn the_tables_name_real_types_and_attributes() {
    let text = std::fs::read(std::env::var("PROVIDER_SCHEMAS").unwrap()).unwrap();
    let schemas: Value = serde_json::from_slice(&text).unwrap();
    let providers = schemas["provider_schemas"].as_object().unwrap().values();
    let types: Vec<_> =
        providers.flat_map(|provider| provider["resource_schemas"].as_object().unwrap()).collect();
    // The tables cover two generations of Juju's schema, which no one version has.
    let mut wrong = claims();
    wrong.retain(|(pattern, path)| {
        !pattern.starts_with("juju_")
            && !types
                .iter()
                .any(|(name, schema)| covers(pattern, name) && has_path(&schema["block"], path))
    });
    assert_eq!(wrong, []);
}
