//! Nested blocks, as a tuple of objects.

use super::Interpreter;
use crate::eval::language::collection::wholes;
use crate::eval::language::stop::Stop;
use crate::eval::language::value::{MapKind, MemberMap, SequenceKind, Traced};
use crate::eval::trace::Trace;
use crate::plan::config::Body;
use crate::plan::expr::Block;

impl<'p> Interpreter<'_, 'p> {
    pub(super) fn blocks(&mut self, blocks: &'p [Block]) -> Traced<'p> {
        let (mut made, mut shape, mut stops) = (Vec::new(), Vec::new(), Vec::new());
        for block in blocks {
            match block {
                Block::Static(body) => made.push(self.body(body)),
                Block::Dynamic { for_each, iterator, content } => {
                    let sources = self.value(&for_each.expr).alternatives();
                    stops.extend((sources.len() > 1).then_some(Stop::Opaque));
                    for source in sources {
                        stops.extend(self.dynamic(&source, iterator, content, &mut made));
                        shape.push(source.trace);
                    }
                }
            }
        }
        let shape = Trace::computed(shape);
        match stops[..] {
            [] => Traced::sequence(SequenceKind::Tuple, made, shape, None),
            _ => {
                // How much of an unknown `dynamic` block is unknown depends on the schema.
                let stop = if stops.contains(&Stop::Limit) { Stop::Limit } else { Stop::Opaque };
                Traced::stopped(stop, Trace::computed([shape, wholes(&made)]))
            }
        }
    }

    fn dynamic(
        &mut self,
        source: &Traced<'p>,
        iterator: &'p str,
        content: &'p Body,
        made: &mut Vec<Traced<'p>>,
    ) -> Option<Stop> {
        let (rounds, stop) = self.rounds(source, true);
        for (key, value) in rounds {
            let members = MemberMap::from([("key".into(), key), ("value".into(), value)]);
            self.bindings.push((iterator, Traced::map(MapKind::Object, members, Trace::default())));
            made.push(self.body(content));
            self.bindings.pop();
        }
        stop
    }

    /// An argument that fails is opaque, so that the others stay of use.
    fn body(&mut self, body: &'p Body) -> Traced<'p> {
        if let Err(stop) = self.budget.spend(body.len()) {
            return Traced::stopped(stop, Trace::default());
        }
        let mut members = MemberMap::new();
        for (name, argument) in body {
            let value = self.value(&argument.expr);
            members.insert(
                name.clone(),
                if value.is_error() { Traced::opaque(value.trace) } else { value },
            );
        }
        Traced::map(MapKind::Object, members, Trace::default())
    }
}
