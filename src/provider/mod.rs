//! What whyplan knows of resource types. Each file in `tables/` has one fact a line, with its
//! reference, and describes its columns at its top. Nothing here knows a plan.

mod facts;
mod table;
mod values;

pub use facts::*;
pub use table::{FromRow, Table, TableRow, covers, rows};
pub use values::{Conditions, SCOPES, fill, lie_apart, text_at, value_at, values_at};

/// Whether a type exists only in the state, with no platform behind it.
pub fn is_logical(resource_type: &str) -> bool {
    ["terraform_data", "null_", "random_", "time_", "tls_"]
        .iter()
        .any(|start| resource_type.starts_with(start))
}

/// Where an object of this type may have the name that people know it by, the best first.
pub fn naming_attributes(resource_type: &str) -> impl Iterator<Item = &'static str> {
    let unique = UNIQUE_NAMES.first(resource_type).map(|it| it.attribute);
    let held = HOLDS_DATA.first(resource_type).map(|it| it.name).filter(|it| !it.is_empty());
    let usual = ["tags.Name", "display_name", "name", "metadata.name"];
    // An id is worth showing only for what must be backed up, and only if nothing is better.
    held.filter(|&it| it != "id").into_iter().chain(unique).chain(usual).chain(held)
}

/// Whether an argument's only purpose is to replace its resource when it changes.
pub fn is_trigger_argument(name: &str) -> bool {
    matches!(name, "triggers" | "triggers_replace" | "keepers")
}
