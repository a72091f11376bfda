//! Recognises bytes by their content, and reads them into plans. It sees no files and no DOM.

pub mod json;
pub mod sources;

use crate::plan::Plan;
use crate::prose::Sentence;
use sources::SourceFile;

pub struct InputFile {
    /// A path with `/` separators, or a name such as "pasted text".
    pub path: String,
    pub bytes: Vec<u8>,
}

/// What is wrong with the input, and what to do about it.
#[derive(Debug, thiserror::Error)]
#[error("{problem} {remedy}")]
pub struct InputError {
    pub problem: Sentence,
    pub remedy: Sentence,
}

#[derive(Default)]
pub struct Inputs {
    pub plans: Vec<Plan>,
    pub sources: Vec<SourceFile>,
    pub notices: Vec<Sentence>,
}

impl Inputs {
    /// Joins newly read input to this. Sources without a plan are kept, but are an error.
    pub fn absorb(&mut self, other: Inputs) -> Result<(), InputError> {
        self.plans.extend(other.plans);
        self.sources.extend(other.sources);
        self.notices.extend(other.notices);
        sources::attach(&mut self.plans, &self.sources);
        Ok(())
    }
}

pub fn read(files: Vec<InputFile>) -> Result<Inputs, InputError> {
    let mut inputs = Inputs::default();
    for InputFile { path, bytes } in files {
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        if sources::is_source_path(&path) {
            inputs.sources.push(SourceFile { path, text: text.into() });
            continue;
        }
        let mut reader = serde_json::Deserializer::from_str(&text);
        let document = json::Document::read(&mut reader).map_err(|error| InputError {
            problem: Sentence::new(error.to_string()),
            remedy: Sentence::default(),
        })?;
        inputs.plans.push(Plan { name: path, ..document.into_plan() });
    }
    Ok(inputs)
}
