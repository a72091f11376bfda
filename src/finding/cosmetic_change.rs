//! A replacement for values that differ only in how they are written.

use std::collections::BTreeSet;

use super::scene::Scene;
use super::wording::{agree, first_few, grouped, instance, subject};
use super::{Finding, Severity};
use crate::order::Ordered;
use crate::plan::{Instance, Matching, Node, Path, Tolerance, Value, contains_all};
use crate::secret::{Sentence, decoded_text, embedded_json};

/// The ways in which two values differ, in words.
type Ways = BTreeSet<&'static str>;

pub fn check(scene: &Scene) -> Vec<Finding> {
    let cosmetic = scene.forced().filter_map(|(id, one, paths)| {
        let ways = ways(one, &paths).filter(|_| !scene.changes_a_secret(id, &paths))?;
        Some(((ways, paths), id))
    });
    let finding = |((ways, paths), ids): ((Ways, Vec<Path>), Vec<_>)| {
        let title = subject(scene, &ids)
            .words(agree(&ids, " is", " are"))
            .words(" replaced for a value that differs only in ")
            .list(ways.into_iter().map(Sentence::new), "and");
        let lines = first_few(&ids, |&id| {
            let changes = paths.iter().map(|path| scene.change_at(id, path));
            Sentence::new("In ").then(instance(id)).words(", ").list(changes, "and").words(".")
        });
        let ignore = scene.ignore_changes(ids[0], &paths);
        Finding::new(Severity::Warning, title, ids)
            .because(lines)
            .fix(Sentence::new("If the difference is not meant, write the value as the state has it."), None)
            .fix(
                Sentence::new("If it keeps coming back, ignore the attribute. That hides real changes to it too."),
                ignore,
            )
    };
    grouped(cosmetic).into_iter().map(finding).collect()
}

fn ways(instance: &Instance, paths: &[Path]) -> Option<Ways> {
    let mut ways = Ways::new();
    let all = paths
        .iter()
        .all(|path| is_cosmetic(instance.before().at(path), instance.after().at(path), &mut ways));
    (all && !ways.is_empty()).then_some(ways)
}

fn is_cosmetic(before: &Value, after: &Value, ways: &mut Ways) -> bool {
    let node = Node::new(before, after);
    let way = match (before.unmarked(), after.unmarked()) {
        _ if node.is_same(Tolerance::Exact) => return true,
        _ if node.is_noise(Tolerance::Empties) => "null against empty",
        (Value::List(_), _) if after.has_unknown() => return false,
        (Value::List(old), Value::List(new))
            if old.len() == new.len() && contains_all(new, old) =>
        {
            "order"
        }
        (Value::String(old), Value::String(new)) => return is_cosmetic_text(old, new, ways),
        _ => {
            return node.children(Matching::ByPosition).is_some_and(|mut children| {
                children.all(|(_, child)| is_cosmetic(child.before, child.after, ways))
            });
        }
    };
    ways.insert(way);
    true
}

fn is_cosmetic_text(old: &str, new: &str, ways: &mut Ways) -> bool {
    let sorted = |text| str::split(text, ',').map(str::trim).ordered();
    let way = if old.replace('\r', "") == new.replace('\r', "") {
        "line endings"
    } else if let Some((old, new)) =
        embedded_json(old).and_then(|old| Some((old, embedded_json(new)?)))
    {
        if old != new {
            return is_cosmetic(&old, &new, ways);
        }
        "JSON formatting"
    } else if old.split_whitespace().eq(new.split_whitespace()) {
        "whitespace"
    } else if let Some((old, new)) = decoded_text(old).zip(decoded_text(new)) {
        return old != new && is_cosmetic_text(&old, &new, ways);
    } else if old.eq_ignore_ascii_case(new) {
        "case"
    } else if !old.contains('\n') && sorted(old).eq(sorted(new)) {
        if old.replace(' ', "") == new.replace(' ', "") { "whitespace" } else { "order" }
    } else {
        return false;
    };
    ways.insert(way);
    true
}
