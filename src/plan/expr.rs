//! Expressions of the configuration language.

use compact_str::CompactString;

use super::Value;
use super::config::{Argument, Body};

#[derive(Clone, Debug)]
pub enum Expr {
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

#[derive(Clone, Debug)]
pub enum Step {
    Attribute(CompactString),
    Index(Expr),
    /// `[*]`, with the steps that apply to each element.
    Splat(Vec<Step>),
}

#[derive(Clone, Debug)]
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

#[derive(Clone, Debug)]
pub enum Block {
    Static(Body),
    Dynamic { for_each: Argument, iterator: CompactString, content: Body },
}

impl Expr {
    /// The leading names of a plain reference: `["data", "aws_vpc", "this"]`.
    pub fn reference(&self) -> Vec<&str> {
        match self {
            Expr::Name(name) => vec![name],
            Expr::Traversal(start, steps) => {
                let names = steps.iter().map_while(|step| match step {
                    Step::Attribute(name) => Some(name.as_str()),
                    _ => None,
                });
                start.reference().into_iter().chain(names).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Visits this expression and all those within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        match self {
            Expr::Constant(_) | Expr::Name(_) => {}
            Expr::Traversal(start, steps) => {
                start.walk(visit);
                walk_steps(steps, visit);
            }
            Expr::List(parts)
            | Expr::Template(parts)
            | Expr::Opaque(parts)
            | Expr::Call { arguments: parts, .. } => parts.iter().for_each(|part| part.walk(visit)),
            Expr::Conditional(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Expr::Object(members) => {
                members
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .for_each(|part| part.walk(visit));
            }
            Expr::For(each) => {
                let optional = each.key.iter().chain(&each.condition);
                optional.chain([&each.collection, &each.value]).for_each(|part| part.walk(visit));
            }
            Expr::Blocks(blocks) => {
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
