//! Functions and operators: how arguments reach them, and what their results read.

mod call;
mod choosing;
mod csv;
mod encodings;
mod files;
mod format;
mod maps;
mod network;
mod numbers;
mod patterns;
mod sequences;
mod sets;
mod strings;
mod table;
mod time;
mod yaml;

pub(super) use call::not_given;

use itertools::Itertools;

use super::collection::wholes;
use super::options::MAX_OPTIONS;
use super::scope::Scope;
use super::stop::{OrStop, Stop, require};
use super::types::{Ty, TypeForm, convert};
use super::value::{Data, Traced};
use crate::eval::trace::Trace;
use call::FunctionCall;
use table::{FUNCTIONS, Function, Implementation, Parameter};

/// Those that decide for themselves how their arguments are run.
const SPECIAL: [&str; 6] = ["try", "can", "&&", "||", "templatefile", "templatestring"];

/// Every function and operator that is run. Any other is opaque.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.name).chain(SPECIAL)
}

pub(super) fn call<'p>(
    name: &'p str,
    arguments: Vec<Traced<'p>>,
    scope: &dyn Scope<'p>,
) -> Traced<'p> {
    let is_operator = !name.starts_with(char::is_alphabetic);
    let function = FUNCTIONS.iter().find(|function| function.name == name);
    let result = match (arguments.iter().find(|argument| argument.is_error()), function) {
        (Some(failure), _) => Traced::new(Data::Error, failure.trace.clone()),
        (None, None) => return Traced::opaque(wholes(&arguments)),
        (None, Some(function)) => function.apply(name, arguments, scope),
    };
    // A function that gives no value may leave Terraform without a type, so only types that
    // change no other value are passed on.
    match (&result.data, function.and_then(|function| function.gives.ty())) {
        (Data::Error, ty) => Traced { ty: ty.filter(|_| is_operator), ..result },
        (Data::Unknown | Data::Opaque, ty @ Some(_)) => Traced { ty, ..result },
        _ => result,
    }
}

/// `floor(a / b)` and `ceil(a / b)`, which are exact even where the quotient is not.
pub(super) fn rounded_quotient<'p>(
    name: &'p str,
    operands: Vec<Traced<'p>>,
    scope: &dyn Scope<'p>,
) -> Traced<'p> {
    match numbers::rounded_quotient(&operands, name == "ceil") {
        Some(number) => Traced::new(Data::Number(number), wholes(&operands)),
        None => call(name, vec![call("/", operands, scope)], scope),
    }
}

impl Function {
    fn apply<'p>(
        &self,
        name: &'p str,
        given: Vec<Traced<'p>>,
        scope: &dyn Scope<'p>,
    ) -> Traced<'p> {
        if !(self.fewest..=self.most).contains(&given.len()) {
            return Traced::new(Data::Error, wholes(&given));
        }
        let arguments = given.into_iter().zip(self.each_parameter());
        let arguments =
            arguments.map(|(it, to)| convert(it, &to.ty(), scope.budget())).collect_vec();
        let run = |arguments| self.run(&FunctionCall { name, arguments, scope });
        let is_plural = |it: &Traced| matches!(it.data, Data::OneOf(_) | Data::OrText(_));
        if !arguments.iter().any(is_plural) {
            return run(arguments);
        }
        // What is only passed on need not be split.
        let split = |(it, to): (&Traced<'p>, Parameter)| match to {
            Parameter::Passed => vec![it.clone()],
            _ => it.clone().readings(),
        };
        let readings = arguments.iter().zip(self.each_parameter()).map(split).collect_vec();
        if readings.iter().map(Vec::len).fold(1, usize::saturating_mul) > MAX_OPTIONS {
            return self.stopped(Stop::Opaque, &FunctionCall { name, arguments, scope });
        }
        Traced::one_of(readings.into_iter().multi_cartesian_product().map(run).collect())
    }

    fn each_parameter(&self) -> impl Iterator<Item = Parameter> {
        let last = self.parameters.last().into_iter().cycle();
        self.parameters.iter().chain(last).copied()
    }

    fn run<'p>(&self, call: &FunctionCall<'_, 'p>) -> Traced<'p> {
        let result = self.admit(call).and_then(|()| match self.body {
            Implementation::Passes(body) => body(call),
            Implementation::Computes(body) => call.fresh(body(call)?, wholes(&call.arguments)),
            Implementation::Volatile(stop) => Err(stop),
            Implementation::Outside => Err(Stop::Opaque),
            Implementation::Reads(body) => files::read(call, body),
        });
        result.unwrap_or_else(|stop| self.stopped(stop, call))
    }

    fn stopped<'p>(&self, stop: Stop, call: &FunctionCall<'_, 'p>) -> Traced<'p> {
        let beyond = match self.body {
            Implementation::Volatile(_) => Trace::volatile(call.name),
            Implementation::Outside | Implementation::Reads(_) => not_given(call.name),
            _ => Trace::default(),
        };
        Traced::stopped(stop, Trace::computed([wholes(&call.arguments), beyond]))
    }

    /// Stops where Terraform would not get as far as the function itself.
    fn admit(&self, call: &FunctionCall) -> OrStop<()> {
        call.budget().spend(call.arguments.len())?;
        require(!call.arguments.iter().any(Traced::is_error), Stop::Error)?;
        let arguments = || call.arguments.iter().zip(self.each_parameter());
        let stops = arguments().filter_map(|(it, to)| to.admit(it).err()).collect_vec();
        // Whether a null is refused or an unknown value comes first depends on the latter's type.
        let is_settled = call.arguments.iter().all(|it| it.present().is_ok());
        match stops[..] {
            [] => Ok(()),
            _ if stops.contains(&Stop::Error) => {
                Err(if is_settled { Stop::Error } else { Stop::Opaque })
            }
            _ if stops.contains(&Stop::Unknown) => Err(Stop::Unknown),
            _ => Err(Stop::Opaque),
        }
    }
}

impl Parameter {
    fn ty(self) -> Ty {
        match self {
            Self::Text => Ty::String,
            Self::Number | Self::Compared => Ty::Number,
            Self::Flag => Ty::Bool,
            Self::Texts => Ty::String.within(TypeForm::List),
            Self::Flags => Ty::Bool.within(TypeForm::List),
            Self::List => Ty::Dynamic.within(TypeForm::List),
            Self::Set => Ty::Dynamic.within(TypeForm::Set),
            Self::Present | Self::Key | Self::Any | Self::Passed => Ty::Dynamic,
        }
    }

    fn admit(self, argument: &Traced) -> OrStop<()> {
        match (self, argument.present()) {
            (Self::Any | Self::Passed, _) | (Self::Key, Err(Stop::Opaque)) => Ok(()),
            (_, Ok(Data::Null)) => Err(Stop::Error),
            (Self::Compared, Err(_)) => Err(Stop::Opaque),
            (_, present) => present.map(drop),
        }
    }
}
