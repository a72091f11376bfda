//! What old and new values say about which change follows from which.

use crate::cause::old_values::{MIN_PART_LENGTH, differing_words, has_part, words};
use crate::plan::Difference;

/// Of MD5, the shortest.
const HEX_DIGEST_LENGTH: usize = 32;
/// Of SHA-256.
const BASE64_DIGEST_LENGTH: usize = 44;
/// An ARN has about this many words.
const MAX_PART_WORDS: usize = 20;
/// Of one text, in each of which another value may begin.
const MAX_WORDS_SEARCHED: usize = 2_000;

/// Weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resemblance {
    /// Its words show, in another case or run together.
    Faint,
    /// The same words change in both: `10.20.0.0/16` to `10.40.0.0/16`, and a subnet of each.
    SameEdit,
    /// The source's value is a part of it.
    Within,
    Equal,
}

/// What suggests that `effect` is made from `source`.
pub fn resemblance(effect: &Difference, source: &Difference) -> Option<Resemblance> {
    let (old, source_old) = (effect.old_text(), source.old_text());
    if !effect.could_follow_from(source) || effect.is_withheld() {
        return None;
    }
    if effect.is_unknown() {
        let is_equal = old == source_old && !old.is_empty();
        return if is_equal {
            Some(Resemblance::Equal)
        } else {
            has_part(old, source_old).then_some(Resemblance::Within)
        };
    }
    let (new, source_new) = (effect.new_text(), source.new_text());
    let has_only = |whole, other, part| has_part(whole, part) && !has_part(other, part);
    match (source_old, source_new) {
        ("", "") => (effect.before.same_as(source.before) && effect.after.same_as(source.after))
            .then_some(Resemblance::Equal),
        _ if (old, new) == (source_old, source_new) => Some(Resemblance::Equal),
        (gone, "") => has_only(old, new, gone).then_some(Resemblance::Within),
        ("", come) => has_only(new, old, come).then_some(Resemblance::Within),
        _ if has_part(old, source_old) && has_part(new, source_new) => Some(Resemblance::Within),
        _ => (edit(effect) == edit(source)).then_some(Resemblance::SameEdit),
    }
}

/// Whether the new value has a new hash in it, which shows nothing of what it was made from.
pub fn gains_digest(change: &Difference) -> bool {
    let (old, new) = (change.old_text(), change.new_text());
    let hex = new.split(|character: char| !character.is_ascii_hexdigit());
    let base64 = new
        .split(|character: char| !character.is_ascii_alphanumeric() && !"+/=".contains(character));
    hex.filter(|run| run.len() >= HEX_DIGEST_LENGTH)
        .chain(base64.filter(|run| run.len() == BASE64_DIGEST_LENGTH && run.ends_with('=')))
        .take(MAX_WORDS_SEARCHED)
        .any(|digest| !old.contains(digest))
}

/// The runs of whole words within a value, each of which may be another value.
pub fn parts(whole: &str) -> impl Iterator<Item = &str> {
    let spans = move |from: usize| {
        words(&whole[from..]).map(move |word| {
            let start = word.as_ptr().addr() - whole.as_ptr().addr();
            start..start + word.len()
        })
    };
    let runs = spans(0).take(MAX_WORDS_SEARCHED).flat_map(move |first| {
        spans(first.start).take(MAX_PART_WORDS).map(move |last| first.start..last.end)
    });
    // Azure's ids start with a slash.
    let runs = runs.flat_map(move |run| {
        [whole[..run.start].ends_with('/').then(|| run.start - 1..run.end), Some(run)]
    });
    runs.flatten()
        .map(|run| &whole[run])
        .filter(|part| (MIN_PART_LENGTH..whole.len()).contains(&part.len()))
}

/// The words that differ between the old text and the new.
pub fn edit<'p>(change: &Difference<'p>) -> (&'p str, &'p str) {
    differing_words(change.old_text(), change.new_text())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::Value;

    fn check(effect: [&str; 2], source: [&str; 2]) -> Option<Resemblance> {
        let [effect, source] = [effect, source]
            .map(|sides| sides.map(|text| if text == "?" { Value::Unknown } else { text.into() }));
        let change = |sides| {
            let [before, after]: &[Value; 2] = sides;
            Difference { path: Vec::new(), before, after, resizes: false }
        };
        resemblance(&change(&effect), &change(&source))
    }

    #[test]
    fn a_part_must_be_whole_words() {
        assert_eq!(check(["logs/i-12/out", "?"], ["i-12", "?"]), Some(Resemblance::Within));
        assert_eq!(check(["logs/i-123/out", "?"], ["i-12", "?"]), None);
    }

    #[test]
    fn parts_are_runs_of_words() {
        assert_eq!(
            parts("at:/sub/é1").collect::<Vec<_>>(),
            ["at:/sub", "/sub", "sub", "/sub/é1", "sub/é1", "/é1", "é1"]
        );
    }

    #[test]
    fn a_known_value_does_not_follow_from_an_unknown_one_nor_the_reverse() {
        assert_eq!(check(["a-1", "a-2"], ["a-1", "?"]), None);
        assert_eq!(check(["a-1", "?"], ["a-1", "a-2"]), None);
    }

    #[test]
    fn the_same_words_may_change_in_different_values() {
        let network = ["10.20.0.0/16", "10.40.0.0/16"];
        assert_eq!(check(["10.20.3.0/24", "10.40.3.0/24"], network), Some(Resemblance::SameEdit));
        assert_eq!(check(["10.120.3.0/24", "10.140.3.0/24"], network), None);
    }
}
