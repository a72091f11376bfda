//! Random configurations, planned with real OpenTofu. `WHYPLAN_SEEDS=100..200` runs other seeds.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use crate::experiment::{Experiment, Outcome, score};
use crate::pull_request::PullRequest;
use crate::support::instance;

const EDITS: usize = 3;

/// Expressions that give a string. Some ignore an operand, which must then cause nothing.
const FORMS: &[&str] = &[
    "\"${A}-${B}\"",
    "{ x = A, y = B }.x",
    "merge({ k = A, j = B }, { k = B }).k",
    "lookup({ \"a.b\" = A, \"c d\" = B }, \"c d\", \"none\")",
    "try({ k = A }[\"other\"], B)",
    "one([A])",
    "element([A, B], 3)",
    "[for item in [A, B] : item][1]",
    "{ for key, item in { p = A, q = B } : upper(key) => item }[\"P\"]",
    "(length([1, 2]) > 1 ? A : B)",
    "join(\"/\", [A, B])",
    "format(\"%s:%s\", A, B)",
    "sha1(A)",
    "zipmap([\"p\", \"q\"], [A, B]).q",
    "concat([A], [B])[0]",
    "([{ v = A }, { v = B }][*].v)[1]",
];

struct Generator {
    rng: Rng,
    files: Vec<(String, String)>,
    owners: Vec<String>,
    names: usize,
}

#[derive(Default)]
struct Scope {
    values: Vec<String>,
    targets: Vec<String>,
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn value(&mut self, scope: &Scope, depth: usize) -> String {
        if depth == 0 || self.rng.bool() {
            return self.rng.choice(&scope.values).map_or("\"fixed\"".into(), String::clone);
        }
        let form = FORMS[self.rng.usize(..FORMS.len())];
        form.replace('A', "\u{1}")
            .replace('B', &self.value(scope, depth - 1))
            .replace('\u{1}', &self.value(scope, depth - 1))
    }

    /// A literal that is edited for one instance, or one that stays.
    fn literal(&mut self, owner: String, test: &str) -> String {
        let (old, edit) = (self.name(), self.owners.len());
        if edit == EDITS || self.rng.bool() {
            return format!("\"{old}\"");
        }
        self.owners.push(owner);
        format!("«{edit} \"{old}\"|({test} ? \"{}\" : \"{old}\")»", self.name())
    }

    fn resource(&mut self, scope: &mut Scope, prefix: &str) -> String {
        let name = self.name();
        let (repetition, keys, test): (_, &[&str], _) = match self.rng.usize(..5) {
            0 => ("count = 2", &["[0]", "[1]"], "count.index == 0"),
            1 => (
                "for_each = toset([\"a.b\", \"c d\"])",
                &["[\"a.b\"]", "[\"c d\"]"],
                "each.key == \"a.b\"",
            ),
            _ => ("", &[""], "true"),
        };
        let mut block = format!("resource \"terraform_data\" \"{name}\" {{\n  {repetition}\n");
        for argument in ["input", "triggers_replace"] {
            let value = match self.rng.usize(..3) {
                _ if scope.values.is_empty() => {
                    self.literal(format!("{prefix}terraform_data.{name}{}", keys[0]), test)
                }
                0 => self.literal(format!("{prefix}terraform_data.{name}{}", keys[0]), test),
                _ => self.value(scope, 2),
            };
            writeln!(block, "  {argument} = {value}").unwrap();
        }
        if self.rng.usize(..3) == 0
            && let Some(target) = self.rng.choice(&scope.targets)
        {
            writeln!(block, "  lifecycle {{\n    replace_triggered_by = [{target}]\n  }}").unwrap();
        }
        scope.targets.push(format!("terraform_data.{name}"));
        for key in keys {
            let attributes = ["id", "input", "output"]
                .map(|attribute| format!("terraform_data.{name}{key}.{attribute}"));
            scope.targets.push(attributes[self.rng.usize(..3)].clone());
            scope.values.extend(attributes);
        }
        block + "}\n"
    }

    fn call(&mut self, scope: &mut Scope, folder: &str, prefix: &str) -> String {
        let name = self.name();
        let key = if self.rng.bool() { "[0]" } else { "" };
        let [left, right] = [(); 2].map(|()| self.value(scope, 1));
        self.module(&format!("{folder}{name}/"), &format!("{prefix}module.{name}{key}."));
        scope
            .values
            .extend(["left", "right"].map(|member| format!("module.{name}{key}.result.{member}")));
        let count = if key.is_empty() { "" } else { "count = 1" };
        format!(
            "module \"{name}\" {{\n  source = \"./{name}\"\n  {count}\n  given = {{ left = {left}, right = {right} }}\n}}\n"
        )
    }

    fn module(&mut self, folder: &str, prefix: &str) {
        let (mut scope, mut text) = (Scope::default(), String::new());
        if !folder.is_empty() {
            text += "variable \"given\" {\n  type = object({ left = string, right = optional(string) })\n}\n";
            scope.values.extend(["var.given.left".into(), "var.given[\"right\"]".into()]);
        }
        for position in 0..if folder.is_empty() { 11 } else { 3 } {
            text += &match self.rng.usize(..6) {
                0 if position > 1 && folder.matches('/').count() < 2 => {
                    self.call(&mut scope, folder, prefix)
                }
                1 if position > 1 => {
                    let (name, value) = (self.name(), self.value(&scope, 2));
                    scope.values.push(format!("local.{name}"));
                    format!("locals {{\n  {name} = {value}\n}}\n")
                }
                _ => self.resource(&mut scope, prefix),
            };
        }
        let [left, right] = [(); 2].map(|()| self.value(&scope, 1));
        writeln!(text, "output \"result\" {{\n  value = {{ left = {left}, right = {right} }}\n}}")
            .unwrap();
        self.files.push((format!("{folder}main.tf"), text));
    }
}

/// Scores the lines that the diff blames each replacement on. Each edit is within one line.
fn score_edits(files: &[(String, String)], outcome: &Outcome) {
    let place_of = |edit: usize| {
        let line_in = |text: &str| text.lines().position(|it| it.contains(&format!("«{edit} ")));
        let mut files = files.iter();
        files.find_map(|(path, text)| Some(format!("{path}:{}", line_in(text)? + 1))).unwrap()
    };
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let plan = PullRequest::of(&files).with_plan(outcome.json.clone()).review_of(&outcome.json);
    for address in outcome.truth.keys() {
        let edits = outcome.replaced_alone.iter().enumerate();
        let truth: BTreeSet<_> =
            edits.filter(|(_, it)| it.contains(address)).map(|(edit, _)| place_of(edit)).collect();
        let claims = instance(&plan, address).origins.iter().map(|it| {
            let place = plan.origins[it.origin].place.iter();
            let place = place.map(|place| format!("{}:{}", place.file, place.line));
            (place.collect::<String>(), it.certain, it.likely)
        });
        score("Edits", &truth, &claims.collect::<Vec<_>>());
    }
}

#[test]
fn generated_configurations_get_the_roots_that_experiment_finds() {
    let seeds = std::env::var("WHYPLAN_SEEDS").unwrap_or("0..6".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut replacements, mut failures) = (0, Vec::new());
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            files: Vec::new(),
            owners: Vec::new(),
            names: 0,
        };
        generator.module("", "");
        let experiment = Experiment { files: generator.files, owners: generator.owners };
        let outcome = experiment.run();
        if !outcome.truth.is_empty() {
            score_edits(&experiment.files, &outcome);
        }
        replacements += outcome.truth.len();
        let faults = outcome.faults();
        if !faults.is_empty() {
            failures.push(format!("== seed {seed}\n{}\n{}", faults.join("\n"), outcome.sources()));
        }
    }
    println!("{replacements} replacements");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(replacements > 0);
}
