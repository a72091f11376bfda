//! A real git repository in a temporary folder.

use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Repository(tempfile::TempDir);

impl Repository {
    /// With these files on `main`, and the branch `change` checked out.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let repository = Self(tempfile::tempdir().unwrap());
        repository.git("init -q -b main");
        repository.write(files).commit("Start");
        repository.git("switch -q -c change");
        repository
    }

    pub fn path(&self, within: &str) -> PathBuf {
        self.0.path().join(within)
    }

    /// Empty content deletes the file.
    pub fn write(&self, files: &[(&str, &str)]) -> &Self {
        write(self.0.path(), files);
        self
    }

    pub fn commit(&self, message: &str) {
        self.git("add -A");
        self.run(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.run(&arguments.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn run(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(arguments);
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap());
        let output = git.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(&self.0).output().unwrap();
        // `diff --no-index` says with 1 that there are differences.
        let is_fine = output.status.success() || arguments.contains(&"--no-index");
        assert!(is_fine, "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

pub fn write(folder: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = folder.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        if text.is_empty() { std::fs::remove_file(path) } else { std::fs::write(path, text) }
            .unwrap();
    }
}
