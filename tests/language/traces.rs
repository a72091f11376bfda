//! A trace has all that could change the value, and little else.

use std::collections::BTreeSet;

use whyplan::eval::language::{Data, SequenceKind, Traced};
use whyplan::eval::trace::{Derivation, Leaf, Trace};
use whyplan::plan::Key;
use whyplan::plan::expr::{Expr, Kind};

use crate::grammar::{Grammar, seeds};
use crate::support::{Names, leaves, named, outline, parse};
use crate::variables::Variables;

/// Another value of the same type, or a collection with one more element.
fn changed<'p>(value: Traced<'p>, choice: usize) -> Traced<'p> {
    match &value.data {
        Data::Bool(flag) => Data::Bool(!flag).into(),
        Data::Number(_) => Data::count(choice % 4).into(),
        Data::String(_) => Data::string(["", "a", "b", "1", "z"][choice % 5]).into(),
        Data::Sequence(kind, all) => {
            let items = all.items().last().into_iter().chain(all.items()).cloned().collect();
            Traced::sequence(*kind, items, Trace::default(), None)
        }
        Data::Map(kind, map) => {
            let mut members = map.all().unwrap().clone();
            members.entry(["a", "b", "z"][choice % 3].into()).or_insert(Data::string("new").into());
            Traced::map(*kind, members, Trace::default())
        }
        _ => value,
    }
}

/// The value itself, and each of its elements.
fn views<'p>(value: &Traced<'p>) -> Vec<(Option<Key>, Traced<'p>)> {
    let keys: Vec<_> = match &value.data {
        Data::Sequence(SequenceKind::Set, _) => Vec::new(),
        Data::Sequence(_, all) => (0..all.items().len()).map(Key::Index).collect(),
        Data::Map(_, map) => map.all().unwrap().keys().cloned().map(Key::Name).collect(),
        _ => Vec::new(),
    };
    let parts = keys.into_iter().take(3).map(|key| (Some(key.clone()), value.select(&key)));
    parts.chain([(None, value.clone())]).collect()
}

#[test]
fn a_literal_outside_the_trace_never_changes_the_value() {
    let (variables, mut tried) = (Variables::standard(), 0);
    for seed in seeds() {
        let texts = Grammar::new(seed, false).expressions(3000);
        let parsed: Vec<_> = texts.iter().map(|text| parse(text)).collect();
        let (scope, mut wrong) = (variables.scope(), Vec::new());
        for (text, expr) in texts.iter().zip(&parsed) {
            for (key, before) in views(&scope.run(expr)) {
                let Some(expected) = outline(&before) else { continue };
                let read = &literals(&before.whole()) | &keys(expr);
                for choice in 0..6 {
                    let random = fastrand::Rng::with_seed(choice).into();
                    let substitute = |literal: &Expr, value| {
                        let mut random = std::cell::RefCell::<fastrand::Rng>::borrow_mut(&random);
                        let is_kept = read.contains(&std::ptr::from_ref(literal)) || random.bool();
                        if is_kept { value } else { changed(value, random.usize(..)) }
                    };
                    let (values, template) = (scope.values.clone(), scope.template);
                    let other =
                        Names { values, template, substitute: Some(&substitute), ..Names::new() };
                    let after = other.run(expr);
                    // A change elsewhere may well make it all fail.
                    let Some(_) = outline(&after) else { continue };
                    let found =
                        outline(&key.as_ref().map_or(after.clone(), |key| after.select(key)));
                    tried += 1;
                    if found.as_ref() != Some(&expected) {
                        wrong.push(format!("{text} at {key:?}: {expected} became {found:?}"));
                        break;
                    }
                }
            }
        }
        wrong.sort_by_key(String::len);
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
    assert!(tried > 10_000);
}

/// Changing one could write a key twice, and then only the later member's trace would show it.
fn keys(expr: &Expr) -> BTreeSet<*const Expr> {
    let mut keys = BTreeSet::new();
    expr.walk(&mut |part| {
        if let Kind::Object(members) = &part.kind {
            keys.extend(members.iter().map(|(key, _)| std::ptr::from_ref(key)));
        }
    });
    keys
}

fn literals(trace: &Trace) -> BTreeSet<*const Expr> {
    let literal =
        |leaf| if let Leaf::Literal(expr) = leaf { Some(std::ptr::from_ref(expr)) } else { None };
    leaves(trace).into_iter().filter_map(literal).collect()
}

/// `var.a` to `var.c` are strings, `var.yes` is true, `var.o` is opaque and `var.u` unknown.
fn with_inputs<T>(text: &str, inspect: impl Fn(&Traced) -> T) -> T {
    let (expr, mut names) = (parse(text), None);
    let names = names.insert(Names::new());
    let texts = ["a", "b", "c"].map(|name| (name, Data::string(name)));
    for (name, data) in texts.into_iter().chain([
        ("yes", Data::Bool(true)),
        ("o", Data::Opaque),
        ("u", Data::Unknown),
    ]) {
        names.set(&format!("var.{name}"), named(name, data));
    }
    inspect(&names.run(&expr))
}

#[test]
fn a_trace_leaves_out_what_was_not_used() {
    for (text, expected) in [
        ("var.yes ? var.a : var.b", "a yes"),
        ("{ x = var.a, y = var.b }.x", "a"),
        ("[var.a, var.o][0]", "a"),
        ("length([var.a, var.u])", ""),
        ("keys({ (var.a) = var.b })", "a"),
        ("merge({ x = var.a, y = var.b }, { y = var.c }).y", "c"),
        ("merge({ x = var.a }, var.yes ? { y = var.b } : {}).x", "a yes"),
        ("lookup({ x = var.a }, var.b, var.c)", "b c"),
        ("{ for k, v in { x = var.a, y = var.b } : k => v if v != var.c }.x", "a c"),
        ("lookup({ x = var.a, y = var.o }, \"x\", var.c)", "a"),
        ("lookup({ x = var.a, y = var.u }, \"x\", var.c)", "a u"),
        ("coalesce(var.a, var.b)", "a"),
        ("try({ x = var.a }.y, var.b, var.c)", "b"),
        ("!var.yes && var.a == var.b", "yes"),
        ("concat([var.a], [var.b])[1]", "b"),
        ("formatlist(\"%s\", [var.a, var.b])[1]", "b"),
        ("(var.o ? { id = var.a, x = var.c } : { id = var.b, x = var.c }).id", "a b o"),
        ("[{ id = var.a, x = var.c }, { id = var.b }][var.o].id", "a b o"),
        ("[for v in var.o : var.a if var.yes]", "a o yes"),
        ("[for v in var.u : var.a]", "a u"),
        ("try(var.o, var.a)", "a o"),
        ("provider::p::f({ x = [var.a] })", "a"),
    ] {
        let read = with_inputs(text, |value| {
            let name = |leaf| {
                if let Leaf::Variable(name, _) = leaf { Some(name.to_string()) } else { None }
            };
            leaves(&value.whole()).into_iter().filter_map(name).collect::<BTreeSet<_>>()
        });
        assert_eq!(Vec::from_iter(read).join(" "), expected, "{text}");
    }
}

#[test]
fn only_a_value_that_is_passed_on_is_a_plain_copy() {
    fn is_copy(trace: &Trace) -> bool {
        match trace.step() {
            Some(
                Derivation::Via(_, inner)
                | Derivation::Chosen { result: inner, .. }
                | Derivation::Member { part: inner, .. },
            ) => is_copy(inner),
            step => matches!(step, Some(Derivation::Leaf(Leaf::Variable(..)))),
        }
    }
    let copies = [
        "\"${var.a}\"",
        "var.yes ? var.a : 1",
        "try(var.a, 1)",
        "lookup({}, 1, var.a)",
        "merge({ x = var.a }, {}).x",
        "coalesce(\"\", var.a)",
        "one(toset([var.a]))",
        "tostring(var.yes)",
        "element([var.a], 3)",
        "[for v in [var.a] : v][0]",
        "try(var.u, 1)",
    ];
    let others = [
        "\"${var.a}x\"",
        "lower(var.a)",
        "length(var.a)",
        "var.yes && var.yes",
        "var.yes || false",
        "can(var.a)",
        "var.o.x",
        "var.u[0]",
        "var.a.x",
        "tonumber(var.a)",
        "split(\",\", var.a)[0]",
        "var.a[*][1]",
        "var.o[*]",
        "[for k, v in { (var.a) = 1 } : v][0]",
    ];
    for text in copies.iter().chain(&others) {
        assert_eq!(
            with_inputs(text, |value| is_copy(&value.trace)),
            copies.contains(text),
            "{text}"
        );
    }
}
