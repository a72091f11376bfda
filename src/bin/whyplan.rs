//! The command's entry point.

/// With the system's allocator, a third of the time for a large plan goes to page faults.
#[cfg(not(target_arch = "wasm32"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    whyplan::command::main(include_str!(env!("WHYPLAN_PAGE")))
}

#[cfg(target_arch = "wasm32")]
fn main() {}
