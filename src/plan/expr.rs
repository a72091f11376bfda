//! Expressions of the configuration language.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use compact_str::CompactString;

use super::Value;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub span: SourceSpan,
}

/// Where an expression is written. All zero if it has no source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SourceSpan {
    /// Bytes in the file.
    pub start: u32,
    pub end: u32,
    /// From 1.
    pub first_line: u32,
    pub last_line: u32,
    /// In a variant of a revision: the edit that gives this text, or takes it away.
    pub edit: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Constant(Value),
    /// A bare name: `var`, `aws_vpc`, or the variable of a `for`.
    Name(CompactString),
    /// A value and the steps into it: `var.net.subnets["a"]`.
    Traversal(Box<Expr>, Vec<Step>),
    List(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    /// The parts of a string, to be joined.
    Template(Vec<Expr>),
    /// A function, or an operator under its symbol.
    Call {
        name: CompactString,
        arguments: Vec<Expr>,
        expand_last: bool,
    },
    /// Condition, result if true, result if false.
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
    /// The nested blocks of one type.
    Blocks(Vec<Block>),
    /// An expression of which only the references are known, as in plan JSON.
    Opaque(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Attribute(CompactString),
    Index(Expr),
    /// `[*]`, with the steps that apply to each element.
    Splat(Vec<Step>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct For {
    pub key_name: Option<CompactString>,
    pub value_name: CompactString,
    pub collection: Expr,
    /// Makes the result an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub grouped: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Block {
    Static(Body),
    Dynamic { for_each: Argument, iterator: CompactString, content: Body },
}

pub type Named<T> = BTreeMap<CompactString, T>;

/// The arguments of a block. Nested blocks are an [`Kind::Blocks`] under their type's name.
pub type Body = Named<Argument>;

/// An expression, with its source if we have that.
#[derive(Clone, Debug)]
pub struct Argument {
    pub expr: Expr,
    pub source: Option<Rc<Source>>,
}

impl PartialEq for Argument {
    fn eq(&self, other: &Self) -> bool {
        self.expr == other.expr
    }
}

impl Eq for Argument {}

impl Hash for Argument {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.expr.hash(state);
    }
}

/// A piece of a source file. `text` may hold secrets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    pub file: Rc<str>,
    pub line: usize,
    pub text: String,
}

/// Expressions are equal wherever, and however, they are written.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Eq for Expr {}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.kind.hash(state);
    }
}

/// An expression without a source.
impl From<Kind> for Expr {
    fn from(kind: Kind) -> Self {
        Self { kind, span: SourceSpan::default() }
    }
}

impl Expr {
    /// The leading names of a plain reference: `["data", "aws_vpc", "this"]`.
    pub fn reference(&self) -> Vec<&str> {
        match &self.kind {
            Kind::Name(name) => vec![name],
            Kind::Traversal(start, steps) => {
                let names = steps.iter().map_while(|step| match step {
                    Step::Attribute(name) => Some(name.as_str()),
                    _ => None,
                });
                start.reference().into_iter().chain(names).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.kind, Kind::Constant(_))
    }

    /// Its value, if it is made of constants alone.
    pub fn constant(&self) -> Option<Value> {
        let member = |(key, value): &(Expr, Expr)| {
            Some((CompactString::from(key.constant()?.scalar_text()?), value.constant()?))
        };
        match &self.kind {
            Kind::Constant(value) => Some(value.clone()),
            Kind::List(items) => {
                items.iter().map(Expr::constant).collect::<Option<_>>().map(Value::List)
            }
            Kind::Object(members) => {
                members.iter().map(member).collect::<Option<_>>().map(Value::Object)
            }
            _ => None,
        }
    }

    /// Visits this expression and all those within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match &self.kind {
            Kind::Constant(_) | Kind::Name(_) => {}
            Kind::Traversal(start, steps) => {
                start.walk(visit);
                walk_steps(steps, visit);
            }
            Kind::List(parts)
            | Kind::Template(parts)
            | Kind::Opaque(parts)
            | Kind::Call { arguments: parts, .. } => parts.iter().for_each(|part| part.walk(visit)),
            Kind::Conditional(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Kind::Object(members) => {
                members
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .for_each(|part| part.walk(visit));
            }
            Kind::For(each) => {
                let optional = each.key.iter().chain(&each.condition);
                optional.chain([&each.collection, &each.value]).for_each(|part| part.walk(visit));
            }
            Kind::Blocks(blocks) => {
                for block in blocks {
                    let (for_each, body) = match block {
                        Block::Static(body) => (None, body),
                        Block::Dynamic { for_each, content, .. } => (Some(for_each), content),
                    };
                    body.values().chain(for_each).for_each(|argument| argument.expr.walk(visit));
                }
            }
        }
    }
}

fn walk_steps<'a>(steps: &'a [Step], visit: &mut impl FnMut(&'a Expr)) {
    for step in steps {
        match step {
            Step::Attribute(_) => {}
            Step::Index(key) => key.walk(visit),
            Step::Splat(inner) => walk_steps(inner, visit),
        }
    }
}
