//! A replacement that comes back in every plan, because a function such as `timestamp()` feeds it.

use itertools::Itertools;

use super::fallout::{self, Fallout};
use super::situation::Situation;
use super::wording::{agree, first_few, instance, subject};
use super::{Finding, Severity};
use crate::cause::Why;
use crate::grouping::grouped;
use crate::plan::Detail;
use crate::plan::expr::Kind;
use crate::secret::{Sentence, open_part, shown};

pub fn check(situation: &Situation) -> Vec<Finding> {
    let found =
        fallout::of(situation, &|_, link| matches!(link.why, Why::Volatile { .. })).into_iter();
    let found = found.filter(|one| {
        one.is_certain && (function(one).is_some() || reads_nothing_unknown(situation, one))
    });
    let groups = grouped(found.map(|one| (function(&one), one)));
    groups.into_iter().map(|(function, fallout)| finding(situation, function, &fallout)).collect()
}

fn function<'a>(fallout: &Fallout<'a>) -> Option<&'a str> {
    if let Why::Volatile { function, .. } = fallout.link.why { function } else { None }
}

/// Plan JSON omits function calls. One is implied where the references cannot be unknown.
fn reads_nothing_unknown(situation: &Situation, fallout: &Fallout) -> bool {
    let resource = situation.index.resource_of(fallout.origin);
    let Some(config) = resource.config else {
        return situation.plan.detail == Detail::ChangesOnly
            && !situation.plan.excerpt
            && !situation.plan.errored;
    };
    let name = fallout.link.why.path().and_then(|path| path.first()?.name());
    let Some(argument) = name.and_then(|name| config.arguments.get(name)) else { return false };
    let mut all_known = config.lifecycle.is_none();
    argument.expr.walk(&mut |expr| {
        if let Kind::Name(start) = &expr.kind {
            all_known &= ["count", "path", "terraform"].contains(&start.as_str())
                || start == "var" && resource.module == 0;
        }
    });
    all_known
}

fn finding(situation: &Situation, function: Option<&str>, fallout: &[Fallout]) -> Finding {
    let ids = fallout.iter().map(|one| one.replaced).collect_vec();
    let title = match function {
        // Its result is known while planning, so a date made from it holds for a day.
        Some("plantimestamp") => subject(situation, &ids).then(Sentence::marked(
            " will keep being replaced as time passes, because of `plantimestamp()`",
        )),
        Some(name) => subject(situation, &ids)
            .words(agree(&ids, " is", " are"))
            .words(" replaced in every plan, because of ")
            .code(shown!("{}()", situation.text(name))),
        None => subject(situation, &ids).words(" may be replaced in every plan"),
    };
    let origins = fallout
        .iter()
        .filter_map(|one| {
            Some((
                one.origin,
                open_part(&situation.instance(one.origin).change, one.link.why.path()?),
            ))
        })
        .unique()
        .collect_vec();
    let lines = first_few(&origins, |&(origin, path)| {
        let line = Sentence::new("In ")
            .then(instance(origin))
            .words(", ")
            .code(situation.path(origin, path));
        match function {
            Some(name) => line.words(" is made from ").code(shown!("{}()", situation.text(name))).words(", which gives a new result each time."),
            None => line.then(Sentence::marked(
                " is unknown until apply, although nothing that it reads changes. That is what `timestamp()` \
                 and `uuid()` do; the `.tf` files would tell.",
            )),
        }
    });
    let steady = match function {
        Some("uuid") => {
            "Unless that is meant, take the value from a `random_uuid` resource, which keeps it."
        }
        Some("bcrypt") => {
            "Unless that is meant, use the `bcrypt_hash` of a `random_password`, which keeps its salt."
        }
        _ => {
            "Unless that is meant, take the value from a resource that keeps it, such as `time_static`, `time_rotating` or `random_uuid`."
        }
    };
    let blocks = origins.iter().map(|&(origin, _)| origin).unique().collect_vec();
    let ignore = Sentence::new("Or keep the first value, with this in ")
        .instance(blocks[0])
        .words(agree(&blocks, ". ", ", and likewise in the others. "))
        .then(fallout::without(
            situation,
            &|_, link| matches!(link.why, Why::Volatile { function: own, .. } if own == function),
        ));
    let paths = origins
        .iter()
        .filter(|(origin, _)| *origin == origins[0].0)
        .map(|(_, path)| path.to_vec())
        .collect_vec();
    let severity = if function.is_some() { Severity::Warning } else { Severity::Note };
    Finding::new(severity, title, ids)
        .because(lines)
        .related(origins.iter().map(|&(origin, _)| origin))
        .fix(Sentence::marked(steady), None)
        .fixes([situation.ignoring(ignore, &blocks, &paths)])
}
