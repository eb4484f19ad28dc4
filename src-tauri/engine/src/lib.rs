//! Everything Fettle does, apart from drawing a window or printing to a terminal.
//!
//! The modules are floors, and imports point down; `docs/architecture.md` has the map. Both programs enter
//! through [`api`] and speak in the types of [`model`].

mod almanac;
pub mod api;
pub mod model;

mod check;
mod harness;
mod history;
mod instant;
mod kinds;
mod knobs;
mod landing;
mod lines;
mod os;
mod page;
mod preview;
mod project;
mod routes;
mod runs;
mod settings;
mod shadow;
mod stage;
mod store;
mod tools;
mod transcript;
mod tuning;
mod worker;

pub use os::Home;
pub use settings::{ApiSettings, RunnerSettings, Settings};
