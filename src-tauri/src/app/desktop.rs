//! The desktop's services on Linux, over the session bus: notifications, and whether a panel shows tray icons.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use fettle_engine::api::tray::{Action, Alert};
use futures_util::StreamExt;
use tokio::sync::Notify;
use tokio::sync::mpsc::UnboundedSender;
use zbus::proxy::{Builder, CacheProperties};
use zbus::zvariant::Value;
use zbus::{Connection, Proxy, connection};

const WATCHER: (&str, &str) = ("org.kde.StatusNotifierWatcher", "/StatusNotifierWatcher");
const NOTIFICATIONS: (&str, &str) = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications");
/// A service that is stuck must not keep the tray from its work, nor the app from ending.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Desktop {
    /// `None` where there is no session bus.
    services: Option<Services>,
    host_changed: Arc<Notify>,
}

#[derive(Clone)]
struct Services {
    watcher: Proxy<'static>,
    notifications: Proxy<'static>,
    /// What a click does, for each of our notifications that is showing.
    actions: Arc<tokio::sync::Mutex<HashMap<u32, Action>>>,
}

impl Desktop {
    /// `chosen` hears of clicks on notifications.
    pub async fn connect(chosen: UnboundedSender<Action>) -> Self {
        let host_changed = Arc::new(Notify::new());
        Self { services: Services::connect(chosen, host_changed.clone()).await.ok(), host_changed }
    }

    /// Making an icon succeeds whether or not anything shows it, so only the bus can tell.
    pub async fn has_tray_host(&self) -> bool {
        let Some(services) = &self.services else { return false };
        services.watcher.get_property("IsStatusNotifierHostRegistered").await.unwrap_or(false)
    }

    pub async fn tray_host_changed(&self) {
        self.host_changed.notified().await;
    }

    /// A desktop need not show notifications at all.
    pub async fn notify(&self, alert: Alert) {
        if let Some(services) = &self.services {
            let _ = services.notify(alert).await;
        }
    }
}

impl Services {
    async fn connect(chosen: UnboundedSender<Action>, host_changed: Arc<Notify>) -> zbus::Result<Self> {
        let bus = connection::Builder::session()?.method_timeout(PATIENCE).build().await?;
        let (watcher, notifications) = (proxy(&bus, WATCHER).await?, proxy(&bus, NOTIFICATIONS).await?);
        let mut owners = watcher.receive_owner_changed().await?;
        let mut hosts = watcher.receive_all_signals().await?;
        let mut clicks = notifications.receive_signal("ActionInvoked").await?;
        let mut closings = notifications.receive_signal("NotificationClosed").await?;

        let services = Self { watcher, notifications, actions: Arc::default() };
        let actions = services.actions.clone();
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    // A click closes its notification too, and must be heard first.
                    biased;
                    Some(click) = clicks.next() => {
                        if let Ok((id, _key)) = click.body().deserialize::<(u32, String)>()
                            && let Some(action) = actions.lock().await.remove(&id)
                        {
                            let _ = chosen.send(action);
                        }
                    }
                    Some(closing) = closings.next() => {
                        if let Ok((id, _reason)) = closing.body().deserialize::<(u32, u32)>() {
                            actions.lock().await.remove(&id);
                        }
                    }
                    Some(_) = owners.next() => host_changed.notify_one(),
                    Some(_) = hosts.next() => host_changed.notify_one(),
                    else => return,
                }
            }
        });
        Ok(services)
    }

    async fn notify(&self, Alert { title, mut body, action }: Alert) -> zbus::Result<()> {
        let abilities: Vec<String> = self.notifications.call("GetCapabilities", &()).await?;
        let can = |ability: &str| abilities.iter().any(|known| known == ability);
        // A title is always plain text, and a body is markup only where the server says so.
        if can("body-markup") {
            body = webkit2gtk::glib::markup_escape_text(&body).into();
        }
        let buttons = if can("actions") { vec!["default", "Show"] } else { Vec::new() };
        let (replaces, icon, hints, timeout) = (0_u32, "fettle", HashMap::<&str, Value>::new(), -1);
        let notification = ("Fettle", replaces, icon, title, body, buttons, hints, timeout);

        let mut actions = self.actions.lock().await;
        actions.insert(self.notifications.call("Notify", &notification).await?, action);
        Ok(())
    }
}

/// Both services name their interface after themselves.
async fn proxy(bus: &Connection, (name, path): (&'static str, &'static str)) -> zbus::Result<Proxy<'static>> {
    let builder = Builder::new(bus).destination(name)?.path(path)?.interface(name)?;
    builder.cache_properties(CacheProperties::No).build().await
}
