//! Reads the outline of the configuration that plan JSON carries.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::reader::{Reader, Result};
use super::values::value;
use super::wire::{object, strings};
use crate::plan::config::{self, Argument, Body, Meta, Named};
use crate::plan::expr::{Block, Expr, Step};
use crate::plan::{Action, Instance, Key, Value, module_steps, without_keys};

/// Plan JSON repeats a module's body for each call, so equal texts share one module.
type Modules<'a> = FxHashMap<&'a str, Rc<config::Module>>;

/// A resource or a module call.
#[derive(Default)]
struct Declaration {
    address: String,
    origin: String,
    module: Option<Rc<config::Module>>,
    arguments: Body,
    meta: Meta,
}

/// The root module.
pub fn read(reader: &mut Reader) -> Result<Option<Rc<config::Module>>> {
    object(reader, |root, reader, name| match name {
        "root_module" => module(reader, &mut Modules::default()).map(|read| *root = Some(read)),
        _ => reader.skip(),
    })
}

fn module<'a>(reader: &mut Reader<'a>, known: &mut Modules<'a>) -> Result<Rc<config::Module>> {
    let read = object(reader, |module: &mut config::Module, reader, name| {
        match name {
            "resources" => {
                for Declaration { address, arguments, meta, .. } in
                    reader.list(|reader| declaration(reader, known))?
                {
                    let resource = config::Resource { arguments, meta, lifecycle: None };
                    module.resources.insert(without_keys(&address).into(), resource.into());
                }
            }
            "module_calls" => {
                module.calls = each(reader, |reader| {
                    let Declaration { origin, module, arguments, meta, .. } =
                        declaration(reader, known)?;
                    Ok(config::Call { arguments, meta, origin, module })
                })?
            }
            "variables" => module.variables = each(reader, |reader| value(reader).map(variable))?,
            "outputs" => {
                module.outputs = each(reader, |reader| {
                    Ok(argument(expression(value(reader)?.attribute("expression"))))
                })?
            }
            _ => reader.skip()?,
        }
        Ok(())
    });
    read.map(Rc::new)
}

fn each<'a, T>(
    reader: &mut Reader<'a>,
    mut read: impl FnMut(&mut Reader<'a>) -> Result<T>,
) -> Result<Named<T>> {
    object(reader, |members: &mut Named<T>, reader, name| {
        read(reader).map(|member| _ = members.insert(name.into(), member))
    })
}

fn declaration<'a>(reader: &mut Reader<'a>, known: &mut Modules<'a>) -> Result<Declaration> {
    let repetition = |reader: &mut Reader| {
        let given = value(reader)?;
        Ok((!given.is_null()).then(|| argument(expression(&given))))
    };
    object(reader, |declared: &mut Declaration, reader, name| {
        match name {
            "address" => declared.address = reader.string()?.unwrap_or_default().into(),
            "source" => declared.origin = reader.string()?.unwrap_or_default().into(),
            "module" => declared.module = called_module(reader, known)?,
            "expressions" => declared.arguments = body(&value(reader)?),
            "count_expression" => declared.meta.count = repetition(reader)?,
            "for_each_expression" => declared.meta.for_each = repetition(reader)?,
            "depends_on" => {
                let names = strings(reader)?;
                declared.meta.depends_on =
                    names.iter().map(|name| argument(reference(name))).collect();
            }
            _ => reader.skip()?,
        }
        Ok(())
    })
}

fn called_module<'a>(
    reader: &mut Reader<'a>,
    known: &mut Modules<'a>,
) -> Result<Option<Rc<config::Module>>> {
    let start = reader.offset;
    let text = reader.raw()?;
    if text != "null" && !known.contains_key(text) {
        reader.offset = start;
        let read = module(reader, known)?;
        known.insert(text, read);
    }
    Ok(known.get(text).cloned())
}

fn variable(declared: Value) -> config::Variable {
    let default = declared.as_object().and_then(|members| members.get("default"));
    config::Variable {
        default: default.map(|value| argument(Expr::Constant(value.clone()))),
        sensitive: *declared.attribute("sensitive") == Value::Bool(true),
        ..config::Variable::default()
    }
}

fn argument(expr: Expr) -> Argument {
    Argument { expr, source: None }
}

fn body(expressions: &Value) -> Body {
    let members = expressions.as_object().into_iter().flat_map(|members| members.iter());
    members.map(|(name, member)| (name.into(), argument(expression(member)))).collect()
}

/// Nothing tags an expression as against a nested block, so this goes by shape.
fn expression(json: &Value) -> Expr {
    if let Value::List(blocks) = json {
        return Expr::Blocks(blocks.iter().map(|block| Block::Static(body(block))).collect());
    }
    let references = json.attribute("references").as_list().unwrap_or_default();
    if references.first().is_some_and(|first| first.as_str().is_some()) {
        return Expr::Opaque(without_prefixes(references).map(reference).collect());
    }
    match json.as_object().filter(|members| !members.is_empty()) {
        Some(members) => match members.get("constant_value") {
            Some(constant) => Expr::Constant(constant.clone()),
            None => Expr::Blocks(vec![Block::Static(body(json))]),
        },
        None => Expr::Opaque(Vec::new()),
    }
}

/// Each reference is followed by its ever shorter prefixes, down to the object that it names.
fn without_prefixes(references: &[Value]) -> impl Iterator<Item = &str> {
    let mut previous = "";
    references.iter().filter_map(Value::as_str).filter(move |text| {
        let is_prefix =
            previous.strip_prefix(text).is_some_and(|rest| rest.starts_with(['.', '[']));
        previous = text;
        !is_prefix
    })
}

fn reference(text: &str) -> Expr {
    let name_end = |text: &str| text.find(['.', '[']).unwrap_or(text.len());
    let (start, mut rest) = text.split_at(name_end(text));
    let mut steps = Vec::new();
    loop {
        if let Some(named) = rest.strip_prefix('.') {
            let name;
            (name, rest) = named.split_at(name_end(named));
            steps.push(Step::Attribute(name.into()));
        } else if let Some((key, after)) = Key::parse_bracketed(rest) {
            steps.push(Step::Index(Expr::Constant((&key).into())));
            rest = after;
        } else {
            return Expr::Traversal(Expr::Name(start.into()).into(), steps);
        }
    }
}

/// Plan JSON omits a `count` or `for_each` that calls a function and has no references, such as
/// `toset(["a"])`. The keys of the instances show that it is there.
pub fn restore_repetition(root: &mut config::Module, instances: &[Instance]) {
    let restore = |meta: &mut Meta, key: Option<&Key>| {
        if let (Some(key), None, None) = (key, &meta.count, &meta.for_each) {
            let repeater = if key.name().is_some() { &mut meta.for_each } else { &mut meta.count };
            *repeater = Some(argument(Expr::Opaque(Vec::new())));
        }
    };
    let declared = instances.iter().filter(|instance| {
        !instance.unplanned && !matches!(instance.action(), Action::Delete | Action::Forget)
    });
    for address in
        declared.map(|instance| &instance.address).filter(|address| address.as_str().contains('['))
    {
        let module = module_steps(address.module()).try_fold(&mut *root, |module, step| {
            let call = module.calls.get_mut(step.name)?;
            restore(&mut call.meta, step.key.as_ref());
            call.module.as_mut().map(Rc::make_mut)
        });
        if let Some(resource) = module.and_then(|module| module.resources.get_mut(address.block()))
        {
            restore(&mut Rc::make_mut(resource).meta, address.key.as_ref());
        }
    }
}
