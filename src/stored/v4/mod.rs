//! Format version 4, and the way from it to version 5. Only a notice says that a plan is partial,
//! and its comparisons have no deletions.

pub mod types;

use self::types as old;
use super::upgrade::{each, upgrade};
use super::v5::{self, types as new};

pub const VERSION: u32 = 4;

upgrade!(Review, |old| [opening_plan, notices, values_shown],
    format_version: v5::VERSION,
    plans: each(old.plans),
    comparisons: each(old.comparisons));
upgrade!(PlanReview, |old| [name, tool_version, verdict, summary, errored, notices, wants_sources,
        would_settle, modules, resources, instances, reasons, roots, origins, edits, findings,
        acceptances, focus, outputs, drift, problems],
    partial: old.notices.iter().any(says_partial),
    invocations: Vec::new());
upgrade!(Comparison, |old| [earlier, later, verdict],
    order_is_guess: false,
    notes: Vec::new(),
    replacements: each(old.replacements),
    deletions: Vec::new(),
    findings: each(old.findings));
upgrade!(Compared, |old| [address, kind], status: match old.status {
    old::Status::New => new::Status::New,
    old::Status::Gone => new::Status::Gone,
    old::Status::Unchanged => new::Status::Unchanged,
});

fn says_partial(notice: &old::Sentence) -> bool {
    matches!(notice.0.first(), Some(old::Span::Words(it)) if it.contains("only part of the plan"))
}
