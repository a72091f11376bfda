//! Pull requests that real OpenTofu plans, written as experiments are.

use std::path::Path;

use itertools::Itertools;
use similar::TextDiff;
use whyplan::input::sources::is_source_path;
use whyplan::review::{OriginKind, PlanReview};
use whyplan::workspace::{Given, InputFile, Workspace};

use crate::experiment::{Experiment, tofu};
use crate::shorthand::{expand, hedged};
use crate::support::{file, review};

/// The number of an edit that the base has too, but that was never applied.
const MERGED: usize = 9;

pub struct PullRequest {
    experiment: Experiment,
    /// Run between the apply and the plan.
    commands: Vec<String>,
    flags: &'static str,
}

pub struct Planned {
    pub json: String,
    pub text: String,
    base: Vec<(String, String)>,
    sources: Vec<(String, String)>,
}

impl PullRequest {
    /// A file is absent on the side where it is empty.
    pub fn of(files: &[(&str, &str)]) -> Self {
        let files = files.iter().map(|(path, text)| (path.to_string(), expand(text))).collect();
        Self { experiment: Experiment { files, owners: Vec::new() }, commands: vec![], flags: "" }
    }

    pub fn after(mut self, command: &str) -> Self {
        self.commands.push(expand(command));
        self
    }

    pub fn with_flags(self, flags: &'static str) -> Self {
        Self { flags, ..self }
    }

    /// With a plan that is written by hand.
    pub fn with_plan(&self, json: String) -> Planned {
        let base = self.experiment.files_with(|edit| edit == MERGED);
        Planned { json, text: String::new(), base, sources: self.experiment.files_with(|_| true) }
    }

    pub fn planned(&self) -> Planned {
        let folder = tempfile::tempdir().unwrap();
        let run = |line: &str| tofu(folder.path(), &line.split_whitespace().collect_vec());
        write(folder.path(), &self.experiment.files_with(|_| false));
        run("init");
        run("apply -auto-approve");
        self.commands.iter().for_each(|command| _ = run(command));
        write(folder.path(), &self.experiment.files_with(|_| true));
        run("init -reconfigure");
        let text = run(&format!("plan -no-color -out=tfplan {}", self.flags));
        Planned { text, ..self.with_plan(run("show -json tfplan")) }
    }
}

fn write(folder: &Path, files: &[(String, String)]) {
    for (path, text) in files {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
        if text.is_empty() {
            std::fs::remove_file(path).unwrap();
        }
    }
}

fn present(folder: &str, files: &[(String, String)]) -> Vec<InputFile> {
    let files = files.iter().filter(|(_, text)| !text.is_empty());
    files.map(|(path, text)| file(&format!("{folder}{path}"), text.as_str())).collect()
}

impl Planned {
    /// A file that was planned with, and is not given.
    pub fn without(mut self, path: &str) -> Self {
        self.base.retain(|(own, _)| own != path);
        self.sources.retain(|(own, _)| own != path);
        self
    }

    pub fn diff(&self) -> InputFile {
        let patch = |((path, old), (_, new)): (&(String, String), &(String, String))| {
            let side = |letter, text: &str| match text {
                "" => "/dev/null".into(),
                _ => format!("{letter}/{path}"),
            };
            let diff = TextDiff::from_lines(old, new);
            diff.unified_diff().header(&side("a", old), &side("b", new)).to_string()
        };
        file("change.diff", self.base.iter().zip(&self.sources).map(patch).join(""))
    }

    /// From `plan`, the sources and the diff.
    pub fn review_of(&self, plan: &str) -> PlanReview {
        let given = [file("plan", plan), self.diff()];
        review(present("", &self.sources).into_iter().chain(given).collect()).plans.remove(0)
    }

    /// From the JSON. It checks that the diff and the base folder give the same answers.
    pub fn review(&self) -> PlanReview {
        let folder = |name: &str, files| {
            let all = present(&format!("{name}/"), files).into_iter();
            let (files, companions) = all.partition(|it| is_source_path(&it.path));
            Given { files, companions, folders: vec![name.into()], ..Given::default() }
        };
        let (mut workspace, mut sources) = (Workspace::default(), folder("new", &self.sources));
        sources.files.push(file("plan", self.json.as_str()));
        workspace.open(sources).unwrap();
        workspace.add_base(folder("old", &self.base)).unwrap();
        let by_folder = workspace.review(Default::default()).unwrap().plans.remove(0);
        let by_diff = self.review_of(&self.json);
        assert_eq!(answers(&by_folder), answers(&by_diff));
        by_diff
    }

    /// From the JSON and the diff, without sources.
    pub fn guess(&self) -> PlanReview {
        review(vec![file("plan", self.json.as_str()), self.diff()]).plans.remove(0)
    }
}

/// For each change "~a: main.tf:3, probably Taint", and last the edits that reach none.
pub fn answers(plan: &PlanReview) -> Vec<String> {
    let name = |origin: usize| match &plan.origins[origin] {
        it if it.kind == OriginKind::Edit => {
            it.place.iter().map(|place| format!("{}:{}", place.file, place.line)).join("")
        }
        it => format!("{:?}", it.kind),
    };
    let changes = plan.instances.iter().filter(|it| it.is_changed()).map(|instance| {
        let origins = instance.origins.iter().map(|it| hedged(&name(it.origin), it.confidence()));
        let address = instance.address.replace("terraform_data.", "~");
        format!("{address}: {}", origins.sorted().join(", "))
    });
    let edits = plan.edits.iter().flat_map(|edits| &edits.list);
    let idle = edits.filter(|it| it.effects.is_empty()).map(|it| name(it.origin)).join(", ");
    changes.sorted().chain((!idle.is_empty()).then(|| format!("no change: {idle}"))).collect()
}
