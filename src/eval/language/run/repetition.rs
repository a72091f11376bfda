//! `for` expressions.

use std::collections::BTreeMap;

use compact_str::CompactString;

use super::Interpreter;
use crate::eval::language::collection::wholes;
use crate::eval::language::scope::both;
use crate::eval::language::sets::are_arranged;
use crate::eval::language::stop::{OrStop, Stop};
use crate::eval::language::types::Ty;
use crate::eval::language::value::{Data, MapKind, MemberMap, Sequence, SequenceKind, Traced};
use crate::eval::trace::Trace;
use crate::plan::expr::{Expr, For, Kind};

/// What a `for` has made of the elements so far.
#[derive(Default)]
struct Made<'p> {
    /// The key, if it makes an object, and the value.
    results: Vec<(CompactString, Traced<'p>)>,
    /// What decides which there are.
    shape: Vec<Trace<'p>>,
    /// Why it cannot be told which there are.
    stop: Option<Stop>,
}

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn for_expression(&mut self, each: &'p For) -> Traced<'p> {
        self.value(&each.collection).each_option(|source| self.over(&source, each))
    }

    /// The keys and elements to go through. If they cannot be listed, one opaque pair stands for
    /// them all, so that the trace has whatever the body may read.
    pub(super) fn rounds(
        &self,
        source: &Traced<'p>,
        uses_keys: bool,
    ) -> (Vec<(Traced<'p>, Traced<'p>)>, Option<Stop>) {
        let listed = source.len().and_then(|length| self.budget.spend(length));
        match (listed, &source.data) {
            (Err(Stop::Error), _) | (_, Data::OrText(_)) => (Vec::new(), Some(Stop::Error)),
            (Err(stop), _) => {
                let any = Traced::opaque(source.whole());
                (vec![(Traced::opaque(source.trace.clone()), any)], Some(stop))
            }
            (Ok(()), data) => {
                let mut entries = source.entries().unwrap_or_default();
                if let Data::Sequence(SequenceKind::Unstated, all) = data
                    && uses_keys
                    && are_arranged(&all.items, self.budget) != Ok(false)
                {
                    // It may be a set, whose keys are its elements.
                    for (key, value) in &mut entries {
                        *key = Traced::one_of(vec![key.clone(), value.clone()]);
                    }
                }
                (entries, None)
            }
        }
    }

    fn over(&mut self, source: &Traced<'p>, each: &'p For) -> Traced<'p> {
        let (rounds, stop) = self.rounds(source, each.key_name.is_some());
        let mut made = Made { shape: vec![source.trace.clone()], stop, ..Made::default() };
        // Terraform tries the condition even without an element.
        if rounds.is_empty() && each.condition.is_some() && self.is_within_try {
            self.try_condition(each);
        }
        let outer = self.bindings.len();
        for (key, value) in rounds {
            self.bindings.extend(each.key_name.as_deref().map(|name| (name, key)));
            self.bindings.push((&each.value_name, value));
            let round = self.round(source, each, &mut made);
            self.bindings.truncate(outer);
            if let Err(failure) = round {
                return failure;
            }
        }
        made.finish(source, each)
    }

    fn try_condition(&mut self, each: &'p For) {
        let outer = self.bindings.len();
        let unknown = Traced::from(Data::Unknown).typed(Ty::Dynamic);
        let names = each.key_name.iter().chain([&each.value_name]);
        self.bindings.extend(names.map(|name| (name.as_str(), unknown.clone())));
        let flag = each.condition.as_ref().map(|condition| self.apart(condition).0.to_bool());
        self.bindings.truncate(outer);
        if flag == Some(Err(Stop::Error)) {
            self.doubt();
        }
    }

    /// The error is the result of the whole expression.
    fn round(
        &mut self,
        source: &Traced<'p>,
        each: &'p For,
        made: &mut Made<'p>,
    ) -> Result<(), Traced<'p>> {
        if let Err(stop) = self.budget.spend(1) {
            return Err(Traced::stopped(stop, source.whole()));
        }
        let mut by = Trace::default();
        let mut is_sure = source.len().is_ok();
        if let Some(condition) = &each.condition {
            let condition = self.value(condition);
            by = condition.trace.clone();
            match made.decide(condition.to_bool(), &condition, is_sure)? {
                Some(false) => return Ok(()),
                flag => is_sure &= flag.is_some(),
            }
        }
        let mut name = CompactString::default();
        if let Some(expr) = &each.key {
            let key = self.value(expr);
            let text = made.decide(key.to_text(), &key, is_sure)?;
            is_sure &= text.is_some();
            name.push_str(&text.unwrap_or_default());
            by = both(&by, &presence(source, each, expr, &key));
        }
        let value = self.value(&each.value);
        if value.is_error() {
            made.decide::<()>(Err(Stop::Error), &value, is_sure)?;
        }
        made.results.push((name, value.chosen_by(&by)));
        Ok(())
    }
}

/// What decides that the result has a member under this key, besides the member's own trace.
fn presence<'p>(source: &Traced<'p>, each: &For, expr: &Expr, key: &Traced<'p>) -> Trace<'p> {
    let is_own_key = matches!(&expr.kind, Kind::Name(name) if Some(name) == each.key_name.as_ref());
    if is_own_key && matches!(source.data, Data::Map(..)) && is_part_of_element(&each.value, each) {
        Trace::default()
    } else if is_part_of_element(expr, each) {
        key.trace.clone()
    } else {
        both(&key.trace, &source.trace)
    }
}

fn is_part_of_element(expr: &Expr, each: &For) -> bool {
    expr.reference().first() == Some(&each.value_name.as_str())
}

impl<'p> Made<'p> {
    /// Takes note of a filter or a key. `is_sure`: Terraform surely gets as far as this.
    fn decide<T>(
        &mut self,
        read: OrStop<T>,
        from: &Traced<'p>,
        is_sure: bool,
    ) -> Result<Option<T>, Traced<'p>> {
        self.shape.push(from.trace.clone());
        match read {
            Ok(value) => return Ok(Some(value)),
            Err(Stop::Error) if is_sure => {
                let reads = Trace::computed(std::mem::take(&mut self.shape));
                return Err(Traced::new(Data::Error, reads).typed(Ty::Unsure));
            }
            Err(Stop::Unknown) if is_sure => self.stop = Some(Stop::Unknown),
            Err(_) => self.stop = self.stop.or(Some(Stop::Opaque)),
        }
        Ok(None)
    }

    fn finish(self, source: &Traced<'p>, each: &For) -> Traced<'p> {
        let shape = Trace::computed(self.shape);
        if let Some(stop) = self.stop {
            let values = wholes(self.results.iter().map(|(_, value)| value));
            return Traced::stopped(stop, Trace::computed([shape, values]));
        }
        if each.key.is_some() {
            return if each.grouped {
                groups(self.results, shape)
            } else {
                object(self.results, shape)
            };
        }
        let keeps_places = matches!(&source.data, Data::Sequence(_, all) if all.keeps_places)
            && each.condition.is_none()
            && is_part_of_element(&each.value, each);
        let items = self.results.into_iter().map(|(_, value)| value).collect();
        Traced::new(Data::Sequence(SequenceKind::Tuple, Sequence::new(items, keeps_places)), shape)
    }
}

fn object<'p>(results: Vec<(CompactString, Traced<'p>)>, shape: Trace<'p>) -> Traced<'p> {
    let count = results.len();
    let members: MemberMap = results.into_iter().collect();
    if members.len() < count {
        return Traced::new(Data::Error, shape).typed(Ty::Unsure);
    }
    Traced::map(MapKind::Object, members, shape)
}

fn groups<'p>(results: Vec<(CompactString, Traced<'p>)>, shape: Trace<'p>) -> Traced<'p> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (name, value) in results {
        groups.entry(name).or_default().push(value);
    }
    let group = |items| Traced::sequence(SequenceKind::Tuple, items, shape.clone(), None);
    let members = groups.into_iter().map(|(name, items)| (name, group(items))).collect();
    Traced::map(MapKind::Object, members, shape)
}
