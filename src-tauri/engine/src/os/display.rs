use crate::model::{Error, ErrorCode, Result};

/// Checked beforehand, since GTK's own answer to a missing display is a panic.
pub fn need_display() -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(Error::new(ErrorCode::NotFound, "There is no display to open a window on.")
            .with_fix("Run this from a desktop session. The rest of the command line works without one."));
    }
    Ok(())
}
