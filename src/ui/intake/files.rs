//! Reads the files and folders that the browser hands over.

use itertools::Itertools;
use js_sys::{Array, Promise, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    DataTransfer, File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry,
    HtmlInputElement,
};

use crate::prose::Draft;
use crate::ui::location::page_url;
use crate::workspace::{
    Given, InputError, InputFile, check_size, companions, is_worth_entering, is_worth_keeping,
    is_worth_reading,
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

pub async fn read(mut pending: Vec<Offered>) -> Result<Given, InputError> {
    let (mut files, mut found, mut others) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(offered) = pending.pop() {
        let path = match &offered {
            Offered::Named(file) => {
                files.push(contents(file, file.name()).await?);
                continue;
            }
            Offered::Found(_, path) => path.clone(),
            Offered::Entry(entry) => entry.full_path().trim_start_matches('/').to_owned(),
        };
        match offered {
            _ if !is_worth_entering(&path) => {}
            Offered::Entry(entry) if entry.is_directory() => {
                pending.extend(entries(entry).await.map_err(|_| unlisted(&path))?);
            }
            _ => {
                if is_worth_reading(&path) {
                    let file = handle(&offered).await.map_err(|_| unreadable(&path))?;
                    found.extend(
                        Some(contents(&file, path.clone()).await?).filter(is_worth_keeping),
                    );
                }
                others.push((path, offered));
            }
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    let folders = found.iter().map(|file| file.path.split('/').next().unwrap_or_default());
    let folders = folders.dedup().map(String::from).collect();
    files.reverse();
    files.append(&mut found);
    let companions = read_companions(&files, others).await;
    Ok(Given { files, companions, folders })
}

/// One that cannot be read is left out, as if it were not there.
async fn read_companions(files: &[InputFile], others: Vec<(String, Offered)>) -> Vec<InputFile> {
    let (mut read, mut room) = (Vec::new(), companions::Room::default());
    for (path, offered) in companions::wanted(files, others) {
        if let Ok(file) = handle(&offered).await
            && room.take(file.size() as u64)
        {
            read.extend(contents(&file, path).await);
        }
    }
    read
}

async fn contents(file: &File, path: String) -> Result<InputFile, InputError> {
    check_size(&path, file.size() as u64)?;
    let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| unreadable(&path))?;
    Ok(InputFile { path, bytes: Uint8Array::new(&buffer).to_vec() })
}

async fn handle(offered: &Offered) -> Result<File, JsValue> {
    let entry: &FileSystemFileEntry = match offered {
        Offered::Named(file) | Offered::Found(file, _) => return Ok(file.clone()),
        Offered::Entry(entry) => entry.unchecked_ref(),
    };
    let file = Promise::new(&mut |resolve, reject| {
        entry.file_with_callback_and_callback(&resolve, &reject);
    });
    Ok(JsFuture::from(file).await?.unchecked_into())
}

async fn entries(folder: FileSystemEntry) -> Result<Vec<Offered>, JsValue> {
    let mut offered = Vec::new();
    let reader = folder.unchecked_into::<FileSystemDirectoryEntry>().create_reader();
    // A reader gives its entries in batches, and an empty one at the end.
    loop {
        let batch = Promise::new(&mut |resolve, reject| {
            if let Err(error) = reader.read_entries_with_callback_and_callback(&resolve, &reject) {
                let _ = reject.call1(&JsValue::NULL, &error);
            }
        });
        let batch: Array = JsFuture::from(batch).await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(offered);
        }
        offered.extend(batch.iter().map(|entry| Offered::Entry(entry.unchecked_into())));
    }
}

/// Chromium lists no dropped folder for a page that is itself opened from a file.
fn unlisted(path: &str) -> InputError {
    if !page_url().starts_with("file:") {
        return unreadable(path);
    }
    InputError {
        problem: Draft::new("This browser does not let a page that is opened from a file read a dropped folder, such as ")
            .code(path)
            .words("."),
        remedy: Draft::new("Use the button “Choose a folder” instead, or drop the saved plan, which holds the sources."),
    }
}

fn unreadable(path: &str) -> InputError {
    InputError {
        problem: Draft::new("The browser could not read ").code(path).words("."),
        remedy: Draft::new("Check that it is still there, or choose it with the Open button."),
    }
}
