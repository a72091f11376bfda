//! Translates hcl-edit's expressions into the model's.

use hcl_edit::expr::{BinaryOperator, Expression, ObjectKey, TraversalOperator, UnaryOperator};
use hcl_edit::template::{Directive, Element, Template};

use crate::plan::Value;
use crate::plan::expr::{Expr, For, Step};

pub fn translate(expression: &Expression) -> Expr {
    match expression {
        Expression::Null(_) => Expr::Constant(Value::Null),
        Expression::Bool(flag) => Expr::Constant(Value::Bool(*flag.value())),
        Expression::Number(number) => {
            Expr::Constant(Value::Number(number.value().to_string().into()))
        }
        Expression::String(text) => Expr::Constant(text.as_str().into()),
        Expression::Array(items) => Expr::List(items.iter().map(translate).collect()),
        Expression::Object(members) => {
            let key = |key: &ObjectKey| match key {
                ObjectKey::Ident(name) => Expr::Constant(name.as_str().into()),
                ObjectKey::Expression(key) => translate(key),
            };
            Expr::Object(
                members
                    .iter()
                    .map(|(name, member)| (key(name), translate(member.expr())))
                    .collect(),
            )
        }
        Expression::StringTemplate(text) => template(text),
        Expression::HeredocTemplate(heredoc) => template(&heredoc.template),
        Expression::Parenthesis(inner) => translate(inner.inner()),
        Expression::Variable(name) => Expr::Name(name.as_str().into()),
        Expression::Conditional(choice) => Expr::Conditional(
            [&choice.cond_expr, &choice.true_expr, &choice.false_expr].map(translate).into(),
        ),
        Expression::FuncCall(function) => Expr::Call {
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
            Expr::Traversal(translate(&traversal.expr).into(), steps(&operators, MAX_SPLATS))
        }
        Expression::UnaryOp(operation) => {
            let symbol = if *operation.operator.value() == UnaryOperator::Not { "!" } else { "-" };
            call(symbol, vec![translate(&operation.expr)])
        }
        Expression::BinaryOp(operation) => call(
            BinaryOperator::as_str(operation.operator.value()),
            vec![translate(&operation.lhs_expr), translate(&operation.rhs_expr)],
        ),
        Expression::ForExpr(each) => Expr::For(Box::new(For {
            key_name: each.intro.key_var.as_ref().map(|name| name.as_str().into()),
            value_name: each.intro.value_var.as_str().into(),
            collection: translate(&each.intro.collection_expr),
            key: each.key_expr.as_ref().map(translate),
            value: translate(&each.value_expr),
            grouped: each.grouping,
            condition: each.cond.as_ref().map(|condition| translate(&condition.expr)),
        })),
    }
}

fn call(name: &str, arguments: Vec<Expr>) -> Expr {
    Expr::Call { name: name.into(), arguments, expand_last: false }
}

/// Each splat nests what follows it, and each multiplies the work.
const MAX_SPLATS: usize = 4;

fn steps(mut operators: &[&TraversalOperator], splats_left: usize) -> Vec<Step> {
    let mut found = Vec::new();
    while let [first, rest @ ..] = operators {
        operators = rest;
        found.push(match first {
            TraversalOperator::GetAttr(name) => Step::Attribute(name.as_str().into()),
            TraversalOperator::Index(key) => Step::Index(translate(key)),
            TraversalOperator::LegacyIndex(index) => {
                Step::Index(Expr::Constant(Value::Number(index.value().to_string().into())))
            }
            _ if splats_left == 0 => Step::Index(Expr::Opaque(Vec::new())),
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
                Step::Splat(steps(inner, splats_left - 1))
            }
        });
    }
    found
}

pub fn template(template: &Template) -> Expr {
    let mut parts: Vec<_> = template.iter().map(element).collect();
    let strips = template.iter().any(|element| match element {
        Element::Interpolation(inserted) => {
            inserted.strip.strip_start() || inserted.strip.strip_end()
        }
        _ => false,
    });
    match parts.len() {
        0 => Expr::Constant("".into()),
        // A lone interpolation gives its value as it is.
        1 => parts.remove(0),
        _ if strips => Expr::Template(vec![call("stripped", parts)]),
        _ => Expr::Template(parts),
    }
}

fn element(element: &Element) -> Expr {
    let directive = match element {
        Element::Literal(text) => return Expr::Constant(text.as_str().into()),
        Element::Interpolation(inserted) => return translate(&inserted.expr),
        Element::Directive(directive) => directive,
    };
    // Directives strip white space in ways that are not followed, so their text stays uncomputed.
    call(
        "stripped",
        vec![match &**directive {
            Directive::If(choice) => {
                let otherwise = choice
                    .else_expr
                    .as_ref()
                    .map_or(Expr::Constant("".into()), |branch| template(&branch.template));
                Expr::Conditional(
                    [
                        translate(&choice.if_expr.cond_expr),
                        template(&choice.if_expr.template),
                        otherwise,
                    ]
                    .into(),
                )
            }
            Directive::For(each) => Expr::For(Box::new(For {
                key_name: each.for_expr.key_var.as_ref().map(|name| name.as_str().into()),
                value_name: each.for_expr.value_var.as_str().into(),
                collection: translate(&each.for_expr.collection_expr),
                key: None,
                value: template(&each.for_expr.template),
                grouped: false,
                condition: None,
            })),
        }],
    )
}
