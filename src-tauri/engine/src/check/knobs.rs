//! Whether the knobs get declared, and do something when they are turned.

use serde_json::{Value, json};

use super::errors::{self, PageError};
use super::picture::Picture;
use super::probe::Probe;
use super::visit::{DESKTOP, PHONE, Report, Scene, Sight, Surveyed};
use super::wiring::{self, Clues};
use super::{Claim, Pictures, Trial};
use crate::model::{Control, ErrorCode, Knob, KnobValue, Result};

const MOST_OPTIONS: usize = 8;
/// Where a knob that showed nothing is tried again. In the last, the other knobs are turned too.
const SECOND_CHANCES: [Scene; 4] = [
    DESKTOP,
    Scene { is_dark: true, ..PHONE },
    Scene { width: 820, ..DESKTOP },
    Scene { width: 1920, is_dark: true, ..DESKTOP },
];

/// What came of a knob's first turn.
pub struct FirstTurn {
    name: String,
    /// Whether the first screen changed at once.
    shows: bool,
    earlier_errors: Vec<PageError>,
    report: Report,
    pictures: Pictures,
}

enum Effect {
    Seen,
    /// With the words for why it may be there all the same.
    Unseen(&'static str),
    None,
}

/// One pass through a knob's values on a freshly loaded page.
struct Replay {
    moments: Vec<(Picture, Vec<Surveyed>)>,
    report: Report,
    clues: Vec<Clues>,
}

/// Takes a knob of the loaded page through its values and back.
pub async fn turn(probe: &mut Probe, knob: &Knob) -> Result<FirstTurn> {
    let (values, earlier) = (values(knob), probe.report().await?);
    let rest = probe.picture(None).await?;
    set(probe, values.iter().take(1).map(|value| setting(knob, value)).collect(), 0).await?;
    let turned = probe.picture(None).await?;
    for value in values.iter().chain([&knob.value]) {
        set(probe, vec![setting(knob, value)], 300).await?;
    }
    Ok(FirstTurn {
        name: knob.name.clone(),
        shows: rest.first_difference(&turned, &earlier.restless).is_some(),
        earlier_errors: earlier.errors,
        report: probe.report().await?,
        pictures: Pictures::of(&rest, &turned, &[]),
    })
}

impl FirstTurn {
    /// Made-up text may be no address or date, so what a text knob throws is not held against it.
    fn fault(&self, knob: &Knob) -> Option<&PageError> {
        let faults = errors::beyond(&self.earlier_errors, &self.report).faults;
        faults.first().copied().filter(|_| knob.control != Control::Text)
    }
}

impl Trial<'_> {
    pub(super) async fn find_dead_knobs(
        &mut self,
        probes: &mut [Probe; 2],
        before: &[Sight],
        after: &[Sight],
        mut turns: Vec<FirstTurn>,
    ) -> Result<()> {
        for Claim { knob, is_new, is_on_page } in &self.claims.knobs {
            let name = &knob.name;
            let declares = |sights: &[Sight]| sights.iter().any(|sight| sight.report.declared.contains(name));
            let Some(turn) = turns.iter().position(|turn| turn.name == *name).map(|at| turns.remove(at))
            else {
                if declares(after)
                    || after[0].report.errors.iter().any(|it| waits_for_library(it, &after[0].report))
                {
                    self.verdict
                        .notes
                        .push(format!("“{name}” was not declared on every load, so it was not turned."));
                } else if *is_new && !is_on_page {
                    self.verdict.notes.push(format!("“{name}” is not on this page, so it was not turned."));
                } else if *is_new || declares(before) {
                    let text = format!(
                        "“{name}” is never declared: the running page does not reach its dc_set_props call."
                    );
                    self.verdict.find(text, Pictures::of(&before[0].picture, &after[0].picture, &[]));
                }
                continue;
            };
            let fault = turn.fault(knob);
            if (turn.shows && fault.is_none())
                || (!is_new && !self.worked_before(&mut probes[0], knob).await?)
            {
                continue;
            }
            if let Some(error) = fault {
                self.verdict.find(format!("Turning “{name}” causes an error: {error}"), turn.pictures);
                continue;
            }
            match self.effect(probes, knob).await {
                Ok(Effect::Seen) => {}
                Ok(Effect::Unseen(why)) => {
                    self.verdict.notes.push(format!("Turning “{name}” showed nothing. {why}"))
                }
                Ok(Effect::None) => self.verdict.find(dead(knob), turn.pictures),
                Err(error) if error.code == ErrorCode::InvalidResult => {
                    self.verdict.find(format!("When “{name}” is turned: {error}"), turn.pictures);
                }
                Err(error) => self.verdict.notes.push(format!("“{name}” could not be tried. {error}")),
            }
        }
        Ok(())
    }

    async fn worked_before(&mut self, probe: &mut Probe, knob: &Knob) -> Result<bool> {
        probe.open(&self.before_url().await?, DESKTOP, 0).await?;
        Ok(turn(probe, knob).await.is_ok_and(|turn| turn.shows && turn.fault(knob).is_none()))
    }

    /// Plays the page twice over, with the knob turned and left alone. Time and chance are the same in both, so
    /// even a knob for the speed of an animation shows.
    async fn effect(&self, [one, other]: &mut [Probe; 2], knob: &Knob) -> Result<Effect> {
        let (url, mut clues, mut was_read) = (&self.after.url, Vec::new(), false);
        let others = self.claims.knobs.iter().map(|it| &it.knob).filter(|it| it.name != knob.name);
        let companions: Vec<_> = others.filter_map(|it| Some(setting(it, values(it).first()?))).collect();
        for (index, scene) in SECOND_CHANCES.into_iter().enumerate() {
            let companions = if index + 1 == SECOND_CHANCES.len() { &companions[..] } else { &[] };
            let (still, turned) = tokio::try_join!(
                replay(one, url, scene, companions, knob, false),
                replay(other, url, scene, companions, knob, true)
            )?;
            let mut moments = still.moments.iter().zip(&turned.moments);
            if moments.clone().any(|(a, b)| a.0.first_difference(&b.0, &still.report.restless).is_some()) {
                return Ok(Effect::Seen);
            }
            let needs_library = turned.report.errors.iter().any(|it| waits_for_library(it, &turned.report))
                || turned.clues.iter().any(|it| it.moves_levers);
            if needs_library && turned.report.absent_libraries().next().is_some() {
                return Ok(Effect::Unseen("It may need a file of another site, which did not load."));
            }
            if moments.any(|(still, turned)| still.1 != turned.1) {
                return Ok(Effect::Unseen(
                    "It does change styles, perhaps of motion or of something hidden.",
                ));
            }
            if companions.is_empty() {
                was_read |= still.clues.iter().any(|it| it.was_read);
                clues.extend(turned.clues);
            }
        }
        Ok(match wiring::may_act_elsewhere(knob, &clues, was_read, &self.files()) {
            true => Effect::Unseen("It may act on hover, on a click, at another width or on another page."),
            false => Effect::None,
        })
    }
}

async fn replay(
    probe: &mut Probe,
    url: &str,
    scene: Scene,
    companions: &[Value],
    knob: &Knob,
    turns: bool,
) -> Result<Replay> {
    probe.open(url, scene, 0).await?;
    set(probe, companions.to_vec(), 0).await?;
    let (mut moments, mut clues) = (Vec::new(), Vec::new());
    for value in values(knob) {
        set(probe, Vec::from_iter(turns.then(|| setting(knob, &value))), 3000).await?;
        probe.await_network().await?;
        moments.push((probe.whole_picture().await?, probe.survey().await?));
        clues.push(
            probe.call("clues", json!([knob.name, knob.css.as_ref().map(|css| &css.property)])).await?.0,
        );
    }
    Ok(Replay { moments, report: probe.report().await?, clues })
}

/// Whether a script was cut short for want of another site's.
fn waits_for_library(error: &PageError, report: &Report) -> bool {
    !error.place.is_empty() && error.is_excused(report)
}

fn dead(knob: &Knob) -> String {
    let cause = match &knob.css {
        Some(css) => {
            format!("The rules that read var({}) match no element, or are overridden.", css.property)
        }
        None => {
            "No script answers dc:propschange with a change that a style or an element takes up.".to_owned()
        }
    };
    format!("“{}” changes nothing when it is turned, at any width or in either theme. {cause}", knob.name)
}

async fn set(probe: &mut Probe, settings: Vec<Value>, milliseconds: u32) -> Result<()> {
    probe.call::<()>("turn", json!([settings, milliseconds])).await.map(drop)
}

fn setting(knob: &Knob, value: &KnobValue) -> Value {
    json!({ "name": knob.name, "value": value, "css": knob.css })
}

/// What to turn a knob to, with the value that is likeliest to show first.
fn values(knob: &Knob) -> Vec<KnobValue> {
    let texts = |texts: &[&str]| texts.iter().map(|text| KnobValue::Text((*text).to_owned())).collect();
    let mut values: Vec<_> = match (&knob.control, &knob.value) {
        (&Control::Slider { min, max, step }, &KnobValue::Number(value)) => {
            let (far, near) = if max - value >= value - min { (max, min) } else { (min, max) };
            // The far end of a hue or an angle is where it began.
            let between = min + ((value + (far - value) * 0.7 - min) / step).round() * step;
            [between.clamp(min, max), far, near].map(KnobValue::Number).into()
        }
        (Control::Select { options }, _) => {
            options.iter().take(MOST_OPTIONS).cloned().map(KnobValue::Text).collect()
        }
        (Control::Color, _) => texts(&["#e6007e", "#00b050"]),
        (Control::Text, _) if knob.css.is_some() => texts(&["monospace", "\"Fettle\"", "37px"]),
        (Control::Text, _) => texts(&["Fettle"]),
        _ => vec![KnobValue::Flag(true), KnobValue::Flag(false)],
    };
    values.retain(|value| *value != knob.value);
    values.dedup();
    values
}
