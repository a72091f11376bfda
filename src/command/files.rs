//! Reads the files, folders and standard input that the command is given.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::review::InputFile;

pub fn read(inputs: &[PathBuf]) -> io::Result<Vec<InputFile>> {
    let mut files = Vec::new();
    for input in inputs {
        if input == Path::new("-") {
            let mut bytes = Vec::new();
            io::stdin().read_to_end(&mut bytes)?;
            files.push(InputFile { path: "standard input".into(), bytes });
            continue;
        }
        for entry in walkdir::WalkDir::new(input).sort_by_file_name() {
            let entry = entry?;
            if !entry.path().is_dir() {
                let bytes = std::fs::read(entry.path())?;
                files.push(InputFile { path: entry.path().to_string_lossy().into(), bytes });
            }
        }
    }
    Ok(files)
}
