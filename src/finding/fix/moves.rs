//! `moved` blocks, and those in the sources that they would contradict.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Home, MAX_ENTRIES};
use crate::finding::Fix;
use crate::finding::situation::Situation;
use crate::plan::config::Source;
use crate::secret::Sentence;

/// From and to, as [`Situation::hcl_address`] writes them.
pub type MoveEnds = [String; 2];

impl Situation<'_> {
    /// `advice` with a block for each move. `None` if there are too many, or they cannot be shown:
    /// blocks for only some would leave the rest destroyed.
    pub fn moving(&self, advice: Sentence, moves: &[MoveEnds]) -> Option<Fix> {
        if !(1..=MAX_ENTRIES).contains(&moves.len()) {
            return None;
        }
        let (downloaded, own): (Vec<_>, Vec<_>) =
            self.written_moves().partition(|it| it.is_downloaded);
        let led_in = leading_into(&downloaded, moves);
        let block = |[from, to]: &MoveEnds| format!("moved {{\n  from = {from}\n  to   = {to}\n}}");
        let snippet = Some(self.hcl(&led_in.iter().map(block).join("\n\n"))?);
        let mut fix = Fix { advice, snippet };
        if led_in != moves {
            fix = fix.and(Sentence::marked("An older address is used on purpose: the module's own `moved` blocks go on from there."));
        }
        let rivals = rivals(&own, &led_in);
        if !rivals.is_empty() {
            let places = rivals.into_iter().map(|it| Sentence::default().code(self.place(it)));
            fix = fix.and(
                Sentence::marked("Terraform refuses two blocks with the same `from` or `to`, so take out what stands at ")
                    .list(places, "and")
                    .words(", which may be misspelt."),
            );
        }
        Some(fix)
    }

    fn written_moves(&self) -> impl Iterator<Item = Written<'_>> {
        self.index.modules.iter().enumerate().flat_map(move |(id, module)| {
            let joint = if module.address.is_empty() { "" } else { "." };
            module.config.into_iter().flat_map(|it| &it.moves).map(move |(source, ends)| Written {
                source,
                ends: ends.each_ref().map(|end| format!("{}{joint}{end}", module.address)),
                is_downloaded: matches!(self.home(id), Home::Downloaded(_)),
            })
        })
    }
}

/// A block in the sources, with its addresses as the root module would write them.
struct Written<'a> {
    source: &'a Source,
    ends: MoveEnds,
    is_downloaded: bool,
}

/// Where `fixed` blocks already lead to its destination, a move has to end at the first of them.
fn leading_into(fixed: &[Written], moves: &[MoveEnds]) -> Vec<MoveEnds> {
    let earlier: FxHashMap<_, _> = fixed.iter().map(|it| (&it.ends[1], &it.ends[0])).collect();
    let oldest = |to: &String| {
        let chain = std::iter::successors(Some(to), |it| earlier.get(it).copied());
        // Broken sources may have a circle.
        chain.take(earlier.len() + 1).last().unwrap_or(to).clone()
    };
    moves.iter().map(|[from, to]| [from.clone(), oldest(to)]).collect()
}

/// The blocks that share just one end with one of `moves`.
fn rivals<'a>(written: &[Written<'a>], moves: &[MoveEnds]) -> Vec<&'a Source> {
    let by_end: [FxHashMap<_, _>; 2] =
        [0, 1].map(|end| moves.iter().map(|ends| (&ends[end], ends)).collect());
    let is_rival = |Written { ends, .. }: &&Written| {
        (0..2).any(|end| by_end[end].get(&ends[end]).is_some_and(|&own| own != ends))
    };
    written.iter().filter(is_rival).map(|it| it.source).unique().collect()
}
