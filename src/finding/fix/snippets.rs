//! Writes plan text into HCL and shell commands, so that it stays text there.

use itertools::Itertools;

use crate::finding::Snippet;
use crate::finding::situation::Situation;
use crate::plan::{Address, InstanceId, Key, Value, module_steps, path_text, quoted};
use crate::provider::is_trigger_argument;
use crate::secret::open_part;

/// The most blocks or options in one snippet.
pub const MAX_ENTRIES: usize = 200;
const MAX_LITERAL: usize = 300;

impl Situation<'_> {
    /// An address made anew from its parts. `None` if it is none we know, or holds a secret.
    pub fn hcl_address(&self, address: &Address) -> Option<String> {
        let modules = module_steps(address.module())
            .map(|step| format!("module.{}{}.", step.name, index(&step.key)));
        let text = format!("{}{}{}", modules.format(""), address.block(), index(&address.key));
        (!address.resource_type().is_empty() && self.text(address.as_str()) == address.as_str())
            .then_some(text)
    }

    /// `None` if it holds a secret.
    pub fn hcl(&self, code: &str) -> Option<Snippet> {
        self.redactor.code(code).map(Snippet::Hcl)
    }

    /// `None` if it holds a secret.
    pub fn shell(&self, code: &str) -> Option<Snippet> {
        self.redactor.code(code).map(Snippet::Shell)
    }

    /// `terraform plan` with one `option` for each instance.
    pub fn command_with(&self, command: &str, option: &str, ids: &[InstanceId]) -> Option<Snippet> {
        let options =
            self.shell_addresses(ids)?.into_iter().map(|address| format!("{option}={address}"));
        let joint = if ids.len() == 1 { " " } else { " \\\n  " };
        self.shell(&[format!("terraform {command}")].into_iter().chain(options).join(joint))
    }

    /// `None` if there are too many, or one cannot be written: a command for only some would mislead.
    pub fn shell_addresses(&self, ids: &[InstanceId]) -> Option<Vec<String>> {
        let word =
            |&id: &InstanceId| Some(shell_word(&self.hcl_address(&self.instance(id).address)?));
        (ids.len() <= MAX_ENTRIES).then(|| ids.iter().map(word).collect())?
    }

    pub(super) fn ignore_changes(&self, id: InstanceId, paths: &[Vec<Key>]) -> Option<Snippet> {
        let one = self.instance(id);
        let entry = |path| ignorable(one.address.resource_type(), open_part(&one.change, path));
        let list = paths.iter().map(|path| entry(path)).unique().join(", ");
        let block = format!("lifecycle {{\n  ignore_changes = [{list}]\n}}");
        self.hcl(&block).filter(|_| self.text(&list) == *list)
    }

    /// The old value at `path` as HCL, if it is short, flat and shown.
    pub fn old_literal(&self, id: InstanceId, path: &[Key]) -> Option<String> {
        let values = self.redacted(id);
        let scalar = |value: &Value| match value {
            // Plan text does not show whether a text of several lines ends in a line break.
            Value::String(text) if text.contains('\n') && !self.plan.is_detailed() => None,
            Value::String(text) => Some(hcl_string(text)),
            Value::Sensitive(_) => None,
            other => other.scalar_text().map(Into::into),
        };
        let old = values.before().at(path);
        let text = match old.as_list() {
            Some(items) => {
                format!("[{}]", items.iter().map(scalar).collect::<Option<Vec<_>>>()?.join(", "))
            }
            None => scalar(&old)?,
        };
        (!values.hides(path) && text.len() <= MAX_LITERAL).then_some(text)
    }

    /// Arguments with their old values. `None` unless each path is a whole argument.
    pub fn old_arguments(&self, id: InstanceId, paths: &[Vec<Key>]) -> Option<String> {
        let argument = |path: &Vec<Key>| match &path[..] {
            [Key::Name(name)] if self.text(name) == **name => {
                Some(format!("{} = {}", inert(&path_text(path)), self.old_literal(id, path)?))
            }
            _ => None,
        };
        Some(paths.iter().map(argument).collect::<Option<Vec<_>>>()?.join("\n"))
    }
}

/// The part of a path that `ignore_changes` surely takes. A plan does not tell a list from a set,
/// whose elements have no address, nor a map from an object, whose keys are written differently.
fn ignorable(resource_type: &str, path: &[Key]) -> String {
    let is_map = |name: &str| {
        is_trigger_argument(name) && resource_type != "terraform_data"
            || ["annotations", "labels", "tags"].contains(&name)
    };
    match path {
        [Key::Name(name), Key::Name(key), ..] if is_map(name) => {
            format!("{name}[{}]", hcl_string(key))
        }
        _ => inert(&path_text(&path[..path.len().min(1)])),
    }
}

/// `[0]`, `["a"]`, or nothing.
pub fn index(key: &Option<Key>) -> String {
    key.as_ref().map(|key| inert(&key.to_string())).unwrap_or_default()
}

pub fn hcl_string(text: &str) -> String {
    inert(&quoted(text))
}

/// Escapes the starts of templates. Addresses from recent versions come with them escaped.
pub fn inert(text: &str) -> String {
    ["$", "%"].iter().fold(text.into(), |text: String, sign| {
        let (plain, escaped) = (format!("{sign}{{"), format!("{sign}{sign}{{"));
        text.split(&escaped).map(|part| part.replace(&plain, &escaped)).join(&escaped)
    })
}

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
