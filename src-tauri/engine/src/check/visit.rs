//! Loading a page under one set of conditions, until it is at rest.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::json;

use super::errors::PageError;
use super::picture::{Area, Picture};
use super::probe::Probe;
use crate::model::probe::Order;
use crate::model::{Error, ErrorCode, Result};

pub const DESKTOP: Scene = Scene { width: 1280, is_dark: false, has_bridge: true };
pub const PHONE: Scene = Scene { width: 390, ..DESKTOP };
/// The last two differ only in the bridge.
pub const SCENES: [Scene; 5] = [
    DESKTOP,
    PHONE,
    Scene { is_dark: true, ..PHONE },
    Scene { is_dark: true, ..DESKTOP },
    Scene { is_dark: true, has_bridge: false, ..DESKTOP },
];
pub const HEIGHT: usize = 800;
const MOST_ROWS: usize = 8000;

/// The stretches of the page's own time that pass after it has loaded, in milliseconds.
const SETTLING: [u32; 2] = [1000, 4000];
/// How long the requests under way may stay the same: another site's, and the project's own.
const STALL: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(10)];
const LONGEST_LOAD: Duration = Duration::from_secs(60);
/// A script is cut short when its page moves to another address.
const MOST_REDIRECTS: u32 = 10;

#[derive(Debug, Clone, Copy)]
pub struct Scene {
    pub width: i32,
    pub is_dark: bool,
    pub has_bridge: bool,
}

pub struct Sight {
    pub scene: Scene,
    pub report: Report,
    pub picture: Picture,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub errors: Vec<PageError>,
    /// The errors that are about a script or a stylesheet that did not load.
    pub unloaded_code: Vec<String>,
    pub declared: Vec<String>,
    /// How many random numbers the page has drawn.
    pub draws: u64,
    /// How many letters can be seen.
    pub text: u64,
    pub restless: Vec<Area>,
    #[serde(skip)]
    pub loading: BTreeSet<String>,
}

/// An element, with its text and its computed styles.
#[derive(PartialEq, Deserialize)]
pub struct Surveyed {
    pub name: String,
    pub values: BTreeMap<String, String>,
}

impl std::fmt::Display for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.has_bridge {
            return f.write_str("In a plain browser, without Fettle");
        }
        let theme = if self.is_dark { "dark" } else { "light" };
        write!(f, "In {theme} mode at {}px wide", self.width)
    }
}

impl Probe {
    /// Pages that are given the same `seed` draw the same random numbers.
    pub async fn see(&mut self, url: &str, scene: Scene, seed: u32) -> Result<Sight> {
        self.open(url, scene, seed).await?;
        Ok(Sight { scene, report: self.report().await?, picture: self.whole_picture().await? })
    }

    pub async fn open(&mut self, url: &str, scene: Scene, seed: u32) -> Result<()> {
        let Scene { width, is_dark, has_bridge } = scene;
        let setup = json!({ "hasBridge": has_bridge, "seed": seed, "now": self.now });
        self.load(Order::Load { url: url.to_owned(), width, height: HEIGHT as i32, is_dark, setup }).await?;
        for _ in 0..MOST_REDIRECTS {
            match self.settle().await {
                Err(error) if error.code == ErrorCode::Interrupted => {}
                settled => return settled,
            }
        }
        Err(super::probe::fault("The page keeps reloading, or moving to another address."))
    }

    pub async fn report(&mut self) -> Result<Report> {
        let (report, loading) = self.call("report", json!([])).await?;
        Ok(Report { loading: loading.iter().map(|address| lasting_part(address)).collect(), ..report })
    }

    pub async fn survey(&mut self) -> Result<Vec<Surveyed>> {
        Ok(self.call("survey", json!([])).await?.0)
    }

    pub async fn whole_picture(&mut self) -> Result<Picture> {
        self.picture(Some(MOST_ROWS)).await
    }

    async fn settle(&mut self) -> Result<()> {
        for milliseconds in SETTLING {
            self.await_network().await?;
            self.call::<()>("pass", json!([milliseconds])).await?;
        }
        self.await_network().await
    }

    pub async fn await_network(&mut self) -> Result<()> {
        let (began, mut since, mut last) = (Instant::now(), Instant::now(), Vec::new());
        loop {
            let (is_parsed, loading): (bool, _) = self.call("isParsed", json!([])).await?;
            let mut awaited: Vec<_> = loading.iter().map(|address| lasting_part(address)).collect();
            awaited.retain(|address| !self.stalled.contains(address));
            if is_parsed && awaited.is_empty() {
                return Ok(());
            }
            if awaited != last {
                (since, last) = (Instant::now(), awaited);
            }
            let is_own = !is_parsed || last.iter().all(|address| address.starts_with('/'));
            if since.elapsed() > STALL[usize::from(is_own)] || began.elapsed() > LONGEST_LOAD {
                if !is_parsed {
                    let message =
                        format!("It is still waiting for {}.", last.last().map_or("its server", |it| it));
                    return Err(Error::new(ErrorCode::TimedOut, message));
                }
                self.stalled.extend(last);
                return Ok(());
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}

/// An address without what differs from load to load: the query, and a stage's port.
fn lasting_part(address: &str) -> String {
    let address = address.split('?').next().unwrap_or_default();
    let own = address.strip_prefix("http://localhost:");
    own.map_or(address, |rest| rest.trim_start_matches(|it: char| it.is_ascii_digit())).to_owned()
}
