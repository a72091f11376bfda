//! A template that is parsed and run. Any name in it, such as `var.a`, stands for the second part,
//! so that functions get texts to parse without HCL's escapes in the way.
#![no_main]

use whyplan::eval::language::{Budget, FileInScope, Scope, SharedResults, Traced, evaluate};
use whyplan::input::sources::parse_template;
use whyplan::plan::expr::{Expr, Kind, Step};
use whyplan_fuzz::parts;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [template, text] = parts(data).map(String::from_utf8_lossy);
    let Some(template) = parse_template(&template) else { return };
    let text = Expr::from(Kind::Constant((&*text).into()));
    let scope =
        OneText { text: &text, shared: SharedResults::default(), budget: Budget::default() };
    scope.budget.refill();
    evaluate(&template, &scope);
});

struct OneText<'p> {
    text: &'p Expr,
    shared: SharedResults<'p>,
    budget: Budget,
}

impl<'p> Scope<'p> for OneText<'p> {
    fn reference(&self, _: &'p str, steps: &'p [Step]) -> (Traced<'p>, &'p [Step]) {
        (evaluate(self.text, self), steps.get(1..).unwrap_or_default())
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
        &self.budget
    }
}
