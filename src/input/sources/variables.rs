//! Reads a `variable` block, and the type that it declares.

use std::rc::Rc;

use compact_str::CompactString;

use super::syntax::SourceBlock;
use crate::plan::config::{Named, Variable};
use crate::plan::expr::{Expr, Kind};
use crate::plan::{Member, Type, Value};

/// Under this name, which no argument can have, a block keeps the `type` that an override replaced.
pub const FIRST_TYPE: &str = "first type";

pub fn variable(mut block: SourceBlock) -> Variable {
    let type_in = |name| block.arguments.get(name).map(|given| declared_type(&given.expr));
    let of = type_in("type").unwrap_or_default();
    let mut edits = Vec::from_iter(block.span.edit);
    for argument in
        ["type", "nullable", "sensitive"].iter().filter_map(|it| block.arguments.get(*it))
    {
        argument.expr.walk(&mut |part| edits.extend(part.span.edit));
    }
    Variable {
        edits: edits.into_iter().map(|edit| edit as usize).collect(),
        sensitive: block.flag("sensitive") == Some(true),
        of: type_in(FIRST_TYPE).map(|first| with_defaults_of(&of, &first)).unwrap_or(of),
        replaces_null: block.flag("nullable") == Some(false),
        place: Some(block.first_line()),
        assigned: Vec::new(),
        default: block.arguments.remove("default"),
    }
}

fn declared_type(declared: &Expr) -> Type {
    let (name, argument) = match &declared.kind {
        // Before Terraform 0.15, a type could be in quotes.
        Kind::Name(name) | Kind::Constant(Value::String(name)) => (name, None),
        Kind::Call { name, arguments, .. } => (name, arguments.first()),
        _ => return Type::Any,
    };
    let element = || Rc::new(argument.map(declared_type).unwrap_or_default());
    match (name.as_str(), argument.map(|argument| &argument.kind)) {
        ("bool", _) => Type::Bool,
        ("number", _) => Type::Number,
        ("string", _) => Type::String,
        ("list", _) => Type::List(element()),
        ("set", _) => Type::Set(element()),
        ("map", _) => Type::Map(element()),
        ("tuple", Some(Kind::List(items))) => {
            Type::Tuple(items.iter().map(declared_type).collect())
        }
        ("object", Some(Kind::Object(members))) => {
            Type::Object(Rc::new(members.iter().filter_map(declared_member).collect()))
        }
        _ => Type::Any,
    }
}

fn declared_member((name, declared): &(Expr, Expr)) -> Option<(CompactString, Member)> {
    let Kind::Constant(Value::String(name)) = &name.kind else { return None };
    let member = match &declared.kind {
        Kind::Call { name, arguments, .. } if name == "optional" => Member {
            of: declared_type(arguments.first()?),
            is_optional: true,
            default: arguments.get(1).cloned(),
        },
        _ => Member { of: declared_type(declared), ..Member::default() },
    };
    Some((name.clone(), member))
}

/// An override replaces a type, but the defaults of its `optional` members stay those of the first.
fn with_defaults_of(own: &Type, first: &Type) -> Type {
    let part = |position: usize| match first {
        Type::List(element) | Type::Set(element) | Type::Map(element) => element,
        Type::Tuple(items) => items.get(position).unwrap_or(&Type::Any),
        _ => &Type::Any,
    };
    match own {
        Type::List(element) => Type::List(with_defaults_of(element, part(0)).into()),
        Type::Set(element) => Type::Set(with_defaults_of(element, part(0)).into()),
        Type::Map(element) => Type::Map(with_defaults_of(element, part(0)).into()),
        Type::Tuple(items) => Type::Tuple(
            items.iter().enumerate().map(|(at, item)| with_defaults_of(item, part(at))).collect(),
        ),
        Type::Object(members) => Type::Object(members_with_defaults_of(members, first).into()),
        _ => own.clone(),
    }
}

fn members_with_defaults_of(members: &Named<Member>, first: &Type) -> Named<Member> {
    let member = |(name, own): (&CompactString, &Member)| {
        let earlier = if let Type::Object(members) = first { members.get(name) } else { None };
        let Member { of, default, .. } = earlier.cloned().unwrap_or_default();
        let is_optional = own.is_optional || default.is_some();
        (name.clone(), Member { of: with_defaults_of(&own.of, &of), is_optional, default })
    };
    members.iter().map(member).collect()
}
