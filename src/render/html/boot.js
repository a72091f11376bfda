/* global __wbg_init -- this text is appended to wasm-bindgen's module, which defines it */
{
  const base64 = document.getElementById("WASM_ID").textContent;
  const binary = atob(base64);
  const gzipped = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) gzipped[at] = binary.charCodeAt(at);
  const wasm = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  __wbg_init({ module_or_path: new Response(wasm).arrayBuffer() });
}
