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

    /// The positions that pass, of those that have three bytes.
    pub fn positions<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
        let passes = |three: &[u8]| self.0[row(three[0], three[1])] >> (three[2] & 31) & 1 == 1;
        text.windows(3).enumerate().filter(move |(_, three)| passes(three)).map(|(at, _)| at)
    }
}

const fn row(first: u8, second: u8) -> usize {
    (first as usize & 31) << 5 | second as usize & 31
}
