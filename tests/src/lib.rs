//! What the whole-product tests stand on. Only the model is scripted: the disk, the database, both programs and
//! the agent CLIs that `package.json` pins are real.

mod bed;
mod keychain;
pub mod model;
pub mod page;
mod processes;
mod snapshot;
mod terminal;
mod wait;
pub mod window;

pub use bed::{Bed, Outcome, built_program, pinned_cli};
pub use fettle_engine::model::Runner;
pub use keychain::Keychain;
pub use model::{Gate, Model, Script};
pub use processes::{Process, kill};
pub use snapshot::{Content, Snapshot, snapshot};
pub use terminal::Terminal;
pub use wait::{wait_for, wait_until};

/// Turns each `fn name(runner: Runner)` into the tests `name::claude` and `name::codex`. After `with api:`,
/// it adds `name::api`.
#[macro_export]
macro_rules! for_each_runner {
    (with api: $($name:ident),+ $(,)?) => {
        $($crate::for_each_runner!(@ $name #[test] fn api() { super::$name($crate::Runner::Api); });)+
    };
    ($($name:ident),+ $(,)?) => {
        $($crate::for_each_runner!(@ $name);)+
    };
    (@ $name:ident $($more:item)?) => {
        mod $name {
            $($more)?

            #[test]
            fn claude() {
                super::$name($crate::Runner::Claude);
            }

            #[test]
            fn codex() {
                super::$name($crate::Runner::Codex);
            }
        }
    };
}
