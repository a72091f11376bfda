//! What whyplan knows about providers: tables of one fact per line, described at their tops.

use std::sync::LazyLock;

use crate::plan::Value;

/// The columns of one line.
pub struct Row(Vec<&'static str>);

pub struct Table(LazyLock<Vec<Row>>);

pub static ATTACHMENTS: Table = Table(LazyLock::new(|| rows(include_str!("attachments.txt"))));
pub static GUARDS: Table = Table(LazyLock::new(|| rows(include_str!("guards.txt"))));
pub static HOLDS_DATA: Table = Table(LazyLock::new(|| rows(include_str!("holds_data.txt"))));
pub static IN_PLACE: Table = Table(LazyLock::new(|| rows(include_str!("in_place.txt"))));
pub static UNIQUE_NAMES: Table = Table(LazyLock::new(|| rows(include_str!("unique_names.txt"))));

/// The attributes within which any name holds.
pub const SCOPES: [&str; 7] = [
    "model",
    "model_uuid",
    "region",
    "project",
    "resource_group_name",
    "namespace",
    "metadata.namespace",
];

fn rows(text: &'static str) -> Vec<Row> {
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| Row(line.split('|').map(str::trim).collect())).collect()
}

impl Row {
    /// Empty where the line ends before this column.
    pub fn column(&self, position: usize) -> &'static str {
        self.0.get(position).copied().unwrap_or_default()
    }
}

impl Table {
    pub fn rows(&'static self) -> &'static [Row] {
        &self.0
    }

    /// The rows whose first column covers a resource type.
    pub fn of_type(&'static self, resource_type: &str) -> impl Iterator<Item = &'static Row> {
        self.rows().iter().filter(move |row| covers(row.column(0), resource_type))
    }
}

/// A `*` stands for any text, and a Kubernetes type also for its `_v1`.
pub fn covers(pattern: &str, resource_type: &str) -> bool {
    match resource_type.strip_prefix(pattern) {
        Some(rest) => rest.is_empty() || rest == "_v1",

        None => pattern.split_once('*').is_some_and(|(start, end)| {
            resource_type.starts_with(start) && resource_type.ends_with(end)
        }),
    }
}

/// The values at a dotted path, through every element of the lists on the way.
pub fn values_at<'a>(object: &'a Value, path: &str) -> Vec<&'a Value> {
    path.split('.').fold(vec![object], |values, name| {
        let members = values.into_iter().map(|value| value.attribute(name));
        members
            .flat_map(|member| member.as_list().unwrap_or(std::slice::from_ref(member)))
            .collect()
    })
}

/// The first value at a dotted path, or null.
pub fn value_at<'a>(object: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(object, |value, name| {
        let member = value.attribute(name);
        member.as_list().map_or(member, |items| items.first().unwrap_or(&Value::Null))
    })
}

/// The text at a dotted path, unless it is empty or not known.
pub fn text_at<'a>(object: &'a Value, path: &str) -> Option<&'a str> {
    value_at(object, path).scalar_text().filter(|text| !text.is_empty())
}

/// Whether two objects are known to lie in different regions, models or the like, or differ in `further`.
pub fn lie_apart(one: &Value, other: &Value, further: &str) -> bool {
    SCOPES.into_iter().chain(further.split_whitespace()).any(|scope| {
        text_at(one, scope)
            .zip(text_at(other, scope))
            .is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b))
    })
}

/// Whether a type exists only in the state, with no platform behind it.
pub fn is_logical(resource_type: &str) -> bool {
    ["terraform_data", "null_", "random_", "time_", "tls_"]
        .iter()
        .any(|start| resource_type.starts_with(start))
}
