//! What `page/start.js` hands over.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, Worker};

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Host;

    /// Those that were pasted or dropped before the wasm had arrived.
    #[wasm_bindgen(method, getter, js_name = earlyOffers)]
    pub(super) fn early_offers(this: &Host) -> Array;

    /// A string, or an array of files and folders.
    #[wasm_bindgen(method, js_name = offerIn)]
    pub(super) fn offer_in(this: &Host, transfer: &DataTransfer) -> JsValue;

    #[wasm_bindgen(method, catch, js_name = startWorker)]
    pub(super) fn start_worker(this: &Host) -> Result<Worker, JsValue>;
}
