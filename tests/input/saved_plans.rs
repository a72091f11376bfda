//! A saved plan reads as its JSON does.
