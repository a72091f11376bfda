//! A cause that is recognised, how sure that is, and what to do about it.

use crate::plan::{InstanceId, Path};
use crate::secret::Sentence;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sureness {
    /// An ordinary edit would look the same, and is as likely. The clause names both.
    Open,
    /// An ordinary edit could look the same.
    Perhaps,
    Probably,
    Certain,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Diagnosis {
    pub kind: &'static str,
    pub sureness: Sureness,
    /// What the plan itself shows. It goes on from "X is replaced", before any doubt.
    pub fact: &'static str,
    /// Goes on from there, and ends with the list of `details`.
    pub clause: &'static str,
    pub details: Vec<Sentence>,
    pub explanation: Option<Sentence>,
    pub remedy: Remedy,
    /// `ignore_changes` is a fair way out.
    pub may_ignore: bool,
    /// It is worth telling even beside an ordinary edit.
    pub stands_alone: bool,
    pub source: Option<InstanceId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Remedy {
    /// Advice that ends in giving the argument its old value.
    OldValue(&'static str),
    /// Advice that ends the change, and its code.
    Cure(Sentence, Option<String>),
    /// To apply the change of [`Diagnosis::source`] by itself.
    SourceFirst,
    /// Advice that promises nothing.
    Lead(Sentence),
}

impl Diagnosis {
    pub fn new(
        kind: &'static str,
        sureness: Sureness,
        clause: &'static str,
        remedy: Remedy,
    ) -> Self {
        let (details, explanation, source) = Default::default();
        Self {
            kind,
            sureness,
            fact: "",
            clause,
            details,
            explanation,
            remedy,
            may_ignore: true,
            stands_alone: false,
            source,
        }
    }

    pub fn explained(self, explanation: Sentence) -> Self {
        Self { explanation: Some(explanation), ..self }
    }
}

/// One cause, in one instance.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Occurrence {
    pub diagnosis: Diagnosis,
    pub paths: Vec<Path>,
    /// The forcing attributes that have no other cause.
    pub forcing: Vec<Path>,
}
