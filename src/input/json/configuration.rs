//! Reads the outline of the configuration that plan JSON carries.

use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::deserializer::first_value;
use super::raw::DeepJson;
use super::types::declared_type;
use crate::plan::config::{self, Argument, Body, Meta, Named};
use crate::plan::expr::{Block, Expr, Kind, Step};
use crate::plan::{Action, Instance, Key, Value, module_steps, without_keys};
use crate::prose::Draft;

#[derive(Deserialize)]
pub struct Configuration<'a> {
    #[serde(borrow)]
    pub root_module: Option<Module<'a>>,
    pub provider_config: Option<Named<Provider>>,
}

#[derive(Deserialize)]
pub struct Provider {
    pub full_name: Option<String>,
    name: Option<CompactString>,
    #[serde(default)]
    expressions: Value,
}

#[derive(Deserialize)]
pub struct Module<'a> {
    #[serde(borrow)]
    resources: Option<Vec<Declaration<'a>>>,
    #[serde(borrow)]
    module_calls: Option<Named<Declaration<'a>>>,
    outputs: Option<Named<Value>>,
    variables: Option<Named<Value>>,
}

/// A resource or a module call.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Declaration<'a> {
    address: CompactString,
    source: Option<String>,
    #[serde(borrow)]
    module: Option<DeepJson<'a>>,
    expressions: Value,
    count_expression: Option<Value>,
    for_each_expression: Option<Value>,
    depends_on: Option<Vec<CompactString>>,
}

/// Modules nested deeper than this count as missing from the configuration, to spare the stack.
const MAX_NESTING: usize = 40;

/// Plan JSON repeats a module's body for each call, so equal texts share one module, if both
/// or neither are downloaded.
#[derive(Default)]
struct CalledModules<'a> {
    by_text: FxHashMap<(&'a str, bool), Rc<config::Module>>,
    nesting: usize,
    is_cut: bool,
}

impl<'a> CalledModules<'a> {
    fn read(&mut self, json: &'a str, is_downloaded: bool) -> Option<Rc<config::Module>> {
        let key = (json, is_downloaded);
        if let known @ Some(_) = self.by_text.get(&key) {
            return known.cloned();
        }
        if self.nesting == MAX_NESTING {
            self.is_cut = true;
            return None;
        }
        let (parsed, _) = first_value(json)?.ok()?;
        self.nesting += 1;
        let read = Rc::new(module(parsed, is_downloaded, self));
        self.nesting -= 1;
        self.by_text.insert(key, read.clone());
        Some(read)
    }
}

pub fn root(whole: Configuration, notices: &mut Vec<Draft>) -> Option<config::Module> {
    let mut called = CalledModules::default();
    let mut root = module(whole.root_module?, false, &mut called);
    if called.is_cut {
        notices.push(Draft::new(format!("Modules that are nested over {MAX_NESTING} deep are read without their configuration, so causes within them may be missed.")));
    }
    for provider in whole.provider_config.into_iter().flat_map(Named::into_values) {
        // The other settings may be credentials, and nothing reads them.
        let mut settings = body(&provider.expressions);
        settings.retain(|name, _| name == "features");
        if let Some(name) = provider.name.filter(|_| !settings.is_empty()) {
            root.providers.push((name, root.settings.len()));
            root.settings.push(settings);
        }
    }
    Some(root)
}

fn module<'a>(
    module: Module<'a>,
    is_downloaded: bool,
    called: &mut CalledModules<'a>,
) -> config::Module {
    let resources = module.resources.into_iter().flatten().map(|declared| {
        let resource = config::Resource {
            arguments: body(&declared.expressions),
            meta: meta(&declared),
            lifecycle: None,
        };
        (without_keys(&declared.address).into(), Rc::new(resource))
    });
    let calls = module.module_calls.into_iter().flatten().map(|(name, declared)| {
        let is_local = declared.source.as_deref().is_none_or(config::is_local_origin);
        let call = config::Call {
            arguments: body(&declared.expressions),
            meta: meta(&declared),
            origin: declared.source.unwrap_or_default(),
            module: declared
                .module
                .and_then(|json| called.read(json.text(), is_downloaded || !is_local)),
        };
        (name, call)
    });
    let variables = module.variables.into_iter().flatten().map(|(name, declared)| {
        let default = declared.as_object().and_then(|members| members.get("default"));
        let variable = config::Variable {
            default: default.map(|value| argument(Kind::Constant(value.clone()))),
            sensitive: *declared.attribute("sensitive") == Value::Bool(true),
            of: declared_type(declared.attribute("type")),
            ..config::Variable::default()
        };
        (name, variable)
    });
    let outputs = module.outputs.into_iter().flatten();
    config::Module {
        is_downloaded,
        resources: resources.collect(),
        calls: calls.collect(),
        variables: variables.collect(),
        outputs: outputs
            .map(|(name, output)| (name, argument(expression(output.attribute("expression")))))
            .collect(),
        ..config::Module::default()
    }
}

fn meta(declared: &Declaration) -> Meta {
    Meta {
        edit: None,
        is_absent: false,
        count: declared.count_expression.as_ref().map(expression).map(argument),
        for_each: declared.for_each_expression.as_ref().map(expression).map(argument),
        depends_on: declared
            .depends_on
            .iter()
            .flatten()
            .map(|text| argument(reference(text).0.kind))
            .collect(),
        enabled: None,
        source: None,
        accepts: Vec::new(),
    }
}

fn argument(kind: Kind) -> Argument {
    Argument { expr: kind.into(), source: None }
}

fn body(expressions: &Value) -> Body {
    let members = expressions.as_object().into_iter().flat_map(|members| members.iter());
    members.map(|(name, member)| (name.into(), argument(expression(member)))).collect()
}

/// Nothing tags an expression as against a nested block, so this goes by shape.
fn expression(json: &Value) -> Kind {
    if let Value::List(blocks) = json {
        return Kind::Blocks(blocks.iter().map(|block| Block::Static(body(block))).collect());
    }
    let references = json.attribute("references").as_list().unwrap_or_default();
    if references.first().is_some_and(|first| first.as_str().is_some()) {
        return Kind::Opaque(without_prefixes(references).map(|text| reference(text).0).collect());
    }
    match json.as_object().filter(|members| !members.is_empty()) {
        Some(members) => match members.get("constant_value") {
            Some(constant) => Kind::Constant(constant.clone()),
            None => Kind::Blocks(vec![Block::Static(body(json))]),
        },
        None => Kind::Opaque(Vec::new()),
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

/// The reference that `text` starts with, and what is left of it.
pub fn reference(text: &str) -> (Expr, &str) {
    let name_end = |text: &str| text.find(['.', '[']).unwrap_or(text.len());
    let (start, mut rest) = text.split_at(name_end(text));
    let mut steps = Vec::new();
    loop {
        if let Some(named) = rest.strip_prefix('.') {
            let name;
            (name, rest) = named.split_at(name_end(named));
            steps.push(Step::Attribute(name.into()));
        } else if let Some((key, after)) = Key::parse_bracketed(rest) {
            steps.push(Step::Index(Kind::Constant((&key).into()).into()));
            rest = after;
        } else {
            return (
                Kind::Traversal(Box::new(Kind::Name(start.into()).into()), steps).into(),
                rest,
            );
        }
    }
}

/// Plan JSON omits a `count` or `for_each` that calls a function and has no references, such as
/// `toset(["a"])`. The keys of the instances show that it is there.
pub fn restore_repetition(root: &mut config::Module, instances: &[Instance]) {
    let restore = |meta: &mut Meta, key: Option<&Key>| {
        if let (Some(key), None, None) = (key, &meta.count, &meta.for_each) {
            let repeater = if key.name().is_some() { &mut meta.for_each } else { &mut meta.count };
            *repeater = Some(argument(Kind::Opaque(Vec::new())));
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
