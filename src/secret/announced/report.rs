//! How the searches of a text hand in what they find.

use std::ops::Range;

use crate::secret::context::Context;

/// Takes a value, and what the text before it says about it.
pub type Report<'a> = &'a mut dyn FnMut(Range<usize>, Context);

/// How far values have been read. A value may hold one with a more telling name, but reading each
/// of a long row again would take quadratic time.
#[derive(Default)]
pub struct ScannedEnds {
    about: usize,
    possible: usize,
    telling: usize,
    pub collections: usize,
}

impl ScannedEnds {
    pub fn is_new(&mut self, start: usize, context: Context) -> bool {
        context >= Context::About && start >= self.telling && start >= *self.end(context)
    }

    pub fn up_to(&mut self, end: usize, context: Context) {
        *self.end(context) = end;
    }

    fn end(&mut self, context: Context) -> &mut usize {
        match context {
            _ if context.is_telling() => &mut self.telling,
            Context::Possible => &mut self.possible,
            _ => &mut self.about,
        }
    }
}
