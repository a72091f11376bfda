//! Walks two values side by side, and writes the lines of their diff.

use super::{Content, DiffLine, Mark, Role};
use crate::plan::{IDENTIFYING, Key, Matching, Node, Path, Tolerance, Value};
use crate::prose::counted;
use crate::secret::{
    Shown, ShownStr, ShownValue, contrast, key_text, member_lines, shown, value_within,
};

/// The longest value on a line, in bytes.
pub const MAX_VALUE: usize = 1000;
/// The same for values that matter less: unchanged ones, and collections that become unknown.
const MAX_ASIDE: usize = 160;
/// The most lines for one attribute, and within one fold.
pub const MAX_LINES: usize = 400;
/// A list of plain values this short stays on one line when it is added or removed.
const MAX_INLINE: usize = 60;

pub fn lines(
    before: ShownValue,
    after: ShownValue,
    forcing: &[Path],
    replaced: bool,
) -> Vec<DiffLine> {
    let made_anew = replaced || *before == Value::Null;
    let mut writer =
        Writer { lines: Vec::new(), last_line: MAX_LINES, made_anew, skips_empties: false };
    let forcing: Vec<&[Key]> = forcing.iter().map(Vec::as_slice).collect();
    let role = if forcing.is_empty() { Role::Edit } else { Role::Forcing };
    let top = Margin { depth: 0, key: None, role, forcing: &forcing };
    match (&*before, &*after) {
        (Value::Null, Value::Null) => {}
        (Value::Object(_), Value::Object(_)) => writer.members(top, before, after),
        (Value::Object(only), Value::Null) | (Value::Null, Value::Object(only))
            if !only.is_empty() =>
        {
            writer.members(top, before, after);
        }
        _ => writer.value(top, before, after),
    }
    writer.lines.shrink_to_fit();
    writer.lines
}

/// Where a value is written, and the part that it plays.
#[derive(Clone, Copy)]
pub struct Margin<'a> {
    depth: u16,
    key: Option<ShownStr<'a>>,
    role: Role,
    /// What remains of the forcing paths that lead further into the value.
    forcing: &'a [&'a [Key]],
}

impl Margin<'_> {
    /// For the closing bracket.
    fn unnamed(self) -> Self {
        let role = if self.role == Role::Forces { Role::Forcing } else { self.role };
        Self { key: None, role, ..self }
    }

    pub fn inside(self) -> Self {
        Self { depth: self.depth + 1, ..self.unnamed() }
    }

    /// For a value that is not opened, so that forcing paths must end here.
    pub fn whole(self) -> Self {
        let role = if self.forcing.is_empty() { self.role } else { Role::Forces };
        Self { role, forcing: &[], ..self }
    }
}

/// An attribute or an element, on both sides.
struct Part<'a> {
    key: Option<ShownStr<'a>>,
    role: Role,
    forcing: Vec<&'a [Key]>,
    before: ShownValue<'a>,
    after: ShownValue<'a>,
}

pub struct Writer {
    lines: Vec<DiffLine>,
    /// Where the current attribute must stop.
    last_line: usize,
    made_anew: bool,
    /// The current attribute has real changes, which nulls that become empty would only bury.
    skips_empties: bool,
}

impl Writer {
    pub fn push(&mut self, slot: Margin, mark: Mark, content: Content) {
        let key = slot.key.map(key_text).unwrap_or_default();
        self.lines.push(DiffLine { depth: slot.depth, mark, role: slot.role, key, content });
    }

    /// A remark that unfolds to nothing.
    pub fn remark(&mut self, slot: Margin, label: impl Into<Shown>) {
        let content = Content::Folded { label: label.into(), lines: Shown::default() };
        self.push(slot.unnamed(), Mark::Same, content);
    }

    pub fn is_full(&self) -> bool {
        self.lines.len() >= self.last_line
    }

    pub fn bracketed(
        &mut self,
        slot: Margin,
        mark: Mark,
        [open, close]: [&'static str; 2],
        body: impl FnOnce(&mut Self, Margin),
    ) {
        self.push(slot, mark, Content::Bracket(open.into()));
        body(self, slot.inside());
        self.push(slot.unnamed(), mark, Content::Bracket(close.into()));
    }

    pub fn one_line(&mut self, slot: Margin, before: ShownValue, after: ShownValue) {
        let is_aside = slot.role == Role::Effect || after.is_unknown() && before.as_str().is_none();
        let limit = if is_aside { MAX_ASIDE } else { MAX_VALUE };
        let mark = mark(&before, &after);
        let content = match mark {
            Mark::Added => Content::Value(value_within(after, limit)),
            Mark::Removed | Mark::Same => Content::Value(value_within(before, limit)),
            Mark::Changed => {
                let (before, after) = contrast(before, after, limit);
                Content::Change { before, after }
            }
        };
        self.push(slot.whole(), mark, content);
    }

    fn value(&mut self, slot: Margin, before: ShownValue, after: ShownValue) {
        match (&*before, &*after) {
            (Value::String(_), Value::String(_) | Value::Null)
            | (Value::Null, Value::String(_)) => {
                self.string(slot.whole(), before, after);
            }
            _ => self.collection(slot, before, after, false),
        }
    }

    /// Opens two collections of one kind, or one that is added or removed.
    pub fn collection(
        &mut self,
        slot: Margin,
        before: ShownValue,
        after: ShownValue,
        is_json: bool,
    ) {
        let mark = mark(&before, &after);
        let is_short = |value: ShownValue| {
            let is_plain = |item: &Value| item.as_list().is_none() && item.as_object().is_none();
            value.as_list().is_some_and(|items| items.iter().all(is_plain))
                && value_within(value, MAX_INLINE).len() < MAX_INLINE
        };
        match (&*before, &*after) {
            _ if before.is_empty() && after.is_empty() => self.one_line(slot, before, after),
            (Value::Null, _) | (_, Value::Null)
                if !is_json && (is_short(before) || is_short(after)) =>
            {
                self.one_line(slot, before, after);
            }
            (Value::Object(_) | Value::Null, Value::Object(_) | Value::Null) => {
                let leads_on = |path: &&[Key]| {
                    let has_it = |side: &Value| side.as_object()?.get(path[0].name()?).map(drop);
                    has_it(&before).or(has_it(&after)).is_some()
                };
                let slot = if slot.forcing.iter().all(leads_on) { slot } else { slot.whole() };
                let brackets = if is_json { ["jsonencode({", "})"] } else { ["{", "}"] };
                self.bracketed(slot, mark, brackets, |this, inside| {
                    this.members(inside, before, after)
                });
            }
            (Value::List(_) | Value::Null, Value::List(_) | Value::Null) => {
                let length = before.elements().count().max(after.elements().count());
                let leads_on =
                    |path: &&[Key]| matches!(path[0], Key::Index(index) if index < length);
                let slot = if slot.forcing.iter().all(leads_on) { slot } else { slot.whole() };
                let brackets = if is_json { ["jsonencode([", "])"] } else { ["[", "]"] };
                self.bracketed(slot, mark, brackets, |this, inside| {
                    this.elements(inside, before, after)
                });
            }
            _ => self.one_line(slot, before, after),
        }
    }

    fn members(&mut self, slot: Margin, old: ShownValue, new: ShownValue) {
        let members = old.members_beside(new);
        let (mut shown, mut unchanged) = (Vec::new(), Vec::with_capacity(members.size_hint().0));
        for (name, before, after) in members {
            let mut part =
                self.part(slot, Some(name), |key| key.name() == Some(&name), before, after);
            if part.role != Role::Context {
                shown.push(part);
            } else if slot.depth > 0
                && IDENTIFYING.contains(&name.as_str())
                && before.as_str().is_some_and(|text| !text.is_empty())
            {
                part.role = slot.role;
                shown.insert(0, part);
            } else if *before != Value::Null {
                unchanged.push(part);
            }
        }
        shown.sort_by_key(|part| part.role.max(Role::Forcing));
        for (position, part) in shown.iter().enumerate() {
            if slot.depth == 0 && position < MAX_LINES {
                self.last_line = self.lines.len() + MAX_LINES;
                self.skips_empties = !same_but_for_empties(&part.before, &part.after);
            } else if self.is_full() {
                self.cut_short(slot, shown.len() - position, "more attribute");
                break;
            }
            self.write(slot, part);
        }
        let role = if slot.depth == 0 { Role::Context } else { slot.role };
        self.fold(Margin { role, ..slot }, &unchanged, "unchanged attribute");
    }

    fn elements(&mut self, slot: Margin, old: ShownValue, new: ShownValue) {
        // The plan's forcing paths name elements by position.
        let matching = if slot.forcing.is_empty() { Matching::Sure } else { Matching::ByPosition };
        let elements = old.elements_beside(new, matching);
        let (count, mut unchanged) = (elements.len(), Vec::new());
        for (position, (pair, before, after)) in elements.enumerate() {
            if self.is_full() {
                return self.cut_short(slot, count - position, "more element");
            }
            let part = self.part(slot, None, |key| *key == Key::Index(position), before, after);
            if pair.both().is_none() && part.role == Role::Context {
                let mark = if pair.before.is_some() { Mark::Removed } else { Mark::Added };
                self.unchanged_elements(slot, &mut unchanged);
                let only = if pair.before.is_some() { before } else { after };
                self.push(slot, mark, Content::Value(value_within(only, MAX_ASIDE)));
            } else if part.role == Role::Context {
                unchanged.push(part);
            } else {
                self.unchanged_elements(slot, &mut unchanged);
                self.write(slot, &part);
            }
        }
        self.unchanged_elements(slot, &mut unchanged);
    }

    /// A few plain values say more than a count of them.
    fn unchanged_elements(&mut self, slot: Margin, run: &mut Vec<Part>) {
        if run.len() <= 3 && run.iter().all(|part| part.before.scalar_text().is_some()) {
            run.iter().for_each(|part| self.one_line(slot, part.before, part.after));
        } else {
            self.fold(slot, run, "unchanged element");
        }
        run.clear();
    }

    fn part<'a>(
        &self,
        parent: Margin<'a>,
        key: Option<ShownStr<'a>>,
        is_step: impl Fn(&Key) -> bool,
        before: ShownValue<'a>,
        after: ShownValue<'a>,
    ) -> Part<'a> {
        let onward = parent.forcing.iter().filter_map(|path| path.split_first());
        let mut forcing: Vec<_> =
            onward.filter(|(step, _)| is_step(step)).map(|(_, rest)| rest).collect();
        let role = if forcing.iter().any(|rest| rest.is_empty()) {
            forcing.clear();
            Role::Forces
        } else if !forcing.is_empty() {
            Role::Forcing
        } else if before.same_as(&after) || self.is_mere_emptiness(parent, &before, &after) {
            Role::Context
        } else if parent.depth > 0 && parent.forcing.is_empty() {
            parent.role
        } else if self.made_anew && is_effect(&before, &after) {
            Role::Effect
        } else {
            Role::Edit
        };
        Part { key, role, forcing, before, after }
    }

    /// For a document whose text differs, though perhaps only by nulls and empties.
    pub fn compare_empties_if_alone(&mut self, before: &Value, after: &Value) {
        self.skips_empties &= !same_but_for_empties(before, after);
    }

    fn is_mere_emptiness(&self, parent: Margin, before: &Value, after: &Value) -> bool {
        parent.depth > 0 && self.skips_empties && same_but_for_empties(before, after)
    }

    fn write(&mut self, parent: Margin, part: &Part) {
        let slot =
            Margin { depth: parent.depth, key: part.key, role: part.role, forcing: &part.forcing };
        self.value(slot, part.before, part.after);
    }

    fn fold(&mut self, slot: Margin, parts: &[Part], noun: &'static str) {
        if parts.is_empty() {
            return;
        }
        let members = parts.iter().take(MAX_LINES).map(|part| (part.key, part.before));
        let mut lines = member_lines(members, MAX_ASIDE);
        lines.push(if parts.len() > MAX_LINES { "\n…" } else { "" });
        let label = counted(parts.len(), noun).into();
        self.push(slot, Mark::Same, Content::Folded { label, lines });
    }

    pub fn cut_short(&mut self, slot: Margin, left: usize, noun: &'static str) {
        self.remark(slot, shown!("{} not shown", counted(left, noun)));
    }
}

pub fn mark(before: &Value, after: &Value) -> Mark {
    match (before, after) {
        _ if before.same_as(after) => Mark::Same,
        (Value::Null, _) => Mark::Added,
        (_, Value::Null) => Mark::Removed,
        _ => Mark::Changed,
    }
}

/// Whether every difference is one that planning an object afresh brings with it.
fn is_effect(before: &Value, after: &Value) -> bool {
    Node::new(before, after).all_leaves(&|Node { before, after }| {
        after.is_unknown() || before.same_as(after) || before.is_zero() && after.is_empty()
    })
}

fn same_but_for_empties(before: &Value, after: &Value) -> bool {
    Node::new(before, after).is_same(Tolerance::Empties)
}
