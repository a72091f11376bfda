//! Compiles the two programs of the page.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Gives the folder that has them.
pub fn compile(profile: &str, target: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--bin=viewer", "--bin=unpacker", "--target", TARGET])
        .args(["--profile", profile, "--no-default-features", "--features=viewer"])
        // An outer build holds the lock on its own directories.
        .env("CARGO_TARGET_DIR", target)
        .env("CARGO_BUILD_BUILD_DIR", target)
        // These are meant for the host.
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the viewer did not compile".into());
    }
    Ok(target.join(TARGET).join(if profile == "dev" { "debug" } else { profile }))
}

/// The viewer's glue and its wasm. The glue is a classic script, as a page that is opened from a
/// file can start no other kind of worker.
pub fn bind(built: &Path) -> Result<(String, Vec<u8>), Box<dyn Error>> {
    let mut bound = wasm_bindgen_cli_support::Bindgen::new()
        .input_path(built.join("viewer.wasm"))
        .no_modules(true)?
        .remove_producers_section(true)
        .generate_output()?;
    Ok((bound.js().to_owned(), bound.wasm_mut().emit_wasm()))
}

pub fn unpacker(built: &Path) -> io::Result<Vec<u8>> {
    fs::read(built.join("unpacker.wasm"))
}
