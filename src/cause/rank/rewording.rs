//! Faint traces of one change in another: in another case, repeated, or inside a word.

use rustc_hash::FxHashSet;

use super::resemblance::edit;
use crate::cause::old_values::words;
use crate::plan::Difference;

/// On each side. More make a new text, not a reworded one.
const MAX_WORDS: usize = 8;
/// Longer words are hashes or encoded data, not names run together.
const MAX_JOINED_LENGTH: usize = 32;

/// The differing stretch of a known change, in lower case.
pub struct Rewording {
    old: String,
    new: String,
    /// The words that are on one side only.
    words: Vec<String>,
}

impl Rewording {
    pub fn of(change: &Difference) -> Self {
        let (old, new) = edit(change);
        let (old, new) = (old.to_lowercase(), new.to_lowercase());
        let words = [only_in(&new, &old), only_in(&old, &new)].concat();
        Self { old, new, words }
    }

    /// Every rewording that shows this one has this among its pieces.
    pub fn key(&self) -> Option<&str> {
        self.words.first().map(String::as_str)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &str> {
        self.words.iter().flat_map(|word| pieces(word))
    }

    /// Whether the source's change shows here, be it repeated, beside others or inside a word.
    pub fn shows(&self, source: &Self) -> bool {
        self.old.contains(&source.old) && self.new.contains(&source.new)
    }

    /// Whether the sources leave no changed word over, which would take an edit.
    pub fn is_made_of(&self, sources: &[Self]) -> bool {
        let theirs: FxHashSet<_> =
            sources.iter().flat_map(|source| &source.words).map(String::as_str).collect();
        self.words.iter().all(|word| pieces(word).any(|piece| theirs.contains(piece)))
    }
}

fn only_in(text: &str, other: &str) -> Vec<String> {
    let mut seen: FxHashSet<_> = words(other).collect();
    words(text).filter(|word| seen.insert(word)).take(MAX_WORDS).map(String::from).collect()
}

/// The word itself, and what may have been joined into it. One character is there by chance.
fn pieces(word: &str) -> impl Iterator<Item = &str> {
    let length = if word.len() > MAX_JOINED_LENGTH { 0 } else { word.len() };
    let spans = (0..length).flat_map(move |start| (start + 2..=length).map(move |end| start..end));
    let inner = spans.filter_map(|span| word.get(span)).filter(|piece| piece.len() < word.len());
    std::iter::once(word).chain(inner)
}
