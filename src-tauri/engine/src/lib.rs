//! Everything Fettle does, apart from drawing a window or printing to a terminal.
//!
//! The modules are floors, and imports point down; `docs/architecture.md` has the map. Both programs enter
//! through [`api`] and speak in the types of [`model`].

pub mod model;

mod harness;
mod kinds;
mod knobs;
mod os;
mod page;
mod settings;
mod store;
mod transcript;

pub use os::Home;
pub use settings::{RunnerSettings, Settings};
