//! Our value must be OpenTofu's, or opaque.

use std::collections::BTreeSet;

use fastrand::Rng;
use whyplan::eval::language::{Data, function_names};
use whyplan::eval::trace::{Holds, Leaf};
use whyplan::plan::expr::Kind;

use crate::console::{Seen, ask, describe};
use crate::grammar::{Grammar, seeds};
use crate::support::{Names, leaves, parse};
use crate::variables::Variables;

const EXPRESSIONS: usize = 1500;
const VOLATILE: [&str; 4] = ["bcrypt(\"a\")", "plantimestamp()", "timestamp()", "uuid()"];
const OUTSIDE: [&str; 3] = ["abspath(\"a\")", "fileset(\".\", \"*\")", "pathexpand(\"~\")"];

/// Says how many of the expressions that do not fail are opaque, in per cent.
pub fn compare(variables: &Variables, texts: &[String]) -> usize {
    let guarded: Vec<_> = texts.iter().map(|text| format!("can({text}\n)")).collect();
    let succeeds = ask(&variables.declarations, &guarded);
    let fails = |seen: &Seen| *seen == Seen::Bare("false".into());
    let valid = texts.iter().zip(&succeeds).filter(|(_, seen)| !fails(seen));
    let valid: Vec<_> = valid.map(|(text, _)| text.clone()).collect();
    let values = ask(&variables.declarations, &valid);

    let parsed: Vec<_> = guarded.iter().chain(&valid).map(|text| (text, parse(text))).collect();
    let scope = variables.scope();
    let (mut differences, mut opaque) = (Vec::new(), 0);
    for (position, ((text, expr), seen)) in
        parsed.iter().zip(succeeds.iter().chain(&values)).enumerate()
    {
        let ours = scope.run(expr);
        let is_opaque = matches!(ours.data, Data::Opaque | Data::OneOf(_) | Data::OrText(_));
        opaque += usize::from(is_opaque && position >= guarded.len());
        // A type that the input does not tell is taken to fit.
        let is_vague =
            ["var.unknown_", "var.opaque_", "var.planned_"].iter().any(|it| text.contains(it));
        let is_excused = is_vague && position < guarded.len() && fails(seen);
        if !seen.fits(&ours) && !is_excused {
            differences.push(format!("{text}\n    ours: {}\n  theirs: {seen:?}", describe(&ours)));
        }
    }
    println!("{} expressions, {} valid, {opaque} of those opaque", texts.len(), valid.len());
    differences.sort_by_key(String::len);
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
    100 * opaque / valid.len()
}

#[test]
fn known_inputs_give_the_same_values() {
    for seed in seeds() {
        let texts = Grammar::new(seed, false).expressions(EXPRESSIONS);
        assert!(compare(&Variables::standard(), &texts) < 6);
    }
}

#[test]
fn unknown_opaque_and_untyped_inputs_give_nothing_wrong() {
    for seed in seeds() {
        let texts = Grammar::new(seed, true).expressions(EXPRESSIONS);
        assert!(compare(&Variables::standard(), &texts) < 30);
    }
}

#[test]
fn every_function_is_tried() {
    let mut texts = Grammar::new(0, false).expressions(EXPRESSIONS);
    texts.extend(VOLATILE.into_iter().chain(OUTSIDE).map(String::from));
    let mut untried: BTreeSet<_> = function_names().collect();
    for text in texts {
        parse(&text).walk(&mut |expr| {
            if let Kind::Call { name, .. } = &expr.kind {
                untried.remove(name.as_str());
            }
        });
    }
    assert_eq!(untried, BTreeSet::new());
}

#[test]
fn what_depends_on_the_run_or_the_machine_says_so() {
    for text in VOLATILE.into_iter().chain(OUTSIDE).chain(["file(\"missing\")"]) {
        let expr = parse(text);
        let value = Names::new().run(&expr);
        assert!(matches!(value.data, Data::Unknown | Data::Opaque), "{text}");
        let is_outside = leaves(&value.trace).iter().any(|leaf| matches!(leaf, Leaf::Outside(_)));
        assert_eq!(value.trace.holds(Holds::VOLATILE), VOLATILE.contains(&text), "{text}");
        assert_eq!(is_outside, !VOLATILE.contains(&text), "{text}");
    }
}

/// Makes a random value that suits a type.
type Maker = Box<dyn Fn(&mut Rng) -> String>;

fn random_type(random: &mut Rng, depth: usize) -> (String, Maker) {
    let primitive = |name: &str, all: &'static [&str]| -> (String, Maker) {
        (name.into(), Box::new(|random| random.choice(all.iter()).unwrap().to_string()))
    };
    match random.u8(..if depth == 0 { 4 } else { 10 }) {
        0 => primitive("string", &["\"b\"", "\"a\"", "10", "9", "true", "null"]),
        1 => primitive("number", &["10", "9", "\"1.50\"", "null"]),
        2 => primitive("bool", &["true", "\"false\"", "null"]),
        3 => primitive("any", &["\"a\"", "1", "2"]),
        choice @ 4..7 => {
            let (name, (of, make)) =
                (["list", "set", "map"][usize::from(choice) - 4], random_type(random, depth - 1));
            // Within a set, Terraform does not unify `any` for all elements.
            let of = if name == "set" { of.replace("any", "string") } else { of };
            let make = move |random: &mut Rng| {
                let key = |position| {
                    if name == "map" { format!("k{position} = ") } else { String::new() }
                };
                let parts: String =
                    (0..random.u8(..4)).map(|at| key(at) + &make(random) + ",").collect();
                if name == "map" { format!("{{{parts}}}") } else { format!("[{parts}]") }
            };
            (format!("{name}({of})"), Box::new(make))
        }
        _ => {
            let [a, b, c] = [(); 3].map(|()| random_type(random, depth - 1));
            let of = format!(
                "object({{ a = {}, b = optional({}), c = optional({}, {}) }})",
                a.0,
                b.0,
                c.0,
                c.1(random)
            );
            let make = move |random: &mut Rng| {
                let mut optional = |name, make: &Maker| {
                    if random.bool() {
                        format!("{name} = {},", make(random))
                    } else {
                        String::new()
                    }
                };
                format!("{{ {} {} a = {} }}", optional("b", &b.1), optional("c", &c.1), a.1(random))
            };
            (of, Box::new(make))
        }
    }
}

#[test]
fn variables_take_their_declared_types() {
    for seed in seeds() {
        let mut random = Rng::with_seed(seed);
        let rows = (0..200).map(|position| {
            let (of, make) = random_type(&mut random, 1 + position % 3);
            // Deeper down, `any` often makes Terraform refuse the value.
            let of = if position % 3 > 0 { of.replace("any", "string") } else { of };
            format!("v{position} | {of} | {}\n", make(&mut random))
        });
        let variables = Variables::new(&rows.collect::<String>());
        let texts: Vec<_> = (0..200).map(|position| format!("var.v{position}")).collect();
        assert!(compare(&variables, &texts) < 5);
    }
}
