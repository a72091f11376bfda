//! Gives meaning to the names in an expression: variables, locals, `each`, `count` and files.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::rc::Rc;

use compact_str::format_compact;
use rustc_hash::FxHashMap;

use super::language::{self, Budget, Data, FileInScope, Scope, SharedResults, Traced};
use super::planned::{Planned, Provenance, plain_value};
use super::trace::{Holds, Hop, HopKind, Leaf, Trace};
use super::world::{Input, Revised, World};
use crate::plan::config::{self, Argument, Call, Listed, Meta, Variable};
use crate::plan::expr::{Expr, Kind, Step};
use crate::plan::{Index, Key, ModuleId, Path, Value};

pub struct Evaluation<'p> {
    pub index: &'p Index<'p>,
    pub world: World<'p>,
    pub budget: Budget,
    /// An argument is asked for once for each of its members.
    pub last_argument: Cell<Option<(ArgumentAt<'p>, Traced<'p>)>>,
    pub scopes: RefCell<FxHashMap<Rc<str>, Rc<ModuleScope<'p>>>>,
}

/// One argument, of the instance with this key in this module instance.
pub type ArgumentAt<'p> = (*const Argument, Option<Key>, *const ModuleScope<'p>);

/// A module instance. Unlike the index, scopes include modules that have no resource in the plan.
pub struct ModuleScope<'p> {
    pub address: Rc<str>,
    pub indexed: Option<ModuleId>,
    pub config: Option<&'p config::Module>,
    pub caller: Option<Caller<'p>>,
    pub shared: SharedResults<'p>,
    /// `None` while it is being worked out, which stops cycles.
    pub known: RefCell<FxHashMap<Name<'p>, Option<Traced<'p>>>>,
}

pub struct Caller<'p> {
    pub scope: Rc<ModuleScope<'p>>,
    pub call: &'p Call,
    /// `None` for any instance of a repeated call, too.
    pub key: Option<Key>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Name<'p> {
    Variable(&'p str),
    Local(&'p str),
    Output(&'p str),
    Module(&'p str),
    Unseen,
    Resource(compact_str::CompactString),
    Repeater(*const Argument),
}

/// Where an expression stands.
pub struct Site<'r, 'p> {
    pub run: &'r Rc<Evaluation<'p>>,
    pub scope: Rc<ModuleScope<'p>>,
    /// The block around it, which gives meaning to `each` and `count`.
    pub block: Option<&'p Meta>,
    /// `None` for any instance of a repeated block, too.
    pub key: Option<Key>,
}

impl<'p> Evaluation<'p> {
    pub fn new(index: &'p Index<'p>, world: World<'p>) -> Rc<Self> {
        Rc::new(Self {
            index,
            world,
            budget: Budget::default(),
            last_argument: Cell::new(None),
            scopes: RefCell::default(),
        })
    }
}

impl<'p> Scope<'p> for Site<'_, 'p> {
    fn reference(&self, root: &'p str, steps: &'p [Step]) -> (Traced<'p>, &'p [Step]) {
        let [Step::Attribute(name), rest @ ..] = steps else { return (hidden(), &[]) };
        let value = match (root, rest) {
            ("var", _) => self.variable(name),
            ("local", _) => self.declared(HopKind::Local, name),
            ("each" | "count", _) => self.repetition(name),
            ("module", _) => self.remembered(Name::Module(name), |site| site.module(name)),
            ("path", _) => self.folder(name),
            ("terraform" | "tofu" | "self" | "ephemeral", _) => {
                return (Traced::opaque(Trace::leaf(Leaf::Outside(root), Holds::NOTHING)), &[]);
            }
            ("data", [Step::Attribute(second), rest @ ..]) => {
                return (self.resource(format_compact!("data.{name}.{second}")), rest);
            }
            _ => self.resource(format_compact!("{root}.{name}")),
        };
        (value, rest)
    }

    fn literal(&self, expr: &'p Expr, value: Traced<'p>) -> Traced<'p> {
        let leaf = |holds| Trace::leaf(Leaf::Literal(expr), holds);
        let value = match self.run.world.old_inputs.get(&Input::Literal(expr)) {
            Some(old) => Planned::with_trace(leaf(Holds::OLD_INPUT), old),
            // The parts of a constant in plan JSON have no expressions of their own.
            None if expr.is_constant()
                && matches!(value.data, Data::Sequence(..) | Data::Map(..)) =>
            {
                Planned::with_trace(leaf(Holds::NOTHING), &plain_value(&value))
            }
            None if value.trace.step().is_none() => Traced { trace: leaf(Holds::NOTHING), ..value },
            None => Traced { trace: Trace::computed([leaf(Holds::NOTHING), value.trace]), ..value },
        };
        self.run.naming_files(value)
    }

    fn file(&self, path: &str) -> Option<FileInScope<'p>> {
        let variant = self.run.world.revised.as_ref().map(Revised::variant);
        let file = variant.map_or(&self.run.index.plan.files, |it| &it.files).get(path)?;
        let edits = Trace::edits(file.edits.clone(), Leaf::Edit);
        Some(FileInScope {
            path: &file.path,
            bytes: &file.bytes,
            template: Box::new(|| file.template()),
            trace: Trace::leaf(Leaf::File(&file.path, None), Holds::NOTHING).chosen_by(&edits),
        })
    }

    fn files_beneath(&self, folder: &str) -> Vec<(&'p str, Listed)> {
        let variant = self.run.world.revised.as_ref().map(Revised::variant);
        variant.map(|it| it.files.beneath(folder)).unwrap_or_default()
    }

    fn shared(&self) -> &SharedResults<'p> {
        &self.scope.shared
    }

    fn budget(&self) -> &Budget {
        &self.run.budget
    }
}

pub fn hidden<'p>() -> Traced<'p> {
    Traced::opaque(Trace::hidden())
}

impl<'r, 'p> Site<'r, 'p> {
    pub fn of_module(run: &'r Rc<Evaluation<'p>>, scope: Rc<ModuleScope<'p>>) -> Self {
        Self { run, scope, block: None, key: None }
    }

    pub fn evaluate(&self, argument: &'p Argument) -> Traced<'p> {
        language::evaluate(&argument.expr, self).chosen_by(&self.unseen_edit())
    }

    /// As [`Site::evaluate`], for an argument of the block that may just have been asked for.
    pub fn argument(&self, argument: &'p Argument) -> Traced<'p> {
        let at = (ptr::from_ref(argument), self.key.clone(), Rc::as_ptr(&self.scope));
        let last = self.run.last_argument.take().filter(|(last, _)| *last == at);
        let value = last.map_or_else(|| self.evaluate(argument), |(_, value)| value);
        self.run.last_argument.set(Some((at, value.clone())));
        value
    }

    /// `work_out` stands outside any block.
    pub fn remembered(
        &self,
        name: Name<'p>,
        work_out: impl FnOnce(&Self) -> Traced<'p>,
    ) -> Traced<'p> {
        if let Some(known) = self.scope.known.borrow().get(&name) {
            return known.clone().unwrap_or_else(hidden);
        }
        self.scope.known.borrow_mut().insert(name.clone(), None);
        let value = work_out(&Self::of_module(self.run, self.scope.clone()));
        self.scope.known.borrow_mut().insert(name, Some(value.clone()));
        value
    }

    /// A local or an output.
    pub fn declared(&self, kind: HopKind, name: &str) -> Traced<'p> {
        let is_local = kind == HopKind::Local;
        let all =
            self.scope.config.map(|config| if is_local { &config.locals } else { &config.outputs });
        let Some((name, argument)) = all.and_then(|all| all.get_key_value(name)) else {
            return self.unseen();
        };
        let known_as = if is_local { Name::Local(name) } else { Name::Output(name) };
        self.remembered(known_as, |site| {
            let edit = site.scope.config.and_then(|config| config.output_edits.get(name));
            let marked = Trace::edits(edit.filter(|_| !is_local).copied(), Leaf::Edit);
            site.evaluate(argument).chosen_by(&marked).via(site.hop(kind, name, argument))
        })
    }

    /// The value of a `count` or a `for_each`.
    pub fn repeater(&self, argument: &'p Argument) -> Traced<'p> {
        self.remembered(Name::Repeater(ptr::from_ref(argument)), |site| site.evaluate(argument))
    }

    pub fn hop(&self, kind: HopKind, name: &'p str, argument: &'p Argument) -> Hop<'p> {
        let written_in = match &self.scope.caller {
            Some(caller) if kind == HopKind::Input => &caller.scope,
            _ => &self.scope,
        };
        Hop {
            kind,
            name,
            module: self.scope.address.clone(),
            expr: &argument.expr,
            source: argument.source.as_deref(),
            is_downloaded: written_in.config.is_some_and(|config| config.is_downloaded),
        }
    }

    pub fn variable(&self, name: &'p str) -> Traced<'p> {
        self.remembered(Name::Variable(name), |site| site.given_variable(name))
    }

    fn given_variable(&self, name: &'p str) -> Traced<'p> {
        let declared = self.scope.config.and_then(|config| config.variables.get(name));
        let default = || {
            let default = declared?.default.as_ref()?;
            Some(self.evaluate(default).via(self.hop(HopKind::Default, name, default)))
        };
        let given = match &self.scope.caller {
            None => Some(self.root_variable(name, declared)),
            Some(Caller { scope, call, key }) => call.arguments.get(name).map(|argument| {
                let (scope, block, key) = (scope.clone(), Some(&call.meta), key.clone());
                let value = Site { run: self.run, scope, block, key }.evaluate(argument);
                value.via(self.hop(HopKind::Input, name, argument))
            }),
        };
        let value = match given {
            Some(given) if declared.is_some_and(|declared| declared.replaces_null) => {
                match (&given.data, default()) {
                    (Data::Null, Some(default)) => default.chosen_by(&given.trace),
                    (Data::Opaque, Some(default)) => given.chosen_by(&default.whole()),
                    _ => given,
                }
            }
            given => given.or_else(default).unwrap_or_else(hidden),
        };
        match declared {
            Some(declared) => language::conform(value, &declared.of, self)
                .chosen_by(&Trace::edits(declared.edits.iter().copied(), Leaf::Edit)),
            None => value,
        }
    }

    fn root_variable(&self, name: &'p str, declared: Option<&'p Variable>) -> Traced<'p> {
        let world = &self.run.world;
        let read = |value: &Value, holds| {
            let (owner, old_inputs) = (Provenance::Variable(name), world.old_inputs.clone());
            let planned = Planned { owner, holds, old_inputs, is_abridged: false };
            planned.traced(value, None, &mut Path::new())
        };
        let planned = self.run.index.plan.variables.get(name);
        if let Some(revised) = &world.revised {
            let given = planned.map(|value| read(value, Holds::NOTHING));
            return self.revised_variable(revised, (name, declared), given);
        }
        if let Some(value) = planned {
            return read(value, Holds::NOTHING);
        }
        // A `-var` may have overridden what the sources say.
        match declared.and_then(Variable::usual_value).filter(|_| !world.assumes_nothing) {
            Some(argument) => read(&plain_value(&self.evaluate(argument)), Holds::ASSUMED),
            None => Traced::opaque(Trace::leaf(Leaf::Variable(name, Path::new()), Holds::NOTHING)),
        }
    }

    /// `each.key`, `each.value` or `count.index`.
    fn repetition(&self, member: &str) -> Traced<'p> {
        let for_each = self.block.and_then(|block| block.for_each.as_ref());
        // Only a variant mixes the two, with a part of a switch from one to the other.
        let is_mixed = self
            .block
            .is_some_and(|it| it.is_repeated() && it.count.is_some() != (member == "index"));
        let data = match (&self.key, for_each.filter(|_| member == "value")) {
            _ if is_mixed => Data::Error,
            (key, Some(for_each)) => {
                let all = self.repeater(for_each);
                let own = key.as_ref().and_then(Key::name).and_then(|key| all.keyed(key)?);
                // Which files there are is not known, but each is its own key.
                let is_set =
                    matches!(&for_each.expr.kind, Kind::Call { name, .. } if name == "fileset");
                let own = own.unwrap_or_else(|| match key.as_ref().and_then(Key::name) {
                    Some(key) if is_set => Traced::new(Data::string(key), Trace::default()),
                    _ => Traced::opaque(all.whole()),
                });
                return own.via(self.hop(HopKind::ForEach, "for_each", for_each));
            }
            (Some(Key::Name(name)), _) => Data::String(name.as_str().into()),
            (Some(Key::Index(at)), _) => Data::count(*at),
            (None, _) => Data::Opaque,
        };
        Traced::new(data, Trace::default())
    }

    fn folder(&self, which: &str) -> Traced<'p> {
        let data = match (which, self.scope.config.map(|config| &config.folder)) {
            ("root", _) => Data::String(".".into()),
            ("module", Some(folder)) if !folder.is_empty() => Data::String(folder.clone()),
            _ => Data::Opaque,
        };
        Traced::new(data, Trace::default())
    }
}
