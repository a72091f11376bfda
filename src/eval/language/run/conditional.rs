//! Conditionals, `&&` and `||`.

use super::Interpreter;
use crate::eval::language::collection::wholes;
use crate::eval::language::stop::{OrStop, Stop};
use crate::eval::language::types::{Ty, convert, unify};
use crate::eval::language::value::{Data, Traced};
use crate::eval::trace::Trace;
use crate::plan::expr::Expr;

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn conditional(&mut self, [condition, yes, no]: &'p [Expr; 3]) -> Traced<'p> {
        let condition = self.value(condition);
        match condition.to_bool() {
            Ok(true) => self.branch(yes, no).chosen_by(&condition.trace),
            Ok(false) => self.branch(no, yes).chosen_by(&condition.trace),
            Err(Stop::Error) => Traced::new(Data::Error, condition.trace).typed(Ty::Unsure),
            Err(_) => self.undecided(&condition, yes, no),
        }
    }

    /// The branch that is not taken gives only its type.
    fn branch(&mut self, taken: &'p Expr, other: &'p Expr) -> Traced<'p> {
        let taken = self.value(taken);
        // No type changes a string, though one can make the conditional fail.
        if matches!(taken.data, Data::String(_)) && !self.is_within_try {
            return taken;
        }
        let other = self.apart(other).0;
        // What fails may still have a type, and one that does not fit.
        if other.is_error() && other.type_of() == Ty::Unsure {
            self.doubt();
        }
        self.unified(taken, &other)
    }

    fn unified(&mut self, taken: Traced<'p>, other: &Traced<'p>) -> Traced<'p> {
        let (own, others) = (taken.type_of(), other.type_of());
        let common = match (&own, &others) {
            _ if taken.is_error() => return taken.typed(Ty::Unsure),
            (Ty::Dynamic, _) if taken.is_null() => return taken.typed(others),
            (Ty::Dynamic, _) | (_, Ty::Dynamic) => return taken,
            _ => unify(&[own, others], self.budget),
        };
        match common {
            Ok(common) => match convert(taken, &common, self.budget) {
                // It may lack a type in Terraform, and then keeps none.
                absent if absent.present().is_err() && !common.is_primitive() => {
                    absent.typed(Ty::Unsure)
                }
                converted => converted,
            },
            Err(stop) => Traced::stopped(stop, wholes([&taken, other])),
        }
    }

    fn undecided(&mut self, condition: &Traced<'p>, yes: &'p Expr, no: &'p Expr) -> Traced<'p> {
        let (yes, no) = (self.apart(yes), self.apart(no));
        self.risk.add(yes.1);
        self.risk.add(no.1);
        let (yes, no) = (yes.0, no.0);
        if matches!(condition.data, Data::Unknown) && stay_unknown(&yes, &no) {
            return Traced::new(Data::Unknown, wholes([condition, &yes, &no]));
        }
        let branches = [self.unified(yes.clone(), &no), self.unified(no, &yes)];
        Traced::any_of(branches, &condition.trace)
    }

    /// `decisive` is the value with which one side settles the result: true for `||`.
    pub(super) fn logical(
        &mut self,
        decisive: bool,
        left: &'p Expr,
        right: &'p Expr,
    ) -> Traced<'p> {
        let sides = [self.value(left), self.value(right)];
        let flags = [sides[0].to_bool(), sides[1].to_bool()];
        let Some(settling) = flags.iter().position(|flag| *flag == Ok(decisive)) else {
            return unsettled(decisive, &sides, flags).typed(Ty::Bool);
        };
        let (side, other) = (&sides[settling], &sides[1 - settling]);
        let settled = Traced::new(Data::Bool(decisive), Trace::computed([side.trace.clone()]));
        match flags[1 - settling] {
            Ok(_) => settled,
            // Older versions fail, and then there is no plan, unless `try` hides it.
            Err(Stop::Error) if other.is_error() || other.is_null() => {
                self.doubt();
                settled
            }
            Err(Stop::Error) => Traced::new(Data::Error, other.trace.clone()).typed(Ty::Bool),
            Err(_) if other.known().is_ok() => {
                self.doubt();
                settled
            }
            // Older versions wait for both sides to be known.
            Err(_) => Traced::opaque(wholes(&sides)).typed(Ty::Bool),
        }
    }
}

fn unsettled<'p>(decisive: bool, sides: &[Traced<'p>; 2], flags: [OrStop<bool>; 2]) -> Traced<'p> {
    let data = match flags {
        [Ok(_), Ok(_)] => Data::Bool(!decisive),
        // Newer versions read a null as false in some places.
        _ if sides.iter().any(Traced::is_null) => Data::Opaque,
        [Err(Stop::Error), Ok(_) | Err(Stop::Error)] | [Ok(_), Err(Stop::Error)] => Data::Error,
        [Ok(_) | Err(Stop::Unknown), Ok(_) | Err(Stop::Unknown)] => Data::Unknown,
        _ => Data::Opaque,
    };
    Traced::new(data, wholes(sides))
}

/// Under an unknown condition, Terraform still knows the result if both branches are null or the
/// same number, and a list's length if both have the same.
fn stay_unknown(yes: &Traced, no: &Traced) -> bool {
    let is_plain = |it: &Traced| matches!(it.data, Data::String(_) | Data::Bool(_));
    match (&yes.data, &no.data) {
        (Data::Number(a), Data::Number(b)) => a != b,
        _ => (is_plain(yes) || is_plain(no)) && yes.summary().is_none() && no.summary().is_none(),
    }
}
