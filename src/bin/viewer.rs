fn main() {
    #[cfg(target_arch = "wasm32")]
    whyplan::ui::start();
}
