//! The files as they are given, and their text.

use std::borrow::Cow;

#[derive(Clone)]
pub struct InputFile {
    /// A path with `/` separators, or a name such as "pasted text".
    pub path: String,
    pub bytes: Vec<u8>,
}

/// All that the user gave at one time.
#[derive(Default)]
pub struct Given {
    /// What was named, and the plans and sources that were found in folders.
    pub files: Vec<InputFile>,
    /// The other files of those folders that the sources may read. They never count as plans.
    pub companions: Vec<InputFile>,
    /// The paths of those folders.
    pub folders: Vec<String>,
    /// The paths of the companions for which there was no room.
    pub left_out: Vec<String>,
}

impl From<Vec<InputFile>> for Given {
    fn from(files: Vec<InputFile>) -> Self {
        Self { files, ..Self::default() }
    }
}

/// Borrows the bytes, unless they are UTF-16 or broken.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
