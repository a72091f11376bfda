//! The variables that `grammar.txt` uses, as OpenTofu is given them and as the evaluator is.

use std::rc::Rc;

use whyplan::eval::language::{Data, MapKind, SequenceKind, Traced, conform};
use whyplan::eval::trace::{Holds, Leaf, Trace};
use whyplan::input::sources::parse_template;
use whyplan::plan::expr::{Expr, Kind};
use whyplan::plan::{Member, Type};

use crate::support::{FILES, Names, parse};

/// Name, type and value. The evaluator is not told the value of an `opaque_` one, nor the type of
/// an `unknown_` or `planned_` one.
const TABLE: &str = r#"text | string | 5
no_text | string | null
template | string | "$${a}%%{ for x in b } $${upper(x)}%%{ endfor }"
number | number | "6"
no_number | number | null
flag | bool | "true"
texts | list(string) | ["q", 1, "p"]
no_texts | list(string) | null
empty_texts | list(string) | []
numbers | list(number) | [2, "1"]
set | set(string) | ["b", "a", "b"]
map | map(string) | { a = 1, c = "w" }
no_map | map(string) | null
large | map(string) | { LARGE }
object | OBJECT | { a = "o", n = 2, l = [] }
no_object | OBJECT | null
objects | list(object({ a = string, n = optional(number, 3), l = optional(list(string)) })) | [{ a = "r" }, { a = "s", n = 4, l = ["t"] }]
unknown_text | string |
unknown_number | number |
unknown_flag | bool |
unknown_texts | list(string) |
unknown_tuple | tuple([number, number]) |
unknown_map | map(string) |
unknown_object | OBJECT |
unknown_anything | any |
opaque_text | string | "a"
opaque_number | number | 1
opaque_flag | bool | false
opaque_texts | list(string) | ["z", "a"]
opaque_set | set(string) | ["z", "a"]
opaque_map | map(string) | { a = "v" }
planned_null | string | null
planned_texts | list(string) | ["n", "m"]
planned_numbers | list(number) | [5, 4]
planned_tuple | any | [1, "a"]
planned_map | map(string) | { a = "1", b = "u" }
planned_object | OBJECT | { a = "p", n = 8, l = ["k"] }
planned_objects | list(OBJECT) | [{ a = "p", n = 8, l = [] }, { a = null, n = 9, l = ["k"] }]"#;

pub struct Variables {
    pub declarations: String,
    all: Vec<(String, Type, Option<Expr>)>,
    template: Expr,
}

impl Variables {
    pub fn standard() -> Self {
        // Enough members that a merge is lazy.
        let large: String = (0..70).map(|key| format!("k{key} = {key}, ")).collect();
        let table = TABLE.replace("OBJECT", "object({ a = string, n = number, l = list(string) })");
        Self::new(&table.replace("LARGE", &large))
    }

    pub fn new(table: &str) -> Self {
        let (mut declarations, mut all) = (String::new(), Vec::new());
        for line in table.lines() {
            let [name, of, value] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let default =
                if value.is_empty() { String::new() } else { format!("default = {value}") };
            declarations += &format!("variable \"{name}\" {{\ntype = {of}\n{default}\n}}\n");
            all.push((
                name.into(),
                declared(&parse(of)),
                (!value.is_empty()).then(|| parse(value)),
            ));
        }
        Self { declarations, all, template: parse_template(FILES[1].1).unwrap() }
    }

    pub fn scope<'a>(&self) -> Names<'a, '_> {
        let mut names = Names { template: Some(&self.template), ..Names::new() };
        for (name, of, value) in &self.all {
            let value = match value.as_ref().map(|value| conform(names.run(value), of, &names)) {
                None => Traced::new(Data::Unknown, Trace::leaf(Leaf::Hidden, Holds::RESOURCE)),
                Some(_) if name.starts_with("opaque_") => Data::Opaque.into(),
                Some(value) if name.starts_with("planned_") => as_in_a_plan(&value),
                Some(value) => value,
            };
            names.set(&format!("var.{name}"), value);
        }
        names
    }
}

fn as_in_a_plan<'p>(value: &Traced<'p>) -> Traced<'p> {
    match &value.data {
        Data::Sequence(_, all) => {
            let items = all.items().iter().map(as_in_a_plan).collect();
            Traced::sequence(SequenceKind::Unstated, items, Trace::default(), None)
        }
        Data::Map(_, map) => {
            let members =
                map.all().unwrap().iter().map(|(name, it)| (name.clone(), as_in_a_plan(it)));
            Traced::map(MapKind::Unstated, members.collect(), Trace::default())
        }
        data => data.clone().into(),
    }
}

fn declared(expr: &Expr) -> Type {
    let (name, arguments) = match &expr.kind {
        Kind::Call { name, arguments, .. } => (name.as_str(), &arguments[..]),
        _ => (expr.reference()[0], &[][..]),
    };
    match (name, arguments.first().map(|first| &first.kind)) {
        ("string", _) => Type::String,
        ("number", _) => Type::Number,
        ("bool", _) => Type::Bool,
        ("list", _) => Type::List(declared(&arguments[0]).into()),
        ("set", _) => Type::Set(declared(&arguments[0]).into()),
        ("map", _) => Type::Map(declared(&arguments[0]).into()),
        ("optional", _) => declared(&arguments[0]),
        (_, Some(Kind::List(parts))) => Type::Tuple(parts.iter().map(declared).collect()),
        (_, Some(Kind::Object(members))) => {
            Type::Object(Rc::new(members.iter().map(member).collect()))
        }
        _ => Type::Any,
    }
}

fn member((key, of): &(Expr, Expr)) -> (compact_str::CompactString, Member) {
    let Kind::Constant(name) = &key.kind else { panic!("a computed name") };
    let optional = match &of.kind {
        Kind::Call { name, arguments, .. } if name == "optional" => Some(arguments.get(1).cloned()),
        _ => None,
    };
    let member =
        Member { of: declared(of), is_optional: optional.is_some(), default: optional.flatten() };
    (name.as_str().unwrap().into(), member)
}
