//! Follows secrets backwards through expressions and names, to literals.

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Ingredients;
use super::demand::{Demand, Grip, Select};
use super::files;
use super::inputs::Taint;
use super::scopes::{Scopes, Yields};
use crate::plan::config::{Body, GivenFile, Module, Variable};
use crate::plan::expr::{Block, Expr, For, Kind, Step};
use crate::plan::{Plan, Value};
use crate::secret::context::Context;
use crate::secret::marks::mirrored;
use crate::secret::words::is_among;

/// Asked for more different parts than this, an expression is secret as a whole.
const MAX_DEMANDS: usize = 32;
/// The same for a part that lies deeper.
const MAX_PATH: usize = 8;
/// Functions whose result has the parts of their arguments, in the same places.
const SHAPE_KEEPING: &str = "chomp coalesce coalescelist compact concat distinct merge nonsensitive \
    reverse sensitive setunion slice sort tolist tomap toset tostring trimspace try";
/// Functions whose result has the parts of their arguments, in other places.
const RESHAPING: &str = "chunklist flatten setproduct transpose values zipmap";
/// Functions whose arguments only name what they give.
const FETCHING: &str = "filebase64sha256 filemd5 filesha1 filesha256";

/// The literals that are secret, and the collections whose keys and size are.
pub type Secret = FxHashSet<*const Expr>;

/// What the secrets pass through.
#[derive(Default)]
pub struct Passed<'p> {
    pub secret: Secret,
    pub expressions: FxHashMap<*const Expr, Taint>,
    pub variables: FxHashMap<(*const Module, CompactString), Taint>,
    pub files: FxHashMap<&'p str, (&'p GivenFile, Taint)>,
}

pub fn follow<'p>(
    scopes: &Scopes<'p>,
    plan: &'p Plan,
    pending: Vec<Demand<'p>>,
    flow: &mut Ingredients<'p>,
) -> Passed<'p> {
    let mut walk = Walk { scopes, plan, flow, pending, found: Passed::default() };
    let mut met = FxHashMap::<*const Expr, Vec<_>>::default();
    while let Some(mut demand) = walk.pending.pop() {
        let earlier = met.entry(demand.expr).or_default();
        if earlier.len() >= MAX_DEMANDS || demand.path.len() > MAX_PATH {
            (demand.path, demand.grip) = (Vec::new(), demand.grip.max(Grip::Part));
        }
        let asked = (demand.path.clone(), demand.context, demand.grip, demand.becomes_text);
        if demand.context >= Context::About && !earlier.contains(&asked) {
            earlier.push(asked);
            walk.step(&demand);
        }
    }
    walk.found
}

struct Walk<'a, 'p> {
    scopes: &'a Scopes<'p>,
    plan: &'p Plan,
    flow: &'a mut Ingredients<'p>,
    pending: Vec<Demand<'p>>,
    found: Passed<'p>,
}

impl<'p> Walk<'_, 'p> {
    fn step(&mut self, demand: &Demand<'p>) {
        let taint = self.found.expressions.entry(demand.expr).or_insert(Taint::NONE);
        *taint = taint.and(Taint::new(demand.context, demand.path.is_empty()));
        let inner = demand.path.get(1..).unwrap_or_default();
        let is_whole = demand.path.is_empty() && demand.context == Context::Whole;
        let hides_keys = is_whole && !demand.becomes_text;
        if hides_keys && matches!(demand.expr.kind, Kind::List(_) | Kind::Object(_)) {
            self.found.secret.insert(demand.expr);
        }
        match &demand.expr.kind {
            Kind::Constant(value) => {
                if demand.context.hides(value) || is_whole && !value.is_empty() {
                    self.found.secret.insert(demand.expr);
                }
                self.reach(demand, value, &demand.path);
            }
            Kind::Name(_) => self.reference(demand, demand.expr, &demand.path),
            Kind::Traversal(start, steps) => {
                let mut path = Vec::new();
                selections(steps, &mut path);
                let is_splat = steps.iter().any(|step| matches!(step, Step::Splat(_)));
                path.extend_from_slice(if is_splat { inner } else { &demand.path });
                match start.kind {
                    Kind::Name(_) => self.reference(demand, start, &path),
                    _ => self.ask(demand, start, &path),
                }
            }
            Kind::List(items) => items.iter().for_each(|item| self.ask(demand, item, inner)),
            Kind::Object(members) => {
                for (key, value) in members {
                    if hides_keys || demand.path.first() == Some(&Select::Keys) {
                        self.ask_part(demand, key);
                    } else if is_whole {
                        self.ask_part(&Demand { context: Context::About, ..demand.clone() }, key);
                    }
                    let name =
                        if let Kind::Constant(key) = &key.kind { key.as_str() } else { None };
                    self.member(demand, &demand.path, name, value);
                }
            }
            Kind::Blocks(blocks) => {
                let is_indexed = demand.path.first() == Some(&Select::AnyElement);
                for Block::Static(body) | Block::Dynamic { content: body, .. } in blocks {
                    self.body(demand, if is_indexed { inner } else { &demand.path }, body);
                }
            }
            Kind::Conditional(parts) => {
                parts[1..].iter().for_each(|branch| self.ask(demand, branch, &demand.path));
            }
            Kind::For(each) => self.repeated(demand, each, hides_keys),
            Kind::Call { name, arguments, .. } => self.call(demand, name, arguments),
            // Plan JSON does not tell `var.x` from a function of it.
            Kind::Opaque(only) if only.len() == 1 => self.ask(demand, &only[0], &demand.path),
            Kind::Template(parts) | Kind::Opaque(parts) => {
                parts.iter().for_each(|part| self.ask_part(demand, part));
            }
        }
    }

    fn ask(&mut self, demand: &Demand<'p>, expr: &'p Expr, path: &[Select]) {
        self.pending.push(Demand { expr, path: path.to_vec(), ..*demand });
    }

    fn ask_part(&mut self, demand: &Demand<'p>, expr: &'p Expr) {
        let grip = demand.grip.max(Grip::Part);
        self.pending.push(Demand { expr, path: Vec::new(), grip, becomes_text: true, ..*demand });
    }

    /// One member of the object that `path` goes into. Its `name` may not be known.
    fn member(
        &mut self,
        demand: &Demand<'p>,
        path: &[Select],
        name: Option<&str>,
        value: &'p Expr,
    ) {
        match path {
            [] => {
                let context = demand.context.under(name.unwrap_or_default());
                self.pending.push(Demand { expr: value, path: Vec::new(), context, ..*demand });
            }
            [Select::Keys, ..] => {}
            [Select::Member(wanted), ..] if name.is_some_and(|name| name != wanted) => {}
            [_, inner @ ..] => self.ask(demand, value, inner),
        }
    }

    fn body(&mut self, demand: &Demand<'p>, path: &[Select], body: &'p Body) {
        body.iter().for_each(|(name, given)| self.member(demand, path, Some(name), &given.expr));
    }

    fn repeated(&mut self, demand: &Demand<'p>, each: &'p For, hides_keys: bool) {
        let wants_keys = demand.path.first() == Some(&Select::Keys);
        if let Some(key) = each.key.as_ref().filter(|_| wants_keys || hides_keys) {
            self.ask_part(demand, key);
        }
        if !wants_keys || each.key.is_none() {
            let steps = 1 + usize::from(each.grouped);
            self.ask(demand, &each.value, demand.path.get(steps..).unwrap_or_default());
        }
    }

    fn call(&mut self, demand: &Demand<'p>, name: &str, arguments: &'p [Expr]) {
        let within = |first: Select| [&[first], &demand.path[..]].concat();
        match (name, arguments) {
            ("lookup" | "element", [collection, key, default @ ..]) => {
                self.ask(demand, collection, &within(selection(key)));
                default.iter().for_each(|default| self.ask(demand, default, &demand.path));
            }
            ("one", [list]) => self.ask(demand, list, &within(Select::AnyElement)),
            ("keys", [map]) => self.ask(demand, map, &[Select::Keys]),
            ("values", [map]) if !demand.path.is_empty() => {
                self.ask(demand, map, &[&[Select::AnyElement], &demand.path[1..]].concat());
            }
            ("templatefile", [path, variables]) => {
                self.read(demand, path);
                self.ask_part(demand, variables);
            }
            ("file" | "filebase64", [path]) => self.read(demand, path),
            _ if is_among(FETCHING, name) => {}
            _ if is_among(SHAPE_KEEPING, name) => {
                arguments.iter().for_each(|argument| self.ask(demand, argument, &demand.path));
            }
            _ if is_among(RESHAPING, name) => {
                let grip = demand.grip.max(Grip::Part);
                let demand = Demand { path: Vec::new(), grip, ..*demand };
                arguments.iter().for_each(|argument| self.ask(&demand, argument, &[]));
            }
            _ => arguments.iter().for_each(|argument| self.ask_part(demand, argument)),
        }
    }

    fn read(&mut self, demand: &Demand<'p>, path: &'p Expr) {
        for file in files::named_by(self.scopes.files, path) {
            let (_, taint) = self.found.files.entry(&file.path).or_insert((file, Taint::NONE));
            *taint = taint.and(Taint::new(demand.context, true));
        }
    }

    fn reference(&mut self, demand: &Demand<'p>, start: &'p Expr, path: &[Select]) {
        let Kind::Name(name) = &start.kind else { return };
        let (module, demand) = (demand.module, &beyond_name(demand));
        if let Some(binding) = self.scopes.binding(start) {
            let path = match (binding.gives, path) {
                (Yields::Key, _) => vec![Select::Keys],
                (Yields::Entry, [Select::Member(part), ..]) if part == "key" => vec![Select::Keys],
                (Yields::Entry, [_, inner @ ..]) | (_, inner) => {
                    [&[Select::AnyElement], inner].concat()
                }
            };
            return self.ask(demand, binding.collection, &path);
        }
        if let Some(given) = self.scopes.given_to_template(start) {
            let path = [&[Select::Member(name.clone())], path].concat();
            return given
                .iter()
                .for_each(|&(at, given)| self.ask(&moved(demand, at), given, &path));
        }
        match (name.as_str(), path) {
            // A template in a `.tf.json` file that did not parse.
            ("", _) => _ = self.found.secret.insert(start),
            ("local", [Select::Member(name), inner @ ..]) => {
                module
                    .locals
                    .get(name)
                    .into_iter()
                    .for_each(|one| self.ask(demand, &one.expr, inner));
            }
            ("var", [Select::Member(name), inner @ ..]) => self.variable(demand, name, inner),
            ("module", [Select::Member(name), inner @ ..]) => {
                let Some(call) = module.calls.get(name) else { return };
                let inner =
                    past_key(inner, call.meta.count.is_some() || call.meta.for_each.is_some());
                match call.module.as_deref() {
                    Some(called) => self.body(&moved(demand, called), inner, &called.outputs),
                    None => self.body(
                        &Demand { grip: Grip::Bystander, ..demand.clone() },
                        inner,
                        &call.arguments,
                    ),
                }
            }
            ("data", [Select::Member(kind), Select::Member(name), inner @ ..]) => {
                self.resource(demand, &format!("data.{kind}.{name}"), inner);
            }
            (kind, [Select::Member(name), inner @ ..]) => {
                self.resource(demand, &format!("{kind}.{name}"), inner);
            }
            _ => {}
        }
    }

    fn variable(&mut self, demand: &Demand<'p>, name: &str, path: &[Select]) {
        let taint = self.found.variables.entry((demand.module, name.into())).or_insert(Taint::NONE);
        *taint = taint.and(Taint::new(demand.context, path.is_empty()));
        let declared = demand.module.variables.get(name);
        for given in declared.into_iter().flat_map(Variable::written_values) {
            self.ask(demand, &given.expr, path);
        }
        for (caller, call) in self.scopes.callers(demand.module) {
            let given = call.arguments.get(name);
            given.into_iter().for_each(|given| self.ask(&moved(demand, caller), &given.expr, path));
        }
        if std::ptr::eq(demand.module, self.scopes.root) {
            self.plan
                .variables
                .get(name)
                .into_iter()
                .for_each(|value| self.reach(demand, value, path));
        }
    }

    fn resource(&mut self, demand: &Demand<'p>, block: &str, path: &[Select]) {
        let Some(resource) = demand.module.resources.get(block) else { return };
        let meta = &resource.meta;
        // A whole resource in a secret does not make a secret of each of its arguments.
        if let [Select::Member(name), inner @ ..] =
            past_key(path, meta.count.is_some() || meta.for_each.is_some())
        {
            for name in [Some(name.as_str()), mirrored(name)].into_iter().flatten() {
                let given = resource.arguments.get(name);
                given.into_iter().for_each(|given| self.ask(demand, &given.expr, inner));
            }
        }
    }

    fn reach(&mut self, demand: &Demand<'p>, value: &'p Value, path: &[Select]) {
        match (path, value.unmarked()) {
            ([Select::Member(name), inner @ ..], Value::Object(members)) => {
                members.get(name).into_iter().for_each(|member| self.reach(demand, member, inner));
            }
            ([Select::Keys, ..], Value::Object(_)) => {}
            ([_, inner @ ..], Value::Object(members)) => {
                members.iter().for_each(|(_, member)| self.reach(demand, member, inner));
            }
            ([_, inner @ ..], Value::List(items)) => {
                items.iter().for_each(|item| self.reach(demand, item, inner));
            }
            _ => self.flow.reached.push((value, demand.context, demand.grip)),
        }
    }
}

/// What has a name has other uses too. If little says that it is secret, its looks decide.
fn beyond_name<'p>(demand: &Demand<'p>) -> Demand<'p> {
    let context = match (demand.grip, demand.context) {
        (Grip::Bystander, context)
        | (Grip::Part, context @ (Context::Member | Context::Likely)) => {
            context.min(Context::Possible)
        }
        (_, context) => context,
    };
    Demand { path: Vec::new(), context, grip: demand.grip.max(Grip::Copy), ..*demand }
}

fn moved<'p>(demand: &Demand<'p>, module: &'p Module) -> Demand<'p> {
    Demand { module, ..demand.clone() }
}

fn past_key(path: &[Select], is_repeated: bool) -> &[Select] {
    path.get(usize::from(is_repeated)..).unwrap_or_default()
}

fn selections(steps: &[Step], path: &mut Vec<Select>) {
    for step in steps {
        match step {
            Step::Attribute(name) => path.push(Select::Member(name.clone())),
            Step::Index(key) => path.push(selection(key)),
            Step::Splat(inner) => {
                path.push(Select::AnyElement);
                selections(inner, path);
            }
        }
    }
}

fn selection(key: &Expr) -> Select {
    match &key.kind {
        Kind::Constant(Value::String(name)) => Select::Member(name.clone()),
        _ => Select::AnyElement,
    }
}
