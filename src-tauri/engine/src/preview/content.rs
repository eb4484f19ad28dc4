//! What a file held when the preview last heard of it, and what a change to it asks of the page.

use std::time::SystemTime;

use crate::knobs;
use crate::model::{Hash, Overlay, ProjectPath};
use crate::page::{Language, Page};
use crate::project::Project;

/// A larger file, such as a film, is not read but known by its size and date.
const LARGEST_READ: u64 = 8 << 20;

#[derive(PartialEq)]
pub enum Content {
    Missing,
    /// Kept whole, to tell a saved knob from any other edit.
    Code(Vec<u8>),
    Hashed(Hash),
    Large(u64, Option<SystemTime>),
}

pub enum Effect {
    /// The window sets the new values on the running page.
    Values,
    Stylesheet,
    Reload,
}

impl Content {
    pub fn of(project: &Project, path: &ProjectPath) -> Self {
        let read = || {
            let file = project.locate(path)?;
            let metadata = file.metadata().ok().filter(|metadata| metadata.is_file())?;
            if metadata.len() > LARGEST_READ {
                return Some(Self::Large(metadata.len(), metadata.modified().ok()));
            }
            let bytes = std::fs::read(file).ok()?;
            Some(match Language::of(path) {
                None | Some(Language::Css) => Self::Hashed(Hash::of(&bytes)),
                Some(_) => Self::Code(bytes),
            })
        };
        read().unwrap_or(Self::Missing)
    }

    /// What it takes to show this in place of `old`.
    pub fn effect(&self, old: &Self, project: &Project, path: &ProjectPath) -> Effect {
        match (old, self) {
            (Self::Missing, _) | (_, Self::Missing) => Effect::Reload,
            _ if Language::of(path) == Some(Language::Css) => Effect::Stylesheet,
            (Self::Code(old), Self::Code(new)) => {
                let files = Overlay { below: project, above: [(path.clone(), Some(new.clone()))].into() };
                let is_save =
                    Page::read(&files, path).is_ok_and(|page| knobs::only_values_differ(&page, old));
                if is_save { Effect::Values } else { Effect::Reload }
            }
            _ => Effect::Reload,
        }
    }
}
