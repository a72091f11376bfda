//! The old and the new value that a piece of a diff stands for, and how pieces make up a whole.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::line::Sign;
use crate::plan::{Key, Path, Side, Value};

#[derive(Default)]
pub struct Sides {
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// What is marked as forcing the replacement, from here down. The empty path is this value.
    pub forcing: Vec<Path>,
}

impl Sides {
    pub fn new(before: Value, after: Value) -> Self {
        Self { before: Some(before), after: Some(after), forcing: Vec::new() }
    }

    pub fn same(value: Value) -> Self {
        Self::new(value.clone(), value)
    }

    pub fn withheld(sign: Sign) -> Self {
        match sign {
            Sign::None => Self::same(Value::Withheld(Side::Both)),
            _ => Self::new(Value::Withheld(Side::Before), Value::Withheld(Side::After)),
        }
    }

    pub fn sensitive(sign: Sign) -> Self {
        Self::withheld(sign).map(|value| Value::Sensitive(value.into()))
    }

    pub fn map(self, convert: impl Fn(Value) -> Value) -> Self {
        Self { before: self.before.map(&convert), after: self.after.map(&convert), ..self }
    }

    /// Drops the side that an added or a removed value does not have.
    pub fn signed(self, sign: Sign) -> Self {
        match sign {
            Sign::Add => Self { before: None, ..self },
            Sign::Remove => Self { after: None, ..self },
            _ => self,
        }
    }

    pub fn force(&mut self) {
        if self.forcing.last().is_none_or(|path| !path.is_empty()) {
            self.forcing.push(Path::new());
        }
    }
}

fn beneath(key: Key, paths: Vec<Path>) -> impl Iterator<Item = Path> {
    paths.into_iter().map(move |mut path| {
        path.insert(0, key.clone());
        path
    })
}

#[derive(Default)]
pub struct ElementSides {
    before: Vec<Value>,
    after: Vec<Value>,
    forcing: Vec<Path>,
    is_forcing: bool,
}

impl ElementSides {
    /// A path goes on into an element only where both sides have it at one position. Otherwise it
    /// ends at the collection, as it does for a set in plan JSON.
    pub fn push(&mut self, element: Sides) {
        let position = self.before.len();
        let is_aligned =
            position == self.after.len() && element.before.is_some() && element.after.is_some();
        if is_aligned && element.forcing.iter().all(|path| !path.is_empty()) {
            self.forcing.extend(beneath(Key::Index(position), element.forcing));
        } else {
            self.is_forcing |= !element.forcing.is_empty();
        }
        self.before.extend(element.before);
        self.after.extend(element.after);
    }

    pub fn push_hidden(&mut self, count: usize) {
        (0..count).for_each(|_| self.push(Sides::withheld(Sign::None)));
    }

    pub fn finish(self) -> Sides {
        let forcing = if self.is_forcing { vec![Path::new()] } else { self.forcing };
        Sides { forcing, ..Sides::new(Value::List(self.before), Value::List(self.after)) }
    }
}

#[derive(Default)]
pub struct MemberSides {
    before: Vec<(CompactString, Value)>,
    after: Vec<(CompactString, Value)>,
    forcing: Vec<Path>,
    blocks: BTreeMap<CompactString, Blocks>,
    pub hidden_blocks: usize,
}

/// The nested blocks of one type.
#[derive(Default)]
struct Blocks {
    shown: Vec<(Option<CompactString>, Sides)>,
    becomes_unknown: bool,
    /// OpenTofu prints none of the old values of a block that becomes unknown.
    hides_old: bool,
}

impl MemberSides {
    pub fn push(&mut self, name: CompactString, member: Sides) {
        if !member.forcing.is_empty() {
            self.forcing.extend(beneath(Key::Name(name.clone()), member.forcing));
        }
        self.before.extend(member.before.map(|value| (name.clone(), value)));
        self.after.extend(member.after.map(|value| (name, value)));
    }

    pub fn push_block(&mut self, name: &str, label: Option<CompactString>, mut block: Sides) {
        let blocks = self.blocks.entry(name.into()).or_default();
        if block.after == Some(Value::Unknown) {
            blocks.becomes_unknown = true;
            block.after = None;
            blocks.hides_old |= block.before == Some(Value::Object(Default::default()));
            block.before = block.before.filter(|old| !old.is_empty() && !old.is_unknown());
        }
        blocks.shown.push((label, block));
    }

    /// The text does not say of which type hidden blocks are. They are counted to a type only when
    /// it is the one that evidently has several.
    pub fn finish(mut self) -> Sides {
        let has_several = |blocks: &Blocks| blocks.shown.len() > 1 && !blocks.becomes_unknown;
        let is_evident = self.blocks.values().filter(|blocks| has_several(blocks)).count() == 1;
        for (name, blocks) in std::mem::take(&mut self.blocks) {
            let hidden = if is_evident && has_several(&blocks) { self.hidden_blocks } else { 0 };
            self.push(name, blocks.finish(hidden));
        }
        let object = |members: Vec<_>| Value::Object(members.into());
        Sides { forcing: self.forcing, ..Sides::new(object(self.before), object(self.after)) }
    }
}

impl Blocks {
    fn finish(self, hidden: usize) -> Sides {
        let mut whole = if self.shown.iter().any(|(label, _)| label.is_some()) {
            let mut members = MemberSides::default();
            for (label, block) in self.shown {
                members.push(label.unwrap_or_default(), block);
            }
            members.finish()
        } else {
            let mut elements = ElementSides::default();
            self.shown.into_iter().for_each(|(_, block)| elements.push(block));
            elements.push_hidden(hidden);
            elements.finish()
        };
        if self.becomes_unknown {
            whole.after = Some(Value::Unknown);
        }
        if self.hides_old {
            whole.before = Some(Value::Withheld(Side::Before));
        }
        whole
    }
}
