//! `fettle-app`: the window. It holds no logic of its own; every command goes straight to the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
#[cfg_attr(not(target_os = "linux"), path = "desktop_other.rs")]
mod desktop;
mod dialogs;
mod drops;
mod editor;
mod interface;
mod launch;
mod main_window;
#[cfg(target_os = "linux")]
mod probe;
mod session;
mod tray;
mod tray_icon;
#[cfg(target_os = "linux")]
mod watchdog;

use std::process::ExitCode;

use clap::Parser;
use fettle_engine::model::{Error, Result};
use fettle_engine::{Home, api};
use tauri::{AppHandle, Manager, RunEvent};

use crate::interface::Interface;
use crate::launch::Launch;
use crate::session::Session;

fn main() -> ExitCode {
    match run(Launch::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(launch: Launch) -> Result<()> {
    api::need_display()?;
    #[cfg(target_os = "linux")]
    if launch.probe {
        return probe::serve();
    }
    let home = Home::find();

    let mut builder = tauri::Builder::default();
    if let Ok(home) = &home {
        builder = builder.plugin(launch::single_instance(home));
    }
    let app = builder
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_shell::init())
        .invoke_handler(commands::handler())
        .setup(|app| {
            if let Err(error) = home.and_then(|home| start(app.handle(), home, launch)) {
                dialogs::report_and_quit(app.handle(), "Fettle cannot start", &error);
            }
            Ok(())
        })
        .build(tauri::generate_context!(assets = Interface))
        .map_err(Error::internal)?;
    app.run(handle);
    Ok(())
}

fn start(app: &AppHandle, home: Home, launch: Launch) -> Result<()> {
    let browser_data = home.data.join("webview");
    app.manage(tauri::async_runtime::block_on(Session::start(app, home, launch.path))?);
    main_window::open(app, browser_data).map_err(Error::internal)?;
    main_window::name_after(app, app.state::<Session>().window.current().as_ref());
    tray::start(app);
    Ok(())
}

fn handle(app: &AppHandle, event: RunEvent) {
    match (event, app.try_state::<Session>()) {
        (RunEvent::Exit, Some(session)) => tauri::async_runtime::block_on(session.stop()),
        #[cfg(target_os = "macos")]
        (RunEvent::Reopen { .. }, _) => main_window::bring_forward(app),
        _ => {}
    }
}
