//! Reads a resource's `lifecycle` block.

use compact_str::format_compact;

use super::syntax::SourceBlock;
use crate::input::json::reference;
use crate::plan::config::{Argument, Lifecycle, Trigger, TriggerInstance};
use crate::plan::expr::{Expr, Kind, Step};
use crate::plan::{Key, Path, Value};

pub fn lifecycle(block: &SourceBlock) -> Lifecycle {
    Lifecycle {
        triggers: block.entries.iter().filter_map(trigger).collect(),
        ignored: ignored_paths(block),
        create_before_destroy: block.flag("create_before_destroy") == Some(true),
        prevent_destroy: block.flag("prevent_destroy") == Some(true),
        has_conditions: block.blocks.iter().any(|nested| nested.kind.ends_with("condition")),
    }
}

/// `all` is the empty path. An entry that cannot be read ignores nothing.
pub fn ignored_paths(block: &SourceBlock) -> Vec<Path> {
    match block.arguments.get("ignore_changes").map(|argument| &argument.expr.kind) {
        Some(Kind::List(entries)) => entries.iter().filter_map(ignored_path).collect(),
        Some(Kind::Name(word)) if word == "all" => vec![Path::new()],
        _ => Vec::new(),
    }
}

fn ignored_path(entry: &Expr) -> Option<Path> {
    match &entry.kind {
        // Until Terraform 0.15, this meant `all`.
        Kind::Constant(Value::String(quoted)) if quoted == "*" => Some(Path::new()),
        Kind::Constant(Value::String(quoted)) => match reference(quoted) {
            (whole, "") => ignored_path(&whole),
            _ => None,
        },
        Kind::Name(name) if !name.is_empty() => Some(vec![Key::Name(name.clone())]),
        Kind::Traversal(start, steps) if matches!(start.kind, Kind::Name(_)) => {
            ignored_path(start)?.into_iter().map(Some).chain(steps.iter().map(key)).collect()
        }
        _ => None,
    }
}

fn key(step: &Step) -> Option<Key> {
    match step {
        Step::Attribute(name)
        | Step::Index(Expr { kind: Kind::Constant(Value::String(name)), .. }) => {
            Some(Key::Name(name.clone()))
        }
        Step::Index(Expr { kind: Kind::Constant(Value::Number(index)), .. }) => {
            index.parse().ok().map(Key::Index)
        }
        _ => None,
    }
}

fn trigger(entry: &Argument) -> Option<Trigger> {
    let Kind::Traversal(start, steps) = &entry.expr.kind else { return None };
    let (Kind::Name(kind), [Step::Attribute(name), rest @ ..]) = (&start.kind, &steps[..]) else {
        return None;
    };
    let (instance, rest) = match rest {
        [index @ Step::Index(_), rest @ ..] => {
            (key(index).map_or(TriggerInstance::OwnKey, TriggerInstance::Fixed), rest)
        }
        _ => (TriggerInstance::Any, rest),
    };
    Some(Trigger {
        resource: format_compact!("{kind}.{name}"),
        instance,
        path: rest.iter().map_while(key).collect(),
        source: entry.source.clone()?,
    })
}
