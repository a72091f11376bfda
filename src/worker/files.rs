//! Reads those of the browser's files that can be of use.

use itertools::Itertools;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::protocol::Listed;
use crate::prose::Draft;
use crate::workspace::{
    Given, InputError, InputFile, check_size, companions, is_worth_keeping, is_worth_reading,
};

pub async fn read(listing: &[Listed], blobs: &Array) -> Result<Given, InputError> {
    let (mut files, mut found, mut others) = (Vec::new(), Vec::new(), Vec::new());
    let mut kept_bytes = 0;
    for (Listed { path, is_named }, blob) in listing.iter().zip(blobs.iter()) {
        let blob: Blob = blob.unchecked_into();
        if *is_named || is_worth_reading(path) {
            check_size(path, blob.size() as u64 + if *is_named { kept_bytes } else { 0 })?;
            let file = contents(&blob, path).await?;
            if *is_named || is_worth_keeping(&file) {
                kept_bytes += file.bytes.len() as u64;
                check_size(path, kept_bytes)?;
                if *is_named { &mut files } else { &mut found }.push(file);
            }
        }
        if !is_named {
            others.push((path.clone(), blob));
        }
    }
    found.sort_by(|a, b| a.path.cmp(&b.path));
    let folders = found.iter().map(|file| file.path.split('/').next().unwrap_or_default());
    let folders = folders.dedup().map(String::from).collect();
    files.append(&mut found);
    let companions = read_companions(&files, others).await;
    Ok(Given { files, companions, folders })
}

/// One that cannot be read is left out, as if it were not there.
async fn read_companions(files: &[InputFile], others: Vec<(String, Blob)>) -> Vec<InputFile> {
    let (mut read, mut room) = (Vec::new(), companions::Room::default());
    if others.is_empty() {
        return read;
    }
    for (path, blob) in companions::wanted(files, others) {
        if room.take(blob.size() as u64) {
            read.extend(contents(&blob, &path).await);
        }
    }
    read
}

async fn contents(blob: &Blob, path: &str) -> Result<InputFile, InputError> {
    let buffer = JsFuture::from(blob.array_buffer()).await.map_err(|_| unreadable(path))?;
    Ok(InputFile { path: path.into(), bytes: Uint8Array::new(&buffer).to_vec() })
}

pub fn unreadable(path: &str) -> InputError {
    InputError {
        problem: Draft::new("The browser could not read ").code(path).words("."),
        remedy: Draft::new("Check that it is still there, or choose it with the Open button."),
    }
}
