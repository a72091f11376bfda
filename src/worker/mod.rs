//! Keeps a workspace in a web worker, so that the page stays alive while a plan is analysed, and
//! survives one that is cancelled or exhausts memory. Only reviews come back from it.

mod connection;
mod examples;
mod files;
mod protocol;
mod remote;
mod service;
mod thread;

pub use connection::StartWorker;
pub use examples::{EXAMPLES, Example};
pub use files::unreadable;
pub use protocol::{Answer, ChosenFile, Contents, Held, Intent, Stage, Task};
pub use remote::Remote;
pub use thread::serve;
