//! Says what files have brought.

use serde::{Deserialize, Serialize};

use super::purpose::is_fragment;
use crate::input::base::Reference;
use crate::input::sources::is_source_path;
use crate::input::{Batch, Inputs};
use crate::plan::Plan;
use crate::prose::{Draft, counted};

/// What became of files that were given.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Arrival {
    /// They joined plans that were open, and did not take their place.
    pub has_joined: bool,
    /// The last plan that is new.
    pub new_plan: Option<usize>,
    pub words: Draft,
}

/// What a batch holds, noted before it joins the others.
pub struct Delivery {
    plans: Vec<String>,
    /// The names of the plans that were open already.
    copies: Vec<String>,
    sources: usize,
    other_files: usize,
    base: Option<&'static str>,
}

impl Delivery {
    pub fn of(batch: &Batch, copies: Vec<String>) -> Self {
        let shelf = &batch.shelf;
        let is_counted = |path: &str| is_source_path(path) && !path.ends_with("modules.json");
        Self {
            plans: batch.plans.iter().map(|plan| plan.name.clone()).collect(),
            copies,
            sources: shelf.sources.iter().filter(|file| is_counted(&file.path)).count(),
            other_files: shelf.surroundings.companions.len() + shelf.surroundings.units.len(),
            base: shelf.reference.as_ref().map(|(it, _)| base_name(it)),
        }
    }

    /// `inputs` has just taken it in.
    pub fn arrival(self, inputs: &Inputs) -> Arrival {
        let batch = inputs.last_batch();
        let is_new = |plan: &Plan| plan.serials().all(|(own, _)| own == batch);
        let new_plan = inputs.plans.iter().rposition(is_new);
        let plans = match (&self.plans[..], new_plan) {
            ([], _) => None,
            ([_], Some(position)) => Some(Draft::default().code(&inputs.plans[position].name)),
            ([name], None) => {
                Some(Draft::default().code(name).words(" as another form of the open plan"))
            }
            (all, _) => Some(Draft::new(counted(all.len(), "plan").to_string())),
        };
        let counts = [(self.sources, "source file"), (self.other_files, "other file")];
        let counts = counts.into_iter().filter(|(count, _)| *count > 0);
        let counts = counts.map(|(count, noun)| Draft::new(counted(count, noun).to_string()));
        let base = self.base.map(|name| Draft::new("a ").words(name));
        let brought: Vec<_> = plans.into_iter().chain(counts).chain(base).collect();
        let added =
            (!brought.is_empty()).then(|| Draft::new("Added ").list(brought, "and").words("."));
        let copies =
            self.copies.first().map(|it| Draft::default().code(it).words(" is open already."));
        let fragment = new_plan.filter(|&at| is_fragment(&inputs.plans[at]));
        let fragment =
            fragment.map(|_| Draft::new("It is not a whole plan, so the open one stays."));
        let users = (self.sources > 0 && self.plans.is_empty()).then(|| users(inputs)).flatten();
        let sentences = [added, copies, fragment, users].into_iter().flatten();
        let words = sentences.reduce(|all, next| all.words(" ").then(next));
        Arrival {
            has_joined: true,
            new_plan,
            words: words.unwrap_or_else(|| Draft::new("Nothing is added.")),
        }
    }
}

pub fn base_name(reference: &Reference) -> &'static str {
    if matches!(reference, Reference::Diff(_)) { "diff" } else { "base" }
}

/// Which plans the new sources explain, where that is not plain.
fn users(inputs: &Inputs) -> Option<Draft> {
    let users: Vec<_> = inputs.users_of_last_batch().collect();
    match users[..] {
        [] if inputs.plans[inputs.focus].sources.is_none() || inputs.has_refused_last_batch() => {
            Some(Draft::new("They do not fit this plan, so they are not used for it."))
        }
        [only] if inputs.plans.len() > 1 => {
            Some(Draft::new("They fit ").code(&only.name).words("."))
        }
        [_, _, ..] => Some(Draft::new(format!("They fit {}.", counted(users.len(), "plan")))),
        _ => None,
    }
}
