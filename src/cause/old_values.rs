//! Every change of a value in the plan, to be found by what it changes from.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::plan::{
    Action, ActionReason, Difference, Index, Instance, InstanceId, Value, differences,
};

/// Shorter values turn up within others by chance.
pub const MIN_PART_LENGTH: usize = 3;

pub struct Changed<'p> {
    pub instance: InstanceId,
    pub difference: Difference<'p>,
}

/// Worked out when first asked for. With sources, it seldom is.
pub struct OldValues<'p> {
    index: &'p Index<'p>,
    /// In the order of the resources.
    all: OnceCell<Vec<Changed<'p>>>,
    by_old_text: OnceCell<FxHashMap<&'p str, Vec<usize>>>,
}

/// No expression can name a deposed object, or one whose block is gone.
pub fn can_be_referred_to(instance: &Instance) -> bool {
    use ActionReason::{NoMoveTarget, NoResourceConfig, WrongRepetition};
    instance.deposed.is_none()
        && !matches!(instance.reason, Some(NoResourceConfig | NoMoveTarget | WrongRepetition))
}

/// The old values that others may hold, of an instance that changes.
pub fn former_values<'p>(index: &Index<'p>, id: InstanceId) -> Option<&'p Value> {
    let instance = index.instance(id);
    match (instance.action(), index.drift_of(id)) {
        _ if !can_be_referred_to(instance) => None,
        (Action::Update | Action::Replace(_) | Action::Delete, _) => Some(instance.before()),
        // It was deleted outside Terraform, and others still hold what it had then.
        (Action::Create, Some(drift)) => Some(drift.change.before.get()),
        _ => None,
    }
}

impl<'p> OldValues<'p> {
    pub fn new(index: &'p Index<'p>) -> Self {
        Self { index, all: OnceCell::new(), by_old_text: OnceCell::new() }
    }

    pub fn all(&self) -> &[Changed<'p>] {
        self.all.get_or_init(|| {
            let index = self.index;
            let ids = index.resources.iter().flat_map(|resource| &resource.instances);
            let changing = ids.filter_map(|&id| Some((id, former_values(index, id)?)));
            let of_instance = |(instance, before)| {
                let all = differences(before, index.instance(instance).after(), &[]).into_iter();
                all.map(move |difference| Changed { instance, difference })
            };
            changing.flat_map(of_instance).collect()
        })
    }

    /// The values that change from just this text.
    pub fn from(&self, old_text: &str) -> impl ExactSizeIterator<Item = &Changed<'p>> {
        let by_old_text = self.by_old_text.get_or_init(|| {
            let mut positions = FxHashMap::<_, Vec<_>>::default();
            for (position, change) in self.all().iter().enumerate() {
                positions.entry(change.difference.old_text()).or_default().push(position);
            }
            positions.remove("");
            positions
        });
        let positions = by_old_text.get(old_text).map_or(&[][..], Vec::as_slice);
        positions.iter().map(|&position| &self.all()[position])
    }
}

/// Whether `part` stands in `whole` as words of its own.
pub fn has_part(whole: &str, part: &str) -> bool {
    let is_word = |character: Option<char>| character.is_some_and(char::is_alphanumeric);
    let stands_apart = |(start, _): (usize, &str)| {
        !is_word(whole[..start].chars().next_back())
            && !is_word(whole[start + part.len()..].chars().next())
    };
    // `contains` rules most out without building a searcher.
    part.len() >= MIN_PART_LENGTH
        && whole.contains(part)
        && whole.match_indices(part).any(stands_apart)
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The words that differ between the old text and the new.
pub fn differing_words<'t>(old: &'t str, new: &'t str) -> (&'t str, &'t str) {
    let is_break = |character: char| !character.is_alphanumeric();
    let heads = old.split_inclusive(is_break).zip(new.split_inclusive(is_break));
    let head: usize = heads.take_while(|(a, b)| a == b).map(|(word, _)| word.len()).sum();
    let (old, new) = (&old[head..], &new[head..]);
    let tails = old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b);
    let shared: usize = tails.map(|(character, _)| character.len_utf8()).sum();
    let tail = old[old.len() - shared..].trim_start_matches(char::is_alphanumeric).len();
    (&old[..old.len() - tail], &new[..new.len() - tail])
}

/// Whether a value holds a date, as the result of `timestamp()` does.
pub fn is_time(value: &Value) -> bool {
    holds_shape(value, "0000-00-00")
}

/// Whether a value looks like the result of `timestamp()` or `uuid()`.
pub fn looks_impure(value: &Value) -> bool {
    is_time(value) || holds_shape(value, "00000000-0000-0000")
}

fn holds_shape(value: &Value, shape: &str) -> bool {
    value.any(&|part| part.as_str().is_some_and(|text| has_shape(text, shape)))
}

/// Whether a part of a text has this shape, in which `0` stands for any hexadecimal digit.
pub fn has_shape(text: &str, shape: &str) -> bool {
    let fits = |(own, wanted): (&u8, u8)| {
        if wanted == b'0' { own.is_ascii_hexdigit() } else { *own == wanted }
    };
    text.as_bytes().windows(shape.len()).any(|part| part.iter().zip(shape.bytes()).all(fits))
}
