//! The page's entry point.

/// A large plan is millions of small allocations, which the default allocator is slow at.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    #[cfg(target_arch = "wasm32")]
    whyplan::ui::start();
}
