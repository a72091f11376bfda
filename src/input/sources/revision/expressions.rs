//! The edits within an expression: a member, an element, an operand or a line of a heredoc.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::merger::{Merger, aligned, joined};
use crate::plan::expr::{Expr, For, Kind, SourceSpan};
use crate::plan::revision::{EditId, EditRole};
use crate::plan::{Key, Value};

type Member = (Expr, Expr);

pub fn marked(expr: &Expr, edit: EditId) -> Expr {
    Expr { kind: expr.kind.clone(), span: SourceSpan { edit: Some(edit as u32), ..expr.span } }
}

impl Merger<'_> {
    pub fn expression(&mut self, old: &Expr, new: &Expr) -> Expr {
        if old == new {
            return self.either(old, new).clone();
        }
        let (start, span) = (self.next(), self.either(old, new).span);
        let Some(kind) = self.parts(old, new) else { return self.whole(old, new) };
        // An element that goes moves those after it, so all of the sequence is touched.
        let is_shifted = |id: &EditId| {
            let edit = &self.found[self.found.len() - (self.next() - id)];
            matches!(kind, Kind::List(_) | Kind::Call { .. }) && edit.new.is_none()
        };
        let edit = self.made_since(start).filter(is_shifted).map(|id| id as u32);
        Expr { kind, span: SourceSpan { edit, ..span } }
    }

    fn whole(&mut self, old: &Expr, new: &Expr) -> Expr {
        let role = match (&old.kind, &new.kind) {
            (Kind::List(old), Kind::List(new)) if is_reordered(old, new) => EditRole::Reorders,
            _ => EditRole::Plain,
        };
        let (id, is_made) = self.edit([Some(old.span), Some(new.span)], role);
        if let Some(edit) = self.found.last_mut() {
            edit.values = old.constant().zip(new.constant()).map(Into::into);
        }
        marked(if is_made { new } else { old }, id)
    }

    /// `None` if the two are best taken as one edit.
    fn parts(&mut self, old: &Expr, new: &Expr) -> Option<Kind> {
        let is_one_line = |expr: &Expr| expr.span.first_line == expr.span.last_line;
        let is_short = is_one_line(old) && is_one_line(new);
        Some(match (&old.kind, &new.kind) {
            (Kind::Object(old), Kind::Object(new)) => Kind::Object(self.members(old, new)),
            (Kind::List(old), Kind::List(new)) if !is_reordered(old, new) => {
                Kind::List(self.elements(old, new, is_short, true)?)
            }
            (
                Kind::Call { name, arguments: old, expand_last },
                Kind::Call { name: other, arguments: new, expand_last: other_expands },
            ) if name == other && expand_last == other_expands => {
                let takes_any = matches!(name.as_str(), "merge" | "concat" | "coalesce" | "try");
                let arguments = match takes_any && !expand_last {
                    true => self.elements(old, new, is_short, false)?,
                    false => self.operands(&old.iter().collect_vec(), &new.iter().collect_vec())?,
                };
                Kind::Call { name: name.clone(), arguments, expand_last: *expand_last }
            }
            (Kind::Conditional(old), Kind::Conditional(new)) => {
                let parts: [Expr; 3] =
                    self.operands(&old.each_ref(), &new.each_ref())?.try_into().ok()?;
                Kind::Conditional(parts.into())
            }
            (Kind::For(old), Kind::For(new)) => Kind::For(self.repetition(old, new)?.into()),
            (Kind::Traversal(old, steps), Kind::Traversal(new, others))
                if steps == others && !matches!(new.kind, Kind::Name(_)) =>
            {
                Kind::Traversal(self.expression(old, new).into(), steps.clone())
            }
            _ if is_short || is_one_line(old) != is_one_line(new) => return None,
            _ => Kind::Template(self.lines(&lines_of(old)?, &lines_of(new)?)),
        })
    }

    /// Operands on one line seldom work without each other, so they are not told apart.
    fn operands(&mut self, old: &[&Expr], new: &[&Expr]) -> Option<Vec<Expr>> {
        let edited = old.iter().zip(new).filter(|(old, new)| old != new).map(|(_, new)| new.span);
        let is_one_line = |span: SourceSpan| span.first_line == span.last_line;
        let share_a_line = edited
            .tuple_windows()
            .any(|(a, b)| a.last_line == b.first_line && is_one_line(a) && is_one_line(b));
        (old.len() == new.len() && !share_a_line)
            .then(|| old.iter().zip(new).map(|(old, new)| self.expression(old, new)).collect())
    }

    fn repetition(&mut self, old: &For, new: &For) -> Option<For> {
        fn parts(each: &For) -> Vec<&Expr> {
            [&each.collection].into_iter().chain(&each.key).chain([&each.value]).collect()
        }
        let names = |it: &For| (it.key_name.clone(), it.value_name.clone(), it.grouped);
        if names(old) != names(new) || old.key.is_some() != new.key.is_some() {
            return None;
        }
        let mut parts = self.operands(&parts(old), &parts(new))?.into_iter();
        Some(For {
            collection: parts.next()?,
            key: new.key.as_ref().and_then(|_| parts.next()),
            value: parts.next()?,
            condition: self.optional([old.condition.as_ref(), new.condition.as_ref()]),
            ..new.clone()
        })
    }

    pub fn optional(&mut self, sides: [Option<&Expr>; 2]) -> Option<Expr> {
        match sides {
            [None, None] => None,
            [Some(old), Some(new)] => Some(self.expression(old, new)),
            _ => {
                let (id, chosen) = self.choose(sides, |expr| expr.span);
                self.found.last_mut()?.role = EditRole::Element;
                chosen.map(|expr| marked(expr, id))
            }
        }
    }

    /// `None` if several differ in one line, and some of them come or go.
    fn elements(
        &mut self,
        old: &[Expr],
        new: &[Expr],
        is_short: bool,
        has_positions: bool,
    ) -> Option<Vec<Expr>> {
        let pairs = aligned(old, new, &likeness).into_iter();
        let pairs = pairs.map(|[a, b]| (a.zip(b).and(b), [a.map(|a| &old[a]), b.map(|b| &new[b])]));
        let pairs = pairs.collect_vec();
        let edited = || pairs.iter().filter(|(_, [old, new])| old != new);
        if is_short && edited().count() > 1 && edited().any(|(position, _)| position.is_none()) {
            return None;
        }
        let element = |&(position, sides): &(Option<usize>, _)| {
            let key = position.filter(|_| has_positions).map(Key::Index);
            self.under(key, |merger| merger.optional(sides))
        };
        Some(pairs.iter().filter_map(element).collect())
    }

    fn members(&mut self, old: &[Member], new: &[Member]) -> Vec<Member> {
        let mut left: FxHashMap<_, _> =
            old.iter().enumerate().map(|(at, it)| (&it.0, at)).collect();
        let mut partners = new.iter().map(|(key, _)| left.remove(key)).collect_vec();
        // A key that is rewritten in its place is one edit.
        for (at, partner) in partners.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            let in_place = old.get(at).filter(|(_, value)| *value == new[at].1);
            *partner = in_place.and_then(|(key, _)| left.remove(key));
        }
        let gone = old.iter().filter(|(key, _)| left.contains_key(key)).map(|it| [Some(it), None]);
        let others = partners.iter().zip(new).map(|(at, new)| [at.map(|at| &old[at]), Some(new)]);
        gone.chain(others).filter_map(|sides| self.member(sides)).collect()
    }

    fn member(&mut self, sides: [Option<&Member>; 2]) -> Option<Member> {
        let name = |(key, _): &Member| Some(Key::from(key.constant()?.scalar_text()?));
        let names = sides.into_iter().flatten().map(name).all_equal_value();
        self.under(names.ok().flatten(), |merger| match sides {
            [Some(old), Some(new)] => {
                Some((merger.expression(&old.0, &new.0), merger.expression(&old.1, &new.1)))
            }
            _ => {
                let (id, chosen) =
                    merger.choose(sides, |(key, value)| joined(key.span, value.span));
                chosen.map(|(key, value)| (marked(key, id), marked(value, id)))
            }
        })
    }

    fn lines(&mut self, old: &[Expr], new: &[Expr]) -> Vec<Expr> {
        let pairs = aligned(old, new, &|_, _| 0);
        let mut lines = Vec::new();
        let is_paired = |pair: &[Option<usize>; 2]| pair.iter().all(Option::is_some);
        for run in pairs.chunk_by(|a, b| !is_paired(a) && !is_paired(b)) {
            let side = |all: &[Expr], side: usize| {
                template_of(run.iter().filter_map(|pair| Some(all[pair[side]?].clone())).collect())
            };
            lines.extend(match [side(old, 0), side(new, 1)] {
                [Some(old), Some(new)] => Some(self.line(&old, &new)),
                sides => self.optional(sides.each_ref().map(Option::as_ref)),
            });
        }
        lines
    }

    /// A directive may take up many lines.
    fn line(&mut self, old: &Expr, new: &Expr) -> Expr {
        let inner = match (&old.kind, &new.kind) {
            _ if old == new => return self.either(old, new).clone(),
            (Kind::Template(a), Kind::Template(b)) if new.span.first_line < new.span.last_line => {
                self.operands(&a.iter().collect_vec(), &b.iter().collect_vec())
            }
            _ => None,
        };
        inner.and_then(template_of).unwrap_or_else(|| self.whole(old, new))
    }
}

fn is_reordered(old: &[Expr], new: &[Expr]) -> bool {
    let [left, right] = [old, new].map(FxHashSet::from_iter);
    old.len() == new.len() && left == right
}

/// How many members two objects share.
fn likeness(old: &Expr, new: &Expr) -> usize {
    match (&old.kind, &new.kind) {
        (Kind::Object(old), Kind::Object(new)) => old.iter().filter(|it| new.contains(it)).count(),
        _ => 0,
    }
}

fn template_of(mut parts: Vec<Expr>) -> Option<Expr> {
    let span = parts.iter().map(|part| part.span).reduce(joined)?;
    match &parts[..] {
        [Expr { kind: Kind::Template(_), .. }] => parts.pop(),
        _ => Some(Expr { kind: Kind::Template(parts), span }),
    }
}

/// A string of several lines, as a template for each.
fn lines_of(expr: &Expr) -> Option<Vec<Expr>> {
    let parts = match &expr.kind {
        Kind::Template(parts) => parts,
        Kind::Constant(Value::String(_)) => std::slice::from_ref(expr),
        _ => return None,
    };
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    for part in parts {
        let Kind::Constant(Value::String(text)) = &part.kind else {
            line.push(part.clone());
            continue;
        };
        let pieces = text.split_inclusive('\n').collect_vec();
        // The span of a plain heredoc has its markers too.
        let margins =
            (part.span.last_line - part.span.first_line + 1).saturating_sub(pieces.len() as u32);
        for (piece, number) in pieces.into_iter().zip(part.span.first_line + margins.div_ceil(2)..)
        {
            let number = number.min(part.span.last_line);
            let span = SourceSpan { first_line: number, last_line: number, ..part.span };
            line.push(Expr { kind: Kind::Constant(piece.into()), span });
            if piece.ends_with('\n') {
                lines.extend(template_of(std::mem::take(&mut line)));
            }
        }
    }
    lines.extend(template_of(line));
    Some(lines)
}
