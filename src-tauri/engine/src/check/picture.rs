//! Pictures of a page, and where two differ.

use std::ops::Range;

use super::visit::HEIGHT;
use crate::model::{Error, Image, Result};

/// The engine paints the same thing up to two levels apart, and colour arithmetic may round a third.
const NOISE: u8 = 3;
const FEWEST_PIXELS: usize = 8;

/// Left, top, right and bottom.
pub type Area = [usize; 4];

pub struct Picture {
    width: usize,
    /// Blue, green, red and alpha.
    pixels: Vec<u8>,
}

/// One screenful of the page, before and after.
pub struct Pictures([Picture; 2]);

impl Picture {
    pub fn new(width: usize, pixels: Vec<u8>) -> Self {
        Self { width, pixels }
    }

    /// The first row at which the two plainly differ, outside the `ignored` areas.
    pub fn first_difference(&self, other: &Self, ignored: &[Area]) -> Option<usize> {
        let mut pixels = 0;
        (0..self.height().max(other.height())).find(|&y| {
            pixels += self.differing_pixels(other, y, ignored);
            pixels >= FEWEST_PIXELS
        })
    }

    /// A band across the page that holds every difference, with room to spare.
    pub fn band_of_differences(&self, other: &Self) -> Option<Area> {
        const MARGIN: usize = 48;
        let differs = |&y: &usize| self.differing_pixels(other, y, &[]) > 0;
        let (top, bottom) = (self.shared_rows(other).find(differs), self.shared_rows(other).rfind(differs));
        let (top, bottom) = match self.height() == other.height() {
            true => (top?, bottom? + MARGIN),
            false => (top.unwrap_or(self.shared_rows(other).end), usize::MAX),
        };
        Some([0, top.saturating_sub(MARGIN), usize::MAX, bottom])
    }

    pub fn is_one_colour(&self) -> bool {
        let first = self.pixels[..4].repeat(self.width);
        self.pixels.chunks(self.width * 4).all(|row| row == first)
    }

    fn differing_pixels(&self, other: &Self, y: usize, ignored: &[Area]) -> usize {
        let (ours, theirs) = (self.row(y), other.row(y));
        if ours == theirs {
            return 0;
        }
        let ignored: Vec<_> =
            ignored.iter().filter(|[_, top, _, bottom]| (*top..=*bottom).contains(&y)).collect();
        let differs = |x: usize| match (ours.get(x * 4..x * 4 + 3), theirs.get(x * 4..x * 4 + 3)) {
            (Some(a), Some(b)) => a != b && a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > NOISE),
            (a, b) => a != b,
        };
        let counts = |x: usize| !ignored.iter().any(|[left, _, right, _]| (*left..=*right).contains(&x));
        (0..self.width.max(other.width)).filter(|&x| differs(x) && counts(x)).count()
    }

    fn height(&self) -> usize {
        self.pixels.len() / (self.width * 4)
    }

    fn shared_rows(&self, other: &Self) -> Range<usize> {
        0..self.height().min(other.height())
    }

    /// Empty below the picture.
    fn row(&self, y: usize) -> &[u8] {
        self.pixels.get(y * self.width * 4..(y + 1) * self.width * 4).unwrap_or_default()
    }

    fn encode(&self) -> Result<Image> {
        let (mut bytes, mut pixels) = (Vec::new(), self.pixels.clone());
        pixels.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        encoder.write_header().and_then(|mut it| it.write_image_data(&pixels)).map_err(Error::internal)?;
        Ok(Image { media_type: "image/png".to_owned(), bytes })
    }
}

impl Pictures {
    /// Both show the place where they first differ.
    pub fn of(before: &Picture, after: &Picture, ignored: &[Area]) -> Self {
        let row = before.first_difference(after, ignored).unwrap_or(0);
        let top = row.saturating_sub(HEIGHT / 3).min(before.shared_rows(after).end.saturating_sub(HEIGHT));
        Self([before, after].map(|whole| {
            let rows: Vec<_> = (top..top + HEIGHT).map(|y| whole.row(y)).collect();
            Picture::new(whole.width, rows.concat())
        }))
    }

    pub fn encode(&self) -> Result<[Image; 2]> {
        Ok([self.0[0].encode()?, self.0[1].encode()?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten pixels wide, with a grey for each row.
    fn picture(rows: &[u8]) -> Picture {
        Picture::new(10, rows.iter().flat_map(|grey| [*grey; 40]).collect())
    }

    #[test]
    fn noise_and_ignored_areas_are_no_difference_and_a_longer_page_is() {
        let page = picture(&[100, 100, 100]);
        assert_eq!(page.first_difference(&picture(&[102, 98, 100]), &[]), None);
        assert_eq!(page.first_difference(&picture(&[100, 110, 100]), &[]), Some(1));
        assert_eq!(page.first_difference(&picture(&[100, 110, 100]), &[[0, 1, 5, 1]]), None);
        assert_eq!(page.first_difference(&picture(&[100, 100, 100, 100]), &[]), Some(3));
    }

    #[test]
    fn what_changes_the_height_moves_all_that_is_below_it() {
        let band = picture(&[0; 100]).band_of_differences(&picture(&[&[0; 60][..], &[9; 60]].concat()));
        assert_eq!(band, Some([0, 12, usize::MAX, usize::MAX]));
    }
}
