//! The project's own tools, run in the project itself and only at a person's word.

mod manager;
mod task;

pub use manager::Manager;
pub use task::Task;
