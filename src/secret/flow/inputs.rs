//! What the flow says about the values of variables and literals, their old ones included.

use std::ops::RangeInclusive;
use std::rc::Rc;

use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::Value;
use crate::plan::config::{Module, Source};
use crate::secret::context::Context;

/// How far the value of an expression or a variable is secret.
#[derive(Clone, Copy)]
pub struct Taint {
    /// What holds for all of it.
    context: Context,
    /// Some part is secret, whatever it looks like.
    pub has_secret_part: bool,
}

impl Taint {
    pub const NONE: Self = Self { context: Context::Plain, has_secret_part: false };

    pub fn new(context: Context, is_whole: bool) -> Self {
        let taint = Self { context, has_secret_part: false };
        if is_whole { taint } else { taint.of_a_part() }
    }

    /// The taint of a value that has a part with this one.
    pub fn of_a_part(self) -> Self {
        if self.context.is_telling() { Self { has_secret_part: true, ..Self::NONE } } else { self }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            context: self.context.max(other.context),
            has_secret_part: self.has_secret_part || other.has_secret_part,
        }
    }

    pub fn is_none(self) -> bool {
        self.context == Context::Plain && !self.has_secret_part
    }

    fn at_worst(self) -> Context {
        if self.has_secret_part { Context::Whole } else { self.context }
    }
}

struct Place {
    lines: RangeInclusive<usize>,
    taint: Taint,
    /// The literals there that are no part of a secret.
    open: FxHashSet<CompactString>,
}

#[derive(Default)]
pub struct InputTaints {
    /// By file. They go by line, so that a narrower piece of source is found too.
    places: FxHashMap<Rc<str>, Vec<Place>>,
    /// The variables of all modules, by name.
    variables: FxHashMap<CompactString, Taint>,
    root_variables: FxHashMap<CompactString, Taint>,
}

impl InputTaints {
    pub fn add_place(
        &mut self,
        file: &Rc<str>,
        lines: RangeInclusive<usize>,
        taint: Taint,
        open: FxHashSet<CompactString>,
    ) {
        self.places.entry(file.clone()).or_default().push(Place { lines, taint, open });
    }

    pub fn add_variable(&mut self, module: &Module, is_root: bool, name: &str, taint: Taint) {
        for table in
            [&mut self.variables].into_iter().chain(is_root.then_some(&mut self.root_variables))
        {
            let earlier = table.entry(name.into()).or_insert(taint);
            *earlier = earlier.and(taint);
        }
        if let Some(place) = module.variables.get(name).and_then(|one| one.place.as_ref()) {
            self.add_place(&place.file, place.line..=place.line, taint, FxHashSet::default());
        }
    }

    /// `name` may have steps, as in `var.db.password`.
    pub fn context(&self, name: &str, source: Option<&Source>, values: [&Value; 2]) -> Context {
        let steps = |name| str::split(name, ['.', '[', ']', '"']).filter(|step| !step.is_empty());
        let by_name = steps(name).fold(Context::Plain, Context::under);
        let variable = steps(name).skip_while(|step| *step != "var").nth(1);
        let by_flow = match source {
            Some(source) => {
                let declared = variable.and_then(|name| self.root_variables.get(name));
                self.at(source, values).max(declared.map(|taint| taint.context))
            }
            None => (variable.or(steps(name).next()))
                .and_then(|name| Some(self.variables.get(name)?.at_worst())),
        };
        by_name.max(by_flow.unwrap_or(Context::Plain))
    }

    /// The values may be those of a part. Only a new value that is an open literal shows that it
    /// is not the secret one.
    fn at(&self, source: &Source, [before, after]: [&Value; 2]) -> Option<Context> {
        let is_plain = before.is_null() || before.scalar_text().is_some();
        let literal = after.scalar_text().filter(|_| is_plain);
        let places = self.places.get(&source.file)?.iter();
        let around = places.filter(|place| place.lines.contains(&source.line));
        let contexts = around.map(|Place { taint, open, .. }| {
            let is_open = literal.is_some_and(|text| open.contains(text));
            if is_open { taint.context } else { taint.at_worst() }
        });
        contexts.max()
    }
}
