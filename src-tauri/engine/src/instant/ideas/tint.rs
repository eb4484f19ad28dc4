//! Writes a colour in terms of its knob, so that it is itself at the default and follows when the knob turns.

use super::Subject;
use super::swatches::Swatch;
use crate::instant::terms::decimal;
use crate::page::color::Color;

pub fn formula(swatch: &Swatch, subject: Subject, base: Color) -> String {
    // An `hsl()` may lie between bytes. Browsers round it, except where it is blended.
    let is_rounded = !swatch.is_stop && swatch.alpha.is_none() && !swatch.is_wide;
    let color = Color::read(&swatch.color.hex()).filter(|_| is_rounded).unwrap_or(swatch.color);
    let knob = subject.variable();
    let alpha = alpha(swatch).map(|alpha| format!(" / {alpha}")).unwrap_or_default();
    if swatch.is_wide {
        return format!("oklch(from {knob} {}{alpha})", in_oklch(color, base).join(" "));
    }
    if subject != Subject::Accent || color.rgba() == base.rgba() {
        let channels = in_rgb(color, base).join(" ") + &alpha;
        return if channels == "r g b" { knob } else { format!("rgb(from {knob} {channels})") };
    }
    // A gradient's dithering shows the least error in a stop, so that is rounded to the grid it was written on.
    let is_whole = color.rgb().iter().all(|channel| (channel - channel.round()).abs() < 0.001);
    let channels = in_hsl(color, base, if swatch.is_stop && !is_whole { 4 } else { 2 });
    if swatch.is_stop && !is_whole {
        let channels = channels.map(|it| format!("round({}, 0.01)", bare(&it)));
        format!("hsl(from {knob} {}{alpha})", channels.join(" "))
    } else if swatch.is_stop {
        format!("rgb(from hsl(from {knob} {}) round(r) round(g) round(b){alpha})", channels.join(" "))
    } else {
        format!("hsl(from {knob} {}{alpha})", channels.join(" "))
    }
}

/// Browsers keep the alpha of an `rgba()` in a byte, and that of a relative colour as it is written.
fn alpha(swatch: &Swatch) -> Option<String> {
    let written = swatch.alpha.as_ref()?;
    let is_rounded = swatch.is_stop && swatch.style.slice(swatch.range.clone()).starts_with(['r', 'R']);
    let byte = written.parse::<f64>().ok().filter(|_| is_rounded).map(|alpha| (alpha * 255.0).round());
    Some(byte.map_or_else(|| written.clone(), |byte| decimal(byte / 255.0, 5)))
}

/// The shorter way round from one hue to another, in degrees.
pub fn turn(from: f32, to: f32) -> f32 {
    (to - from + 540.0).rem_euclid(360.0) - 180.0
}

/// A grey has no hue to be relative to, so its neighbours keep their distance channel by channel. Each stops at
/// the end of the scale, since browsers paint the edges of a colour beyond it unlike those of any plain one.
fn in_rgb(color: Color, base: Color) -> [String; 3] {
    [(0, "r"), (1, "g"), (2, "b")].map(|(index, name)| {
        let gap = color.rgb()[index] - base.rgb()[index];
        match channel(name, 1.0, gap, 4) {
            same if same == name => same,
            moved if gap < 0.0 => format!("max(0, {})", bare(&moved)),
            moved => format!("min(255, {})", bare(&moved)),
        }
    })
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
    let saturation = match channel("s", saturation / base_saturation, 0.0, decimals) {
        raised if raised != "s" && saturation > base_saturation => format!("min(100, {})", bare(&raised)),
        other => other,
    };
    [channel("h", 1.0, turn(base_hue, hue), decimals), saturation, lightness]
}

/// A colour that may lie beyond sRGB stays in a space that can hold it. Browsers differ slightly on where the
/// knob lies in that space, so each channel is its own number plus the whole steps that the knob has moved.
fn in_oklch(color: Color, base: Color) -> [String; 3] {
    let (own, base) = (color.oklch(), base.oklch());
    let moved = |index: usize, name: &str, factor: f32| {
        let (step, decimals) = if name == "h" { (1.0, 3) } else { (0.001, 5) };
        let distance = channel(name, 1.0, -base[index], decimals - 1);
        let steps = channel(&format!("round({}, {step})", bare(&distance)), factor, 0.0, 0);
        format!("calc({} + {})", decimal(own[index].into(), decimals), bare(&steps))
    };
    if base[1] < 0.02 {
        // Browsers differ on the hue of a near-grey, so a tinted one is given its own.
        let hue = if own[1] < 0.001 { "h".to_owned() } else { decimal(own[2].into(), 3) };
        return [moved(0, "l", 1.0), moved(1, "c", 1.0), hue];
    }
    [moved(0, "l", 1.0), moved(1, "c", own[1] / base[1]), moved(2, "h", 1.0)]
}

/// `name * factor + offset`, without the parts that do nothing.
fn channel(name: &str, factor: f32, offset: f32, decimals: i32) -> String {
    let (factor, size) = (decimal(factor.into(), decimals + 2), decimal(offset.abs().into(), decimals));
    let product = if factor == "1" { String::new() } else { format!(" * {factor}") };
    let sum =
        if size == "0" { String::new() } else { format!(" {} {size}", if offset < 0.0 { '-' } else { '+' }) };
    if product.is_empty() && sum.is_empty() { name.to_owned() } else { format!("calc({name}{product}{sum})") }
}

/// A channel as the argument of another function, which needs no `calc()`.
fn bare(channel: &str) -> &str {
    channel.strip_prefix("calc(").and_then(|it| it.strip_suffix(')')).unwrap_or(channel)
}
