//! The project's own tools, run only at a person's word.

mod announcement;
pub mod build;
mod edits;
mod manager;
mod offers;
pub mod runnable;
mod task;
mod typecheck;
mod workspace;

pub use announcement::Announcement;
pub use edits::Edits;
pub use manager::Manager;
pub use offers::{has_hot_reload, offers};
pub use task::Task;
pub use typecheck::{TypeCheck, TypeError};
pub use workspace::{missing_packages, workspace_of};
