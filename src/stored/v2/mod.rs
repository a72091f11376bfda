//! Format version 2, and the way from it to version 3. It knows no base, so it has no edits.

pub mod types;

use self::types as old;
use super::upgrade::{each, upgrade};
use super::v3::{self, types as new};

pub const VERSION: u32 = 2;

upgrade!(Review, |old| [opening_plan, comparisons, notices, values_shown],
    format_version: v3::VERSION,
    plans: each(old.plans));
upgrade!(PlanReview, |old| [name, tool_version, verdict, summary, errored, notices, wants_sources,
        would_settle, modules, resources, instances, reasons, roots, origins, findings, focus,
        outputs, drift, problems],
    edits: None);
