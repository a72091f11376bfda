//! Builds or serves the page for `./dev`, with the steps that `cargo install` takes in `build/`.

#[path = "../build/packing.rs"]
mod packing;
#[path = "../build/page.rs"]
mod page;
#[path = "../build/wasm.rs"]
mod wasm;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tiny_http::{Header, Response, Server};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    let task = arguments.subcommand()?;
    let target: PathBuf = arguments.value_from_str("--target-dir")?;
    let address = arguments.opt_value_from_str("--address")?.unwrap_or("127.0.0.1".to_owned());
    let port = arguments.opt_value_from_str("--port")?.unwrap_or(8080);
    match (task.as_deref(), &arguments.finish()[..]) {
        (Some("build"), []) => build(&target),
        (Some("serve"), []) => serve(&target, &address, port),
        _ => Err("usage: bundler build|serve --target-dir DIR [--address HOST] [--port N]".into()),
    }
}

fn build(target: &Path) -> Result<()> {
    let built = wasm::compile("viewer", target)?;
    let (glue, viewer) = wasm::bind(&built)?;
    let packed = packing::small(&optimised(&viewer, &built)?, &wasm::unpacker(&built)?)?;
    let page = page::assemble(&glue, &packed)?;
    fs::create_dir_all("dist")?;
    fs::write("dist/index.html", &page)?;
    Ok(fs::write("dist/whyplan.html", &page)?)
}

fn optimised(wasm: &[u8], folder: &Path) -> Result<Vec<u8>> {
    let file = folder.join("optimised.wasm");
    fs::write(&file, wasm)?;
    let status = Command::new("wasm-opt")
        .args(["--enable-bulk-memory", "--enable-simd", "--enable-nontrapping-float-to-int"])
        // Without inlining, and with like functions side by side, the wasm compresses better.
        .args(["-Oz", "--skip-pass=inlining-optimizing", "--reorder-functions-by-name"])
        .args([file.as_os_str(), "-o".as_ref(), file.as_os_str()])
        .status()?;
    if status.success() { Ok(fs::read(file)?) } else { Err("wasm-opt failed".into()) }
}

/// Each load of the page rebuilds what has changed.
fn serve(target: &Path, address: &str, port: u16) -> Result<()> {
    let mut known = None;
    let mut current_page = || -> Result<String> {
        let built = wasm::compile("dev", target)?;
        let time = fs::metadata(built.join("viewer.wasm"))?.modified()?;
        if known.as_ref().is_none_or(|(then, _, _)| *then != time) {
            let (glue, viewer) = wasm::bind(&built)?;
            known = Some((time, glue, packing::quick(&viewer)?));
        }
        let (_, glue, packed) = known.as_ref().expect("it has just been set");
        Ok(page::assemble(glue, packed)?)
    };
    current_page()?;
    let server = Server::http((address, port)).map_err(|error| error.to_string())?;
    eprintln!("Serving http://{address}:{port}/. Reload the page to rebuild it.");
    let html: Header = "Content-Type: text/html".parse().expect("it is a header");
    for request in server.incoming_requests() {
        let is_page = matches!(request.url().split('?').next(), Some("/" | "/index.html"));
        let response = match is_page.then(&mut current_page) {
            Some(Ok(page)) => Response::from_string(page).with_header(html.clone()),
            Some(Err(error)) => Response::from_string(error.to_string()).with_status_code(500),
            None => Response::from_string("Not found").with_status_code(404),
        };
        // The browser may have given up meanwhile.
        let _ = request.respond(response);
    }
    Ok(())
}
