mod built;
mod other_tools;
mod other_tools_at_random;
mod reading;
mod saving;
mod tokens;

use super::*;
use crate::page::tests::{Site, path, site};

const AIR: &str = r#"air: { type: "slider", min: 0, max: 2, step: 0.1, value: 1 }"#;
const BOUND_AIR: &str = r#"air: { type: "slider", min: 0, max: 20, value: 1, css: "--air" }"#;

fn page_with(entries: &str, css: &str) -> String {
    format!("<style>{css}</style>\n<script>dc_set_props({{ {entries} }})</script>")
}

fn read_at(files: &Site, page: &str) -> Reading {
    read(&Page::read(files, &path(page)).unwrap(), None)
}

fn read_html(html: &str) -> Reading {
    read_at(&site(&[("index.html", html)]), "index.html")
}

fn names(reading: &Reading) -> Vec<&str> {
    reading.knobs.iter().map(|found| found.knob.name.as_str()).collect()
}

fn messages(reading: &Reading) -> Vec<String> {
    reading.problems.iter().map(|problem| problem.to_error().message).collect()
}

fn save(files: &Site, page: &str, name: &str, value: &KnobValue) -> Result<Site> {
    Ok(write(files, read_at(files, page).find(name).unwrap().writes(value)?))
}

/// Writes by slot, as history does.
fn write(files: &Site, writes: Vec<SlotValue>) -> Site {
    let mut saved = files.clone();
    for write in writes {
        let bytes = saved.get_mut(&write.path).unwrap();
        let values = [(write.slot, write.text.as_bytes())].into();
        *bytes = with_values(&write.path, &with_members(&write.path, bytes, &values), &values);
    }
    saved
}

fn text(text: &str) -> KnobValue {
    KnobValue::Text(text.to_owned())
}
