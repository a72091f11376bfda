//! The `whyplan` command.

mod files;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::render;
use crate::review::{Options, Workspace};

#[derive(Parser)]
struct Arguments {
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    #[arg(long, value_parser = ["json"])]
    format: Option<String>,
}

pub fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), Box<dyn std::error::Error>> {
    let mut workspace = Workspace::default();
    workspace.open(files::read(&arguments.inputs)?)?;
    let review = workspace.review(Options::default()).ok_or("The input holds no plan.")?;
    print!("{}", render::json::document(&review));
    Ok(())
}
