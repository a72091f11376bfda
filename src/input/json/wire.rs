//! The shape of plan JSON. Values stay unparsed text, borrowed from the input.

use std::borrow::Cow;
use std::rc::Rc;

use super::configuration;
use super::reader::{Reader, Result};
use super::values::value;
use crate::plan::{Value, config};

/// Reads an object into a `T`, member by member.
pub fn object<'a, T: Default>(
    reader: &mut Reader<'a>,
    mut read: impl FnMut(&mut T, &mut Reader<'a>, &str) -> Result<()>,
) -> Result<T> {
    let mut target = T::default();
    reader.members(&mut |reader, name| read(&mut target, reader, name))?;
    Ok(target)
}

/// Reads an object whose members are all of one kind.
fn named<'a, T>(
    reader: &mut Reader<'a>,
    mut read: impl FnMut(&mut Reader<'a>) -> Result<T>,
) -> Result<Vec<(String, T)>> {
    object(reader, |members: &mut Vec<_>, reader, name| {
        read(reader).map(|member| members.push((name.into(), member)))
    })
}

fn owned_string(reader: &mut Reader) -> Result<Option<String>> {
    Ok(reader.string()?.map(Cow::into_owned))
}

/// The text of a value, unless it is null.
fn raw<'a>(reader: &mut Reader<'a>) -> Result<Option<&'a str>> {
    Ok(Some(reader.raw()?).filter(|text| *text != "null"))
}

fn unfamiliar(names: &mut Vec<String>, name: &str, reader: &mut Reader) -> Result<()> {
    names.push(name.into());
    reader.skip()
}

#[derive(Default)]
pub struct Document<'a> {
    pub format_version: Option<String>,
    /// Top-level names that no plan has, which tell what else the document may be.
    pub unfamiliar: Vec<String>,
    pub(super) terraform_version: Option<String>,
    pub(super) timestamp: Option<String>,
    pub(super) errored: Option<bool>,
    pub(super) complete: Option<bool>,
    pub(super) has_planned_values: bool,
    pub(super) variables: Vec<(String, Value)>,
    pub(super) resource_changes: Option<Vec<ResourceChange<'a>>>,
    pub(super) resource_drift: Option<Vec<ResourceChange<'a>>>,
    pub(super) deferred_changes: Vec<DeferredChange<'a>>,
    pub(super) output_changes: Option<Vec<(String, Change<'a>)>>,
    pub(super) prior_state: Option<StateModule<'a>>,
    pub(super) configuration: Option<Rc<config::Module>>,
    pub(super) checks: Vec<Value>,
    pub(super) action_invocations: Vec<Value>,
}

impl<'a> Document<'a> {
    /// Reads one JSON object, which need not be a plan: see [`Document::is_plan`].
    pub fn read(reader: &mut Reader<'a>) -> Result<Self> {
        object(reader, |plan: &mut Self, reader, name| {
            match name {
                "format_version" => plan.format_version = owned_string(reader)?,
                "terraform_version" => plan.terraform_version = owned_string(reader)?,
                "timestamp" => plan.timestamp = owned_string(reader)?,
                "errored" => plan.errored = reader.flag()?,
                "complete" => plan.complete = reader.flag()?,
                "variables" => plan.variables = named(reader, value)?,
                "resource_changes" => plan.resource_changes = Some(reader.list(resource_change)?),
                "resource_drift" => plan.resource_drift = Some(reader.list(resource_change)?),
                "deferred_changes" => plan.deferred_changes = reader.list(deferred_change)?,
                "output_changes" => plan.output_changes = Some(named(reader, change)?),
                "prior_state" => plan.prior_state = state(reader)?,
                "configuration" => plan.configuration = configuration::read(reader)?,
                "checks" | "condition_results" => plan.checks.extend(elements(reader)?),
                "action_invocations" => plan.action_invocations = elements(reader)?,
                "planned_values" => {
                    plan.has_planned_values = true;
                    reader.skip()?;
                }
                "applyable" | "relevant_attributes" | "deferred_action_invocations" => {
                    reader.skip()?
                }
                _ => unfamiliar(&mut plan.unfamiliar, name, reader)?,
            }
            Ok(())
        })
    }
}

fn elements(reader: &mut Reader) -> Result<Vec<Value>> {
    Ok(value(reader)?.as_list().unwrap_or_default().to_vec())
}

#[derive(Default)]
pub struct ResourceChange<'a> {
    pub address: Cow<'a, str>,
    pub previous_address: Option<String>,
    pub deposed: Option<String>,
    pub action_reason: Option<Cow<'a, str>>,
    pub change: Change<'a>,
    pub unfamiliar: Vec<String>,
}

fn resource_change<'a>(reader: &mut Reader<'a>) -> Result<ResourceChange<'a>> {
    object(reader, |entry: &mut ResourceChange, reader, name| {
        match name {
            "address" => entry.address = reader.string()?.unwrap_or_default(),
            "previous_address" => entry.previous_address = owned_string(reader)?,
            "deposed" => entry.deposed = owned_string(reader)?,
            "action_reason" => entry.action_reason = reader.string()?,
            "change" => entry.change = change(reader)?,
            "module_address" | "mode" | "type" | "name" | "index" | "index_unknown"
            | "provider_name" => reader.skip()?,
            _ => unfamiliar(&mut entry.unfamiliar, name, reader)?,
        }
        Ok(())
    })
}

#[derive(Default)]
pub struct Change<'a> {
    pub actions: Vec<Cow<'a, str>>,
    pub before: Option<&'a str>,
    pub after: Option<&'a str>,
    pub after_unknown: Option<&'a str>,
    pub before_sensitive: Option<&'a str>,
    pub after_sensitive: Option<&'a str>,
    pub replace_paths: Value,
    pub importing: Value,
    pub unfamiliar: Vec<String>,
}

pub fn strings<'a>(reader: &mut Reader<'a>) -> Result<Vec<Cow<'a, str>>> {
    reader.list(|reader| Ok(reader.string()?.unwrap_or_default()))
}

fn change<'a>(reader: &mut Reader<'a>) -> Result<Change<'a>> {
    object(reader, |change: &mut Change, reader, name| {
        match name {
            "actions" => change.actions = strings(reader)?,
            "before" => change.before = raw(reader)?,
            "after" if change.before.is_some_and(|old| reader.skip_copy_of(old)) => {
                change.after = change.before;
            }
            "after" => change.after = raw(reader)?,
            "after_unknown" => change.after_unknown = raw(reader)?,
            "before_sensitive" => change.before_sensitive = raw(reader)?,
            "after_sensitive" => change.after_sensitive = raw(reader)?,
            "replace_paths" => change.replace_paths = value(reader)?,
            "importing" => change.importing = value(reader)?,
            "generated_config" | "before_identity" | "after_identity" => reader.skip()?,
            _ => unfamiliar(&mut change.unfamiliar, name, reader)?,
        }
        Ok(())
    })
}

#[derive(Default)]
pub struct DeferredChange<'a> {
    pub reason: Option<String>,
    pub resource_change: ResourceChange<'a>,
}

fn deferred_change<'a>(reader: &mut Reader<'a>) -> Result<DeferredChange<'a>> {
    object(reader, |entry: &mut DeferredChange, reader, name| {
        match name {
            "reason" => entry.reason = owned_string(reader)?,
            "resource_change" => entry.resource_change = resource_change(reader)?,
            _ => reader.skip()?,
        }
        Ok(())
    })
}

#[derive(Default)]
pub struct StateModule<'a> {
    pub address: Option<String>,
    pub resources: Vec<StateResource<'a>>,
    pub child_modules: Vec<StateModule<'a>>,
}

/// Descends through `values` to `root_module`.
fn state<'a>(reader: &mut Reader<'a>) -> Result<Option<StateModule<'a>>> {
    object(reader, |root, reader, name| {
        match name {
            "values" => *root = state(reader)?,
            "root_module" => *root = Some(state_module(reader)?),
            _ => reader.skip()?,
        }
        Ok(())
    })
}

fn state_module<'a>(reader: &mut Reader<'a>) -> Result<StateModule<'a>> {
    object(reader, |module: &mut StateModule, reader, name| {
        match name {
            "address" => module.address = owned_string(reader)?,
            "resources" => module.resources = reader.list(state_resource)?,
            "child_modules" => module.child_modules = reader.list(state_module)?,
            _ => reader.skip()?,
        }
        Ok(())
    })
}

#[derive(Default)]
pub struct StateResource<'a> {
    pub address: Cow<'a, str>,
    pub index: Value,
    pub deposed_key: Option<String>,
    pub tainted: Option<bool>,
    /// Left as text, so that the many instances with equal lists share one.
    pub depends_on: Option<&'a str>,
    pub values: Option<&'a str>,
    pub sensitive_values: Option<&'a str>,
}

fn state_resource<'a>(reader: &mut Reader<'a>) -> Result<StateResource<'a>> {
    object(reader, |resource: &mut StateResource, reader, name| {
        match name {
            "address" => resource.address = reader.string()?.unwrap_or_default(),
            "index" => resource.index = value(reader)?,
            "deposed_key" => resource.deposed_key = owned_string(reader)?,
            "tainted" => resource.tainted = reader.flag()?,
            "depends_on" => resource.depends_on = raw(reader)?,
            "values" => resource.values = raw(reader)?,
            "sensitive_values" => resource.sensitive_values = raw(reader)?,
            _ => reader.skip()?,
        }
        Ok(())
    })
}
