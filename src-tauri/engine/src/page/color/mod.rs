//! Colours in every syntax that CSS has, and the bare channels that people keep in custom properties.

mod notation;
#[cfg(test)]
mod tests;

use color::{ColorSpaceTag, DynamicColor, Oklch, Srgb};

/// It stays in the space that it was read in, so one that is beyond sRGB loses nothing.
#[derive(Debug, Clone, Copy)]
pub struct Color(DynamicColor);

impl Color {
    /// Hex, a name, or a function such as `rgb()`, `hsl()` or `oklch()` with nothing but numbers in it.
    pub fn read(text: &str) -> Option<Self> {
        let color = color::parse_color(text.trim()).ok()?;
        color.components.iter().all(|channel| channel.is_finite()).then_some(Self(color))
    }

    /// The function that bare channels, such as `222 47% 11%` or `13, 110, 253`, are most likely meant for. Any
    /// three small numbers pass, so the caller must have a reason to expect a colour.
    pub fn likely_function(text: &str) -> Option<&'static str> {
        notation::likely_function(text)
    }

    /// Bare channels that are known to go into `function`.
    pub fn read_inside(function: &str, text: &str) -> Option<Self> {
        Self::read(&format!("{function}({text})"))
    }

    /// Lightness from 0 to 1, chroma, hue in degrees, and alpha.
    pub fn oklch(self) -> [f32; 4] {
        self.0.to_alpha_color::<Oklch>().components
    }

    /// From 0 to 255, and not rounded.
    pub fn rgb(self) -> [f32; 3] {
        self.channels(ColorSpaceTag::Srgb).map(|channel| channel * 255.0)
    }

    /// Hue in degrees, and saturation and lightness from 0 to 100.
    pub fn hsl(self) -> [f32; 3] {
        self.channels(ColorSpaceTag::Hsl)
    }

    /// As an sRGB screen shows it. Two colours with the same bytes look the same.
    pub fn rgba(self) -> [u8; 4] {
        self.0.to_alpha_color::<Srgb>().to_rgba8().to_u8_array()
    }

    /// Six digits, or eight where it is not opaque.
    pub fn hex(self) -> String {
        let rgba = self.rgba();
        format!("#{}", hex::encode(if self.is_opaque() { &rgba[..3] } else { &rgba }))
    }

    pub fn is_opaque(self) -> bool {
        self.rgba()[3] == u8::MAX
    }

    /// In the syntax of `model`, a colour or bare channels: its function, units, separators and letter case.
    /// A name gives way to hex.
    pub fn written_like(self, model: &str) -> String {
        match notation::likely_function(model) {
            Some(function) => self.written_inside(function, model),
            None => notation::write(self, model.trim()),
        }
    }

    /// As bare channels for `function`, in the syntax of the bare channels `model`.
    pub fn written_inside(self, function: &str, model: &str) -> String {
        let whole = notation::write(self, &format!("{function}({model})"));
        let channels = whole.split_once('(').and_then(|(_, rest)| rest.strip_suffix(')'));
        channels.unwrap_or(&whole).to_owned()
    }

    /// Its three channels in another space. The sRGB spaces cannot say more than a screen shows.
    fn channels(self, space: ColorSpaceTag) -> [f32; 3] {
        let is_bounded = matches!(space, ColorSpaceTag::Srgb | ColorSpaceTag::Hsl | ColorSpaceTag::Hwb);
        let color = if is_bounded && self.0.cs != space {
            self.0.convert(ColorSpaceTag::Srgb).clip()
        } else {
            self.0
        };
        let [first, second, third, _] = color.convert(space).components;
        [first, second, third]
    }
}
