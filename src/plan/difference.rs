//! Breaks the change of a value down into the changes of its smallest parts.

use itertools::Itertools;

use super::{ChildStep, Key, Matching, Node, Path, Tolerance, Value};

/// One part's change. A part that comes or goes is null on the other side.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference<'p> {
    pub path: Path,
    pub before: &'p Value,
    pub after: &'p Value,
    /// A list gains or loses this element.
    pub resizes: bool,
}

impl<'p> Difference<'p> {
    /// An instance comes or goes, which is known although its values may not be.
    pub fn of_presence() -> Self {
        Self { path: Path::new(), before: &Value::Null, after: &Value::Null, resizes: true }
    }

    pub fn is_unknown(&self) -> bool {
        self.after.has_unknown()
    }

    /// Text shows neither the new value of a sensitive attribute, nor whether it is known.
    pub fn is_withheld(&self) -> bool {
        matches!(self.after.unmarked(), Value::Withheld(_))
    }

    pub fn old_text(&self) -> &'p str {
        self.before.scalar_text().unwrap_or_default()
    }

    pub fn new_text(&self) -> &'p str {
        self.after.scalar_text().unwrap_or_default()
    }

    /// An unknown value makes what is made from it unknown, and a known one cannot.
    pub fn could_follow_from(&self, source: &Difference) -> bool {
        self.is_withheld()
            || source.is_withheld()
            || if self.is_unknown() { source.is_unknown() } else { !source.after.is_unknown() }
    }
}

/// `path` is where the two values lie, and begins each difference's own path. An attribute that
/// moves between null and its type's zero does not differ.
pub fn differences<'p>(before: &'p Value, after: &'p Value, path: &[Key]) -> Vec<Difference<'p>> {
    Search::run(Node::new(before, after), path, Tolerance::Unset)
}

/// As [`differences`], but null, false, 0, `""` and empty collections all differ. It is empty only
/// if the values are the same.
pub fn exact_differences<'p>(
    before: &'p Value,
    after: &'p Value,
    path: &[Key],
) -> Vec<Difference<'p>> {
    Search::run(Node::new(before, after), path, Tolerance::Exact)
}

struct Search<'p> {
    tolerance: Tolerance,
    path: Path,
    found: Vec<Difference<'p>>,
}

impl<'p> Search<'p> {
    fn run(top: Node<'p>, path: &[Key], tolerance: Tolerance) -> Vec<Difference<'p>> {
        let mut search = Self { tolerance, path: path.to_vec(), found: Vec::new() };
        if !top.is_same(Tolerance::Exact) {
            search.changed(top, false);
        }
        search.found
    }

    fn changed(&mut self, node: Node<'p>, resizes: bool) {
        if !resizes && node.is_noise(self.tolerance) {
            return;
        }
        let so_far = self.found.len();
        let is_told = match node.children(Matching::Closest) {
            Some(children) if node.before.as_list().is_some() => {
                // What only goes comes last, since its position is one of the old list.
                let is_gone =
                    |step| matches!(step, ChildStep::Element(pair) if pair.after.is_none());
                let changed = children.filter(is_changed);
                self.children(changed.sorted_by_key(|&(step, _)| (is_gone(step), step.key())))
            }
            Some(children) => {
                self.children(children.filter(is_changed));
                self.tolerance != Tolerance::Exact
            }
            None if node.after.is_null() || node.after.is_unknown() => {
                self.parts_that_go(node, resizes);
                false
            }
            None => false,
        };
        if !is_told && self.found.len() == so_far {
            self.push(node, resizes);
        }
    }

    /// Returns whether there are any.
    fn children(&mut self, children: impl Iterator<Item = (ChildStep<'p>, Node<'p>)>) -> bool {
        let visit = |(step, child): (ChildStep, Node<'p>)| {
            self.path.push(step.key());
            self.changed(child, step.resizes());
            self.path.pop();
        };
        children.map(visit).count() > 0
    }

    /// Each smallest part of a collection that becomes null or unknown as a whole.
    fn parts_that_go(&mut self, Node { before, after }: Node<'p>, resizes: bool) {
        let old = Node::new(before, &Value::Null);
        let members = old.members().map(|(name, part)| (ChildStep::Member(name), part));
        let elements =
            old.elements(Matching::ByPosition).map(|(at, it)| (ChildStep::Element(at), it));
        for (step, part) in members.chain(elements) {
            let part = Node { after, ..part };
            let is_collection =
                part.before.as_list().is_some() || part.before.as_object().is_some();
            self.path.push(step.key());
            match (part.before.is_empty(), self.tolerance) {
                (false, _) if is_collection => self.parts_that_go(part, resizes),
                (false, _) => self.push(part, resizes),
                (true, Tolerance::Exact) if !part.before.same_as(after) => self.push(part, resizes),
                (true, _) => {}
            }
            self.path.pop();
        }
    }

    fn push(&mut self, Node { before, after }: Node<'p>, resizes: bool) {
        self.found.push(Difference { path: self.path.clone(), before, after, resizes });
    }
}

fn is_changed((step, node): &(ChildStep, Node)) -> bool {
    step.resizes() || !node.is_same(Tolerance::Exact)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{parse_value, path_text};

    fn check(before: &str, after: &str) -> Vec<String> {
        let (before, after) = (parse_value(before).unwrap(), parse_value(after).unwrap());
        let text = |shift: Difference| {
            format!("{}: {}>{}", path_text(&shift.path), shift.old_text(), shift.new_text())
        };
        differences(&before, &after, &[]).into_iter().map(text).collect()
    }

    #[test]
    fn elements_are_matched_wherever_they_stand() {
        assert_eq!(check(r#"["a","b","c"]"#, r#"["c","a","d","e"]"#), ["[2]: b>d", "[3]: >e"]);
    }

    #[test]
    fn a_new_order_is_a_change_of_the_list() {
        assert_eq!(check(r#"{"ids":[1,2]}"#, r#"{"ids":[2,1]}"#), ["ids: >"]);
    }

    #[test]
    fn an_edited_element_of_a_set_is_compared_with_itself() {
        let old = r#"[{"name":"a","size":1},{"name":"b","size":2}]"#;
        let new = r#"[{"name":"b","size":3},{"name":"a","size":4}]"#;
        assert_eq!(check(old, new), ["[0].size: 2>3", "[1].size: 1>4"]);
    }

    #[test]
    fn exactly_no_two_ways_to_write_nothing_are_alike() {
        let nothings = ["null", "false", "0", r#""""#, "[]", "{}", "[null]", r#"{"k":null}"#];
        for (old, new) in itertools::iproduct!(nothings, nothings) {
            let [before, after] = [old, new].map(|it| parse_value(&format!(r#"{{"a":{it}}}"#)));
            let (before, after) = (before.unwrap(), after.unwrap());
            let found = exact_differences(&before, &after, &[]);
            assert_eq!(found.len(), usize::from(old != new), "{old} {new}");
            assert!(found.iter().all(|it| it.path[0] == "a".into()));
        }
    }

    #[test]
    fn unset_is_unset_however_it_is_written() {
        assert_eq!(
            check(r#"{"a":false,"b":{},"c":true}"#, r#"{"a":null,"c":false}"#),
            ["c: true>false"]
        );
    }
}
