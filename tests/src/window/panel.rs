//! What a desktop's panel does on the test's own bus: it hosts the tray icon, and shows notifications.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::sync::{Arc, Mutex};

use zbus::blocking::{Connection, connection};
use zbus::export::serde::Serialize;
use zbus::zvariant::{DynamicType, OwnedValue, Value};

use super::Desktop;
use crate::wait::poll;
use crate::wait_for;

const WATCHER: &str = "org.kde.StatusNotifierWatcher";
const NOTIFICATIONS: &str = "org.freedesktop.Notifications";
const NOTIFICATIONS_PATH: &str = "/org/freedesktop/Notifications";
const ITEM: (&str, &str) = ("/StatusNotifierItem", "org.kde.StatusNotifierItem");
const MENU: (&str, &str) = ("/MenuBar", "com.canonical.dbusmenu");

type Pixmaps = Vec<(i32, i32, Vec<u8>)>;
type Layout = (i32, HashMap<String, OwnedValue>, Vec<OwnedValue>);

pub struct Panel {
    bus: Connection,
    item: Arc<Mutex<Option<String>>>,
    notifications: Arc<Mutex<Vec<String>>>,
}

impl Panel {
    /// It shows notifications, and has no tray until [`Panel::host_tray`].
    pub fn of(desktop: &Desktop) -> Self {
        let notifications = Arc::<Mutex<_>>::default();
        let bus = connection::Builder::address(desktop.bus.as_str()).unwrap();
        let bus = bus.serve_at(NOTIFICATIONS_PATH, Notifications(notifications.clone())).unwrap();
        Self { bus: bus.name(NOTIFICATIONS).unwrap().build().unwrap(), item: Arc::default(), notifications }
    }

    /// Without `is_hosted` there is only the registry of icons, which some desktops run with no tray to show.
    pub fn host_tray(&self, is_hosted: bool) {
        let watcher = Watcher { item: self.item.clone(), is_hosted };
        self.bus.object_server().at("/StatusNotifierWatcher", watcher).unwrap();
        self.bus.request_name(WATCHER).unwrap();
        wait_for("the icon to register", || self.item.lock().unwrap().clone());
    }

    pub fn remove_tray(&self) {
        self.bus.release_name(WATCHER).unwrap();
    }

    /// Waits until the icon is `icons/tray/NAME.png`, with this tooltip.
    #[track_caller]
    pub fn see_icon(&self, name: &str, tooltip: &str) {
        let wanted = ("Fettle".to_owned(), tooltip.to_owned(), true);
        let pixels = pixels(name);
        see(wanted, || {
            let (_, _, _, tooltip): (String, Pixmaps, String, String) = self.property("ToolTip");
            (self.property("Title"), tooltip, self.property::<Pixmaps>("IconPixmap")[0].2 == pixels)
        });
    }

    /// Waits for these labels as the bus carries them. A greyed one is in brackets, and a line is a dash.
    #[track_caller]
    pub fn see_menu(&self, labels: &[&str]) {
        see(labels.join("\n"), || {
            self.menu().1.into_iter().map(|item| item.1).collect::<Vec<_>>().join("\n")
        });
    }

    /// Rises whenever the menu's shape changes.
    pub fn menu_revision(&self) -> u32 {
        self.menu().0
    }

    /// Clicks the first item whose label starts with `label`.
    #[track_caller]
    pub fn choose(&self, label: &str) {
        wait_for(&format!("“{label}” in the menu"), || {
            let (id, _) = self.menu().1.into_iter().find(|item| item.1.trim_start().starts_with(label))?;
            // The item's id is refused where the menu has just been replaced.
            self.call(MENU, "Event", &(id, "clicked", Value::from(0), 0_u32)).ok()
        });
    }

    pub fn click_icon(&self) {
        self.call(ITEM, "Activate", &(0, 0)).unwrap();
    }

    /// Waits until these are all that have ever been shown, each as its title, a slash and its body.
    #[track_caller]
    pub fn see_notifications(&self, wanted: &[&str]) {
        see(wanted.join("\n"), || self.notifications.lock().unwrap().join("\n"));
    }

    pub fn click_last_notification(&self) {
        let click = (self.notifications.lock().unwrap().len() as u32, "default");
        self.bus
            .emit_signal(None::<&str>, NOTIFICATIONS_PATH, NOTIFICATIONS, "ActionInvoked", &click)
            .unwrap();
    }

    fn menu(&self) -> (u32, Vec<(i32, String)>) {
        let reply = self.call(MENU, "GetLayout", &(0, -1, Vec::<&str>::new())).unwrap();
        let (revision, (_, _, items)): (u32, Layout) = reply.body().deserialize().unwrap();
        let describe = |item: OwnedValue| {
            let (id, properties, _) = Layout::try_from(item).unwrap();
            let label = properties.get("label").map_or("-", |label| label.try_into().unwrap());
            let is_greyed = properties.get("enabled") == Some(&false.into());
            (id, if is_greyed { format!("({label})") } else { label.to_owned() })
        };
        (revision, items.into_iter().map(describe).collect())
    }

    fn property<T: TryFrom<OwnedValue, Error: std::fmt::Debug>>(&self, name: &str) -> T {
        let reply = self.call((ITEM.0, "org.freedesktop.DBus.Properties"), "Get", &(ITEM.1, name)).unwrap();
        reply.body().deserialize::<OwnedValue>().unwrap().try_into().unwrap()
    }

    fn call(
        &self,
        (path, interface): (&str, &str),
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<zbus::Message> {
        let item = self.item.lock().unwrap().clone();
        self.bus.call_method(item, path, Some(interface), method, arguments)
    }
}

#[track_caller]
fn see<T: PartialEq + std::fmt::Debug>(wanted: T, look: impl Fn() -> T) {
    if poll(|| (look() == wanted).then_some(())).is_none() {
        assert_eq!(look(), wanted);
    }
}

/// As the bus carries them, with alpha first.
fn pixels(icon: &str) -> Vec<u8> {
    let file = File::open(format!("{}/../icons/tray/{icon}.png", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut picture = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
    let mut pixels = vec![0; picture.output_buffer_size().unwrap()];
    picture.next_frame(&mut pixels).unwrap();
    pixels.chunks_mut(4).for_each(|pixel| pixel.rotate_right(1));
    pixels
}

struct Watcher {
    item: Arc<Mutex<Option<String>>>,
    is_hosted: bool,
}

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Watcher {
    fn register_status_notifier_item(&self, service: String) {
        *self.item.lock().unwrap() = Some(service);
    }

    #[zbus(property)]
    fn is_status_notifier_host_registered(&self) -> bool {
        self.is_hosted
    }
}

struct Notifications(Arc<Mutex<Vec<String>>>);

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Notifications {
    fn get_capabilities(&self) -> Vec<&str> {
        vec!["actions", "body", "body-markup"]
    }

    #[expect(clippy::too_many_arguments, reason = "the protocol has that many")]
    fn notify(
        &self,
        _app: &str,
        _replaces: u32,
        _icon: &str,
        title: &str,
        body: &str,
        _actions: Vec<&str>,
        _hints: HashMap<&str, Value<'_>>,
        _timeout: i32,
    ) -> u32 {
        let mut shown = self.0.lock().unwrap();
        shown.push(format!("{title} / {body}"));
        shown.len() as u32
    }
}
