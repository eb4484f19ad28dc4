//! Writes a colour in terms of its knob, so that it is itself at the default and follows when the knob turns.

use super::Subject;
use super::swatches::Swatch;
use crate::instant::terms::decimal;
use crate::page::color::Color;

pub fn formula(swatch: &Swatch, subject: Subject, base: Color) -> String {
    // An `hsl()` lies between the bytes of a knob's hex value, which shows only where it is blended.
    let is_blended = swatch.is_stop || swatch.alpha.is_some();
    let color = if swatch.color.rgba() == base.rgba() && !is_blended && !swatch.is_wide {
        base
    } else {
        swatch.color
    };
    let (function, channels) = match subject {
        _ if swatch.is_wide => ("oklch", in_oklch(color, base)),
        Subject::Accent if color.rgba() != base.rgba() => {
            ("hsl", in_hsl(color, base, if is_blended { 3 } else { 2 }))
        }
        _ => ("rgb", in_rgb(color, base)),
    };
    let knob = subject.variable();
    match alpha(swatch) {
        Some(alpha) => format!("{function}(from {knob} {} / {alpha})", channels.join(" ")),
        None if channels == ["r", "g", "b"] => knob,
        None => format!("{function}(from {knob} {})", channels.join(" ")),
    }
}

/// Browsers keep the alpha of an `rgba()` in a byte, and that of a relative colour as it is written.
fn alpha(swatch: &Swatch) -> Option<String> {
    let written = swatch.alpha.as_ref()?;
    let is_rounded = swatch.is_stop && swatch.style.slice(swatch.range.clone()).starts_with("rgb");
    let byte = written.parse::<f64>().ok().filter(|_| is_rounded).map(|alpha| (alpha * 255.0).round());
    Some(byte.map_or_else(|| written.clone(), |byte| decimal(byte / 255.0, 5)))
}

/// The shorter way round from one hue to another, in degrees.
pub fn turn(from: f32, to: f32) -> f32 {
    (to - from + 540.0).rem_euclid(360.0) - 180.0
}

/// A grey has no hue to be relative to, so its neighbours keep their distance channel by channel.
fn in_rgb(color: Color, base: Color) -> [String; 3] {
    let gap = |index: usize| color.rgb()[index] - base.rgb()[index];
    [channel("r", 1.0, gap(0), 3), channel("g", 1.0, gap(1), 3), channel("b", 1.0, gap(2), 3)]
}

/// A tint keeps its share of the way to white or black, so it never runs off the end of the scale.
fn in_hsl(color: Color, base: Color, decimals: i32) -> [String; 3] {
    let ([hue, saturation, lightness], [base_hue, base_saturation, base_lightness]) =
        (color.hsl(), base.hsl());
    let lightness = if lightness <= base_lightness {
        channel("l", lightness / base_lightness, 0.0, decimals)
    } else {
        let share = ((100.0 - lightness) / (100.0 - base_lightness) * 100.0).round() / 100.0;
        channel("l", share, lightness - base_lightness * share, decimals)
    };
    [
        channel("h", 1.0, turn(base_hue, hue), decimals),
        channel("s", saturation / base_saturation, 0.0, decimals),
        lightness,
    ]
}

/// A colour that may lie beyond sRGB stays in a space that can hold it.
fn in_oklch(color: Color, base: Color) -> [String; 3] {
    let ([lightness, chroma, hue, _], [base_lightness, base_chroma, base_hue, _]) =
        (color.oklch(), base.oklch());
    let lightness = channel("l", 1.0, lightness - base_lightness, 5);
    if base_chroma < 0.02 {
        // Browsers differ on the hue of a near-grey, so a tinted one is given its own.
        let hue = if chroma < 0.001 { "h".to_owned() } else { decimal(hue.into(), 2) };
        return [lightness, channel("c", 1.0, chroma - base_chroma, 5), hue];
    }
    [lightness, channel("c", chroma / base_chroma, 0.0, 2), channel("h", 1.0, turn(base_hue, hue), 2)]
}

/// `name * factor + offset`, without the parts that do nothing.
fn channel(name: &str, factor: f32, offset: f32, decimals: i32) -> String {
    let (factor, size) = (decimal(factor.into(), decimals + 2), decimal(offset.abs().into(), decimals));
    let product = if factor == "1" { String::new() } else { format!(" * {factor}") };
    let sum =
        if size == "0" { String::new() } else { format!(" {} {size}", if offset < 0.0 { '-' } else { '+' }) };
    if product.is_empty() && sum.is_empty() { name.to_owned() } else { format!("calc({name}{product}{sum})") }
}
