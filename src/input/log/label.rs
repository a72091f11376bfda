//! Tells the fields of a prefix that name a unit from clocks, counters and hashes. Sorting lines by
//! a name leaves whole plans, and sorting them by anything else tears plans apart.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::anchor::AnchorKind;
use super::shape::{self, Shape, TokenForm};

/// The keys under which logs in key-value form or in JSON give the unit.
pub const UNIT_KEYS: [&str; 2] = ["prefix", "working-dir"];

/// A field of a prefix, or only its start, as in `[db:L12:3s]`.
#[derive(Clone, Copy)]
struct Label {
    position: usize,
    is_whole: bool,
}

impl Label {
    fn of(self, prefix: &str) -> &str {
        let value = shape::value(prefix, self.position).trim();
        if self.is_whole {
            value
        } else {
            value.split([':', ' ', '@', ',']).next().unwrap_or(value)
        }
    }
}

/// How the lines of one frame get their unit's name.
#[derive(Default)]
pub struct UnitNaming<'a> {
    labels: Vec<Label>,
    constant: &'a str,
}

impl UnitNaming<'_> {
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    pub fn write(&self, prefix: &str, name: &mut String) {
        name.clear();
        name.push_str(self.constant);
        for label in &self.labels {
            name.extend([if name.is_empty() { "" } else { " " }, label.of(prefix)]);
        }
    }
}

/// The fields that tell these anchors' units apart. Their values are added to `names`.
pub fn varying<'a>(
    shape: &Shape,
    anchors: &[(AnchorKind, &'a str)],
    names: &mut FxHashSet<&'a str>,
) -> UnitNaming<'a> {
    let varying = || (0..shape.pieces.len()).filter(|&position| shape.pieces[position].varies);
    let rank = |position: usize| {
        let has_words = shape::has_words(shape.pieces[position].first);
        usize::from(!is_marked_as_name(shape, position)) + usize::from(!has_words)
    };
    let likeliest_first = (0..=2).flat_map(|it| varying().filter(move |&at| rank(at) == it));
    let mut naming = UnitNaming::default();
    let mut sorting = Sorting::new(anchors, anchors.iter().map(|_| (0, "")));
    for position in likeliest_first {
        for label in [true, false].map(|is_whole| Label { position, is_whole }) {
            let values = anchors.iter().map(|(_, prefix)| label.of(prefix)).collect_vec();
            let keys = sorting.groups.iter().copied().zip(values.iter().copied());
            let finer = Sorting::new(anchors, keys);
            if finer.improves_on(&sorting, &values, is_marked_as_name(shape, position)) {
                naming.labels.push(label);
                names.extend(values);
                sorting = finer;
                break;
            }
        }
    }
    naming
}

/// The name in a prefix that is the same for all its anchors, as in the log of a single unit.
pub fn constant<'a>(shape: &Shape<'a>, names: &FxHashSet<&str>) -> UnitNaming<'a> {
    let constants = shape.pieces.iter().enumerate().filter(|(_, piece)| !piece.varies);
    let mut named = constants.filter(|(position, piece)| {
        names.contains(piece.first)
            || is_marked_as_name(shape, *position) && shape::has_words(piece.first)
    });
    UnitNaming {
        labels: Vec::new(),
        constant: named.next_back().map_or("", |(_, piece)| piece.first),
    }
}

fn is_marked_as_name(shape: &Shape, position: usize) -> bool {
    match &shape.pieces[..=position] {
        [.., key, equals, _] if equals.first == "=" => UNIT_KEYS.contains(&key.first),
        pieces => pieces[position].form == TokenForm::Bracketed,
    }
}

/// Anchors sorted into groups, and how far those are from being whole runs.
#[derive(Default)]
struct Sorting {
    /// Of each anchor.
    groups: Vec<usize>,
    count: usize,
    /// Anchors that have lost the one that they cannot do without, as a block its header.
    tears: usize,
    /// Plans that begin or end in the middle.
    breaks: usize,
    /// Runs that end before their plan.
    unplanned: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Unbegun,
    Refreshing,
    Opened,
    AfterHeader,
    Changing,
    Planned,
}

impl Sorting {
    fn new<'a>(
        anchors: &[(AnchorKind, &str)],
        keys: impl Iterator<Item = (usize, &'a str)>,
    ) -> Self {
        let mut sorting = Self::default();
        let mut positions = FxHashMap::default();
        let mut runs = Vec::<(Stage, bool)>::new();
        for ((kind, _), key) in anchors.iter().zip(keys) {
            let group = *positions.entry(key).or_insert_with(|| {
                runs.push(Default::default());
                runs.len() - 1
            });
            let (stage, has_plan) = &mut runs[group];
            *stage = sorting.step(*stage, *has_plan, *kind);
            *has_plan |= *stage == Stage::Planned;
            sorting.groups.push(group);
        }
        for (stage, has_plan) in &runs {
            sorting.breaks += usize::from(stage.is_within_plan());
            sorting.unplanned += usize::from(*stage == Stage::Refreshing && !has_plan);
        }
        Self { count: runs.len(), ..sorting }
    }

    fn step(&mut self, stage: Stage, has_plan: bool, kind: AnchorKind) -> Stage {
        let is_within = stage.is_within_plan();
        let (next, is_torn, is_broken) = match kind {
            AnchorKind::Refresh | AnchorKind::Member => (Stage::Refreshing, false, is_within),
            AnchorKind::Opening => (Stage::Opened, false, is_within && stage != Stage::Opened),
            AnchorKind::Header => (Stage::AfterHeader, false, !is_within),
            AnchorKind::Block => (Stage::Changing, stage != Stage::AfterHeader, false),
            AnchorKind::Summary => (Stage::Planned, false, !is_within),
            AnchorKind::NoChanges | AnchorKind::Document => (Stage::Planned, false, false),
            AnchorKind::Outputs => (Stage::Planned, false, stage == Stage::Unbegun),
            AnchorKind::Apply => (stage, !has_plan, false),
            AnchorKind::Message if stage == Stage::Opened => (Stage::Changing, false, false),
            AnchorKind::Message | AnchorKind::Attribute => (stage, stage == Stage::Unbegun, false),
            AnchorKind::Diagnostic if stage == Stage::Refreshing => (Stage::Planned, false, false),
            AnchorKind::Diagnostic => (stage, false, false),
        };
        self.tears += usize::from(is_torn);
        self.breaks += usize::from(is_broken);
        next
    }

    /// Different words are names unless they do harm, and bare numbers only if they help.
    fn improves_on(&self, coarser: &Self, values: &[&str], is_marked: bool) -> bool {
        if self.count == coarser.count || self.tears > coarser.tears {
            return false;
        }
        let faults = |it: &Self| it.tears + it.breaks + it.unplanned;
        if !values.iter().any(|value| shape::has_words(value)) {
            faults(self) < faults(coarser)
        } else if values.iter().all(|value| shape::has_same_words(value, values[0])) {
            faults(self) <= faults(coarser)
        } else {
            self.tears + self.breaks <= coarser.tears + coarser.breaks
                || is_marked && coarser.breaks > 0
        }
    }
}

impl Stage {
    fn is_within_plan(self) -> bool {
        matches!(self, Stage::Opened | Stage::AfterHeader | Stage::Changing)
    }
}
