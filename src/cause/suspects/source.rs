//! A change that may be where a value comes from.

use crate::cause::inquiry::Inquiry;
use crate::cause::old_values::Changed;
use crate::cause::{Fact, Link, Why};
use crate::graph::trace::{Grip, Read, Route};
use crate::plan::Difference;
use crate::plan::{InstanceId, Path};

/// A change that an expression reads, or may read.
#[derive(Clone)]
pub struct Source<'p> {
    pub instance: InstanceId,
    /// The attribute that is read, which holds `shift`.
    pub read: Path,
    pub shift: Difference<'p>,
    pub grip: Grip,
    pub route: Route<'p>,
}

impl<'p> Source<'p> {
    pub fn read(read: &Read<'p>, shift: Difference<'p>) -> Self {
        let attribute =
            if read.path.is_empty() { &shift.path[..shift.path.len().min(1)] } else { &read.path };
        let grip = if read.path.is_empty() && read.grip == Grip::Mentioned {
            Grip::Maybe
        } else {
            read.grip
        };
        Self {
            instance: read.instance,
            read: attribute.to_vec(),
            shift,
            grip,
            route: read.route.clone(),
        }
    }

    /// Whether the expression names it, or the part shows even a faint trace of it.
    pub(super) fn may_be_within(&self, part: &Difference) -> bool {
        let old = self.shift.old_text();
        self.grip > Grip::Maybe || !old.is_empty() && part.old_text().contains(old)
    }

    pub(super) fn found(change: &Changed<'p>) -> Self {
        let whole = Read {
            instance: change.instance,
            path: Vec::new(),
            grip: Grip::Maybe,
            route: Route::default(),
        };
        Self::read(&whole, change.shift.clone())
    }
}

impl<'p> Inquiry<'_, 'p> {
    pub fn link_to_source(&mut self, path: &Path, source: &Source<'p>) -> Link<'p> {
        let why = Why::Reads {
            path: path.clone(),
            source: source.instance,
            source_path: source.read.clone(),
            route: source.route.clone(),
        };
        self.link(why, Fact::Attribute(source.instance, source.read.clone()))
    }
}
