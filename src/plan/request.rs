//! How a plan was asked for, which only the saved plan says.

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The addresses of `-target`.
    pub targets: Vec<String>,
}
