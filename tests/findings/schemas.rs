//! Checks the provider tables: their form, and against real schemas. See docs/providers.md.
//! The ignored tests pass with aws 6.46.0, azurerm 4.74.0, google 7.33.0, kubernetes 3.1.0 and helm 3.1.2.

use serde_json::Value;
use whyplan::provider::*;

/// Parts of the names of arguments that only a holder of data needs.
const SIGNS_OF_DATA: [&str; 7] = [
    "force_destroy",
    "force_delete",
    "deletion_protection",
    "delete_protection",
    "final_backup",
    "snapshot",
    "retention",
];

fn without_data() -> Vec<TableRow> {
    rows(include_str!("../../src/provider/tables/no_data.txt")).collect()
}

/// Each type pattern with an attribute path that it must have.
fn claims() -> Vec<(&'static str, &'static str)> {
    let mut claims = Vec::new();
    let mut claim = |pattern, paths: Vec<&'static str>| {
        claims.extend(paths.into_iter().map(|path| (pattern, path)));
    };
    let words = |text: &'static str| text.split_whitespace().collect::<Vec<_>>();
    for (pattern, it) in ATTACHMENTS.all() {
        claim(*pattern, vec![it.attribute]);
        let slots = it.parent_value.split('{').skip(1).map(|slot| slot.split_once('}').unwrap().0);
        let is_pattern = it.parent_value.contains('{');
        claim(it.parent_type, if is_pattern { slots.collect() } else { vec![it.parent_value] });
        if let Fate::Blocks(Some(unless)) = it.fate {
            claim(it.parent_type, unless.each().map(|(path, ..)| path).collect());
        }
    }
    for (pattern, it) in HOLDS_DATA.all() {
        claim(pattern, [it.name].into_iter().chain(it.size.map(|(path, _)| path)).collect());
    }
    for (pattern, it) in UNIQUE_NAMES.all() {
        claim(pattern, [vec![it.attribute], words(it.within.unwrap_or_default())].concat());
    }
    for (pattern, it) in GUARDS.all() {
        claim(pattern, it.conditions.each().map(|(path, ..)| path).take(1).collect());
    }
    RANGES
        .all()
        .iter()
        .for_each(|(at, it)| claim(at, [vec![it.attribute], words(it.network)].concat()));
    SERVES.all().iter().for_each(|(pattern, it)| {
        let idle = it.idle.iter().flat_map(|idle| idle.each()).map(|(path, ..)| path);
        claim(pattern, idle.chain(words(it.network)).collect())
    });
    IN_PLACE.all().iter().for_each(|(pattern, it)| claim(pattern, vec![it.attribute]));
    TRAPS.all().iter().for_each(|(pattern, it)| claim(pattern, vec![it.attribute]));
    GENERATED.all().iter().for_each(|(pattern, _)| claim(pattern, vec!["id"]));
    claims
}

fn has_path(block: &Value, path: &str) -> bool {
    match path.split_once('.') {
        // An attribute may hold objects too.
        Some((name, rest)) => {
            has_path(&block["block_types"][name]["block"], rest)
                || block["attributes"][name].to_string().contains(&format!("\"{rest}\""))
        }
        None => !block["attributes"][path].is_null() || !block["block_types"][path].is_null(),
    }
}

#[test]
fn every_line_has_its_columns() {
    let is_name = |text: &str| !text.is_empty() && !text.contains(' ');
    for (pattern, path) in claims() {
        assert!(is_name(pattern) && is_name(path), "{pattern}");
    }
    assert!(without_data().iter().all(|row| HOLDS_DATA.first(row.column(0)).is_none()));
}

#[test]
fn every_line_has_a_reference() {
    let tables = [
        ATTACHMENTS.rows().collect::<Vec<_>>(),
        GENERATED.rows().collect(),
        GUARDS.rows().collect(),
        HOLDS_DATA.rows().collect(),
        IN_PLACE.rows().collect(),
        RANGES.rows().collect(),
        SERVES.rows().collect(),
        TRAPS.rows().collect(),
        UNIQUE_NAMES.rows().collect(),
    ];
    for row in tables.iter().flatten() {
        assert!(row.reference.contains(':'), "{}", row.column(0));
    }
}

#[test]
fn a_name_that_stays_taken_is_in_the_table_of_names() {
    for (pattern, _) in GUARDS.all().iter().filter(|(_, it)| it.effect == GuardEffect::HoldsName) {
        assert!(UNIQUE_NAMES.first(pattern).is_some(), "{pattern}");
    }
}

fn schemas() -> Vec<(String, Value)> {
    let text = std::fs::read(std::env::var("PROVIDER_SCHEMAS").unwrap()).unwrap();
    let schemas: Value = serde_json::from_slice(&text).unwrap();
    let providers = schemas["provider_schemas"].as_object().unwrap().values();
    let types = providers.flat_map(|provider| provider["resource_schemas"].as_object().unwrap());
    types.map(|(name, schema)| (name.clone(), schema["block"].clone())).collect()
}

#[test]
#[ignore = "needs PROVIDER_SCHEMAS, the output of `tofu providers schema -json`"]
fn the_tables_name_real_types_and_attributes() {
    let types = schemas();
    let provider = |name: &str| name.split('_').next().map(str::to_owned);
    let mut wrong = claims();
    wrong.retain(|(pattern, path)| {
        types.iter().any(|(name, _)| provider(name) == provider(pattern))
            && !types.iter().any(|(name, block)| covers(pattern, name) && has_path(block, path))
    });
    assert_eq!(wrong, []);
}

#[test]
#[ignore = "needs PROVIDER_SCHEMAS, the output of `tofu providers schema -json`"]
fn every_type_that_looks_as_if_it_holds_data_is_in_a_table() {
    let without_data = without_data();
    let mut types = schemas();
    types.retain(|(name, block)| {
        let members =
            ["attributes", "block_types"].into_iter().filter_map(|it| block[it].as_object());
        let mut names = members.flat_map(|members| members.keys());
        ["aws_", "azurerm_", "google_"].iter().any(|start| name.starts_with(start))
            && names.any(|name| SIGNS_OF_DATA.iter().any(|sign| name.contains(sign)))
    });
    assert!(types.len() > 100, "the schemas lack AWS, Azure or Google");
    let is_listed = |name: &str| {
        HOLDS_DATA.first(name).is_some()
            || without_data.iter().any(|row| covers(row.column(0), name))
    };
    let unlisted: Vec<_> =
        types.iter().map(|(name, _)| name).filter(|name| !is_listed(name)).collect();
    assert_eq!(unlisted, [""; 0]);
}
