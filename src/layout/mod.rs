//! Turns a review, and what is open in it, into boxes and edges.
