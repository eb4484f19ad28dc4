//! The pointer over the preview, where it meets whatever the window has laid over the page.

use serde_json::{Value, json};

use super::Window;

impl Window {
    /// Left, top, width and height in the window of the element that an expression gives in the page.
    pub fn place_in_preview(&self, element: &str) -> [f64; 4] {
        let place =
            format!("['x', 'y', 'width', 'height'].map((it) => {element}.getBoundingClientRect()[it])");
        let frame = "['x', 'y'].map((it) => document.querySelector('iframe').getBoundingClientRect()[it])";
        let [x, y, width, height]: [f64; 4] = serde_json::from_value(self.in_preview(&place)).unwrap();
        let [left, top]: [f64; 2] = serde_json::from_value(self.evaluate(frame)).unwrap();
        [left + x, top + y, width, height]
    }

    pub fn point_at(&self, element: &str) {
        let [x, y] = self.middle_of(element);
        self.use_mouse(json!([{ "type": "pointerMove", "x": x, "y": y }]));
    }

    pub fn click_at(&self, element: &str) {
        self.point_at(element);
        self.use_mouse(json!(["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }))));
    }

    pub fn turn_wheel_at(&self, element: &str, down: i32) {
        let [x, y] = self.middle_of(element);
        let turn = json!({ "type": "scroll", "x": x, "y": y, "deltaX": 0, "deltaY": down });
        self.act(json!({ "type": "wheel", "id": "wheel", "actions": [turn] }));
    }

    fn middle_of(&self, element: &str) -> [i32; 2] {
        let [x, y, width, height] = self.place_in_preview(element);
        [(x + width / 2.0) as i32, (y + height / 2.0) as i32]
    }

    fn use_mouse(&self, actions: Value) {
        self.act(json!({ "type": "pointer", "id": "mouse", "actions": actions }));
    }
}
