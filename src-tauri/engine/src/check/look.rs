//! Whether the page still looks as it did.

use super::picture::Area;
use super::probe::Probe;
use super::visit::{Scene, Sight, Surveyed};
use super::{Pictures, Trial};
use crate::model::{Result, one_line};

/// How many other runs of luck the unchanged page is given, to learn which part of it is random.
const OTHER_SEEDS: u32 = 5;
const MOST_DIFFERENCES_NAMED: usize = 3;

pub fn is_blank(before: &Sight, after: &Sight) -> bool {
    (after.picture.is_one_colour() && !before.picture.is_one_colour())
        || after.report.text * 20 < before.report.text
}

impl Trial<'_> {
    pub(super) fn find_blank(&mut self, before: &[Sight], after: &[Sight]) {
        if let Some((before, after)) =
            before.iter().zip(after).find(|(before, after)| is_blank(before, after))
        {
            let text = format!("{}, the page is blank.", after.scene);
            self.verdict.find(text, Pictures::of(&before.picture, &after.picture, &[]));
        }
    }

    pub(super) async fn find_changed_look(
        &mut self,
        probes: &mut [Probe; 2],
        before: &[Sight],
        after: &[Sight],
    ) -> Result<()> {
        let mut is_undecided = false;
        // A page that needed Fettle had no look of its own without it.
        let [.., with, without] = before else { return Ok(()) };
        let stood_alone = with.picture.first_difference(&without.picture, &restless(with, without)).is_none();
        let keeps_look = self.claims.keeps_look;
        let counts = |scene: Scene| keeps_look && (scene.has_bridge || stood_alone);
        for (before, after) in before.iter().zip(after).filter(|(it, _)| counts(it.scene)) {
            if before.picture.first_difference(&after.picture, &restless(before, after)).is_some() {
                is_undecided |= !self.look_again(probes, after).await?;
            }
            if !self.verdict.findings.is_empty() {
                return Ok(());
            }
        }
        if is_undecided {
            let note = "Part of the page differs from load to load, so its look was not compared there.";
            self.verdict.notes.push(note.to_owned());
        }
        Ok(())
    }

    /// Loads both again, to tell the result's doing from what varies by itself. Returns whether that could be told.
    async fn look_again(&mut self, [one, other]: &mut [Probe; 2], first: &Sight) -> Result<bool> {
        let (scene, before_url) = (first.scene, self.before_url().await?);
        let (before, after) =
            tokio::try_join!(one.see(&before_url, scene, 0), other.see(&self.after.url, scene, 0))?;
        let mut ignored = restless(&before, &after);
        if before.picture.first_difference(&after.picture, &ignored).is_none() {
            return Ok(true);
        }
        if before.report.absent() != after.report.absent() {
            return Ok(false);
        }
        let differences = differences(&one.survey().await?, &other.survey().await?);

        ignored.extend(first.picture.band_of_differences(&after.picture));
        // One more number drawn by the result gives all later ones to other parts of the page.
        let has_other_luck = before.report.draws > 0 && before.report.draws != after.report.draws;
        for seed in 0..=if has_other_luck { OTHER_SEEDS } else { 0 } {
            let again = one.see(&before_url, scene, seed).await?;
            ignored.extend(before.picture.band_of_differences(&again.picture));
        }
        // Two views can also paint one page differently, so the last word goes to a pair from the same one.
        let beside = one.see(&self.after.url, scene, 0).await?;
        ignored.extend(after.picture.band_of_differences(&beside.picture));
        let Some(row) = before.picture.first_difference(&after.picture, &ignored) else { return Ok(false) };
        self.verdict.find(
            sentence(scene, row, &differences),
            Pictures::of(&before.picture, &after.picture, &ignored),
        );
        Ok(true)
    }
}

fn restless(before: &Sight, after: &Sight) -> Vec<Area> {
    [&before.report.restless[..], &after.report.restless].concat()
}

fn sentence(scene: Scene, row: usize, differences: &[String]) -> String {
    let lead = format!("{scene}, the page no longer looks as it did, starting {row}px from the top");
    if differences.is_empty() { format!("{lead}.") } else { format!("{lead}: {}.", differences.join("; ")) }
}

/// The first few. Sizes come last, since they mostly follow from the others.
fn differences(before: &[Surveyed], after: &[Surveyed]) -> Vec<String> {
    let mut found = Vec::new();
    for (old, new) in before.iter().zip(after).take_while(|(old, new)| old.name == new.name) {
        for (property, was) in &old.values {
            let is = new.values.get(property).filter(|is| *is != was);
            // Children inherit a value, and a shorthand sets several alike.
            if let Some(is) = is.filter(|is| found.iter().all(|(_, _, old, new)| (*old, *new) != (was, *is)))
            {
                let follows_color =
                    (old.values.get("color"), new.values.get("color")) == (Some(was), Some(is));
                let property = if follows_color { "color" } else { property.as_str() };
                found.push((&new.name, property, was, is));
            }
        }
    }
    found.sort_by_key(|(_, property, ..)| matches!(*property, "width" | "height"));
    let say = |(name, property, was, is): (&String, &str, &String, &String)| {
        format!(
            "the {property} of {} was “{}” and is “{}”",
            one_line(name, 60),
            one_line(was, 80),
            one_line(is, 80)
        )
    };
    found.into_iter().take(MOST_DIFFERENCES_NAMED).map(say).collect()
}
