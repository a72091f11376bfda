//! The command's entry point.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    whyplan::command::main()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
