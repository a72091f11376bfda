//! The entry points of the page and of its workers, which `page/*.js` call.

#[cfg(target_arch = "wasm32")]
mod exports {
    use wasm_bindgen::prelude::wasm_bindgen;

    /// A large plan is millions of small allocations, which the default allocator is slow at.
    #[global_allocator]
    static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

    #[wasm_bindgen]
    pub fn show_page(host: whyplan::ui::Host) {
        whyplan::ui::start(host);
    }

    #[wasm_bindgen]
    pub fn serve_page() {
        whyplan::worker::serve();
    }
}

fn main() {}
