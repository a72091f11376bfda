//! Lists the files of what the browser hands over. A worker reads them.

use futures::future::join_all;
use js_sys::{Array, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use crate::prose::Draft;
use crate::ui::location::page_url;
use crate::worker::{ChosenFile, unreadable};
use crate::workspace::{InputError, is_worth_entering, is_worth_reading};

/// Takes files and the entries of folders, and gives each file in them with its handle.
pub async fn list(offered: Array) -> Result<Vec<(ChosenFile, File)>, InputError> {
    let mut files = Vec::new();
    for item in offered {
        match item.dyn_into::<File>() {
            Ok(file) => files.push((listed(&file), file)),
            Err(folder) => files.extend(beneath(folder.unchecked_into()).await?),
        }
    }
    files.retain(|(listed, _)| listed.is_named || is_worth_entering(&listed.path));
    Ok(files)
}

/// The picker of a folder gives each file with its path.
fn listed(file: &File) -> ChosenFile {
    let path = Reflect::get(file, &"webkitRelativePath".into()).ok();
    match path.and_then(|path| path.as_string()).filter(|path| !path.is_empty()) {
        Some(path) => ChosenFile { path, is_named: false },
        None => ChosenFile { path: file.name(), is_named: true },
    }
}

async fn beneath(folder: FileSystemEntry) -> Result<Vec<(ChosenFile, File)>, InputError> {
    let (mut pending, mut found) = (vec![folder], Vec::new());
    while let Some(entry) = pending.pop() {
        match entry.full_path().trim_start_matches('/') {
            path if !is_worth_entering(path) => {}
            path if entry.is_directory() => {
                pending.extend(entries(entry).await.map_err(|_| unlisted(path))?);
            }
            path => found.push((path.to_owned(), entry)),
        }
    }
    let handles = join_all(found.iter().map(|(_, entry)| handle(entry.unchecked_ref()))).await;
    let files = found.into_iter().zip(handles).filter_map(|((path, _), handle)| match handle {
        Ok(file) => Some(Ok((ChosenFile { path, is_named: false }, file.unchecked_into()))),
        Err(_) => is_worth_reading(&path).then(|| Err(unreadable(&path))),
    });
    files.collect()
}

fn handle(entry: &FileSystemFileEntry) -> JsFuture {
    JsFuture::from(Promise::new(&mut |resolve, reject| {
        entry.file_with_callback_and_callback(&resolve, &reject);
    }))
}

async fn entries(folder: FileSystemEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let mut entries = Vec::new();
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
            return Ok(entries);
        }
        entries.extend(batch.iter().map(JsCast::unchecked_into));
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
