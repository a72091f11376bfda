//! Turns away, by three bytes, nearly every position at which none of some words starts.

/// It goes by the low five bits of each byte, and so ignores case.
pub struct Sieve([u32; 1024]);

impl Sieve {
    pub const EMPTY: Self = Self([0; 1024]);

    /// `words` are parted by spaces, and have at least two bytes.
    pub const fn with(mut self, words: &str) -> Self {
        let (words, mut at) = (words.as_bytes(), 0);
        while at + 1 < words.len() {
            if at == 0 || words[at - 1] == b' ' {
                let has_third = at + 2 < words.len() && words[at + 2] != b' ';
                let thirds = if has_third { 1 << (words[at + 2] & 31) } else { u32::MAX };
                self.0[row(words[at], words[at + 1])] |= thirds;
            }
            at += 1;
        }
        self
    }

    /// The first position from `at` that passes, of those that have three bytes.
    fn next(&self, text: &[u8], mut at: usize) -> Option<usize> {
        while let Some(&[first, second, third]) = text.get(at..at + 3) {
            if self.0[row(first, second)] >> (third & 31) & 1 == 1 {
                return Some(at);
            }
            at += 1;
        }
        None
    }

    pub fn positions<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        let mut from = 0;
        std::iter::from_fn(move || self.next(text, from).inspect(|at| from = at + 1))
    }
}

#[inline(always)]
const fn row(first: u8, second: u8) -> usize {
    (first as usize & 31) << 5 | second as usize & 31
}
