// The page runs its own script again in each worker, and sends it the compiled wasm.
if (typeof document === "undefined") {
  onmessage = ({ data: module }) => {
    wasm_bindgen.initSync({ module });
    wasm_bindgen.serve_page();
  };
  // Only an error reaches the page.
  onunhandledrejection = ({ reason }) => {
    throw reason;
  };
}
