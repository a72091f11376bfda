//! Runs git's plumbing, which reads a repository and changes nothing in it.

use crate::command::error::CommandError;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

#[derive(Clone)]
pub struct Git {
    /// The top of the work tree.
    pub root: PathBuf,
}

impl Git {
    pub fn run(&self, arguments: &[&str]) -> Result<Vec<u8>, CommandError> {
        self.run_with(arguments, b"")
    }

    pub fn run_with(&self, arguments: &[&str], input: &[u8]) -> Result<Vec<u8>, CommandError> {
        self.attempt(arguments, input)?.map_err(|complaint| {
            CommandError::Unusable(format!(
                "`git {}` failed, so --base cannot be read. Give a base folder or a diff \
                 instead, or mend this:\n{complaint}",
                arguments[0]
            ))
        })
    }

    /// The first line that it prints, or nothing if it fails.
    pub fn ask(&self, arguments: &[&str]) -> Result<Option<String>, CommandError> {
        let answer = self.attempt(arguments, b"")?.ok();
        Ok(answer.and_then(|it| String::from_utf8_lossy(&it).lines().next().map(String::from)))
    }

    /// The inner error is what git printed.
    fn attempt(
        &self,
        arguments: &[&str],
        input: &[u8],
    ) -> Result<Result<Vec<u8>, String>, CommandError> {
        let mut command = Command::new("git");
        command.args(["--no-pager", "-c", "core.fsmonitor=false", "-c", "core.safecrlf=false"]);
        command.args(arguments).current_dir(&self.root);
        command.env("GIT_OPTIONAL_LOCKS", "0").env("GIT_TERMINAL_PROMPT", "0");
        // A hook sets these for its own repository, which need not be that of the sources.
        for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
            command.env_remove(variable);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let output = command.spawn().and_then(|mut child| {
            let mut stdin = child.stdin.take().expect("it is piped");
            // Git answers as it reads, so either pipe may fill.
            std::thread::scope(|scope| {
                scope.spawn(move || stdin.write_all(input));
                child.wait_with_output()
            })
        });
        match output {
            Ok(output) if output.status.success() => Ok(Ok(output.stdout)),
            Ok(output) => Ok(Err(String::from_utf8_lossy(&output.stderr).into())),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(CommandError::Unusable(
                "--base names no folder, and `git` is not on the PATH.\nInstall git, or give a \
                 base folder or a diff."
                    .into(),
            )),
            Err(error) => Err(CommandError::Unusable(format!("`git` did not start: {error}."))),
        }
    }
}
