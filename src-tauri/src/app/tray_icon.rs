//! Draws the engine's view as the system's tray icon and its menu, touching only what has changed.

use std::sync::{Arc, Mutex, PoisonError};

use fettle_engine::api::tray::{Action, Badge, Row, View};
use tauri::image::Image;
use tauri::menu::{Menu, MenuItem, PredefinedMenuItem};
use tauri::tray::{MouseButton, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Wry, include_image};
use tokio::sync::mpsc::UnboundedSender;

const RUNNING: [Image; 9] = [
    include_image!("../icons/tray/running-1.png"),
    include_image!("../icons/tray/running-2.png"),
    include_image!("../icons/tray/running-3.png"),
    include_image!("../icons/tray/running-4.png"),
    include_image!("../icons/tray/running-5.png"),
    include_image!("../icons/tray/running-6.png"),
    include_image!("../icons/tray/running-7.png"),
    include_image!("../icons/tray/running-8.png"),
    include_image!("../icons/tray/running-9.png"),
];

pub struct TrayIcon {
    app: AppHandle,
    drawn: Arc<Mutex<Drawn>>,
}

struct Drawn {
    icon: tauri::tray::TrayIcon,
    view: View,
    /// One for each row of the view's menu.
    items: Vec<MenuItem<Wry>>,
}

impl TrayIcon {
    pub fn new(app: &AppHandle, chosen: UnboundedSender<Action>) -> tauri::Result<Self> {
        let view = View { badge: Badge::Idle, tooltip: String::new(), menu: Vec::new() };
        let clicked = chosen.clone();
        let mut builder = TrayIconBuilder::with_id("fettle").icon(image(view.badge));
        // On Linux the title names the icon and a click is apart from the menu. macOS would print the title.
        if cfg!(target_os = "linux") {
            builder = builder.title("Fettle").on_tray_icon_event(move |_, event| {
                if let TrayIconEvent::Click { button: MouseButton::Left, .. } = event {
                    let _ = clicked.send(Action::Open);
                }
            });
        }
        let icon = builder.build(app)?;
        icon.on_menu_event(move |_, event| {
            if let Ok(Some(action)) = serde_json::from_str(event.id.as_ref()) {
                let _ = chosen.send(action);
            }
        });
        Ok(Self { app: app.clone(), drawn: Arc::new(Mutex::new(Drawn { icon, view, items: Vec::new() })) })
    }

    /// It does not wait for the main thread, which at exit waits for the async runtime.
    pub fn show(&self, view: View) {
        let drawn = self.drawn.clone();
        let _ = self.app.run_on_main_thread(move || {
            // What could not be drawn is tried again with the next view.
            let _ = drawn.lock().unwrap_or_else(PoisonError::into_inner).draw(view);
        });
    }
}

impl Drawn {
    fn draw(&mut self, view: View) -> tauri::Result<()> {
        // Words are changed in place, since a new menu would close under the pointer.
        if actions(&view) == actions(&self.view) {
            let rows = view.menu.iter().flatten().zip(self.view.menu.iter().flatten());
            for ((row, _), item) in rows.zip(&self.items).filter(|((new, old), _)| new != old) {
                item.set_text(label(row))?;
            }
        } else {
            self.items = self.replace_menu(&view)?;
        }
        if view.badge != self.view.badge {
            self.icon.set_icon(Some(image(view.badge)))?;
        }
        if view.tooltip != self.view.tooltip {
            self.icon.set_tooltip(Some(&view.tooltip))?;
        }
        self.view = view;
        Ok(())
    }

    /// An item's id is its action.
    fn replace_menu(&self, view: &View) -> tauri::Result<Vec<MenuItem<Wry>>> {
        let app = self.icon.app_handle();
        let (menu, mut items) = (Menu::new(app)?, Vec::new());
        for section in &view.menu {
            if !items.is_empty() {
                menu.append(&PredefinedMenuItem::separator(app)?)?;
            }
            for row in section {
                let id = serde_json::to_string(&row.action)?;
                let item = MenuItem::with_id(app, id, label(row), row.action.is_some(), None::<&str>)?;
                menu.append(&item)?;
                items.push(item);
            }
        }
        self.icon.set_menu(Some(menu))?;
        Ok(items)
    }
}

fn actions(view: &View) -> Vec<Vec<&Option<Action>>> {
    view.menu.iter().map(|section| section.iter().map(|row| &row.action).collect()).collect()
}

/// A single ampersand would mark a mnemonic.
fn label(row: &Row) -> String {
    row.label.replace('&', "&&")
}

fn image(badge: Badge) -> Image<'static> {
    match badge {
        Badge::Idle => include_image!("../icons/tray/idle.png"),
        Badge::Running(count @ 1..=9) => RUNNING[count - 1].clone(),
        Badge::Running(_) => include_image!("../icons/tray/running-many.png"),
        Badge::NeedsYou => include_image!("../icons/tray/needs-you.png"),
        Badge::Failed => include_image!("../icons/tray/failed.png"),
    }
}
