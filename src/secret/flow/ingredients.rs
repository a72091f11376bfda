//! The literals and values from which the secrets of a plan are made.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::demand::Grip;
use crate::plan::Value;
use crate::plan::config::Source;
use crate::secret::context::Context;
use crate::secret::excerpt::Veil;

#[derive(Default)]
pub struct Ingredients<'p> {
    /// Literals, and values of root variables.
    pub reached: Vec<(&'p Value, Context, Grip)>,
    /// Old values of attributes that read a secret and have no new value to compare with.
    pub former: Vec<&'p Value>,
    /// The pieces of source with such a literal.
    pub veils: FxHashMap<Source, Veil>,
    /// Beside a base: every argument, and every file that is read as text.
    pub followed: Vec<Rc<Source>>,
    pub followed_files: Vec<Rc<str>>,
}
