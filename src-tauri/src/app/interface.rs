//! Hands Tauri the interface that `fettle-assets` embeds, so that it is built and stored once.

use std::borrow::Cow;
use std::path::Path;

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};

pub struct Interface;

impl tauri::Assets<tauri::Wry> for Interface {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        fettle_assets::interface_file(Path::new(key.as_ref().trim_start_matches('/'))).map(Cow::Borrowed)
    }

    fn iter(&self) -> Box<AssetsIter<'_>> {
        let files = fettle_assets::interface_files().into_iter();
        Box::new(files.map(|(path, bytes)| (String::from(AssetKey::from(path)).into(), bytes.into())))
    }

    /// The interface has no inline scripts to allow.
    fn csp_hashes(&self, _page: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
