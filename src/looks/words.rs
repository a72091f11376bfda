//! The words of a name.

/// Whether `word` is one of the words of `list`, in any case.
pub fn is_among(list: &str, word: &str) -> bool {
    list.as_bytes()
        .split(|byte| *byte == b' ')
        .any(|entry| entry.eq_ignore_ascii_case(word.as_bytes()))
}

/// The runs of letters in `snake_case`, `camelCase`, `APIKey` and the like.
pub fn words(name: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut end) = (name.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = (end..bytes.len()).find(|&at| bytes[at].is_ascii_alphabetic())?;
        let ends = |&at: &usize| !bytes[at].is_ascii_alphabetic() || starts_word(bytes, at);
        end = (start + 1..bytes.len()).find(ends).unwrap_or(bytes.len());
        Some(&name[start..end])
    })
}

/// Whether a capital that is not the first letter starts a word.
pub fn starts_word(name: &[u8], at: usize) -> bool {
    name[at].is_ascii_uppercase()
        && (name[at - 1].is_ascii_lowercase()
            || name.get(at + 1).is_some_and(u8::is_ascii_lowercase))
}

pub fn ends_in(word: &str, end: &str) -> bool {
    let start = word.len().checked_sub(end.len());
    start.is_some_and(|start| word.as_bytes()[start..].eq_ignore_ascii_case(end.as_bytes()))
}
