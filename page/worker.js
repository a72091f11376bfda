// The page runs its own script again in each worker, and sends it the compiled wasm.
if (typeof document === "undefined") {
  /** @param {MessageEvent} event */
  const start = ({ data: module }) => {
    wasm_bindgen.initSync({ module });
    wasm_bindgen.serve_page();
  };
  addEventListener("message", start, { once: true });
  // Only an error reaches the page.
  addEventListener("unhandledrejection", ({ reason }) => reportError(reason));
}
