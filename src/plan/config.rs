//! The configuration behind a plan, from its source files or from the outline that plan JSON has.

use std::rc::Rc;

use compact_str::CompactString;

use super::edit::EditId;
pub use super::expr::{Argument, Body, Named, Source};
use super::expr::{Block, Expr, Kind};
pub use super::files::{Files, GivenFile, Listed, join_paths};
use super::{Address, Key, Path, Type, Value, module_steps};

#[derive(Clone, Debug, Default)]
pub struct Module {
    /// What `path.module` gives: `.`, or `modules/app`. Empty if it is known only from plan JSON.
    pub folder: Rc<str>,
    /// It, or a module around it, has a source that is no local path.
    pub is_downloaded: bool,
    /// By the address that the module uses: `aws_vpc.this`, `data.aws_vpc.this`.
    pub resources: Named<Rc<Resource>>,
    pub calls: Named<Call>,
    pub variables: Named<Variable>,
    pub locals: Named<Argument>,
    pub outputs: Named<Argument>,
    /// Known only from source files.
    pub sensitive_outputs: Vec<CompactString>,
    /// In a variant: the edits of an output's `sensitive`.
    pub output_edits: Named<EditId>,
    /// `provider`, `provisioner` and `connection` blocks, which give no value but take secrets.
    pub settings: Vec<Body>,
    /// The `provider` blocks: each one's name, and its position in `settings`.
    pub providers: Vec<(CompactString, usize)>,
    /// The `moved` blocks, with `from` and `to` as they are written. Known only from source files.
    pub moves: Vec<(Rc<Source>, [String; 2])>,
    /// As [`Meta::accepts`], of any other place. Those on a `removed` block have its address.
    pub other_accepts: Vec<(Rc<Source>, Option<String>)>,
    /// In a variant: the edit of its source, where its old version is not at hand.
    pub unseen_edit: Option<EditId>,
}

impl Module {
    /// The block that declares an instance, when asked of the root module.
    pub fn resource(&self, address: &Address) -> Option<&Resource> {
        self.declaration(address).map(|(_, resource)| resource)
    }

    /// As [`Module::resource`], with the module that has the block.
    pub fn declaration(&self, address: &Address) -> Option<(&Module, &Resource)> {
        let mut steps = module_steps(address.module());
        let module = steps.try_fold(self, |module, step| {
            module.calls.get(step.name).and_then(|call| call.module.as_deref())
        })?;
        Some((module, module.resources.get(address.block())?))
    }

    /// The call of a module instance, when asked of the root module.
    pub fn call(&self, address: &str) -> Option<&Call> {
        let mut steps = module_steps(address);
        let first = self.calls.get(steps.next()?.name)?;
        steps.try_fold(first, |call, step| call.module.as_ref()?.calls.get(step.name))
    }

    /// Its resources and module calls.
    pub fn blocks(&self) -> impl Iterator<Item = (&Meta, &Body)> {
        let resources = self.resources.values().map(|one| (&one.meta, &one.arguments));
        resources.chain(self.calls.values().map(|call| (&call.meta, &call.arguments)))
    }

    /// Every outermost expression.
    pub fn arguments(&self) -> impl Iterator<Item = &Argument> {
        self.blocks()
            .flat_map(|(meta, body)| body.values().chain(&meta.count).chain(&meta.for_each))
            .chain(self.settings.iter().flat_map(Body::values))
            .chain(self.variables.values().flat_map(Variable::written_values))
            .chain(self.locals.values())
            .chain(self.outputs.values())
    }
}

/// A body as an object, with null for what is not constant.
pub fn constants(body: &Body) -> Value {
    let value = |expr: &Expr| match &expr.kind {
        Kind::Blocks(blocks) => Value::List(
            blocks
                .iter()
                .filter_map(|block| {
                    if let Block::Static(body) = block { Some(constants(body)) } else { None }
                })
                .collect(),
        ),
        _ => expr.constant().unwrap_or_default(),
    };
    Value::Object(body.iter().map(|(name, it)| (name.clone(), value(&it.expr))).collect())
}

/// The meta-arguments that resources and module calls share.
#[derive(Clone, Debug, Default)]
pub struct Meta {
    pub count: Option<Argument>,
    pub for_each: Option<Argument>,
    /// OpenTofu's `lifecycle { enabled }`, which plan JSON omits.
    pub enabled: Option<Argument>,
    pub depends_on: Vec<Argument>,
    /// The block's first line. `None` if it is known only from plan JSON.
    pub source: Option<Rc<Source>>,
    /// What follows each `whyplan:accept` in the comments above the block and in it.
    pub accepts: Vec<Rc<Source>>,
    /// In a variant: the edit that adds, removes or renames the block.
    pub edit: Option<EditId>,
    /// In a variant: it has no instances, and is kept for the edits that refer to it.
    pub is_absent: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Resource {
    pub arguments: Body,
    pub meta: Meta,
    /// `None` if the block is known only from plan JSON, which also omits its `dynamic` blocks.
    pub lifecycle: Option<Lifecycle>,
}

#[derive(Clone, Debug, Default)]
pub struct Lifecycle {
    pub triggers: Vec<Trigger>,
    /// `ignore_changes`, where `all` is the empty path.
    pub ignored: Vec<Path>,
    pub create_before_destroy: bool,
    pub prevent_destroy: bool,
    /// It has a `precondition` or a `postcondition`.
    pub has_conditions: bool,
}

/// One entry of `replace_triggered_by`.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub resource: CompactString,
    pub instance: TriggerInstance,
    pub path: Path,
    pub source: Rc<Source>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TriggerInstance {
    Any,
    Fixed(Key),
    /// `count.index` or `each.key`.
    OwnKey,
}

#[derive(Clone, Debug, Default)]
pub struct Call {
    pub arguments: Body,
    pub meta: Meta,
    /// The `source` argument.
    pub origin: String,
    pub module: Option<Rc<Module>>,
}

/// Whether a module's `source` is a path from its caller's folder.
pub fn is_local_origin(origin: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|start| origin.starts_with(start))
}

#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub default: Option<Argument>,
    pub sensitive: bool,
    pub of: Type,
    /// `nullable = false`: null gives way to the default.
    pub replaces_null: bool,
    /// The block's first line. `None` if it is known only from plan JSON.
    pub place: Option<Rc<Source>>,
    /// What tfvars files give a variable of the root module, weakest first.
    pub assigned: Vec<Assignment>,
    /// In a variant: the edits of the declaration that bear on any value.
    pub edits: Vec<EditId>,
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub argument: Argument,
    /// Terraform loads its file unasked. Any other counts only if a `-var-file` named it.
    pub is_automatic: bool,
}

impl Meta {
    pub fn is_repeated(&self) -> bool {
        self.count.is_some() || self.for_each.is_some()
    }

    /// What decides which instances the block has.
    pub fn repetition(&self) -> Option<&Argument> {
        self.count.as_ref().or(self.for_each.as_ref()).or(self.enabled.as_ref())
    }
}

impl Variable {
    /// Its default, and what tfvars files assign to it.
    pub fn written_values(&self) -> impl Iterator<Item = &Argument> {
        self.default.iter().chain(self.assigned.iter().map(|one| &one.argument))
    }

    /// What a variable of the root module is, unless a `-var` or a `-var-file` says otherwise.
    pub fn usual_value(&self) -> Option<&Argument> {
        let automatic = self.assigned.iter().rfind(|assignment| assignment.is_automatic);
        let only = self.assigned.first().filter(|_| self.assigned.len() == 1);
        automatic.or(only).map(|assignment| &assignment.argument).or(self.default.as_ref())
    }
}
