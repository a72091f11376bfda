//! Lets the compiler check that a whole data structure holds no text but [`Shown`].

use super::{Sentence, Shown};

/// Data without raw text. A type gets it by `#[apply(showable!)]`, which demands it of each field.
///
/// ```
/// #[macro_rules_attribute::apply(whyplan::showable!)]
/// pub struct Note {
///     pub text: Option<whyplan::secret::Shown>,
/// }
/// ```
///
/// With any other kind of text, that does not compile:
///
/// ```compile_fail
/// #[macro_rules_attribute::apply(whyplan::showable!)]
/// pub struct Note {
///     pub text: Option<String>,
/// }
/// ```
pub trait Showable {}

impl Showable for Shown {}
impl Showable for Sentence {}
impl Showable for bool {}
impl Showable for u16 {}
impl Showable for usize {}
impl<T: Showable> Showable for Option<T> {}
impl<T: Showable> Showable for Vec<T> {}
impl<A: Showable, B: Showable> Showable for (A, B) {}

/// See [`Showable`]. It also derives serde's traits, by which a review leaves a worker.
#[macro_export]
macro_rules! showable {
    (@demand $name:ident: $($field:ty,)*) => {
        impl $crate::secret::Showable for $name where $($field: $crate::secret::Showable,)* {}
    };
    (@fields $(#[$_m:meta])* pub struct $name:ident(pub $field:ty);) => {
        $crate::showable!(@demand $name: $field,);
    };
    (@fields $(#[$_m:meta])* pub struct $name:ident {
        $($(#[$_f:meta])* pub $_field:ident: $field:ty,)*
    }) => {
        $crate::showable!(@demand $name: $($field,)*);
    };
    (@fields $(#[$_m:meta])* pub enum $name:ident {
        $($(#[$_v:meta])* $_variant:ident $(($only:ty))? $({ $($_field:ident: $field:ty),* $(,)? })?,)*
    }) => {
        $crate::showable!(@demand $name: $($($only,)? $($($field,)*)?)*);
    };
    (#$($item:tt)*) => {
        #[derive(::serde::Serialize, ::serde::Deserialize)]
        #$($item)*
        $crate::showable!(@fields #$($item)*);
    };
    (pub $($item:tt)*) => {
        #[derive(::serde::Serialize, ::serde::Deserialize)]
        pub $($item)*
        $crate::showable!(@fields pub $($item)*);
    };
}
