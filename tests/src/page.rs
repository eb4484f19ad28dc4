//! The standard small page, and the standard tweak of it.

use crate::Script;

pub const HTML: &str = r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>Harbour Bakery</title>
<link rel="stylesheet" href="style.css">
</head>
<body>
<main>
<h1>Harbour Bakery</h1>
<p>Today's bread is out at seven.</p>
</main>
</body>
</html>
"#;

pub const CSS: &str = "body { margin: 0; font: 18px/1.5 Georgia, serif; background: #fdfaf4; }
main { padding: 32px; }
h1 { color: #d9480f; }
";

/// What the tweak adds before `</body>`.
pub const KNOBS: &str = r##"<script>
dc_set_props({
  "air": { "label": "Breathing room", "type": "slider", "min": 0.5, "max": 2, "step": 0.05, "value": 1, "css": "--air" },
  "accent": { "label": "Accent", "type": "color", "value": "#d9480f", "css": "--accent" }
});
</script>
"##;

/// The stylesheet after the tweak: `air` scales the padding of `main`, and `accent` colours the `h1`.
pub const TWEAKED_CSS: &str = "body { margin: 0; font: 18px/1.5 Georgia, serif; background: #fdfaf4; }
:root {
  --air: 1;
  --accent: #d9480f;
}
main { padding: calc(32px * var(--air)); }
h1 { color: var(--accent); }
";

/// The tweak's edits alone, for a test to put its own steps around: `Script::new().hold(&gate).then(edits())`.
pub fn edits() -> Script {
    let [old, new] = [CSS, TWEAKED_CSS].map(|css| css.split_once('\n').unwrap().1.trim_end());
    Script::new().edit("style.css", old, new).edit("index.html", "</body>", &format!("{KNOBS}</body>"))
}

pub fn tweak() -> Script {
    Script::new().say("I will add two knobs.").then(edits()).say("Added **Breathing room** and **Accent**.")
}
