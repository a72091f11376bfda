//! Reads a table: columns between bars, and a reference after ` # `.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::wildcard;

pub struct TableRow {
    columns: Vec<&'static str>,
    /// Where the fact was checked, after one of these prefixes:
    ///
    /// - a provider's name, as `aws:`: a file, issue or pull request in its repository. `r/NAME` and
    ///   `guides/NAME` are under `website/docs/`.
    /// - `OWNER/REPO:`: the same in another GitHub repository.
    /// - `botocore:`, `pulumi-aws:`, `azure-mgmt-*:`: that PyPI package.
    /// - `google-api:`: a discovery document in `google-api-python-client`.
    /// - `azure-docs:`, `kubernetes-docs:`: an article in MicrosoftDocs/azure-docs or kubernetes/website.
    /// - `web:`: a URL.
    ///
    /// Issues were read in excerpts.
    pub reference: &'static str,
}

impl TableRow {
    /// Empty where the line ends before this column.
    pub fn column(&self, position: usize) -> &'static str {
        self.columns.get(position).copied().unwrap_or_default()
    }
}

pub fn rows(text: &'static str) -> impl Iterator<Item = TableRow> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (fact, reference) = line.split_once(" # ").unwrap_or((line, ""));
        TableRow { columns: fact.split('|').map(str::trim).collect(), reference }
    })
}

/// One line of a table, whose first column is the type that it is about.
pub trait FromRow: Sized {
    fn read(row: &TableRow) -> Self;
}

pub struct Table<T> {
    text: &'static str,
    facts: OnceLock<Vec<(&'static str, T)>>,
    lookup: OnceLock<Lookup>,
}

/// The positions of the facts, so that a large plan does not try each line for each instance.
#[derive(Default)]
struct Lookup {
    by_type: FxHashMap<&'static str, Vec<usize>>,
    with_wildcard: Vec<usize>,
}

impl<T: FromRow> Table<T> {
    pub(super) const fn new(text: &'static str) -> Self {
        Self { text, facts: OnceLock::new(), lookup: OnceLock::new() }
    }

    /// Each fact, with the pattern of its type.
    pub fn all(&self) -> &[(&'static str, T)] {
        self.facts.get_or_init(|| self.rows().map(|row| (row.column(0), T::read(&row))).collect())
    }

    pub fn rows(&self) -> impl Iterator<Item = TableRow> + use<T> {
        rows(self.text)
    }

    pub fn of_type<'t>(&'t self, resource_type: &str) -> impl Iterator<Item = &'t T> {
        let (facts, Lookup { by_type, with_wildcard }) = (self.all(), self.lookup());
        let named = |name: Option<&str>| name.and_then(|it| by_type.get(it)).into_iter().flatten();
        let matching = with_wildcard.iter().filter(move |&&at| covers(facts[at].0, resource_type));
        let exact = named(Some(resource_type)).merge(named(unversioned(resource_type)));
        exact.merge(matching).map(|&at| &facts[at].1)
    }

    fn lookup(&self) -> &Lookup {
        self.lookup.get_or_init(|| {
            let mut lookup = Lookup::default();
            for (at, (pattern, _)) in self.all().iter().enumerate() {
                match pattern.contains('*') {
                    true => lookup.with_wildcard.push(at),
                    false => lookup.by_type.entry(pattern).or_default().push(at),
                }
            }
            lookup
        })
    }

    pub fn first(&self, resource_type: &str) -> Option<&T> {
        self.of_type(resource_type).next()
    }
}

/// A `*` stands for any text, and a Kubernetes type also for its `_v1`.
pub fn covers(pattern: &str, resource_type: &str) -> bool {
    wildcard::matches(pattern, resource_type) || unversioned(resource_type) == Some(pattern)
}

fn unversioned(resource_type: &str) -> Option<&str> {
    resource_type.strip_suffix("_v1")
}
