//! The shape of plan JSON. Values stay unparsed text, borrowed from the input.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use compact_str::CompactString;
use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::configuration;
use super::raw::{DeepJson, RawJson};
use crate::plan::Value;

/// Reads an object's members with `$read`, which is false for a name that it does not know.
/// Serde's `flatten` would also collect such names, but buffers the whole document to do it.
macro_rules! deserialize_members {
    ($name:ident, $expecting:literal, |$target:ident, $key:ident, $map:ident| $read:expr) => {
        impl<'de: 'a, 'a> Deserialize<'de> for $name<'a> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Members;
                impl<'de> Visitor<'de> for Members {
                    type Value = $name<'de>;

                    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                        out.write_str($expecting)
                    }

                    fn visit_map<A: MapAccess<'de>>(
                        self,
                        mut $map: A,
                    ) -> Result<Self::Value, A::Error> {
                        let mut $target = $name::default();
                        while let Some(Name(name)) = $map.next_key()? {
                            let $key = &*name;
                            if !$read {
                                $map.next_value::<IgnoredAny>()?;
                                $target.unfamiliar.push(name.into());
                            }
                        }
                        Ok($target)
                    }
                }
                deserializer.deserialize_map(Members)
            }
        }
    };
}

#[derive(Deserialize)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

fn fill<'de, T: Deserialize<'de>, A: MapAccess<'de>>(
    field: &mut T,
    map: &mut A,
) -> Result<bool, A::Error> {
    *field = map.next_value()?;
    Ok(true)
}

fn skip<'de, A: MapAccess<'de>>(map: &mut A) -> Result<bool, A::Error> {
    fill(&mut IgnoredAny, map)
}

fn extend<'de, A: MapAccess<'de>>(list: &mut Vec<Value>, map: &mut A) -> Result<bool, A::Error> {
    list.extend_from_slice(map.next_value::<Value>()?.as_list().unwrap_or_default());
    Ok(true)
}

#[derive(Default)]
pub struct Document<'a> {
    pub format_version: Option<String>,
    /// Top-level names that no plan has, which tell what else the document may be.
    pub unfamiliar: Vec<String>,
    pub(super) terraform_version: Option<String>,
    pub(super) timestamp: Option<String>,
    pub(super) errored: Option<bool>,
    pub(super) applyable: Option<bool>,
    pub(super) complete: Option<bool>,
    pub(super) has_planned_values: bool,
    pub(super) variables: Option<BTreeMap<String, Value>>,
    pub(super) resource_changes: Option<Vec<ResourceChange<'a>>>,
    pub(super) resource_drift: Option<Vec<ResourceChange<'a>>>,
    pub(super) deferred_changes: Option<Vec<DeferredChange<'a>>>,
    pub(super) output_changes: Option<BTreeMap<String, Change<'a>>>,
    pub(super) prior_state: Option<State<'a>>,
    pub(super) configuration: Option<configuration::Configuration<'a>>,
    pub(super) checks: Vec<Value>,
    pub(super) action_invocations: Vec<Value>,
}

deserialize_members!(Document, "a plan", |plan, key, map| match key {
    "format_version" => fill(&mut plan.format_version, &mut map)?,
    "terraform_version" => fill(&mut plan.terraform_version, &mut map)?,
    "timestamp" => fill(&mut plan.timestamp, &mut map)?,
    "errored" => fill(&mut plan.errored, &mut map)?,
    "applyable" => fill(&mut plan.applyable, &mut map)?,
    "complete" => fill(&mut plan.complete, &mut map)?,
    "variables" => fill(&mut plan.variables, &mut map)?,
    "resource_changes" => fill(&mut plan.resource_changes, &mut map)?,
    "resource_drift" => fill(&mut plan.resource_drift, &mut map)?,
    "deferred_changes" => fill(&mut plan.deferred_changes, &mut map)?,
    "output_changes" => fill(&mut plan.output_changes, &mut map)?,
    "prior_state" => fill(&mut plan.prior_state, &mut map)?,
    "configuration" => fill(&mut plan.configuration, &mut map)?,
    "checks" | "condition_results" => extend(&mut plan.checks, &mut map)?,
    "action_invocations" => extend(&mut plan.action_invocations, &mut map)?,
    "planned_values" => {
        plan.has_planned_values = true;
        skip(&mut map)?
    }
    "relevant_attributes" | "deferred_action_invocations" => skip(&mut map)?,
    _ => false,
});

#[derive(Default)]
pub struct ResourceChange<'a> {
    pub address: CompactString,
    pub previous_address: Option<String>,
    pub deposed: Option<String>,
    pub action_reason: Option<CompactString>,
    pub change: Change<'a>,
    pub unfamiliar: Vec<String>,
}

deserialize_members!(ResourceChange, "a resource change", |entry, key, map| match key {
    "address" => fill(&mut entry.address, &mut map)?,
    "previous_address" => fill(&mut entry.previous_address, &mut map)?,
    "deposed" => fill(&mut entry.deposed, &mut map)?,
    "action_reason" => fill(&mut entry.action_reason, &mut map)?,
    "change" => fill(&mut entry.change, &mut map)?,
    "module_address" | "mode" | "type" | "name" | "index" | "index_unknown" | "provider_name" =>
        skip(&mut map)?,
    _ => false,
});

#[derive(Default)]
pub struct Change<'a> {
    pub actions: Option<Vec<CompactString>>,
    pub before: Option<RawJson<'a>>,
    pub after: Option<RawJson<'a>>,
    pub after_unknown: Option<RawJson<'a>>,
    pub before_sensitive: Option<RawJson<'a>>,
    pub after_sensitive: Option<RawJson<'a>>,
    pub replace_paths: Value,
    pub importing: Value,
    pub unfamiliar: Vec<String>,
}

deserialize_members!(Change, "a change", |change, key, map| match key {
    "actions" => fill(&mut change.actions, &mut map)?,
    "before" => fill(&mut change.before, &mut map)?,
    "after" => fill(&mut change.after, &mut map)?,
    "after_unknown" => fill(&mut change.after_unknown, &mut map)?,
    "before_sensitive" => fill(&mut change.before_sensitive, &mut map)?,
    "after_sensitive" => fill(&mut change.after_sensitive, &mut map)?,
    "replace_paths" => fill(&mut change.replace_paths, &mut map)?,
    "importing" => fill(&mut change.importing, &mut map)?,
    "generated_config" | "before_identity" | "after_identity" => skip(&mut map)?,
    _ => false,
});

#[derive(Deserialize)]
pub struct DeferredChange<'a> {
    pub reason: Option<String>,
    #[serde(borrow)]
    pub resource_change: ResourceChange<'a>,
}

#[derive(Deserialize)]
pub struct State<'a> {
    #[serde(borrow)]
    pub values: Option<StateValues<'a>>,
}

#[derive(Deserialize)]
pub struct StateValues<'a> {
    #[serde(borrow)]
    pub root_module: Option<StateModule<'a>>,
}

#[derive(Deserialize)]
pub struct StateModule<'a> {
    pub address: Option<String>,
    #[serde(borrow)]
    pub resources: Option<Vec<StateResource<'a>>>,
    #[serde(borrow)]
    pub child_modules: Option<Vec<StateModule<'a>>>,
}

#[derive(Deserialize)]
pub struct StateResource<'a> {
    #[serde(default)]
    pub address: CompactString,
    #[serde(default)]
    pub index: Value,
    pub deposed_key: Option<String>,
    pub tainted: Option<bool>,
    #[serde(borrow)]
    pub depends_on: Option<DeepJson<'a>>,
    #[serde(borrow)]
    pub values: Option<RawJson<'a>>,
    #[serde(borrow)]
    pub sensitive_values: Option<RawJson<'a>>,
}
