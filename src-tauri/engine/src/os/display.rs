use std::path::PathBuf;

use crate::model::{Error, ErrorCode, IoContext, Result};

/// Checked beforehand, since GTK's own answer to a missing display is a panic.
pub fn need_display() -> Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return Err(Error::new(ErrorCode::NotFound, "There is no display to open a window on.")
            .with_fix("Run this from a desktop session. The rest of the command line works without one."));
    }
    Ok(())
}

/// With links resolved, so that its folder is the one that Fettle is installed in.
pub fn this_program() -> Result<PathBuf> {
    std::env::current_exe().and_then(std::fs::canonicalize).or_cannot("find", "the fettle program")
}

/// `fettle-app`, which is installed beside `fettle`.
pub fn app_program() -> Result<PathBuf> {
    let app = this_program()?.with_file_name(format!("fettle-app{}", std::env::consts::EXE_SUFFIX));
    if !app.is_file() {
        return Err(Error::new(ErrorCode::NotFound, format!("Fettle's window is not at {}.", app.display()))
            .with_fix("Install Fettle again, and keep `fettle` and `fettle-app` in one folder."));
    }
    Ok(app)
}
