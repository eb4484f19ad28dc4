use super::Color;

/// Each is a model, and how `#d9480f` is written like it.
const SYNTAXES: [(&str, &str); 16] = [
    ("#abc", "#d9480f"),
    ("#AABBCC80", "#D9480F"),
    ("RebeccaPurple", "#d9480f"),
    ("rgb(1,2,3)", "rgb(217,72,15)"),
    ("RGBA( 1, 2, 3, .5 )", "RGBA( 217, 72, 15, 1 )"),
    ("rgb(1% 2% 3% / 50%)", "rgb(85.1% 28.2% 5.9% / 100%)"),
    ("hsl(10deg 20% 30%)", "hsl(16.9deg 87.1% 45.5%)"),
    ("hsla(0.5turn, 20%, 30%, 1)", "hsla(0.047turn, 87.1%, 45.5%, 1)"),
    ("oklch(0.5 0.1 200)", "oklch(0.6 0.19 38)"),
    ("oklch(50%.1 200)", "oklch(60%.19 38)"),
    ("lab(50 10 -10)", "lab(52 56 60)"),
    ("color(display-p3 1 0 0)", "color(display-p3 0.787 0.324 0.156)"),
    ("222.2 84% 4.9%", "16.9 87.1% 45.5%"),
    ("13, 110, 253", "217, 72, 15"),
    ("255 255 255", "217 72 15"),
    ("49.12% 0.3096 275.75", "60% 0.19 38"),
];

fn read(text: &str) -> Color {
    read_any(text).unwrap_or_else(|| panic!("{text} is no colour"))
}

#[test]
fn a_colour_is_written_in_the_syntax_of_its_model() {
    let written = SYNTAXES.map(|(model, _)| (model, read("#d9480f").written_like(model)));
    assert_eq!(written, SYNTAXES.map(|(model, expected)| (model, expected.to_owned())));
    assert_eq!(read("#d9480f80").written_like("rgb(1, 2, 3)"), "rgb(217, 72, 15, 0.5)");
    assert_eq!(read("#d9480f80").written_like("hsl(1 2% 3%)"), "hsl(16.9 87.1% 45.5% / 0.5)");
    assert_eq!(read("#ffffff").written_like("White"), "White");
    assert_eq!(read("#ffffff").written_like("oklch(0.5 0.1 200)"), "oklch(1 0 0)");
    assert_eq!(read("oklch(0.7 0.35 150)").written_like("oklch(0.5 0.1 200)"), "oklch(0.7 0.35 150)");
}

#[test]
fn every_syntax_gives_back_the_colour_that_it_was_given() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..200 {
        let color = read(&format!("#{:08x}", random.u32(..) | if random.bool() { 0xff } else { 0 }));
        let [lightness, chroma, hue, alpha] = color.oklch();
        assert_eq!(
            Color::read(&format!("oklch({lightness} {chroma} {hue} / {alpha})")).unwrap().hex(),
            color.hex()
        );
        for (model, _) in SYNTAXES {
            assert_eq!(read(&color.written_like(model)).hex(), color.hex(), "like {model}");
        }
    }
}

#[test]
fn other_values_are_no_colours() {
    for text in
        ["", "#12", "currentColor", "rgb(var(--a))", "red blue", "0 1px 2px", "1 2", "300 0 0", "é 1 2 3"]
    {
        assert!(read_any(text).is_none(), "{text}");
    }
}

fn read_any(text: &str) -> Option<Color> {
    Color::read(text).or_else(|| Color::read_inside(Color::likely_function(text)?, text))
}
