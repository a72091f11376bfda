//! The types of the configuration language.

use std::rc::Rc;

use super::expr::{Expr, Named};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    #[default]
    Any,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<[Type]>),
    Object(Rc<Named<Member>>),
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    pub of: Type,
    pub is_optional: bool,
    /// The second argument of `optional`.
    pub default: Option<Expr>,
}

/// A default is no part of the type.
impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.of == other.of && self.is_optional == other.is_optional
    }
}
