//! What the search for origins works with where there is no base, and what it remembers.

use rustc_hash::FxHashMap;

use super::diff_lines::Guesses;
use super::inputs::SlotKey;
use super::kinds::{Origin, Origins};
use super::recover::{InputChange, Recovered};
use crate::cause::level::Levels;
use crate::cause::link::{Certainty, OriginLink};
use crate::cause::runs::Runs;
use crate::eval::trace::Trace;
use crate::eval::{Evaluator, Read};
use crate::plan::Index;

pub struct Tracker<'r, 'p> {
    pub(super) index: &'p Index<'p>,
    pub(super) runs: &'r Runs<'p>,
    pub(super) recovered: &'r Recovered<'p>,
    pub(super) origins: &'r mut Origins<'p>,
    pub(super) guesses: Option<Guesses<'p>>,
    pub(super) levels: Levels,
    pub(super) memory: Memory<'p>,
}

#[derive(Default)]
pub struct Memory<'p> {
    /// Without sources: the slots whose value is the new value of an argument that names them.
    pub(super) copied: FxHashMap<SlotKey<'p>, InputChange<'p>>,
    /// The inputs beneath a large value, one for each slot. The trace keeps its identity its own.
    pub(super) large: FxHashMap<(usize, bool), (Trace<'p>, Vec<Read<'p>>)>,
    pub(super) all_old_but: FxHashMap<SlotKey<'p>, Evaluator<'p>>,
}

impl<'p> Tracker<'_, 'p> {
    pub(super) fn link(&mut self, origin: Origin<'p>, certainty: Certainty) -> OriginLink<'p> {
        self.origins.link(origin, certainty)
    }
}
