//! The desktop's services on macOS and Windows, which always have a tray.

use fettle_engine::api::tray::{Action, Alert};
use tokio::sync::mpsc::UnboundedSender;

#[derive(Clone)]
pub struct Desktop;

impl Desktop {
    /// Clicks on notifications are not heard here.
    pub async fn connect(_chosen: UnboundedSender<Action>) -> Self {
        Self
    }

    pub async fn has_tray_host(&self) -> bool {
        true
    }

    pub async fn tray_host_changed(&self) {
        std::future::pending().await
    }

    pub async fn notify(&self, alert: Alert) {
        let show =
            move || drop(notify_rust::Notification::new().summary(&alert.title).body(&alert.body).show());
        let _ = tokio::task::spawn_blocking(show).await;
    }
}
