//! A scratch configuration for real OpenTofu. It needs no provider but the built-in one.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;
use whyplan::review::PlanReview;
use whyplan::workspace::InputFile;

use crate::sketch::review_of;
use crate::support::{file, review};

pub struct Stack {
    folder: TempDir,
    modules: Vec<String>,
}

impl Stack {
    /// Each module is a folder and its `main.tf`. The root's folder is empty.
    pub fn applied(modules: &[(&str, &str)]) -> Self {
        let folders = modules.iter().map(|(folder, _)| folder.to_string());
        let stack = Self { folder: TempDir::new().unwrap(), modules: folders.collect() };
        modules.iter().for_each(|(folder, text)| stack.write(folder, text));
        stack.init();
        stack.apply();
        stack
    }

    pub fn apply(&self) {
        self.succeed(&["apply", "-auto-approve"]);
    }

    pub fn read(&self, module: &str) -> String {
        fs::read_to_string(self.folder.path().join(module).join("main.tf")).unwrap()
    }

    pub fn write(&self, module: &str, text: &str) {
        fs::create_dir_all(self.folder.path().join(module)).unwrap();
        fs::write(self.folder.path().join(module).join("main.tf"), text).unwrap();
    }

    pub fn edit(&self, module: &str, old: &str, new: &str) {
        assert!(self.read(module).contains(old), "no {old:?} in {module:?}");
        self.write(module, &self.read(module).replace(old, new));
    }

    pub fn append(&self, module: &str, text: &str) {
        self.write(module, &format!("{}\n{text}\n", self.read(module)));
    }

    /// The plan's JSON, also of a plan that fails.
    pub fn plan(&self) -> String {
        let _ = fs::remove_file(self.folder.path().join("saved"));
        let planned = self.run(&["plan", "-out=saved"]);
        let shown = self.run(&["show", "-json", "saved"]);
        assert!(shown.status.success(), "{}", String::from_utf8_lossy(&planned.stderr));
        String::from_utf8(shown.stdout).unwrap()
    }

    /// The review from the plan alone, and with the sources.
    pub fn reviews(&self) -> [PlanReview; 2] {
        let plan = self.plan();
        let source = |module: &String| {
            file(&format!("stack/{module}/main.tf").replace("//", "/"), self.read(module))
        };
        [Vec::new(), self.modules.iter().map(source).collect()].map(|mut files: Vec<InputFile>| {
            files.push(file("plan.json", plan.clone()));
            review(files).plans.remove(0)
        })
    }

    /// The review of a plan in which `terraform_data.NAME…` has another type, and the members of its
    /// `input` as its attributes.
    pub fn review_as(&self, types: &[(&str, &str)]) -> PlanReview {
        let rename = |text: String, (name, new): &(&str, &str)| {
            text.replace(&format!("terraform_data.{name}"), &format!("{new}.{name}"))
        };
        let mut document: Value =
            serde_json::from_str(&types.iter().fold(self.plan(), rename)).unwrap();
        assert_eq!(document["errored"], false);
        let entries = document["resource_changes"].as_array_mut().unwrap().iter_mut();
        for entry in
            entries.filter(|it| !it["address"].as_str().unwrap().contains("terraform_data."))
        {
            for side in ["before", "after"] {
                let values = &mut entry["change"][side];
                let input = values.get_mut("input").map(Value::take).unwrap_or_default();
                input
                    .as_object()
                    .into_iter()
                    .flatten()
                    .for_each(|(name, it)| values[name] = it.clone());
            }
        }
        review_of(&[document]).plans.remove(0)
    }

    /// Runs a suggested command, with more options for it. Its output.
    pub fn follow(&self, command: &str, options: &str) -> String {
        let script = format!("terraform() {{ tofu \"$@\" {options}; }}\n{command}");
        let output = Command::new("sh")
            .args(["-ec", &script])
            .current_dir(self.folder.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn state_path(&self) -> String {
        self.folder.path().join("terraform.tfstate").display().to_string()
    }

    pub fn init(&self) {
        self.succeed(&["init"]);
    }

    /// The addresses that have an object after an apply which fails.
    pub fn left_by_failed_apply(&self) -> String {
        assert!(!self.run(&["apply", "-auto-approve"]).status.success());
        String::from_utf8(self.run(&["state", "list"]).stdout).unwrap()
    }

    fn succeed(&self, arguments: &[&str]) {
        let output = self.run(arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    fn run(&self, arguments: &[&str]) -> Output {
        let mut command = Command::new("tofu");
        command.args(arguments).env("TF_INPUT", "0").current_dir(self.folder.path());
        command.output().expect("tofu is on the PATH, as under ./dev test")
    }
}
