//! `templatestring`. Its template is parsed during the run, so no trace can point into it: it is
//! run on a copy of its variables, and the result reads both arguments whole.

use std::cell::Cell;
use std::rc::Rc;

use super::{Interpreter, evaluate};
use crate::eval::language::budget::Budget;
use crate::eval::language::collection::wholes;
use crate::eval::language::functions::not_given;
use crate::eval::language::limits::descend;
use crate::eval::language::scope::{FileInScope, Scope, SharedResults};
use crate::eval::language::stop::{OrStop, Stop};
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::{Holds, Trace};
use crate::input::sources::parse_template;
use crate::plan::expr::{Expr, Step};

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn template_string(
        &mut self,
        name: &'p str,
        text: &'p Expr,
        variables: &'p Expr,
    ) -> Traced<'p> {
        let (text, variables) = (self.value(text), self.value(variables));
        if let Some(failure) = [&text, &variables].into_iter().find(|it| it.is_error()) {
            return Traced::new(Data::Error, failure.trace.clone());
        }
        let mut reads = vec![wholes([&text, &variables])];
        let (result, beyond) = match rendered(&text, &variables, self.budget) {
            Ok(ran) => ran,
            // A template that is not run may read a file.
            Err(stop) => {
                (Err(stop), Beyond { is_volatile: false, is_outside: true, is_hidden: false })
            }
        };
        reads.extend(beyond.is_volatile.then(|| Trace::volatile(name)));
        reads.extend(beyond.is_outside.then(|| not_given(name)));
        reads.extend(beyond.is_hidden.then(Trace::hidden));
        match result {
            Ok(text) => Traced::new(Data::String(text), Trace::computed(reads)),
            Err(stop) => Traced::stopped(stop, Trace::computed(reads)),
        }
    }
}

/// What the template reads besides its variables.
struct Beyond {
    is_volatile: bool,
    is_outside: bool,
    is_hidden: bool,
}

fn rendered(
    text: &Traced,
    variables: &Traced,
    budget: &Budget,
) -> OrStop<(OrStop<Rc<str>>, Beyond)> {
    let Data::String(text) = &text.data else { return Err(Stop::Opaque) };
    budget.spend(text.len() / 4)?;
    let template = parse_template(text).ok_or(Stop::Opaque)?;
    let scope = Copied {
        variables: copy(variables, budget)?,
        shared: SharedResults::default(),
        budget,
        lacks_variable: Cell::new(false),
    };
    let value = evaluate(&template, &scope);
    let is_sure = matches!(variables.data, Data::Map(..))
        && variables.known().is_ok()
        && !scope.lacks_variable.get();
    let result = match &value.data {
        Data::String(text) if is_sure => Ok(text.clone()),
        _ => Err(Stop::Opaque),
    };
    let holds = |wanted| value.whole().holds(wanted);
    let beyond = Beyond {
        is_volatile: holds(Holds::VOLATILE),
        is_outside: value.whole().step().is_some(),
        is_hidden: holds(Holds::HIDDEN),
    };
    Ok((result, beyond))
}

/// Without any trace.
fn copy<'q>(value: &Traced, budget: &Budget) -> OrStop<Traced<'q>> {
    budget.spend(1)?;
    let part = |part| descend(|| copy(part, budget));
    let data = match &value.data {
        Data::Null => Data::Null,
        Data::Bool(flag) => Data::Bool(*flag),
        Data::Number(number) => Data::Number(number.clone()),
        Data::String(text) => Data::String(text.clone()),
        Data::Sequence(kind, all) => {
            let items = all.items.iter().map(part).collect::<OrStop<_>>()?;
            Traced::sequence(*kind, items, Trace::default(), None).data
        }
        Data::Map(kind, map) => {
            let members = map.listing()?.iter().map(|(name, it)| Ok((name.clone(), part(it)?)));
            Traced::map(*kind, members.collect::<OrStop<_>>()?, Trace::default()).data
        }
        _ => Data::Opaque,
    };
    Ok(Traced { ty: value.ty.clone(), ..data.into() })
}

struct Copied<'a, 'q> {
    variables: Traced<'q>,
    shared: SharedResults<'q>,
    budget: &'a Budget,
    lacks_variable: Cell<bool>,
}

impl<'q> Scope<'q> for Copied<'_, 'q> {
    fn reference(&self, root: &'q str, steps: &'q [Step]) -> (Traced<'q>, &'q [Step]) {
        let value = self.variables.attribute(root);
        self.lacks_variable.set(self.lacks_variable.get() || value.is_error());
        (value, steps)
    }

    fn literal(&self, _: &'q Expr, value: Traced<'q>) -> Traced<'q> {
        value
    }

    fn file(&self, _: &str) -> Option<FileInScope<'q>> {
        None
    }

    fn shared(&self) -> &SharedResults<'q> {
        &self.shared
    }

    fn budget(&self) -> &Budget {
        self.budget
    }
}
