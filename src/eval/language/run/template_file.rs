//! `templatefile`, which runs a file within a scope of its own.

use std::cell::Cell;

use super::Interpreter;
use crate::eval::language::budget::Budget;
use crate::eval::language::collection::wholes;
use crate::eval::language::functions::not_given;
use crate::eval::language::scope::{FileInScope, Scope, SharedResults};
use crate::eval::language::stop::Stop;
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::{Holds, Leaf, Trace};
use crate::plan::expr::{Expr, Step};

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn template_file(
        &mut self,
        name: &'p str,
        path: &'p Expr,
        variables: &'p Expr,
    ) -> Traced<'p> {
        let (path, variables) = (self.value(path), self.value(variables));
        variables.each_option(|variables| {
            let file = path.to_text().map(|path| self.scope.file(&path));
            let reads = || wholes([&path, &variables]);
            match (file, &variables.data) {
                (Err(Stop::Error), _) | (_, Data::Error | Data::Null) => {
                    Traced::new(Data::Error, reads())
                }
                (Ok(Some(file)), Data::Map(..) | Data::Opaque | Data::Unknown) => {
                    self.render(&file, variables).chosen_by(&path.trace)
                }
                (Ok(Some(_)), _) => Traced::opaque(reads()),
                (Err(stop), _) => {
                    Traced::stopped(stop, Trace::computed([reads(), not_given(name)]))
                }
                (Ok(None), _) => Traced::opaque(Trace::computed([reads(), not_given(name)])),
            }
        })
    }

    fn render(&mut self, file: &FileInScope<'p>, variables: Traced<'p>) -> Traced<'p> {
        let Some(template) = (file.template)() else {
            return Traced::opaque(Trace::computed([file.trace.clone(), variables.whole()]));
        };
        let scope = Template {
            outer: self.scope,
            path: file.path,
            variables,
            shared: SharedResults::default(),
            lacks_variable: Cell::new(false),
        };
        let mut run = Interpreter { is_within_try: self.is_within_try, ..Interpreter::new(&scope) };
        let result = run.value(template);
        self.risk.add(run.risk);
        // A variable's name is text of the file too, and no literal.
        let result = result.chosen_by(&literal(file.path, template));
        let result =
            if file.trace.holds(Holds::EDIT) { result.chosen_by(&file.trace) } else { result };
        let reads = || wholes([&result, &scope.variables]);
        match scope.variables.data {
            _ if scope.lacks_variable.get() => Traced::new(Data::Error, reads()),
            Data::Unknown => Traced::new(Data::Unknown, reads()),
            Data::Opaque => Traced::opaque(reads()),
            _ => result,
        }
    }
}

fn literal<'p>(path: &'p str, expr: &'p Expr) -> Trace<'p> {
    Trace::leaf(Leaf::File(path, Some(expr)), Holds::NOTHING)
}

struct Template<'a, 'p> {
    outer: &'a dyn Scope<'p>,
    path: &'p str,
    variables: Traced<'p>,
    shared: SharedResults<'p>,
    /// Terraform checks this first, so not even `try` within the file hides it.
    lacks_variable: Cell<bool>,
}

impl<'p> Scope<'p> for Template<'_, 'p> {
    fn reference(&self, root: &'p str, steps: &'p [Step]) -> (Traced<'p>, &'p [Step]) {
        let value = self.variables.attribute(root);
        self.lacks_variable.set(self.lacks_variable.get() || value.is_error());
        (value, steps)
    }

    fn literal(&self, expr: &'p Expr, value: Traced<'p>) -> Traced<'p> {
        Traced { trace: literal(self.path, expr), ..value }
    }

    fn file(&self, path: &str) -> Option<FileInScope<'p>> {
        self.outer.file(path)
    }

    fn shared(&self) -> &SharedResults<'p> {
        &self.shared
    }

    fn budget(&self) -> &Budget {
        self.outer.budget()
    }
}
