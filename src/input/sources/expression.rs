//! Translates hcl-edit's expressions into the model's.

use std::ops::Range;

use hcl_edit::Span as _;
use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Directive, Element, Template};

use crate::plan::Value;
use crate::plan::expr::{Expr, For, Kind, Span, Step};

type Place<'a> = &'a dyn Fn(Range<usize>) -> Span;

pub fn translate(expression: &Expression, place: Place) -> Expr {
    let span = expression.span().map(place).unwrap_or_default();
    let translate = |part: &Expression| translate(part, place);
    let kind = match expression {
        Expression::Null(_) => Kind::Constant(Value::Null),
        Expression::Bool(flag) => Kind::Constant(Value::Bool(*flag.value())),
        Expression::Number(number) => {
            Kind::Constant(Value::Number(number.value().to_string().into()))
        }
        Expression::String(text) => Kind::Constant(text.as_str().into()),
        Expression::Array(items) => Kind::List(items.iter().map(translate).collect()),
        Expression::Object(members) => {
            let key = |key: &ObjectKey| match key {
                ObjectKey::Ident(name) => Expr {
                    kind: Kind::Constant(name.as_str().into()),
                    span: key.span().map_or(span, place),
                },
                ObjectKey::Expression(key) => translate(key),
            };
            Kind::Object(
                members
                    .iter()
                    .map(|(name, member)| (key(name), translate(member.expr())))
                    .collect(),
            )
        }
        Expression::StringTemplate(text) => template(text, place).kind,
        Expression::HeredocTemplate(heredoc) => template(&heredoc.template, place).kind,
        Expression::Parenthesis(inner) => return translate(inner.inner()),
        Expression::Variable(name) => Kind::Name(name.as_str().into()),
        Expression::Conditional(choice) => Kind::Conditional(
            [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(translate).into(),
        ),
        Expression::FuncCall(function) => Kind::Call {
            name: function
                .name
                .namespace
                .iter()
                .flat_map(|part| [part.as_str(), "::"])
                .chain([function.name.name.as_str()])
                .collect(),
            arguments: function.args.iter().map(translate).collect(),
            expand_last: function.args.expand_final(),
        },
        Expression::Traversal(traversal) => {
            let operators: Vec<_> =
                traversal.operators.iter().map(|operator| operator.value()).collect();
            Kind::Traversal(translate(&traversal.expr).into(), steps(&operators, MAX_SPLATS, place))
        }
        Expression::UnaryOp(operation) => {
            let symbol = if *operation.operator.value() == UnaryOperator::Not { "!" } else { "-" };
            call(symbol, vec![translate(&operation.expr)])
        }
        Expression::BinaryOp(operation) => call(
            BinaryOperator::as_str(operation.operator.value()),
            vec![translate(&operation.lhs_expr), translate(&operation.rhs_expr)],
        ),
        Expression::ForExpr(each) => Kind::For(Box::new(For {
            key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
            value_name: each.intro.value_var.as_str().into(),
            collection: translate(&each.intro.collection_expr),
            key: each.key_expr.as_ref().map(translate),
            value: translate(&each.value_expr),
            grouped: each.grouping,
            condition: each.cond.as_ref().map(|condition| translate(&condition.expr)),
        })),
    };
    Expr { kind, span }
}

fn call(name: &str, arguments: Vec<Expr>) -> Kind {
    Kind::Call { name: name.into(), arguments, expand_last: false }
}

/// Each splat nests what follows it, and each multiplies the work.
const MAX_SPLATS: usize = 4;

fn steps(mut operators: &[&TraversalOperator], splats_left: usize, place: Place) -> Vec<Step> {
    let mut found = Vec::new();
    while let [first, rest @ ..] = operators {
        operators = rest;
        found.push(match first {
            TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().into()),
            TraversalOperator::Index(key) => Step::Index(translate(key, place)),
            TraversalOperator::LegacyIndex(index) => {
                Step::Index(Kind::Constant(Value::Number(index.value().to_string().into())).into())
            }
            _ if splats_left == 0 => Step::Index(Kind::Opaque(Vec::new()).into()),
            splat => {
                // The old `.*` takes only the attributes after it, and `[*]` everything.
                let takes = |next: &&&TraversalOperator| {
                    matches!(splat, TraversalOperator::FullSplat(_))
                        || matches!(
                            next,
                            TraversalOperator::GetAttr(_) | TraversalOperator::LegacyIndex(_)
                        )
                };
                let inner;
                (inner, operators) = rest.split_at(rest.iter().take_while(takes).count());
                Step::Splat(steps(inner, splats_left - 1, place))
            }
        });
    }
    found
}

pub fn template(template: &Template, place: Place) -> Expr {
    let mut parts: Vec<_> = template.iter().map(|part| element(part, place)).collect();
    let strips = template.iter().any(|element| match element {
        Element::Interpolation(inserted) => {
            inserted.strip.strip_start() || inserted.strip.strip_end()
        }
        _ => false,
    });
    let span = template.span().map(place).unwrap_or_default();
    let kind = match parts.len() {
        0 => Kind::Constant("".into()),
        // A lone interpolation gives its value as it is.
        1 => return parts.remove(0),
        _ if strips => Kind::Template(vec![Expr { kind: call("stripped", parts), span }]),
        _ => Kind::Template(parts),
    };
    Expr { kind, span }
}

fn element(element: &Element, place: Place) -> Expr {
    let span = element.span().map(place).unwrap_or_default();
    let translate = |part| translate(part, place);
    let template = |part| template(part, place);
    let directive = match element {
        Element::Literal(text) => return Expr { kind: Kind::Constant(text.as_str().into()), span },
        Element::Interpolation(inserted) => return translate(&inserted.expr),
        Element::Directive(directive) => directive,
    };
    // Directives strip white space in ways that are not followed, so their text stays uncomputed.
    let kind = match &**directive {
        Directive::If(choice) => {
            let otherwise = choice
                .else_expr
                .as_ref()
                .map_or(Kind::Constant("".into()).into(), |branch| template(&branch.template));
            Kind::Conditional(
                [
                    translate(&choice.if_expr.cond_expr),
                    template(&choice.if_expr.template),
                    otherwise,
                ]
                .into(),
            )
        }
        Directive::For(each) => Kind::For(Box::new(For {
            key_name: each.for_expr.key_var.as_ref().map(|name| name.as_str().into()),
            value_name: each.for_expr.value_var.as_str().into(),
            collection: translate(&each.for_expr.collection_expr),
            key: None,
            value: template(&each.for_expr.template),
            grouped: false,
            condition: None,
        })),
    };
    Expr { kind: call("stripped", vec![Expr { kind, span }]), span }
}
