//! Work stays in proportion, and hostile expressions stop early.

use whyplan::eval::Cutoff;
use whyplan::eval::language::{
    Budget, Data, FileInScope, Scope, SharedResults, Traced, conform, evaluate,
};
use whyplan::eval::trace::Holds;
use whyplan::plan::Type;
use whyplan::plan::expr::{Expr, Step};

use crate::support::{Names, outline, parse};

/// A chain of locals: the first, and then the same expression of `local.last` again and again.
struct Chain<'p> {
    first: &'p Expr,
    next: &'p Expr,
    left: usize,
    shared: SharedResults<'p>,
    last: std::cell::OnceCell<Traced<'p>>,
    budget: &'p Budget,
}

impl<'p> Chain<'p> {
    fn run(first: &'p Expr, next: &'p Expr, left: usize, budget: &'p Budget) -> Traced<'p> {
        let chain = Self {
            first,
            next,
            left,
            shared: SharedResults::default(),
            last: Default::default(),
            budget,
        };
        evaluate(if left == 0 { first } else { next }, &chain)
    }
}

impl<'p> Scope<'p> for Chain<'p> {
    fn reference(&self, _: &'p str, steps: &'p [Step]) -> (Traced<'p>, &'p [Step]) {
        let last =
            self.last.get_or_init(|| Self::run(self.first, self.next, self.left - 1, self.budget));
        (last.clone(), &steps[1..])
    }

    fn literal(&self, _: &'p Expr, value: Traced<'p>) -> Traced<'p> {
        value
    }

    fn file(&self, _: &str) -> Option<FileInScope<'p>> {
        None
    }

    fn shared(&self) -> &SharedResults<'p> {
        &self.shared
    }

    fn budget(&self) -> &Budget {
        self.budget
    }
}

fn is_cut_short(first: &str, next: &str, length: usize) -> bool {
    let (first, next, budget) =
        (parse(first), parse(&next.replace('@', "local.last")), Budget::default());
    Chain::run(&first, &next, length, &budget).whole().holds(Holds::HIDDEN)
}

#[test]
fn values_that_double_are_cut_short() {
    for (first, next) in [
        ("\"ab\"", "\"${@}${@}\""),
        ("\"ab\"", "replace(@, \"\", @)"),
        ("\"ab\"", "replace(@, \"/.+/\", \"$0$0\")"),
        ("\"ab\"", "join(@, [@, @])"),
        ("\"ab\"", "format(\"%s%[1]s\", @)"),
        ("\"\\\"\"", "jsonencode([@, @])"),
        ("[1]", "[@, @]"),
        ("[1]", "concat(@, @)"),
        ("[1]", "flatten([@, @])"),
        ("[1]", "true ? { a = @, b = @ } : null"),
        ("[1, 2]", "setproduct(@, @)"),
    ] {
        assert!(!is_cut_short(first, next, 2) && is_cut_short(first, next, 40), "{next}");
    }
}

#[test]
fn long_loops_are_cut_short() {
    let loops = "[for a in @ : [for b in @ : length([for c in @ : a if b == c])]]";
    assert!(!is_cut_short("range(10)", loops, 1) && is_cut_short("range(1000)", loops, 1));
    assert!(is_cut_short("\"a\\nb\"", "indent(1e15, @)", 1));
}

/// Unoptimised code takes several times the stack that the browser's does.
#[test]
fn deep_chains_fit_the_stack() {
    let chains = [
        "@",
        "[@]",
        "try(@, 1)",
        "true ? @ : 1",
        "[for v in [1] : @][0]",
        "upper(@)",
        "{ a = @ }.a",
        "[1][*][@]",
        "merge(@, {})",
    ];
    let thread = std::thread::Builder::new().stack_size(2 << 20).spawn(move || {
        for next in chains {
            assert!(is_cut_short("0", next, 100_000), "{next}");
        }
    });
    thread.unwrap().join().unwrap();
}

/// The steps that it takes to run an argument for each of so many instances.
fn steps(argument: &str, instances: usize) -> usize {
    let each = format!(
        "flatten([for a in range({}) : [for b in range(100) : \"k${{a}}-${{b}}\"]])",
        instances / 100
    );
    let [keys, map, objects, argument] =
        [&each, "{ for k in var.keys : k => k }", "[for k in var.keys : { id = k }]", argument]
            .map(parse);
    let (declared, mut names) = (Type::Map(Type::String.into()), None);
    let names = names.insert(Names::new());
    for (name, expr) in [("var.keys", &keys), ("var.map", &map), ("var.objects", &objects)] {
        let value = names.run(expr);
        names.set(name, value);
    }
    let before = names.budget.spent();
    for (index, key) in names.values["var.keys"].entries().unwrap() {
        names.set("each.key", key.clone());
        names.set("count.index", index);
        names.set("each.typed", conform(names.values["var.map"].clone(), &declared, names));
        assert_eq!(outline(&names.run(&argument)).as_deref(), key.text().as_deref());
    }
    names.budget.spent() - before
}

#[test]
fn work_for_one_instance_does_not_grow_with_their_number() {
    for argument in [
        "var.map[each.key]",
        "each.typed[each.key]",
        "lookup(var.map, each.key, null)",
        "element(var.objects[*].id, count.index)",
        "var.objects.*.id[count.index]",
        "contains(var.keys, each.key) && length(var.map) > 0 ? each.key : null",
        "var.keys[index(var.keys, each.key)]",
        "merge(var.map, { own = each.key })[each.key]",
        "lookup(merge({ own = each.key }, var.map), each.key, null)",
        "merge(merge(var.map, { own = each.key }), { more = 1 })[each.key]",
        "length(merge(var.map, { (each.key) = 1 })) == length(var.keys) ? each.key : null",
        "(each.key !=  \"\" ? var.map : {})[each.key]",
        "try({ for k, v in var.map : k => v }[each.key], null)",
        "[for v in [each.key] : tomap(var.map)[v]][0]",
    ] {
        let (few, many) = (steps(argument, 200), steps(argument, 800));
        assert!(many < 5 * few, "{argument}: {few} steps, then {many}");
    }
}

#[test]
fn a_set_is_asked_for_a_key_without_reading_the_others() {
    let expr = parse("toset([\"b\", \"a\"])");
    let set = Names::new().run(&expr);
    let element = set.keyed("a").flatten().unwrap();
    assert!(matches!(&element.data, Data::String(text) if &**text == "a"));
    assert_eq!(crate::support::leaves(&element.trace).len(), 1);
    assert!(matches!(set.keyed("c"), Some(None)));
}

#[test]
fn a_limit_is_noted_only_once_it_is_passed() {
    let long = |length| format!("indent({length}, \"\\n\")");
    let loops = "length([for a in range(@) : [for b in range(1000) : a + b]])";
    for (cutoff, expression, within, past) in [
        (Cutoff::FormatWidth, "format(\"%@s\", 1)", "10000", "10001"),
        (Cutoff::TextBytes, "@", &*long(2_000_000), &*long(5_000_000)),
        (Cutoff::KeyBytes, "{ (@) = 1 }", &*long(1023), &*long(1024)),
        (Cutoff::Wildcards, "fileset(\".\", \"@\")", "*a*b*c*d*e*f*g*", "*a*b*c*d*e*f*g*h*"),
        (Cutoff::PatternBytes, "regexall(\"(@){1000}\", \"\")", "a", &*"abcdefghij".repeat(3)),
        (Cutoff::ExpressionSteps, loops, "10", "1000"),
    ] {
        let hit = |part| {
            let expr = parse(&expression.replace('@', part));
            Cutoff::record(|| drop(Names::new().run(&expr))).1.into_keys().collect::<Vec<_>>()
        };
        assert_eq!((hit(within), hit(past)), (vec![], vec![cutoff]));
    }
}
