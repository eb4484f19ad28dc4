//! The one window, and the rule that its top frame only ever shows the interface.

use std::path::PathBuf;

use fettle_engine::model::OpenProject;
use tauri::{
    AppHandle, DragDropEvent, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, WindowEvent,
};

use crate::session::Session;

const LABEL: &str = "main";
const INTERFACE: &str = if cfg!(windows) { "http://tauri.localhost" } else { "tauri://localhost" };

/// `browser_data` is where previewed pages keep their cookies and storage.
pub fn open(app: &AppHandle, browser_data: PathBuf) -> tauri::Result<()> {
    let window = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title("Fettle")
        .inner_size(1360.0, 860.0)
        .min_inner_size(720.0, 480.0)
        .prevent_overflow()
        .center()
        .data_directory(browser_data)
        .initialization_script_for_all_frames(fettle_assets::BRIDGE)
        .on_page_load(|window, load| return_to_interface(&window, load.url()))
        .build()?;
    let watched = window.clone();
    window.on_window_event(move |event| follow(&watched, event));
    #[cfg(target_os = "linux")]
    crate::watchdog::start(&window)?;
    refuse_other_pages(&window)
}

pub fn name_after(app: &AppHandle, project: Option<&OpenProject>) {
    if let Some(window) = app.get_webview_window(LABEL) {
        let title = project.map_or("Fettle".into(), |project| format!("{} – Fettle", project.name));
        let _ = window.set_title(&title);
    }
}

pub fn bring_forward(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(LABEL) {
        app.state::<Session>().tray.set_window_closed(false);
        let _ = window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus());
    }
}

/// Closing only hides the window, which then comes back as it was left. The tray decides when the app ends.
fn follow(window: &WebviewWindow, event: &WindowEvent) {
    let Session { tray, drops, .. } = window.state::<Session>().inner();
    match event {
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            let _ = window.hide();
            tray.set_window_closed(true);
        }
        WindowEvent::Focused(is_focused) => tray.set_window_focused(*is_focused),
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            if let Some(channel) = drops.borrow().clone() {
                crate::drops::deliver(paths.clone(), channel);
            }
        }
        _ => {}
    }
}

fn is_interface(address: &str) -> bool {
    address.strip_prefix(INTERFACE).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The preview's sandbox keeps pages from navigating the top frame; this stops whatever else might.
/// Tauri's `on_navigation` cannot, since it does not say which frame is moving.
#[cfg(target_os = "linux")]
fn refuse_other_pages(window: &WebviewWindow) -> tauri::Result<()> {
    use webkit2gtk::glib::object::Cast;
    use webkit2gtk::{PolicyDecisionExt, ResponsePolicyDecision, ResponsePolicyDecisionExt};
    use webkit2gtk::{URIResponseExt, WebViewExt};

    window.with_webview(|webview| {
        webview.inner().connect_decide_policy(|_, decision, _| {
            let leaves = decision.downcast_ref::<ResponsePolicyDecision>().is_some_and(|decision| {
                let address = decision.response().and_then(|response| response.uri());
                decision.is_main_frame_main_resource() && !address.is_some_and(|to| is_interface(&to))
            });
            if leaves {
                decision.ignore();
            }
            leaves
        });
    })
}

#[cfg(not(target_os = "linux"))]
fn refuse_other_pages(_window: &WebviewWindow) -> tauri::Result<()> {
    Ok(())
}

/// For what cannot be refused beforehand: an error page, and any page on other systems.
fn return_to_interface(window: &WebviewWindow, shown: &Url) {
    if !is_interface(shown.as_str())
        && let Ok(interface) = INTERFACE.parse()
    {
        let _ = window.navigate(interface);
    }
}
