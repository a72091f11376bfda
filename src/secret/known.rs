//! The secrets whose copies are hunted, and the search for them.
//!
//! A plan can hold tens of thousands, each in several encodings. An automaton over that many takes
//! seconds to build, so this looks up each position's first bytes in a hash table instead.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::memo::{Memo, NamesMemo};
use super::words::is_among;
use super::{encodings, escapes};
use crate::plan::Value;

/// Anything shorter is too likely to occur by chance.
const MIN_LENGTH: usize = 6;
/// Below this length, a word or a number is a copy only where it stands alone.
const MIN_EMBEDDED: usize = 12;
/// No word of [`COMMON`] is longer, nor any name of a region.
const MAX_COMMON: usize = 15;
const MAX_REGION: usize = 25;
const FILTER_BITS: u32 = 22;

const COMMON: &str = "0.0.0.0 0.0.0.0/0 127.0.0.1 administrator application bearer database default \
    description development disabled enabled example external internal kubernetes latest localhost \
    master optional password postgres postgresql primary private production public readonly \
    required secondary secret service stable staging standard string terraform testing ubuntu \
    username version";

#[derive(Default)]
pub struct Known {
    patterns: FxHashSet<Box<[u8]>>,
    /// The lengths of the patterns that start with given bytes, in rising order.
    lengths: FxHashMap<u64, Vec<usize>>,
    /// The length and last bytes of each pattern, which spare hashing a long candidate.
    endings: FxHashSet<(usize, u64)>,
    /// One bit per hash of a start. It turns most positions away.
    filter: Vec<u64>,
    /// The hashes of marked lists and maps, whose copies would show their keys and size.
    collections: FxHashSet<u64>,
    /// Some secret has white space, at which a line may be broken.
    pub may_be_folded: bool,
    /// Whether a text or the names of an object hold a secret, as long as no other is added.
    pub searched: Memo<bool>,
    pub searched_names: NamesMemo<bool>,
}

impl Known {
    /// False if it is known already, or too short or common to hunt.
    pub fn add(&mut self, secret: &str) -> bool {
        if secret.len() < MIN_LENGTH || self.contains(secret) || is_common(secret) {
            return false;
        }
        (self.searched, self.searched_names) = Default::default();
        self.add_pattern(secret.as_bytes());
        if secret.contains([' ', '\n']) {
            self.may_be_folded = true;
            let unfolded = escapes::Escaping::Fold.undo(secret.as_bytes()).map(|one| one.bytes);
            unfolded.into_iter().for_each(|form| self.add_pattern(&form));
            self.add_pattern(secret.replace(' ', "+").as_bytes());
        }
        escapes::quoted_forms(secret).for_each(|form| self.add_pattern(form.as_bytes()));
        for bytes in [secret.as_bytes(), &encodings::utf16(secret)] {
            encodings::base64_forms(bytes).for_each(|form| self.add_pattern(form.as_bytes()));
        }
        true
    }

    pub fn add_collection(&mut self, collection: &Value) {
        // One of nothing but short or common values may recur by chance.
        if collection.any(&|part| part.as_str().is_some_and(|text| self.contains(text.trim()))) {
            self.collections.insert(FxBuildHasher.hash_one(collection));
        }
    }

    pub fn has_collection(&self, value: &Value) -> bool {
        matches!(value, Value::List(_) | Value::Object(_))
            && !self.collections.is_empty()
            && self.collections.contains(&FxBuildHasher.hash_one(value))
    }

    pub fn len(&self) -> usize {
        self.patterns.len()
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn contains(&self, text: &str) -> bool {
        self.patterns.contains(text.as_bytes())
    }

    /// Reports each copy, in order. Copies may overlap.
    pub fn find(&self, text: &[u8], found: &mut dyn FnMut(Range<usize>)) {
        if self.is_empty() {
            return;
        }
        let mut covered = 0;
        for (start, window) in text.windows(MIN_LENGTH).enumerate() {
            let (word, bit) = filter_position(packed(window));
            if self.filter[word] & bit != 0
                && let Some(end) = self.longest_at(text, start, covered)
            {
                covered = end;
                found(start..end);
            }
        }
    }

    /// The end of the longest copy that starts here and reaches past `covered`.
    fn longest_at(&self, text: &[u8], start: usize, covered: usize) -> Option<usize> {
        let lengths = self.lengths.get(&packed(&text[start..]))?;
        let ends = lengths.iter().rev().map(|length| start + length);
        ends.take_while(|&end| end > covered).find(|&end| {
            end <= text.len()
                && self.endings.contains(&(end - start, packed(&text[end - MIN_LENGTH..])))
                && self.patterns.contains(&text[start..end])
                && !is_part_of_word(text, start..end)
        })
    }

    fn add_pattern(&mut self, pattern: &[u8]) {
        if pattern.len() < MIN_LENGTH {
            return;
        }
        self.filter.resize(1 << (FILTER_BITS - 6), 0);
        let (word, bit) = filter_position(packed(pattern));
        self.filter[word] |= bit;
        let lengths = self.lengths.entry(packed(pattern)).or_default();
        if let Err(position) = lengths.binary_search(&pattern.len()) {
            lengths.insert(position, pattern.len());
        }
        self.endings.insert((pattern.len(), packed(&pattern[pattern.len() - MIN_LENGTH..])));
        self.patterns.insert(pattern.into());
    }
}

fn packed(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    word[..MIN_LENGTH].copy_from_slice(&bytes[..MIN_LENGTH]);
    u64::from_le_bytes(word)
}

fn filter_position(start: u64) -> (usize, u64) {
    let hash = start.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS);
    ((hash >> 6) as usize, 1 << (hash & 63))
}

fn is_part_of_word(text: &[u8], copy: Range<usize>) -> bool {
    let neighbours = [copy.start.checked_sub(1).map(|before| &text[before]), text.get(copy.end)];
    copy.len() < MIN_EMBEDDED
        && [u8::is_ascii_lowercase, u8::is_ascii_digit].iter().any(|is_of_kind| {
            text[copy.clone()].iter().all(is_of_kind)
                && neighbours.into_iter().flatten().any(is_of_kind)
        })
}

fn is_common(text: &str) -> bool {
    text.len() <= MAX_COMMON && is_among(COMMON, text) || is_region(text)
}

/// `eu-west-1`, `us-central1-a`.
fn is_region(text: &str) -> bool {
    let Some((area, rest)) = text.split_once('-') else { return false };
    text.len() <= MAX_REGION
        && is_among("af ap asia australia ca eu europe me sa us", area)
        && ["north", "south", "east", "west", "central"].iter().any(|side| rest.starts_with(side))
}
