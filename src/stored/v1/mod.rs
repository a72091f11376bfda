//! Format version 1, and the way from it to version 2.
//!
//! It has no origins and marks no best guess, so only what was certain becomes likely.

pub mod types;

use self::types as old;
use super::upgrade::{each, upgrade};
use super::v2::{self, types as new};

pub const VERSION: u32 = 1;

fn is_certain(certainty: &old::Certainty) -> bool {
    !matches!(certainty, old::Certainty::Possible)
}

upgrade!(Review, |old| [opening_plan, comparisons, notices, values_shown],
    format_version: v2::VERSION,
    plans: each(old.plans));
upgrade!(PlanReview, |old| [name, tool_version, verdict, summary, errored, notices, wants_sources,
        modules, resources, findings, focus, outputs, drift, problems],
    would_settle: old.wants_sources.then(sources_would_settle),
    instances: each(old.instances),
    reasons: each(old.reasons),
    roots: each(old.roots),
    origins: Vec::new());
upgrade!(Instance, |old| [address, resource, key, deposed, action, order, moved_from, imported,
        reasons, notes, diff, place],
    causes: each(old.causes),
    roots: each(old.roots),
    origins: Vec::new());
upgrade!(Cause, |old| [instance, kind, certainty], likely: is_certain(&old.certainty));
upgrade!(RootRef, |old| [instance, certain], likely: old.certain);
upgrade!(Reason, |old| [instance, text, certainty, place, route, after, is_root],
    likely: is_certain(&old.certainty),
    cause: old.cause.map(Into::into));
upgrade!(Root, |old| [instance, certain, change, impact, replacements],
    likely: old.certain,
    consequences: each(old.consequences));
upgrade!(Consequence, |old| [instance, depth, certain], likely: old.certain);

fn sources_would_settle() -> old::Sentence {
    old::Sentence(vec![
        old::Span::Words("The ".into()),
        old::Span::Code(".tf".into()),
        old::Span::Words(" files or the saved plan would settle it.".into()),
    ])
}
