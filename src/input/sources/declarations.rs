//! Gives the blocks of one folder their meaning as a module.

use std::rc::Rc;

use compact_str::{CompactString, format_compact};

use super::syntax::Block;
use crate::plan::config::{
    Argument, Body, Call, Conversion, Lifecycle, Meta, Module, Resource, Source, Trigger,
    TriggerInstance, Variable,
};
use crate::plan::expr::{self, Expr, Kind, Step};
use crate::plan::{Key, Path, Value};

/// Its calls have no modules yet.
pub fn module(blocks: Vec<Block>) -> Module {
    let mut module = Module::default();
    let mut pending = blocks;
    pending.reverse();
    while let Some(mut block) = pending.pop() {
        match (block.kind.as_str(), &block.labels.clone()[..]) {
            ("provider", _) => module.settings.push(body(block)),
            ("resource", [kind, name]) => {
                let is_setting = |nested: &mut Block| {
                    matches!(nested.kind.as_str(), "provisioner" | "connection")
                };
                module.settings.extend(block.blocks.extract_if(.., is_setting).map(body));
                _ = module.resources.insert(format_compact!("{kind}.{name}"), resource(block))
            }
            ("data", [kind, name]) => {
                _ = module.resources.insert(format_compact!("data.{kind}.{name}"), resource(block))
            }
            ("module", [name]) => _ = module.calls.insert(name.clone(), call(block)),
            ("variable", [name]) => _ = module.variables.insert(name.clone(), variable(block)),
            ("output", [name]) => {
                if flag(&block, "sensitive") == Some(true) {
                    module.sensitive_outputs.push(name.clone());
                }
                module
                    .outputs
                    .extend(block.arguments.remove("value").map(|value| (name.clone(), value)));
            }
            ("locals", _) => module.locals.extend(block.arguments),
            ("check", _) => pending.extend(block.blocks),
            _ => {}
        }
    }
    module
}

fn meta(block: &mut Block) -> Meta {
    let depends_on =
        block.arguments.remove("depends_on").into_iter().flat_map(|list| match list.expr.kind {
            Kind::List(entries) => entries
                .into_iter()
                .map(|expr| Argument { expr, source: list.source.clone() })
                .collect(),
            _ => Vec::new(),
        });
    let first_line = block.source.text.lines().next().unwrap_or_default().into();
    Meta {
        depends_on: depends_on.collect(),
        count: block.arguments.remove("count"),
        for_each: block.arguments.remove("for_each"),
        source: Some(Rc::new(Source {
            file: block.source.file.clone(),
            line: block.source.line,
            text: first_line,
        })),
    }
}

fn resource(mut block: Block) -> Rc<Resource> {
    let meta = meta(&mut block);
    let lifecycle = block
        .blocks
        .iter()
        .find(|nested| nested.kind == "lifecycle")
        .map(lifecycle)
        .unwrap_or_default();
    block.blocks.retain(|nested| nested.kind != "lifecycle");
    block
        .arguments
        .retain(|name, _| !matches!(name.as_str(), "provider" | "provisioner" | "connection"));
    Rc::new(Resource { arguments: body(block), meta, lifecycle: Some(lifecycle) })
}

fn body(block: Block) -> Body {
    let mut body = block.arguments;
    for nested in block.blocks {
        let first = Argument {
            expr: Expr { kind: Kind::Blocks(Vec::new()), span: nested.span },
            source: Some(nested.source.clone()),
        };
        let Argument { expr: Expr { kind: Kind::Blocks(blocks), span }, source: Some(source) } =
            body.entry(nested.nested_type().clone()).or_insert(first)
        else {
            continue;
        };
        if !blocks.is_empty() {
            Rc::make_mut(source).text.extend(["\n", &nested.source.text]);
        }
        (span.end, span.last_line) = (nested.span.end, nested.span.last_line);
        blocks.extend(nested_block(nested));
    }
    body
}

fn nested_block(mut block: Block) -> Option<expr::Block> {
    if block.kind != "dynamic" {
        return Some(expr::Block::Static(body(block)));
    }
    let iterator = match block.arguments.remove("iterator") {
        Some(Argument { expr: Expr { kind: Kind::Name(name), .. }, .. }) => name,
        _ => block.nested_type().clone(),
    };
    let content = block.blocks.into_iter().find(|nested| nested.kind == "content")?;
    Some(expr::Block::Dynamic {
        for_each: block.arguments.remove("for_each")?,
        iterator,
        content: body(content),
    })
}

fn flag(block: &Block, name: &str) -> Option<bool> {
    match &block.arguments.get(name)?.expr.kind {
        Kind::Constant(Value::Bool(flag)) => Some(*flag),
        _ => None,
    }
}

fn lifecycle(block: &Block) -> Lifecycle {
    let ignored = match block.arguments.get("ignore_changes").map(|argument| &argument.expr.kind) {
        Some(Kind::List(entries)) => {
            entries.iter().map(|entry| attribute_path(entry).unwrap_or_default()).collect()
        }
        Some(_) => vec![Path::new()],
        None => Vec::new(),
    };
    Lifecycle {
        triggers: block.entries.iter().filter_map(trigger).collect(),
        ignored,
        create_before_destroy: flag(block, "create_before_destroy") == Some(true),
        prevent_destroy: flag(block, "prevent_destroy") == Some(true),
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

fn attribute_path(entry: &Expr) -> Option<Path> {
    match &entry.kind {
        Kind::Name(name) | Kind::Constant(Value::String(name)) => {
            Some(vec![Key::Name(name.clone())])
        }
        Kind::Traversal(start, steps) => {
            Some(attribute_path(start)?.into_iter().chain(steps.iter().map_while(key)).collect())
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

fn call(mut block: Block) -> Call {
    let meta = meta(&mut block);
    let origin = match block.arguments.remove("source") {
        Some(Argument {
            expr: Expr { kind: Kind::Constant(Value::String(origin)), .. }, ..
        }) => origin.into(),
        _ => String::new(),
    };
    block.arguments.retain(|name, _| !matches!(name.as_str(), "version" | "providers"));
    Call { arguments: block.arguments, meta, origin, module: None }
}

fn variable(mut block: Block) -> Variable {
    let conversion =
        block.arguments.get("type").map(|declared| conversion(&declared.expr)).unwrap_or_default();
    Variable {
        sensitive: flag(&block, "sensitive") == Some(true),
        conversion: if flag(&block, "nullable") == Some(false) {
            Conversion::NotNull(conversion.into())
        } else {
            conversion
        },
        default: block.arguments.remove("default"),
    }
}

fn conversion(declared: &Expr) -> Conversion {
    let Kind::Call { name, arguments, .. } = &declared.kind else { return Conversion::Keep };
    match (name.as_str(), &arguments[..]) {
        ("set", _) => Conversion::Set,
        ("list" | "map", [element]) => match conversion(element) {
            Conversion::Keep => Conversion::Keep,
            inner => Conversion::Elements(inner.into()),
        },
        ("object", [Expr { kind: Kind::Object(members), .. }]) => {
            Conversion::Object(members.iter().filter_map(member).collect())
        }
        _ => Conversion::Keep,
    }
}

fn member((name, declared): &(Expr, Expr)) -> Option<(CompactString, (Conversion, Option<Expr>))> {
    let Kind::Constant(Value::String(name)) = &name.kind else { return None };
    Some((
        name.clone(),
        match &declared.kind {
            Kind::Call { name, arguments, .. } if name == "optional" => {
                (conversion(arguments.first()?), arguments.get(1).cloned())
            }
            _ => (conversion(declared), None),
        },
    ))
}
