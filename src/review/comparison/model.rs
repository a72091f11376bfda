//! A comparison as plain data.

use itertools::Itertools;
use macro_rules_attribute::apply;

use crate::secret::{Sentence, Shown};
use crate::showable;

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// Positions in `Review::plans`.
    pub earlier: usize,
    pub later: usize,
    /// No timestamp, log or user says which came first.
    pub order_is_guess: bool,
    /// "10 replacements new, 6 unchanged; 9 findings gone".
    pub verdict: Shown,
    /// What it rests on, and what it cannot show.
    pub notes: Vec<Sentence>,
    pub replacements: Vec<Compared>,
    /// Without those that were replacements, which are told there.
    pub deletions: Vec<Compared>,
    /// One entry per instance that a finding concerns.
    pub findings: Vec<Compared>,
}

#[apply(showable!)]
#[derive(Clone, Debug, PartialEq)]
pub struct Compared {
    pub status: Status,
    pub address: Shown,
    /// Of a finding: its `kind` and `label`.
    pub kind: Option<(Shown, Shown)>,
}

/// Bad news first.
#[apply(showable!)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    New,
    Destroyed,
    Replaced,
    /// The later plan is not whole, or shows too little.
    Unknown,
    /// The object is no longer in the state, as after an apply.
    Missing,
    /// The later plan is whole, and keeps the object.
    Gone,
    Unchanged,
}

impl Status {
    /// What follows a count.
    pub fn words(self) -> &'static str {
        match self {
            Status::New => "new",
            Status::Destroyed => "now destroyed",
            Status::Replaced => "now replaced",
            Status::Unknown => "not planned, so unknown",
            Status::Missing => "no longer in the state",
            Status::Gone => "gone",
            Status::Unchanged => "unchanged",
        }
    }
}

impl Comparison {
    /// Each list with its noun.
    pub fn lists(&self) -> [(&[Compared], &'static str); 3] {
        [
            (&self.replacements, "replacement"),
            (&self.deletions, "deletion"),
            (&self.findings, "finding"),
        ]
    }

    /// The entries of one status and one list at a time, with its noun. Bad news comes first.
    pub fn groups(&self) -> Vec<(&[Compared], &'static str)> {
        let groups = self.lists().into_iter().flat_map(|(entries, noun)| {
            entries.chunk_by(|a, b| a.status == b.status).map(move |group| (group, noun))
        });
        groups.sorted_by_key(|(group, _)| group[0].status).collect()
    }
}
