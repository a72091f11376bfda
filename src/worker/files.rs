//! Reads those of the browser's files that can be of use.

use futures::{StreamExt, stream};
use itertools::Itertools;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use super::protocol::ChosenFile;
use crate::input::sources::is_source_path;
use crate::prose::Draft;
use crate::workspace::{
    Given, InputError, InputFile, Total, check_size, companions, is_worth_keeping, is_worth_reading,
};

pub async fn read(listing: &[ChosenFile], blobs: &Array) -> Result<Given, InputError> {
    let (mut files, mut found, mut others) = (Vec::new(), Vec::new(), Vec::new());
    check_sizes(listing, blobs)?;
    let mut kept = Total::default();
    for (ChosenFile { path, is_named }, blob) in listing.iter().zip(blobs.iter()) {
        let blob: Blob = blob.unchecked_into();
        if *is_named || is_worth_reading(path) {
            check_size(path, blob.size() as u64)?;
            let file = contents(&blob, path).await?;
            if *is_named || is_worth_keeping(&file) {
                kept.add(path, file.bytes.len() as u64)?;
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
    let (companions, left_out) = read_companions(&files, others).await;
    Ok(Given { files, companions, folders, left_out })
}

/// Refuses files that are too large together, before any of them is read.
fn check_sizes(listing: &[ChosenFile], blobs: &Array) -> Result<(), InputError> {
    let mut sizes = listing
        .iter()
        .zip(blobs.iter())
        .filter(|(it, _)| it.is_named || is_worth_reading(&it.path) && is_source_path(&it.path));
    let mut total = Total::default();
    sizes
        .try_for_each(|(it, blob)| total.add(&it.path, blob.unchecked_into::<Blob>().size() as u64))
}

/// With the paths of those for which there is no room. One that cannot be read is taken for absent.
async fn read_companions(
    files: &[InputFile],
    others: Vec<(String, Blob)>,
) -> (Vec<InputFile>, Vec<String>) {
    let (mut read, mut left_out, mut room) = (Vec::new(), Vec::new(), companions::Room::default());
    for (path, blob) in companions::wanted(files, others) {
        match room.take(blob.size() as u64) {
            true => read.extend(contents(&blob, &path).await),
            false => left_out.push(path),
        }
    }
    (read, left_out)
}

/// In slices, so that the browser reads the next while one is copied, and never holds the whole.
async fn contents(blob: &Blob, path: &str) -> Result<InputFile, InputError> {
    const SLICE_BYTES: usize = 8 << 20;
    const SLICES_AHEAD: usize = 3;
    let size = blob.size() as usize;
    let slice = async |start: usize| {
        let slice = blob.slice_with_f64_and_f64(start as f64, (start + SLICE_BYTES) as f64)?;
        JsFuture::from(slice.array_buffer()).await
    };
    let mut slices =
        stream::iter((0..size).step_by(SLICE_BYTES)).map(&slice).buffered(SLICES_AHEAD);
    let (mut bytes, mut filled) = (vec![0; size], 0);
    while let Some(slice) = slices.next().await {
        let slice = Uint8Array::new(&slice.map_err(|_| unreadable(path))?);
        let end = filled + slice.length() as usize;
        slice.copy_to(&mut bytes[filled..end]);
        filled = end;
    }
    // The file has changed since it was chosen.
    if filled < size {
        return Err(unreadable(path));
    }
    Ok(InputFile { path: path.into(), bytes })
}

pub fn unreadable(path: &str) -> InputError {
    InputError {
        problem: Draft::new("The browser could not read ").code(path).words("."),
        remedy: Draft::new("Check that it is still there, or choose it with the Open button."),
    }
}
