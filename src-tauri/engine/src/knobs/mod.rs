//! What knobs a page has, and the text that saves a value. Nothing here touches the disk.

mod declared;
mod slots;

pub use slots::{Slot, slots, splice};
