//! A scratch configuration for real OpenTofu. It needs no provider but the built-in one.

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;
use whyplan::review::PlanReview;
use whyplan::workspace::InputFile;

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
        stack.succeed(&["init"]);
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
