//! Turns the types of one stored version, `old`, into those of the next, `new`.

pub fn each<Old, New: From<Old>>(list: Vec<Old>) -> Vec<New> {
    list.into_iter().map(New::from).collect()
}

/// Moves the fields that are named in brackets, and sets the others first.
macro_rules! upgrade {
    ($name:ident, |$old:ident| [$($kept:ident),*] $(, $field:ident: $value:expr)*) => {
        impl From<old::$name> for new::$name {
            fn from($old: old::$name) -> Self {
                Self { $($field: $value,)* $($kept: $old.$kept),* }
            }
        }
    };
}

pub(super) use upgrade;
