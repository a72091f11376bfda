//! Gives the blocks of one folder their meaning as a module.

use std::rc::Rc;

use compact_str::format_compact;

use super::lifecycle::lifecycle;
use super::syntax::SourceBlock;
use super::variables::variable;
use crate::plan::Value;
use crate::plan::config::{Argument, Body, Call, Meta, Module, Resource};
use crate::plan::expr::{self, Expr, Kind};

/// Its calls have no modules yet.
pub fn module(blocks: Vec<SourceBlock>) -> Module {
    extended(Module::default(), blocks)
}

pub fn extended(mut module: Module, blocks: Vec<SourceBlock>) -> Module {
    let mut pending = blocks;
    pending.reverse();
    while let Some(mut block) = pending.pop() {
        if !matches!(block.kind.as_str(), "resource" | "module") {
            let from = block.arguments.get("from").filter(|_| block.kind == "removed");
            let address = from.map(|from| from.expr.reference().join("."));
            module
                .other_accepts
                .extend(block.accepts.own.drain(..).map(|it| (it, address.clone())));
        }
        module.other_accepts.extend(block.accepts.stray.drain(..).map(|it| (it, None)));
        match (block.kind.as_str(), &block.labels.clone()[..]) {
            ("provider", labels) => {
                module.providers.push((labels.concat().into(), module.settings.len()));
                module.settings.push(body(block));
            }
            ("resource", [kind, name]) => {
                let is_setting = |nested: &mut SourceBlock| {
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
                if block.flag("sensitive") == Some(true) {
                    module.sensitive_outputs.push(name.clone());
                }
                let edit = block.arguments.get("sensitive").and_then(|it| it.expr.span.edit);
                let is_own = |edit: &u32| Some(*edit) != block.span.edit;
                module
                    .output_edits
                    .extend(edit.filter(is_own).map(|it| (name.clone(), it as usize)));
                module
                    .outputs
                    .extend(block.arguments.remove("value").map(|value| (name.clone(), value)));
            }
            ("locals", _) => module.locals.extend(block.arguments),
            ("moved", _) => {
                module.moves.extend(block.ends().map(|ends| (block.first_line(), ends)))
            }
            ("check", _) => pending.extend(block.blocks),
            _ => {}
        }
    }
    module
}

fn meta(block: &mut SourceBlock) -> Meta {
    let depends_on =
        block.arguments.remove("depends_on").into_iter().flat_map(|list| match list.expr.kind {
            Kind::List(entries) => entries
                .into_iter()
                .map(|expr| Argument { expr, source: list.source.clone() })
                .collect(),
            _ => Vec::new(),
        });
    let count = block.arguments.remove("count");
    let mut lifecycles = block.blocks.iter_mut().filter(|nested| nested.kind == "lifecycle");
    Meta {
        depends_on: depends_on.collect(),
        // Only an override can give a block both.
        for_each: block.arguments.remove("for_each").filter(|_| count.is_none()),
        count,
        enabled: lifecycles.find_map(|lifecycle| lifecycle.arguments.remove("enabled")),
        source: Some(block.first_line()),
        accepts: std::mem::take(&mut block.accepts.own),
        edit: block.span.edit.map(|edit| edit as usize),
        is_absent: block.is_absent,
    }
}

fn resource(mut block: SourceBlock) -> Rc<Resource> {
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

fn body(block: SourceBlock) -> Body {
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

fn nested_block(mut block: SourceBlock) -> Option<expr::Block> {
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

fn call(mut block: SourceBlock) -> Call {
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
