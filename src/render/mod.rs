//! The outputs of a review.
