//! Writes plan text into HCL and shell commands, so that it stays text there.

use itertools::Itertools;

use super::Snippet;
use super::scene::Scene;
use crate::plan::{Address, InstanceId, Key, module_steps, path_text, quoted};
use crate::secret::open_part;

/// The most blocks or options in one snippet.
pub const MAX_ENTRIES: usize = 200;

impl Scene<'_> {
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

    pub fn ignore_changes(&self, id: InstanceId, paths: &[Vec<Key>]) -> Option<Snippet> {
        let entry = |path| inert(&path_text(open_part(&self.instance(id).change, path)));
        let list = paths.iter().map(|path| entry(path)).unique().join(", ");
        let block = format!("lifecycle {{\n  ignore_changes = [{list}]\n}}");
        self.hcl(&block).filter(|_| self.text(&list) == *list)
    }

    /// Pairs of addresses, as [`Scene::hcl_address`] writes them.
    pub fn moved_blocks(&self, moves: impl Iterator<Item = (String, String)>) -> Option<Snippet> {
        let mut blocks =
            moves.map(|(from, to)| format!("moved {{\n  from = {from}\n  to   = {to}\n}}"));
        let mut text = blocks.by_ref().take(MAX_ENTRIES).join("\n\n");
        if let left @ 1.. = blocks.count() {
            text +=
                &format!("\n\n# {left} more are needed: plan again with these to get the next.");
        }
        self.hcl(&text).filter(|_| !text.is_empty())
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
fn inert(text: &str) -> String {
    ["$", "%"].iter().fold(text.into(), |text: String, sign| {
        let (plain, escaped) = (format!("{sign}{{"), format!("{sign}{sign}{{"));
        text.split(&escaped).map(|part| part.replace(&plain, &escaped)).join(&escaped)
    })
}

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
