//! What a reviewer asks first: what is lost, will it apply, what goes down.

use itertools::Itertools;

use super::{Finding, PlanReview, ProblemKind};
use crate::prose::counted;
use crate::secret::{Shown, shown};

/// What a finding answers, in the order in which that is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Loss,
    Apply,
    Outage,
    Why,
}

impl Finding {
    pub fn question(&self) -> Question {
        match self.kind.as_str() {
            "data_loss" | "left_behind" => Question::Loss,
            "prevent_destroy" | "apply_fails" | "name_collision" => Question::Apply,
            "outage" => Question::Outage,
            _ => Question::Why,
        }
    }

    fn counts_as(&self, kind: &str) -> bool {
        self.concerns().any(|(own, _)| *own == kind)
    }
}

impl PlanReview {
    /// Those that are not accepted, with their positions, in the order of their questions.
    pub fn open_findings(&self) -> Vec<(usize, &Finding)> {
        let accepted = self.accepted();
        let open = self.findings.iter().enumerate().filter(|(_, it)| !accepted.whole(it));
        open.sorted_by_key(|(_, finding)| finding.question()).collect()
    }

    /// The verdict, and what is at stake.
    pub fn headline(&self) -> Shown {
        self.stakes().map_or_else(|| self.verdict.clone(), |it| shown!("{}. {}", &self.verdict, it))
    }

    /// The two worst things at stake: "Data is lost, and the apply will fail."
    pub fn stakes(&self) -> Option<Shown> {
        match &self.each_stake()[..] {
            [] => None,
            [[only, _]] => Some(shown!("{}.", only)),
            [[first, _], [_, second], ..] => Some(shown!("{}, and {}.", first, second)),
        }
    }

    /// Each as it opens a sentence, and as it goes on with one.
    fn each_stake(&self) -> Vec<[Shown; 2]> {
        if self.errored {
            return Vec::new();
        }
        if self.problems.iter().any(|problem| problem.kind == ProblemKind::ApplyError) {
            return vec![["The apply failed".into(), Shown::default()]];
        }
        let open = self.open_findings();
        let about = |kind| open.iter().map(|(_, it)| *it).filter(move |it| it.counts_as(kind));
        let fails = |it: &Finding| it.counts_as("apply_fails");
        // A destroy that is refused loses nothing yet.
        let loss = about("data_loss").map(|it| it.is_certain && !fails(it)).max();
        let loss = loss.map(|is_certain| if is_certain { "is" } else { "may be" });
        let failure = about("apply_fails").map(|it| it.is_certain).max();
        let failure = failure.map(|is_certain| if is_certain { "will" } else { "may" });
        let count = |kind, one: &'static str, several: &'static str| {
            let sure = about(kind).filter(|it| it.is_certain && !fails(it));
            let count = sure.flat_map(|it| &it.instances).unique().count();
            let words =
                shown!("{} {}", counted(count, "resource"), if count == 1 { one } else { several });
            (count > 0).then(|| [words.clone(), words])
        };
        let stakes = [
            loss.map(|verb| [shown!("Data {} lost", verb), Shown::default()]),
            failure.map(|verb| ["The", "the"].map(|it| shown!("{} apply {} fail", it, verb))),
            count("left_behind", "is left behind", "are left behind"),
            count("outage", "goes down", "go down"),
        ];
        stakes.into_iter().flatten().collect()
    }
}
