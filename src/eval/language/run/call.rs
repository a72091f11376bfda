//! Calls of functions and operators.

use super::Interpreter;
use crate::eval::language::collection::wholes;
use crate::eval::language::functions;
use crate::eval::language::stop::Stop;
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, Traced};
use crate::plan::expr::{Expr, Kind};

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn call(
        &mut self,
        name: &'p str,
        arguments: &'p [Expr],
        expands: bool,
    ) -> Traced<'p> {
        let name = name.strip_prefix("core::").unwrap_or(name);
        match (name, arguments) {
            _ if expands => self.expanded(name, arguments),
            ("try", _) => self.first_to_succeed(arguments),
            ("can", [argument]) => self.succeeds(argument),
            ("&&" | "||", [left, right]) => self.logical(name == "||", left, right),
            ("templatefile", [path, variables]) => self.template_file(name, path, variables),
            ("templatestring", [text, variables]) => self.template_string(name, text, variables),
            ("floor" | "ceil", [Expr { kind: Kind::Call { name: inner, arguments, .. }, .. }])
                if inner == "/" =>
            {
                let operands = self.values(arguments);
                functions::rounded_quotient(name, operands, self.scope)
            }
            _ => {
                let arguments = self.values(arguments);
                self.applied(name, arguments)
            }
        }
    }

    fn applied(&mut self, name: &'p str, arguments: Vec<Traced<'p>>) -> Traced<'p> {
        if self.is_within_try && arguments.iter().any(may_not_suit) {
            self.doubt();
        }
        functions::call(name, arguments, self.scope)
    }

    /// `f(a, list...)`
    fn expanded(&mut self, name: &'p str, arguments: &'p [Expr]) -> Traced<'p> {
        let mut arguments = self.values(arguments);
        let Some(last) = arguments.pop() else { return Data::Error.into() };
        last.each_option(|last| match last.parts(self.budget) {
            Ok(items) => {
                self.applied(name, [arguments.clone(), items].concat()).chosen_by(&last.trace)
            }
            Err(stop) => {
                let is_open = stop == Stop::Unknown && arguments.iter().any(Traced::is_error);
                let stop = if is_open { Stop::Opaque } else { stop };
                Traced::stopped(stop, wholes(arguments.iter().chain([&last])))
            }
        })
    }
}

/// An unknown value can be refused for its type, which the input may not tell.
fn may_not_suit(argument: &Traced) -> bool {
    matches!(argument.data, Data::Unknown) && argument.type_of() == Ty::Unsure
}
