/** Defined by wasm-bindgen's script, which the bundler puts in front of ours. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  /** `host` is the `Host` of src/ui/host.rs. */
  show_page(host: object): void;
  serve_page(): void;
};
