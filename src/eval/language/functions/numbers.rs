//! Arithmetic.

use super::call::{FunctionCall, list};
use crate::eval::language::number::Number;
use crate::eval::language::stop::{OrStop, Stop, require};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::Trace;

/// Terraform's own limit.
const MAX_RANGE: usize = 1024;

type Operation = fn(&Number, &Number) -> OrStop<Number>;

pub fn compare<'p>(call: &FunctionCall, test: fn(&Number, &Number) -> bool) -> OrStop<Data<'p>> {
    Ok(Data::Bool(test(&call.number(0)?, &call.number(1)?)))
}

pub fn fold<'p>(call: &FunctionCall, operate: Operation) -> OrStop<Data<'p>> {
    fold_over(&call.arguments, operate)
}

fn fold_over<'p>(values: &[Traced], operate: Operation) -> OrStop<Data<'p>> {
    let (first, rest) = values.split_first().ok_or(Stop::Error)?;
    let result =
        rest.iter().try_fold(first.to_number()?, |sum, it| operate(&sum, &it.to_number()?));
    result.map(Data::Number)
}

pub fn minus<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    match call.arguments.len() {
        1 => call.number(0)?.negated().map(Data::Number),
        _ => fold(call, Number::minus),
    }
}

pub fn abs<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let number = call.number(0)?;
    Ok(Data::Number(if number.is_negative() { number.negated()? } else { number }))
}

pub fn sum<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let items = call.arguments[0].parts(call.budget())?;
    call.arguments[0].known()?;
    fold_over(&items, Number::plus)
}

/// Terraform uses 64-bit floats, so only whole results that fit them are sure.
pub fn pow<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (base, exponent) = (call.integer(0).ok(), call.integer(1).ok());
    let power = base.zip(exponent).and_then(|(base, by)| base.checked_pow(by.try_into().ok()?));
    let power = power.filter(|power| power.unsigned_abs() < 1 << 53).ok_or(Stop::Opaque)?;
    Ok(Data::Number(power.into()))
}

pub fn parseint<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let Data::String(text) = &call.arguments[0].data else { return Err(Stop::Error) };
    let base = call.integer(1)?;
    require((2..=62).contains(&base), Stop::Error)?;
    require(base <= 36, Stop::Opaque)?;
    i64::from_str_radix(text, base as u32).map(|it| Data::Number(it.into())).map_err(|error| {
        use std::num::IntErrorKind::{Empty, InvalidDigit};
        if matches!(error.kind(), Empty | InvalidDigit) { Stop::Error } else { Stop::Opaque }
    })
}

pub fn range<'p>(call: &FunctionCall<'_, 'p>) -> OrStop<Data<'p>> {
    let (mut next, end) = match call.arguments.len() {
        1 => (0.into(), call.number(0)?),
        _ => (call.number(0)?, call.number(1)?),
    };
    let by_one = || Ok(if end < next { -1 } else { 1 }.into());
    let step = call.arguments.get(2).map_or_else(by_one, Traced::to_number)?;
    let is_before = |a: &Number, b: &Number| if step.is_negative() { a > b } else { a < b };
    require(step != 0.into(), Stop::Opaque)?;
    require(!is_before(&end, &next), Stop::Error)?;
    let mut items = Vec::new();
    while is_before(&next, &end) {
        require(items.len() < MAX_RANGE, Stop::Error)?;
        items.push(Data::Number(next.clone()).into());
        next = next.plus(&step)?;
    }
    Ok(list(items, Trace::default(), || Ty::Number).data)
}

/// Rounding a quotient of small whole numbers to a float never carries it across a whole number.
pub fn rounded_quotient(operands: &[Traced], is_upward: bool) -> Option<Number> {
    let small = |value: &Traced| i32::try_from(value.to_number().ok()?.integer().ok()?).ok();
    let [dividend, divisor] = operands else { return None };
    let (dividend, divisor) = (i64::from(small(dividend)?), i64::from(small(divisor)?));
    let raised = if is_upward { dividend + divisor - 1 } else { dividend };
    (divisor > 0).then(|| raised.div_euclid(divisor).into())
}
