//! Names the page that the command embeds as its viewer, in `WHYPLAN_PAGE`.
//!
//! `WHYPLAN_VIEWER` names a built site to take it from. Otherwise a release build makes the page, so
//! that `cargo install` needs nothing but the wasm target. Any other build leaves it empty, which
//! keeps `cargo check` and `cargo test` quick.

#[cfg(feature = "build-viewer")]
mod packing;
#[cfg(feature = "build-viewer")]
mod page;
#[cfg(feature = "build-viewer")]
mod wasm;

use std::error::Error;
use std::path::{self, Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build");
    if env::var("CARGO_CFG_TARGET_ARCH")? == "wasm32" {
        return Ok(());
    }
    println!("cargo::rerun-if-env-changed=WHYPLAN_VIEWER");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let page = match env::var_os("WHYPLAN_VIEWER") {
        // Only the binary includes it, so the library compiles while the site is being built.
        Some(site) => path::absolute(Path::new(&site).join("whyplan.html"))?,
        None => {
            let page = out.join("whyplan.html");
            fs::write(&page, "")?;
            #[cfg(feature = "build-viewer")]
            if env::var("PROFILE")? == "release" {
                make(&page, &out.join("viewer-build"))?;
            }
            page
        }
    };
    println!("cargo::rustc-env=WHYPLAN_PAGE={}", page.display());
    Ok(())
}

#[cfg(feature = "build-viewer")]
fn make(file: &Path, target: &Path) -> Result<(), Box<dyn Error>> {
    use std::process::Command;

    for source in ["src", "page", "style", "public", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={source}");
    }
    let arguments = ["--print", "target-libdir", "--target", wasm::TARGET];
    let printed = Command::new(env::var("RUSTC")?).args(arguments).output()?.stdout;
    if !Path::new(String::from_utf8(printed)?.trim()).is_dir() {
        println!("cargo::warning=Reports will lack the viewer: rustup target add {}", wasm::TARGET);
        return Ok(());
    }
    let built = wasm::compile("viewer", target)?;
    let (glue, viewer) = wasm::bind(&built)?;
    let packed = packing::small(&viewer, &wasm::unpacker(&built)?)?;
    Ok(fs::write(file, page::assemble(&glue, &packed)?)?)
}
