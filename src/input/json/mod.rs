//! Reads plan JSON, as `terraform show -json` and `tofu show -json` print it.

mod configuration;
mod decoder;
mod deserializer;
mod raw;
mod resources;
mod state;
#[cfg(test)]
mod tests;
mod tokens;
mod types;
mod values;
mod wire;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use crate::plan::parse_value;
pub use configuration::reference;
pub use deserializer::first_value;
pub use raw::{MAX_DEPTH, RawJson};
pub use resources::{action_reason, deferred, key};
pub use state::{StateObject, add_state};
pub use types::declared_type;
pub use wire::Document;

use itertools::Itertools;

use crate::plan::{Drift, FailedCheck, Output, Plan, Tool, Value};
use crate::prose::Draft;
use values::LazyValues;

impl Document<'_> {
    pub fn is_plan(&self) -> bool {
        self.resource_changes.is_some()
            || self.has_planned_values
            || self.format_version.is_some()
                && (self.configuration.is_some()
                    || self.output_changes.is_some()
                    || self.resource_drift.is_some())
    }

    /// Only Terraform writes `applyable` and `complete`, and has since 1.8. OpenTofu began at 1.6,
    /// and can use providers from Terraform's registry too.
    fn tool(&self) -> Option<Tool> {
        let providers = self.configuration.iter().filter_map(|one| one.provider_config.as_ref());
        let names = providers.flatten().filter_map(|(_, provider)| provider.full_name.as_deref());
        let uses = |registry| names.clone().any(|name| name.starts_with(registry));
        let version = self.terraform_version.as_deref().map(minor_version);
        if self.applyable.is_some() || self.complete.is_some() {
            Some(Tool::Terraform)
        } else if uses("registry.opentofu.org/") {
            Some(Tool::OpenTofu)
        } else if version? < (1, 6) || version? < (1, 8) && uses("registry.terraform.io/") {
            Some(Tool::Terraform)
        } else {
            (version? >= (1, 8) && !uses("registry.terraform.io/")).then_some(Tool::OpenTofu)
        }
    }

    pub fn into_plan(self) -> Plan {
        let (tool, values) = (self.tool(), LazyValues::default());
        let mut notices = Vec::new();
        let mut configuration =
            self.configuration.and_then(|it| configuration::root(it, &mut notices));
        let is_sensitive = |name: &str| {
            configuration
                .as_ref()
                .and_then(|root| root.variables.get(name))
                .is_some_and(|declared| declared.sensitive)
        };
        let variables: BTreeMap<_, _> = self
            .variables
            .into_iter()
            .flatten()
            .map(|(name, given)| {
                let value = given.attribute("value").clone();
                let value =
                    if is_sensitive(&name) { Value::Sensitive(value.into()) } else { value };
                (name, value)
            })
            .collect();
        let deferred = self.deferred_changes.unwrap_or_default();
        let incomplete = self.complete == Some(false) || !deferred.is_empty();
        let instances = resources::instances(
            self.resource_changes.unwrap_or_default(),
            deferred,
            self.prior_state,
            &values,
        );
        if let Some(root) = &mut configuration {
            configuration::restore_repetition(root, &instances);
        }
        if !self.unfamiliar.is_empty() {
            let names = self.unfamiliar.iter().map(|name| Draft::default().code(name));
            notices.push(
                Draft::new("The plan has fields that whyplan does not know: ")
                    .list(names, "and")
                    .words("."),
            );
        }
        Plan {
            creation_fires_triggers: self
                .terraform_version
                .as_deref()
                .map(|version| is_opentofu_since_1_12(version, self.complete)),
            tool,
            tool_version: self.terraform_version,
            timestamp: self.timestamp,
            errored: self.errored == Some(true),
            incomplete,
            instances,
            drift: self
                .resource_drift
                .into_iter()
                .flatten()
                .map(|entry| {
                    let instance = resources::instance(entry, &values);
                    Drift { address: instance.address, change: instance.change }
                })
                .collect(),
            outputs: self
                .output_changes
                .into_iter()
                .flatten()
                .map(|(name, change)| Output { name, change: resources::change(&change, &values) })
                .collect(),
            variables,
            failed_checks: self.checks.iter().flat_map(failed_checks).collect(),
            checked: self.checks.iter().filter_map(checked_block).collect(),
            invocations: self
                .action_invocations
                .iter()
                .filter_map(invoked_action)
                .sorted()
                .collect(),
            configuration: configuration.map(Rc::new),
            notices,
            ..Plan::default()
        }
    }
}

/// No field names the tool, but only Terraform writes `complete`, and has since 1.8.
fn is_opentofu_since_1_12(version: &str, complete: Option<bool>) -> bool {
    complete.is_none() && minor_version(version) >= (1, 12)
}

pub fn minor_version(version: &str) -> (u32, u32) {
    let mut numbers = version.split('.').map(|number| number.parse().unwrap_or(0));
    (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0))
}

/// Terraform 1.2 lists results flat, and later versions by instance.
fn checked_block(check: &Value) -> Option<String> {
    check.attribute("address").attribute("to_display").as_str().map(String::from)
}

fn failed_checks(check: &Value) -> Vec<FailedCheck> {
    let results = check.attribute("instances").as_list().unwrap_or(std::slice::from_ref(check));
    let failed = |result: &&Value| {
        matches!(result.attribute("status").as_str(), Some("fail" | "error"))
            || *result.attribute("result") == Value::Bool(false)
                && *result.attribute("unknown") != Value::Bool(true)
    };
    results
        .iter()
        .filter(failed)
        .map(|result| {
            let address = result.attribute("address");
            let problems = result.attribute("problems").as_list().unwrap_or_default();
            let messages = problems
                .iter()
                .map(|problem| problem.attribute("message"))
                .chain([result.attribute("error_message")]);
            FailedCheck {
                address: address
                    .as_str()
                    .or(address.attribute("to_display").as_str())
                    .unwrap_or_default()
                    .into(),
                messages: messages.filter_map(Value::as_str).map(String::from).collect(),
            }
        })
        .collect()
}

fn invoked_action(invocation: &Value) -> Option<String> {
    invocation.attribute("address").as_str().map(String::from)
}
