//! What the schemas of common providers mark as sensitive. `tabulate-schemas.mjs` writes the table.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{Address, Mode};
use crate::provider::rows;

/// Some schema marks these too, but they say which object it is.
const LABELS: [&str; 2] = ["id", "name"];

#[derive(Default)]
struct Table {
    /// As `hashicorp/aws`.
    providers: FxHashSet<&'static str>,
    /// By whether it is a data source, and its type.
    paths: FxHashMap<(bool, &'static str), &'static str>,
    /// The last name of each path.
    names: FxHashSet<&'static str>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    for row in rows(include_str!("schemas.txt")) {
        let (subject, paths) = (row.column(0), row.column(1));
        if subject.contains('/') {
            table.providers.insert(subject);
            continue;
        }
        let kind = subject.strip_prefix("data.").map_or((false, subject), |kind| (true, kind));
        table.paths.insert(kind, paths);
        let names = paths.split(' ').filter_map(|path| path.rsplit('.').next());
        table.names.extend(names.filter(|name| !LABELS.contains(name)));
    }
    table
});

/// The marked paths of an instance's type, between spaces.
pub fn marked_in(address: &Address) -> &'static str {
    let paths: &FxHashMap<(bool, &str), &'static str> = &TABLE.paths;
    paths.get(&(address.mode == Mode::Data, address.resource_type())).copied().unwrap_or_default()
}

pub fn is_marked_somewhere(name: &str) -> bool {
    TABLE.names.contains(name)
}

/// In any registry, since a mirror has its own host.
pub fn is_listed(provider: &str) -> bool {
    source(provider).split_once('/').is_some_and(|(_, name)| TABLE.providers.contains(name))
}

/// Its schema marked nothing until versions that store the marks.
pub fn is_built_in(provider: &str) -> bool {
    source(provider) == "terraform.io/builtin/terraform"
}

fn source(provider: &str) -> &str {
    provider.split('"').nth(1).unwrap_or_default()
}
