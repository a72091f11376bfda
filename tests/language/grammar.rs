//! Writes random expressions by the rules in `grammar.txt`.

use std::collections::BTreeMap;

use fastrand::Rng;

#[derive(Default)]
struct Sort {
    leaves: Vec<&'static str>,
    vague_leaves: Vec<&'static str>,
    rules: Vec<&'static str>,
}

/// The sorts of values. The others are pieces of text.
const VALUES: &str = "SSSNNBBLLUTMMORAA";

pub struct Grammar {
    sorts: BTreeMap<char, Sort>,
    random: Rng,
    /// Whether to use inputs of which the value or the type is not told.
    is_vague: bool,
}

/// `WHYPLAN_SEEDS=10..40` tries others.
pub fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("WHYPLAN_SEEDS").unwrap_or("0..1".into());
    let (first, end) = range.split_once("..").expect("a range of seeds");
    first.parse().unwrap()..end.parse().unwrap()
}

impl Grammar {
    pub fn new(seed: u64, is_vague: bool) -> Self {
        let mut sorts = BTreeMap::new();
        for paragraph in include_str!("grammar.txt").split("\n\n").skip(1) {
            let sort: &mut Sort = sorts.entry(paragraph.chars().next().unwrap()).or_default();
            for line in paragraph.lines().skip(1) {
                match line.split_once(' ') {
                    Some(("=", choices)) => sort.leaves.extend(choices.split(" ¦ ")),
                    Some(("?", choices)) => sort.vague_leaves.extend(choices.split(" ¦ ")),
                    _ => sort.rules.extend(line.split(" ¦ ")),
                }
            }
        }
        Self { sorts, random: Rng::with_seed(seed), is_vague }
    }

    /// Every rule is the outermost in turn.
    pub fn expressions(&mut self, count: usize) -> Vec<String> {
        let sorts = self.sorts.iter().filter(|(letter, _)| VALUES.contains(**letter));
        let rules: Vec<_> = sorts.flat_map(|(_, sort)| sort.rules.clone()).collect();
        let chosen = rules.iter().cycle().take(count).enumerate();
        chosen.map(|(position, rule)| self.fill(rule, position / rules.len() % 3, false)).collect()
    }

    fn fill(&mut self, rule: &str, depth: usize, is_bound: bool) -> String {
        let mut pieces = rule.split(['«', '»']);
        let mut text = String::from(pieces.next().unwrap());
        while let (Some(hole), Some(after)) = (pieces.next(), pieces.next()) {
            let letter = hole.chars().next().unwrap();
            text += &self.of_sort(
                letter.to_ascii_uppercase(),
                depth,
                is_bound || letter.is_lowercase(),
            );
            text += after;
        }
        text
    }

    fn of_sort(&mut self, mut letter: char, depth: usize, is_bound: bool) -> String {
        // Where a type is not told, the evaluator takes it to be one that fits.
        if VALUES.contains(letter) && !self.is_vague && self.random.u8(..30) == 0 {
            return format!("({})", self.of_sort('A', depth, is_bound));
        }
        if letter == 'A' && self.random.bool() {
            letter = self.random.choice(VALUES.as_bytes()).copied().unwrap().into();
        }
        let sort = &self.sorts[&letter];
        if depth > 0
            && self.random.u8(..3) > 0
            && let Some(&rule) = self.random.choice(&sort.rules)
        {
            return self.fill(rule, depth - 1, is_bound);
        }
        if letter == 'S' && is_bound && self.random.bool() {
            return "x".into();
        }
        let is_vague = self.is_vague && !sort.vague_leaves.is_empty() && self.random.u8(..3) == 0;
        (*self.random.choice(if is_vague { &sort.vague_leaves } else { &sort.leaves }).unwrap())
            .into()
    }
}
