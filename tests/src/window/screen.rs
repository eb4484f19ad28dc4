//! What a window manager and a mouse do, on a display that has neither.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ClientMessageEvent, ConfigureWindowAux,
    ConnectionExt, EventMask, InputFocus, MapState, Window,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use super::Desktop;
use crate::{wait_for, wait_until};

/// Windows and dialogs go by their whole titles, and everything waits until its window shows.
pub struct Screen(RustConnection);

impl Screen {
    pub fn of(desktop: &Desktop) -> Self {
        Self(x11rb::connect(Some(&desktop.display)).unwrap().0)
    }

    #[track_caller]
    pub fn see(&self, title: &str) -> Window {
        wait_for(&format!("a window “{title}”"), || self.find(title))
    }

    #[track_caller]
    pub fn see_no(&self, title: &str) {
        wait_until(&format!("the window “{title}” to go"), || self.find(title).is_none());
    }

    /// `None` takes the focus from every window.
    pub fn focus(&self, title: Option<&str>) {
        let window = title.map_or(NONE, |title| self.see(title));
        self.0.set_input_focus(InputFocus::NONE, window, CURRENT_TIME).unwrap().check().unwrap();
    }

    pub fn resize(&self, title: &str, width: u32, height: u32) {
        let size = ConfigureWindowAux::new().width(width).height(height);
        self.0.configure_window(self.see(title), &size).unwrap().check().unwrap();
    }

    /// As the button in a title bar does.
    #[track_caller]
    pub fn close(&self, title: &str) {
        let (window, request) = (self.see(title), [self.atom("WM_DELETE_WINDOW"), CURRENT_TIME, 0, 0, 0]);
        let message = ClientMessageEvent::new(32, window, self.atom("WM_PROTOCOLS"), request);
        self.0.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
        self.see_no(title);
    }

    /// Clicks the first or the second of the two buttons that share a dialog's bottom edge.
    #[track_caller]
    pub fn answer(&self, title: &str, button: u16) {
        let dialog = self.see(title);
        let size = self.0.get_geometry(dialog).unwrap().reply().unwrap();
        let [x, y] = [size.width / 4 * (1 + 2 * button), size.height - 15].map(u16::cast_signed);
        self.0.warp_pointer(NONE, dialog, 0, 0, 0, 0, x, y).unwrap().check().unwrap();
        for event in [BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT] {
            self.0.xtest_fake_input(event, 1, CURRENT_TIME, NONE, 0, 0, 0).unwrap().check().unwrap();
        }
        self.see_no(title);
    }

    fn find(&self, title: &str) -> Option<Window> {
        let name = self.atom("_NET_WM_NAME");
        // A window may go while it is being asked about.
        let is_it = |window| {
            let state = self.0.get_window_attributes(window).ok()?.reply().ok()?.map_state;
            let name = self.0.get_property(false, window, name, AtomEnum::ANY, 0, 256).ok()?.reply().ok()?;
            Some(state == MapState::VIEWABLE && name.value == title.as_bytes())
        };
        let windows = self.0.query_tree(self.0.setup().roots[0].root).unwrap().reply().unwrap().children;
        windows.into_iter().find(|&window| is_it(window) == Some(true))
    }

    fn atom(&self, name: &str) -> u32 {
        self.0.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }
}
