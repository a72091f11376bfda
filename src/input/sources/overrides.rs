//! Merges the blocks of override files into those that they name, as Terraform and OpenTofu do.

use super::lifecycle::ignored_paths;
use super::syntax::SourceBlock;
use super::variables::FIRST_TYPE;
use crate::plan::config::Argument;
use crate::plan::expr::Kind;

pub fn apply(blocks: &mut Vec<SourceBlock>, block: SourceBlock) {
    // Of two locals with one name, the later wins anyway. Providers are read only for their secrets.
    if matches!(block.kind.as_str(), "locals" | "provider") {
        return blocks.push(block);
    }
    let is_base = |base: &&mut SourceBlock| base.kind == block.kind && base.labels == block.labels;
    if let Some(base) = blocks.iter_mut().find(is_base) {
        merge(base, block);
    }
}

/// Arguments go one by one, and nested blocks type by type.
fn merge(base: &mut SourceBlock, mut other: SourceBlock) {
    let lifecycles: Vec<_> = other.blocks.extract_if(.., |one| one.kind == "lifecycle").collect();
    if base.kind == "variable" && other.arguments.contains_key("type") {
        let any = || Argument { expr: Kind::Name("any".into()).into(), source: None };
        let replaced = base.arguments.remove("type").unwrap_or_else(any);
        base.arguments.entry(FIRST_TYPE.into()).or_insert(replaced);
    }
    // In JSON, nested blocks look like an argument.
    let has_blocks = |name: &str| other.blocks.iter().any(|one| one.nested_type() == name);
    base.arguments.retain(|name, _| !has_blocks(name));
    base.blocks.retain(|own| {
        !has_blocks(own.nested_type()) && !other.arguments.contains_key(own.nested_type())
    });
    base.arguments.extend(other.arguments);
    base.blocks.extend(other.blocks);
    base.accepts.own.extend(other.accepts.own);
    for mut lifecycle in lifecycles {
        // Both tools accept these in an override, and then drop them.
        lifecycle.entries.clear();
        lifecycle.arguments.remove("enabled");
        match base.blocks.iter_mut().find(|own| own.kind == "lifecycle") {
            Some(own) => merge_lifecycle(own, lifecycle),
            None => base.blocks.push(lifecycle),
        }
    }
}

/// An override's `ignore_changes` cannot empty the list, nor take back `all`.
fn merge_lifecycle(base: &mut SourceBlock, mut other: SourceBlock) {
    let ignores_all = ignored_paths(base).iter().any(Vec::is_empty);
    if ignores_all || ignored_paths(&other).is_empty() {
        other.arguments.remove("ignore_changes");
    }
    base.arguments.extend(other.arguments);
}
