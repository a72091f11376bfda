// Starts the viewer. It stands before the wasm in the file, and takes what is given meanwhile.

/** @typedef {string | (File | FileSystemEntry)[]} Offer */

/**
 * Must be called during the event: a transfer is empty afterwards.
 * @param {DataTransfer} transfer
 * @returns {Offer}
 */
function offerIn(transfer) {
  const items = [...transfer.items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
  return items.length > 0 ? items : transfer.getData("text/plain");
}

/** @param {string} words */
function tell(words) {
  document.getElementById("whyplan-status")?.replaceChildren(words);
}

/**
 * @param {AbortSignal} signal Ends it.
 * @returns {Offer[]} Grows with each paste and drop.
 */
function collectOffers(signal) {
  /** @type {Offer[]} */
  const offers = [];
  /** @type {(event: Event, transfer: DataTransfer | null) => void} */
  const take = (event, transfer) => {
    event.preventDefault();
    if (transfer) offers.push(offerIn(transfer));
    tell("Received. It opens as soon as whyplan has loaded.");
  };
  addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
  addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  return offers;
}

/** build/packing.rs says how the two elements hold it. */
async function viewerWasm() {
  /** @param {string} id */
  const text = (id) => document.getElementById(id)?.textContent ?? "";
  const binary = atob(text("whyplan-wasm"));
  const gzipped = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  const stream = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  const first = await new Response(stream).arrayBuffer();
  const packed = new TextEncoder().encode(text("whyplan-packed"));
  if (packed.length === 0) return first;
  const { instance } = await WebAssembly.instantiate(first);
  const memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
  const { reserve, unpack, start } = /** @type {Record<string, Function>} */ (instance.exports);
  reserve(packed.length);
  new Uint8Array(memory.buffer).set(packed, start());
  const length = unpack();
  return new Uint8Array(memory.buffer, start(), length);
}

/** @param {string} script The text of this script. */
async function startViewer(script) {
  const waiting = new AbortController();
  const earlyOffers = collectOffers(waiting.signal);
  tell("Loading. You can give the plan already.");
  await new Promise((parsed) => addEventListener("DOMContentLoaded", parsed));
  const module = await WebAssembly.compile(await viewerWasm());
  await wasm_bindgen({ module_or_path: module });
  const workerUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const startWorker = () => {
    const worker = new Worker(workerUrl);
    worker.postMessage(module);
    return worker;
  };
  waiting.abort();
  wasm_bindgen.show_page({ earlyOffers, offerIn, startWorker });
}

if (typeof document !== "undefined") {
  startViewer(document.currentScript?.textContent ?? "").catch((error) =>
    tell(`It could not start: ${error}`),
  );
}
