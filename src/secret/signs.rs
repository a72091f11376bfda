//! A quick look at a text that tells which searches can find anything in it. For most, none can.

use super::encodings::{MIN_BLOB, is_base64};

const ASSIGNMENT: u8 = 1;
const SPACE: u8 = 2;
const AT: u8 = 4;
const ESCAPE: u8 = 8;
const BASE64: u8 = 16;
const LINE_BREAK: u8 = 32;
const BRACKET: u8 = 64;

const CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < classes.len() {
        classes[byte] = match byte as u8 {
            b'=' | b':' => ASSIGNMENT,
            b' ' | b'\t' => SPACE,
            b'\n' => LINE_BREAK,
            b'<' | b'(' | b'[' => BRACKET,
            b'@' => AT,
            b'\\' | b'%' | b'&' => ESCAPE,
            other if is_base64(&other) => BASE64,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[derive(Clone, Copy)]
pub struct Signs {
    classes: u8,
    pub may_have_blob: bool,
}

impl Signs {
    pub fn of(text: &[u8]) -> Self {
        if text.len() < MIN_BLOB {
            let classes = text.iter().fold(0, |all, &byte| all | CLASSES[usize::from(byte)]);
            return Self { classes, may_have_blob: false };
        }
        let (mut classes, mut run, mut longest) = (0, 0, 0);
        for &byte in text {
            let class = CLASSES[usize::from(byte)];
            classes |= class;
            run = if class == BASE64 { run + 1 } else { 0 };
            longest = longest.max(run);
        }
        Self { classes, may_have_blob: longest >= MIN_BLOB }
    }

    pub fn has_assignment(self) -> bool {
        self.classes & ASSIGNMENT != 0
    }

    /// It may be a command, a call or a list.
    pub fn has_words(self) -> bool {
        self.classes & (SPACE | BRACKET) != 0
    }

    pub fn has_line_break(self) -> bool {
        self.classes & LINE_BREAK != 0
    }

    pub fn has_at(self) -> bool {
        self.classes & AT != 0
    }

    pub fn has_escape(self) -> bool {
        self.classes & ESCAPE != 0
    }

    /// Only a token, or a copy in clear, can be in such a text.
    pub fn is_plain(self) -> bool {
        self.classes & !BASE64 == 0 && !self.may_have_blob
    }
}
