//! Finds true roots by experiment: an edit causes a replacement if it does so alone, in real OpenTofu.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use whyplan::review::{Action, PlanReview};
use whyplan::workspace::InputFile;

use crate::support::{file, review};

pub type Roots = BTreeMap<String, BTreeSet<String>>;

/// Files in which `«N old|new»` stands for the text that edit N changes.
pub struct Experiment {
    pub files: Vec<(String, String)>,
    /// For each edit, the instance that it changes directly.
    pub owners: Vec<String>,
}

pub struct Outcome {
    pub truth: Roots,
    /// For each edit, what it replaces alone.
    pub replaced_alone: Vec<Vec<String>>,
    pub json: String,
    text: String,
    pub sources: Vec<(String, String)>,
}

pub fn tofu(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new("tofu");
    command.args(arguments).current_dir(folder).env("TF_CLI_CONFIG_FILE", "/dev/null");
    let output = command.output().expect("OpenTofu must be on PATH; ./dev test installs it");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn replaced(json: &str) -> Vec<String> {
    let plan: serde_json::Value = serde_json::from_str(json).unwrap();
    let changes = plan["resource_changes"].as_array().unwrap().iter();
    let replaced =
        changes.filter(|entry| entry["change"]["actions"].as_array().unwrap().len() == 2);
    replaced.map(|entry| entry["address"].as_str().unwrap().into()).collect()
}

impl Experiment {
    pub fn files_with(&self, is_made: impl Fn(usize) -> bool) -> Vec<(String, String)> {
        let edited = |text: &str| -> String {
            let parts = text.split(['«', '»']).enumerate();
            parts
                .map(|(position, part)| match part.split_once(' ').filter(|_| position % 2 == 1) {
                    Some((edit, sides)) => {
                        sides.split('|').nth(is_made(edit.parse().unwrap()).into()).unwrap()
                    }
                    None => part,
                })
                .collect()
        };
        self.files.iter().map(|(path, text)| (path.clone(), edited(text))).collect()
    }

    pub fn run(&self) -> Outcome {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let write = |is_made: &dyn Fn(usize) -> bool| {
            for (path, text) in self.files_with(is_made) {
                std::fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
                std::fs::write(folder.join(path), text).unwrap();
            }
        };
        let plan = |is_made: &dyn Fn(usize) -> bool| {
            write(is_made);
            (
                tofu(folder, &["plan", "-no-color", "-out=tfplan"]),
                tofu(folder, &["show", "-json", "tfplan"]),
            )
        };
        write(&|_| false);
        tofu(folder, &["init"]);
        tofu(folder, &["apply", "-auto-approve"]);
        let (text, json) = plan(&|_| true);
        let mut truth: Roots =
            replaced(&json).into_iter().map(|address| (address, BTreeSet::new())).collect();
        let mut replaced_alone = Vec::new();
        for (edit, owner) in self.owners.iter().enumerate() {
            let alone =
                if self.owners.len() == 1 { json.clone() } else { plan(&|other| other == edit).1 };
            for address in replaced(&alone) {
                truth.entry(address).and_modify(|roots| _ = roots.insert(owner.clone()));
            }
            replaced_alone.push(replaced(&alone));
        }
        let sources = self.files_with(|_| true);
        let outcome = Outcome { truth, replaced_alone, json, text, sources };
        for given in Given::ALL {
            score_roots(given, &outcome.review(given), |address| outcome.truth[address].clone());
        }
        outcome
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Given {
    JsonAndSources,
    Json,
    TextAndSources,
    Text,
}

impl Given {
    pub const ALL: [Self; 4] = [Self::JsonAndSources, Self::Json, Self::TextAndSources, Self::Text];
}

/// Prints how good one answer is, for the figures in docs/. Each claim is a name, whether it is
/// certain, and whether it is likely.
pub fn score(label: &str, truth: &BTreeSet<String>, claims: &[(String, bool, bool)]) {
    let named = |test: fn(bool, bool) -> bool| -> BTreeSet<String> {
        claims.iter().filter(|it| test(it.1, it.2)).map(|it| it.0.clone()).collect()
    };
    let (certain, likely) = (named(|certain, _| certain), named(|_, likely| likely));
    let listed = named(|_, _| true);
    let verdict = match () {
        _ if !certain.is_subset(truth) => "wrong",
        _ if certain == *truth && listed == *truth => "exact",
        _ if likely == *truth => "guessed",
        _ if truth.is_subset(&listed) => "open",
        _ => "missed",
    };
    println!("score: {label} {verdict}");
}

pub fn score_roots(given: Given, plan: &PlanReview, truth: impl Fn(&str) -> BTreeSet<String>) {
    for instance in plan.instances.iter().filter(|it| it.action == Action::Replace) {
        let roots = instance.roots.iter();
        let claims: Vec<_> = roots
            .map(|it| (plan.instances[it.instance].address.to_string(), it.certain, it.likely))
            .collect();
        score(&format!("{given:?}"), &truth(instance.address.as_str()), &claims);
    }
}

/// A replacement's roots: the certain ones, and all that are listed.
pub fn roots_of(
    plan: &PlanReview,
) -> impl Iterator<Item = (&str, BTreeSet<String>, BTreeSet<String>)> {
    plan.instances.iter().filter(|instance| instance.action == Action::Replace).map(|instance| {
        let addresses = |only_certain: bool| {
            let roots = instance.roots.iter().filter(|root| root.certain || !only_certain);
            roots.map(|root| plan.instances[root.instance].address.to_string()).collect()
        };
        (instance.address.as_str(), addresses(true), addresses(false))
    })
}

impl Outcome {
    pub fn review(&self, given: Given) -> PlanReview {
        let is_json = matches!(given, Given::Json | Given::JsonAndSources);
        let mut files: Vec<InputFile> =
            vec![file("plan", if is_json { &*self.json } else { &*self.text })];
        if matches!(given, Given::JsonAndSources | Given::TextAndSources) {
            files.extend(self.sources.iter().map(|(path, text)| file(path, text.as_str())));
        }
        review(files).plans.remove(0)
    }

    /// With JSON and sources the roots are exact. From JSON alone none is missed. None is ever wrong.
    pub fn faults(&self) -> Vec<String> {
        self.faults_if(true)
    }

    /// As [`Outcome::faults`], but doubt is allowed with every input.
    pub fn untruths(&self) -> Vec<String> {
        self.faults_if(false)
    }

    fn faults_if(&self, must_be_exact: bool) -> Vec<String> {
        let mut faults = Vec::new();
        for given in Given::ALL {
            let plan = self.review(given);
            assert_eq!(plan.summary.replace, self.truth.len());
            for (address, certain, listed) in roots_of(&plan) {
                let truth = &self.truth[address];
                let is_right = match given {
                    Given::JsonAndSources if must_be_exact => certain == *truth && listed == *truth,
                    Given::JsonAndSources | Given::Json => {
                        certain.is_subset(truth) && truth.is_subset(&listed)
                    }
                    Given::TextAndSources | Given::Text => certain.is_subset(truth),
                };
                if !is_right {
                    faults.push(format!("{given:?} {address}\n  true {truth:?}\n  certain {certain:?}\n  listed {listed:?}"));
                }
            }
            if given == Given::JsonAndSources {
                faults.extend(plan.notices.iter().map(|notice| plan.text(notice)));
            }
        }
        faults
    }

    pub fn sources(&self) -> String {
        self.sources.iter().map(|(path, text)| format!("# {path}\n{text}\n")).collect()
    }
}
