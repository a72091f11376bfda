//! A plan, and all that it says beside its instances.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{
    Action, Address, Change, Instance, Request, RunMode, TerragruntUnit, Value, config, revision,
};
use crate::prose::Draft;

/// Fullest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Every instance with all its values.
    #[default]
    Full,
    /// Changed instances, without most of their unchanged values.
    ChangesOnly,
    /// Actions and reasons, without values.
    ActionsOnly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Terraform,
    OpenTofu,
}

/// A plan's batch and number, which stay the same for as long as it is open.
pub type Serial = (usize, usize);

#[derive(Debug)]
pub struct Form {
    pub serial: Serial,
    pub file: String,
    pub detail: Detail,
}

/// The numbers of the "Plan:" line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub add: usize,
    pub change: usize,
    pub destroy: usize,
}

#[derive(Debug, Default)]
pub struct Plan {
    /// The file or Terragrunt unit that it came from.
    pub name: String,
    /// The path of the file that holds it.
    pub file: String,
    /// How many times files had been given before that one.
    pub batch: usize,
    /// Its place among the plans of that batch.
    pub number: usize,
    /// The lesser forms of the same run, which were joined to it.
    pub other_forms: Vec<Form>,
    /// The Terragrunt unit or Atlantis project, as the log names it.
    pub unit: Option<String>,
    /// It ran beside the other plans of its log, so it is of another unit, although none is named.
    pub is_parallel: bool,
    /// The path of its saved plan, if that was given.
    pub saved_as: Option<String>,
    pub terragrunt: Option<TerragruntUnit>,
    /// What only the saved plan says.
    pub request: Request,
    pub detail: Detail,
    /// `None` if the input does not say what made the plan.
    pub tool: Option<Tool>,
    pub tool_version: Option<String>,
    /// True from OpenTofu 1.12. `None` if the input does not say what made the plan.
    pub creation_fires_triggers: Option<bool>,
    pub timestamp: Option<String>,
    /// Includes unchanged instances, and data sources read while planning, where the input has them.
    pub instances: Vec<Instance>,
    pub drift: Vec<Drift>,
    pub outputs: Vec<Output>,
    /// The values of the root module's variables.
    pub variables: BTreeMap<String, Value>,
    pub failed_checks: Vec<FailedCheck>,
    /// The blocks that have conditions, by their addresses without keys.
    pub checked: BTreeSet<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// What an apply log below the plan reports, in order.
    pub apply_log: Vec<ApplyEvent>,
    /// Planning failed, so the changes are not all there and cannot be applied.
    pub errored: bool,
    /// Terraform left changes for a later plan: `-target`, or deferrals.
    pub incomplete: bool,
    /// The input may lack changes that the plan has: a fragment, or a paste with gaps.
    pub excerpt: bool,
    /// The plan's own summary, where the input has one.
    pub stated: Option<Tally>,
    /// The addresses of the actions that applying it invokes.
    pub invocations: Vec<String>,
    /// The configuration as the plan records it.
    pub configuration: Option<Rc<config::Module>>,
    /// The configuration as its source files have it, with `configuration` filling any gaps.
    pub sources: Option<Rc<config::Module>>,
    /// Sources that may be of another version. They prove nothing, but still tell what is secret.
    pub unfit_sources: Option<Rc<config::Module>>,
    /// The other files that were given with `sources`.
    pub files: config::Files,
    /// How `sources` differ from their base, if a base or a diff was given.
    pub revision: Option<revision::Revision>,
    /// What the reader wants the user to know about this input.
    pub notices: Vec<Draft>,
    /// Where `sources` could not be used.
    pub source_notices: Vec<Draft>,
}

impl Plan {
    /// The fullest account of the configuration that we have.
    pub fn config(&self) -> Option<&config::Module> {
        self.sources.as_deref().or(self.configuration.as_deref())
    }

    pub fn serial(&self) -> Serial {
        (self.batch, self.number)
    }

    /// Its own, and those of its other forms.
    pub fn serials(&self) -> impl Iterator<Item = Serial> {
        self.other_forms.iter().map(|form| form.serial).chain([self.serial()])
    }

    /// The sources that may tell what is secret, even if they tell nothing else.
    pub fn any_sources(&self) -> Option<&Rc<config::Module>> {
        self.sources.as_ref().or(self.unfit_sources.as_ref())
    }

    /// Whether it has every value, and not only those that change.
    pub fn is_detailed(&self) -> bool {
        self.detail == Detail::Full
    }

    /// Whether it says what happens to every resource of its stack.
    pub fn is_whole(&self) -> bool {
        !(self.excerpt || self.errored || self.incomplete)
            && self.request.mode.plans_resources()
            && self.instances.iter().all(|one| !one.unplanned)
    }

    /// Whether it says what the configuration does to every object, unlike a plan to destroy them.
    pub fn shows_all(&self) -> bool {
        self.is_whole() && self.request.mode == RunMode::Normal
    }

    /// Whether an instance that is not listed does not exist. Text lists the unchanged ones only
    /// in its refresh lines.
    pub fn lists_unchanged(&self) -> bool {
        let is_refreshed = |one: &Instance| {
            *one.action() == Action::NoOp
                && !one.before().is_null()
                && one.moved_from.is_none()
                && one.importing.is_none()
        };
        self.is_detailed() || !self.excerpt && self.instances.iter().any(is_refreshed)
    }

    /// Whether both come from one file, which has them in the order in which they were made.
    pub fn is_logged_with(&self, other: &Plan) -> bool {
        (&self.file, self.batch) == (&other.file, other.batch)
    }

    /// The constant arguments of each of the root module's blocks for a provider.
    pub fn provider_settings(&self, name: &str) -> impl Iterator<Item = Value> {
        self.sources.iter().chain(&self.configuration).flat_map(move |root| {
            let own = root.providers.iter().filter(move |(provider, _)| provider == name);
            own.map(|&(_, position)| config::constants(&root.settings[position]))
        })
    }
}

/// A difference between the last run's state and what the refresh found.
#[derive(Debug)]
pub struct Drift {
    pub address: Address,
    pub change: Change,
}

#[derive(Debug)]
pub struct Output {
    pub name: String,
    pub change: Change,
}

#[derive(Debug)]
pub struct FailedCheck {
    pub address: String,
    pub messages: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub is_error: bool,
    pub summary: String,
    pub detail: String,
    /// The instance that it is about.
    pub address: Option<String>,
    /// `file:line`.
    pub place: Option<String>,
    pub during_apply: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ApplyEvent {
    Destroyed(String),
    Creating(String),
    Created(String),
    Modified(String),
    /// "Apply complete!"
    Complete,
}
