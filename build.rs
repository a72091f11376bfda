//! Provides the viewer that the command embeds in reports, as three files in `OUT_DIR`.
//!
//! `WHYPLAN_VIEWER` names a built site to take them from. Otherwise a release build compiles the
//! viewer, so that `cargo install` needs nothing but the wasm target. Any other build leaves the
//! files empty, which keeps `cargo check` and `cargo test` quick.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const GLUE: &str = "viewer.js";
const WASM: &str = "viewer_bg.wasm";
const STYLE: &str = "viewer.css";

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        return Ok(());
    }
    println!("cargo::rerun-if-env-changed=WHYPLAN_VIEWER");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for name in [GLUE, WASM, STYLE] {
        fs::write(out.join(name), "")?;
    }
    match env::var_os("WHYPLAN_VIEWER") {
        Some(site) => copy_viewer(Path::new(&site), &out),
        #[cfg(feature = "build-viewer")]
        None if env::var("PROFILE")? == "release" => compile::viewer(&out),
        None => Ok(()),
    }
}

fn copy_viewer(site: &Path, out: &Path) -> Result<()> {
    for name in [GLUE, WASM] {
        fs::write(out.join(name), watched(&site.join(name))?)?;
    }
    join_styles(site, out)
}

fn join_styles(folder: &Path, out: &Path) -> Result<()> {
    let mut sheets = Vec::new();
    for entry in fs::read_dir(folder)? {
        sheets.push(entry?.path());
    }
    sheets.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    sheets.sort();
    let texts = sheets.iter().map(|sheet| watched(sheet)).collect::<Result<Vec<_>>>()?;
    Ok(fs::write(out.join(STYLE), texts.concat())?)
}

fn watched(file: &Path) -> Result<Vec<u8>> {
    println!("cargo::rerun-if-changed={}", file.display());
    Ok(fs::read(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?)
}

#[cfg(feature = "build-viewer")]
mod compile {
    use std::process::Command;

    use super::{Path, Result, env, join_styles};

    const TARGET: &str = "wasm32-unknown-unknown";

    pub fn viewer(out: &Path) -> Result<()> {
        for source in ["src", "style", "public", "Cargo.lock"] {
            println!("cargo::rerun-if-changed={source}");
        }
        if !has_target()? {
            println!("cargo::warning=Reports will lack the viewer: rustup target add {TARGET}");
            return Ok(());
        }
        let build = out.join("viewer-build");
        let status = Command::new(env::var("CARGO")?)
            .args(["build", "--locked", "--bin=viewer", "--profile=viewer", "--target", TARGET])
            .args(["--no-default-features", "--features=viewer"])
            // The outer build holds the lock on its own directories.
            .env("CARGO_TARGET_DIR", &build)
            .env("CARGO_BUILD_BUILD_DIR", &build)
            // These are meant for the host.
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .env_remove("RUSTFLAGS")
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        if !status.success() {
            return Err("the viewer did not compile".into());
        }
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(build.join(TARGET).join("viewer/viewer.wasm"))
            .web(true)?
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(out)?;
        join_styles(Path::new("style"), out)
    }

    fn has_target() -> Result<bool> {
        let arguments = ["--print", "target-libdir", "--target", TARGET];
        let printed = Command::new(env::var("RUSTC")?).args(arguments).output()?.stdout;
        Ok(Path::new(String::from_utf8(printed)?.trim()).is_dir())
    }
}
