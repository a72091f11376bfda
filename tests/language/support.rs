//! A scope of named values, and what a trace reads.

use std::collections::{BTreeMap, BTreeSet};

use whyplan::eval::language::{Budget, Data, FileInScope, Scope, SharedResults, Traced, evaluate};
use whyplan::eval::trace::{Derivation, Holds, Leaf, Trace};
use whyplan::input::sources::parse_template;
use whyplan::plan::expr::{Expr, Step};

pub const FILES: [(&str, &str); 2] = [
    ("plain.txt", "caf\u{e9}\n"),
    ("list.tftpl", "%{ for item in items ~}\n- ${name}: ${item}\n%{ endfor ~}\n"),
];

pub fn parse(text: &str) -> Expr {
    parse_template(&format!("${{{text}\n}}")).unwrap_or_else(|| panic!("does not parse: {text}"))
}

type Substitute<'a, 'p> = &'a dyn Fn(&'p Expr, Traced<'p>) -> Traced<'p>;

pub struct Names<'a, 'p> {
    /// By root and name: `var.a`, `each.key`.
    pub values: BTreeMap<String, Traced<'p>>,
    pub template: Option<&'p Expr>,
    pub substitute: Option<Substitute<'a, 'p>>,
    pub shared: SharedResults<'p>,
    pub budget: Budget,
}

impl<'p> Names<'_, 'p> {
    pub fn new() -> Self {
        let (shared, budget) = Default::default();
        Self { values: BTreeMap::new(), template: None, substitute: None, shared, budget }
    }

    pub fn run(&self, expr: &'p Expr) -> Traced<'p> {
        self.budget.refill();
        evaluate(expr, self)
    }

    pub fn set(&mut self, name: &str, value: Traced<'p>) {
        self.values.insert(name.into(), value);
    }
}

impl<'p> Scope<'p> for Names<'_, 'p> {
    fn reference(&self, root: &'p str, steps: &'p [Step]) -> (Traced<'p>, &'p [Step]) {
        let [Step::Attribute(name), rest @ ..] = steps else { panic!("a bare {root}") };
        (self.values[&format!("{root}.{name}")].clone(), rest)
    }

    fn literal(&self, expr: &'p Expr, value: Traced<'p>) -> Traced<'p> {
        let value = self.substitute.map_or(value.clone(), |substitute| substitute(expr, value));
        Traced::new(value.data, Trace::leaf(Leaf::Literal(expr), Holds::NOTHING))
    }

    fn file(&self, path: &str) -> Option<FileInScope<'p>> {
        let (path, text) = FILES.into_iter().find(|(name, _)| *name == path)?;
        let template = self.template.filter(|_| path.ends_with(".tftpl"));
        let trace = Trace::leaf(Leaf::File(path, None), Holds::NOTHING);
        Some(FileInScope {
            path,
            bytes: text.as_bytes(),
            template: Box::new(move || template),
            trace,
        })
    }

    fn shared(&self) -> &SharedResults<'p> {
        &self.shared
    }

    fn budget(&self) -> &Budget {
        &self.budget
    }
}

/// A value that stands for an input of this name.
pub fn named<'p>(name: &'p str, data: Data<'p>) -> Traced<'p> {
    Traced::new(data, Trace::leaf(Leaf::Variable(name, Vec::new()), Holds::NOTHING))
}

pub fn leaves<'p>(trace: &Trace<'p>) -> Vec<Leaf<'p>> {
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    // Of the collection that a member is taken from, only the way counts.
    let mut pending = vec![(trace, false)];
    while let Some((trace, is_way)) = pending.pop() {
        match trace.step().filter(|_| seen.insert((trace.identity(), is_way))) {
            Some(Derivation::Via(_, inner)) => pending.push((inner, is_way)),
            Some(Derivation::Chosen { by, result }) => {
                pending.extend([(by, false), (result, is_way)])
            }
            Some(Derivation::Member { of, part }) => pending.extend([(of, true), (part, is_way)]),
            Some(Derivation::Leaf(leaf)) if !is_way => found.push(leaf.clone()),
            Some(Derivation::Computed(all)) if !is_way => {
                pending.extend(all.iter().map(|it| (it, false)))
            }
            _ => {}
        }
    }
    found
}

/// Without kinds, and with numbers and bools as text. `None` unless all of it is known.
pub fn outline(value: &Traced) -> Option<String> {
    match &value.data {
        Data::Null => Some("null".into()),
        Data::Sequence(..) | Data::Map(..) => {
            let is_map = matches!(value.data, Data::Map(..));
            let parts = value.entries()?.into_iter().map(|(key, part)| {
                let key = if is_map { format!("{}=", key.text()?) } else { String::new() };
                Some(key + &outline(&part)?)
            });
            Some(format!("[{}]", parts.collect::<Option<Vec<_>>>()?.join(",")))
        }
        _ => value.text().map(|text| text.to_string()),
    }
}
