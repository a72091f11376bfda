//! Reads the files and folders that the browser hands over.

use js_sys::{Array, Promise, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
    HtmlInputElement,
};

use crate::order::Arrange;
use crate::prose::Draft;
use crate::workspace::{
    InputError, InputFile, check_size, is_worth_entering, is_worth_keeping, is_worth_reading,
};

pub enum Offered {
    /// The user chose this very file, so it is read whatever it is.
    Named(File),
    /// It lies in a chosen folder, at this path.
    Found(File, String),
    Entry(FileSystemEntry),
}

/// Must be called during the event: a transfer is empty afterwards.
pub fn in_transfer(transfer: &DataTransfer) -> Vec<Offered> {
    let items = transfer.items();
    let offer = |item: web_sys::DataTransferItem| match item.webkit_get_as_entry() {
        Ok(Some(entry)) if entry.is_directory() => Some(Offered::Entry(entry)),
        _ => item.get_as_file().ok()?.map(Offered::Named),
    };
    (0..items.length()).filter_map(|at| items.get(at)).filter_map(offer).collect()
}

pub fn in_input(input: &HtmlInputElement) -> Vec<Offered> {
    let Some(files) = input.files() else { return Vec::new() };
    let offer = |file: File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into()).ok();
        match path.and_then(|path| path.as_string()).filter(|path| !path.is_empty()) {
            Some(path) => Offered::Found(file, path),
            None => Offered::Named(file),
        }
    };
    (0..files.length()).filter_map(|at| files.get(at)).map(offer).collect()
}

pub async fn read(mut pending: Vec<Offered>) -> Result<Vec<InputFile>, InputError> {
    let (mut named, mut found) = (Vec::new(), Vec::new());
    while let Some(offered) = pending.pop() {
        match offered {
            Offered::Named(file) => named.push(contents(&file, file.name()).await?),
            Offered::Found(file, path) if is_worth_reading(&path) => {
                found.extend(Some(contents(&file, path).await?).filter(is_worth_keeping));
            }
            Offered::Found(..) => {}
            Offered::Entry(entry) => {
                let path = entry.full_path().trim_start_matches('/').to_owned();
                pending.extend(expand(entry, &path).await.map_err(|_| unreadable(&path))?);
            }
        }
    }
    named.reverse();
    found.order_by(|a, b| a.path.cmp(&b.path));
    named.append(&mut found);
    Ok(named)
}

async fn contents(file: &File, path: String) -> Result<InputFile, InputError> {
    check_size(&path, file.size() as u64)?;
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| unreadable(&path))?;
    Ok(InputFile { path, bytes: Uint8Array::new(&buffer).to_vec() })
}

async fn expand(entry: FileSystemEntry, path: &str) -> Result<Vec<Offered>, JsValue> {
    let mut offered = Vec::new();
    if entry.is_file() && is_worth_reading(path) {
        let entry: FileSystemFileEntry = entry.unchecked_into();
        let file = Promise::new(&mut |resolve, reject| {
            entry.file_with_callback_and_callback(&resolve, &reject);
        });
        offered.push(Offered::Found(JsFuture::from(file).await?.unchecked_into(), path.into()));
    } else if entry.is_directory() && is_worth_entering(path) {
        let reader = entry.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
        // A reader gives its entries in batches, and an empty one at the end.
        loop {
            let batch = Promise::new(&mut |resolve, reject| {
                if let Err(error) =
                    reader.read_entries_with_callback_and_callback(&resolve, &reject)
                {
                    let _ = reject.call1(&JsValue::NULL, &error);
                }
            });
            let batch: Array = JsFuture::from(batch).await?.unchecked_into();
            if batch.length() == 0 {
                break;
            }
            offered.extend(batch.iter().map(|entry| Offered::Entry(entry.unchecked_into())));
        }
    }
    Ok(offered)
}

fn unreadable(path: &str) -> InputError {
    InputError {
        problem: Draft::new("The browser could not read ").code(path).words("."),
        remedy: Draft::new("Check that it is still there, or choose it with the Open button."),
    }
}
